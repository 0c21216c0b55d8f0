"""A user's own copy of a public study is treated as that study."""

import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.data.studies.recognition import studies_in

COLUMNS = ["treatment", "session", "subject", "episode", "match", "round", "action", "payoff"]
WITH_CHOICES = [name for name in evaluation.DATASETS if name != "selten_chmura"]


def own_copy(choices, **options):
    return evaluation.read_choices(choices[COLUMNS], actions="separate", same_people=True, **options)


@pytest.mark.parametrize("name", WITH_CHOICES)
def test_a_study_is_recognised_whole_in_part_and_in_other_terms_but_not_played_backwards(study, name):
    choices = study(name).choices
    person = choices.groupby(["session", "subject"], observed=True).ngroup()
    some = choices[person.isin(person.drop_duplicates().sample(12, random_state=0))]
    recoded = some.assign(action=100 - some["action"], payoff=0.05 * some["payoff"] + 7, subject=person[some.index])
    assert studies_in(choices) == studies_in(recoded) == (name,)
    assert studies_in(choices[::-1]) == ()


def test_the_generalist_has_not_seen_them(study):
    choices = study("el_farol").choices
    data = own_copy(choices[choices["round"] > 20].sample(frac=1, random_state=0))
    assert any("public study el_farol" in note for note in data.notes)
    pd.testing.assert_frame_equal(
        *(evaluation.score(data, f"generalist{each}") for each in ("", "(left_out=el_farol)"))
    )
    with pytest.raises(lie.InputError, match="pretrained on el_farol"):
        evaluation.score(data, "generalist(left_out=chicken)")
    with pytest.raises(lie.InputError, match="are also in el_farol"):
        evaluation.benchmark(data, ["inertia"], calibration=study("el_farol"))


def test_two_studies_in_one_file_leave_no_weights_to_use(study):
    both = [
        study(name).choices.astype({"session": str}).assign(treatment=name) for name in ("el_farol", "minimum_effort")
    ]
    data = own_copy(pd.concat([each.assign(session=each["treatment"] + each["session"]) for each in both]))
    board = evaluation.benchmark(data, ["generalist", "random"], folds=2, workers=1)
    assert "no weights that saw none of el_farol, minimum_effort" in board.left_out["generalist"]


def test_other_people_in_the_same_game_are_not_mistaken_for_them(study):
    for name in ("el_farol", "stag_hunt", "minimum_effort", "public_goods"):
        design = next(iter(study(name).designs.values()))
        for seed, learner in enumerate(("generalist", "inertia", "random")):
            assert studies_in(evaluation.simulate_choices(design, learner, 10, seed=seed).choices) == ()
