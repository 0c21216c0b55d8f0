"""Held out means held out. All subjects are simulated."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, Inertia, make_learner

ROUNDS = 6
ENV = lie.chicken(rounds=ROUNDS, feedback="full")
benchmark = partial(evaluation.benchmark, effort="quick")
read_choices = partial(evaluation.read_choices, actions="positions")
NAMES = [name for name in LEARNERS if "steps" not in make_learner(name).declared and name != "fixed-machine"]
SPLITS = {
    "folds": {"folds": 2},
    "validation": {"validation": ["3, group of 0"]},
    "rounds": {"hold_out": "rounds"},
    "treatments": {"hold_out": "treatments"},
    "calibration": {},
}


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    """A leak shows in any fit, so these need not find the optimum."""
    monkeypatch.setattr("baseline_learners.networks.generalist.training._FEWEST_STEPS", 5)
    monkeypatch.setattr("baseline_learners.networks.recurrent_training._MOST_CHECKS", 1)


@pytest.fixture(scope="module")
def table(simulated_table):
    table = simulated_table(ENV, "reinforcement(precision=0.3)", runs=4)
    return table.assign(treatment=table["session"] // 2)


def last_row(table):
    return (table["session"] == 3) & (table["subject"] == 1) & (table["round"] == ROUNDS)


def board_of(table, learner, split, game, score="log_loss"):
    options = dict(SPLITS[split])
    if split == "calibration":
        options["calibration"], table = read_choices(table.query("session < 2"), game), table.query("session >= 2")
    return benchmark(read_choices(table, game), [learner], scores=[score], workers=1, **options)


def holding_it_out(board):
    fold = board.units.loc[board.units["unit"].str.startswith("3"), "fold"].iloc[0]
    return board.parameters[board.parameters["fold"] == fold], board.units[board.units["fold"] == fold]


@pytest.mark.parametrize("name", NAMES)
def test_a_held_out_payoff_reaches_no_parameter_and_no_earlier_forecast(table, name):
    """It is a last payoff, so no forecast follows it. Where it can, the learner goes without the game."""
    learner, changed = make_learner(name), table.assign(payoff=table["payoff"].mask(last_row(table), 60))
    game = (
        None if learner.needs == "own" and not name.startswith(("strategy", "nash", "qre", "level", "impulse")) else ENV
    )
    for split in SPLITS:
        boards = [board_of(each, learner, split, game) for each in (table, changed)]
        for one, other in zip(*map(holding_it_out, boards), strict=True):
            pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("score", ["log_loss", "step_msd", "path_msd"])
@pytest.mark.parametrize("split", SPLITS)
def test_a_held_out_choice_changes_its_own_units_score_and_nothing_else_in_its_fold(table, split, score):
    table = table.drop(columns="payoff")
    changed = table.assign(action=table["action"].mask(last_row(table), 1 - table["action"]))
    boards = [board_of(each, "reinforcement(discount=0.5)", split, ENV, score) for each in (table, changed)]
    (parameters, units), (other_parameters, other_units) = map(holding_it_out, boards)
    assert len(parameters)
    pd.testing.assert_frame_equal(parameters, other_parameters, check_exact=True)
    assert (units["value"] != other_units["value"]).tolist() == units["unit"].str.startswith("3").tolist()


class Curious(Inertia):
    """Picks the first action less often the higher it is told that payoffs can be."""

    def probabilities(self):
        first = 1 / (1 + self.seat.payoff_range[1])
        return self.per_action([[first], [1 - first]])


@pytest.mark.parametrize(("feedback", "highest"), [("own", 3), ("full", 4)])
def test_a_learner_is_told_the_true_range_only_if_people_knew_it(feedback, highest):
    doves = pd.DataFrame([(s, r, r, t, 0) for s in range(2) for r in range(2) for t in (1, 2)])
    doves = doves.set_axis(["session", "subject", "role", "round", "action"], axis=1).assign(group=1)
    data = read_choices(doves, lie.chicken(rounds=2, feedback=feedback))
    board = benchmark(data, [Curious(stay=0.5)], scores=["log_loss"], workers=1)
    assert board.table["log_loss"].item() == pytest.approx(np.log(1 + highest))


def test_later_rounds_are_later_episodes_where_people_play_several():
    parts = [evaluation.simulate_choices(ENV, Inertia(stay=stay), 3).choices for stay in (1, 0)]
    data = read_choices(pd.concat([part.assign(episode=n) for n, part in zip((9, 10), parts, strict=True)]), ENV)
    assert benchmark(data, ["inertia"], hold_out="rounds", workers=1).parameters["value"].min() > 0.99


def test_people_who_played_both_treatments_are_never_on_both_sides(table):
    both = pd.concat([table.assign(treatment=name) for name in "ab"], ignore_index=True).drop(columns="payoff")
    changed = both.assign(
        action=both["action"].mask((both["session"] == 3) & (both["treatment"] == "b"), both["round"] % 2)
    )
    boards = [
        benchmark(read_choices(each, ENV), ["inertia"], hold_out="treatments", workers=1) for each in (both, changed)
    ]
    pd.testing.assert_frame_equal(*(holding_it_out(board)[0] for board in boards))


def test_one_studys_people_cannot_calibrate_their_own_validation(table, tmp_path):
    pd.concat([table.assign(treatment=name) for name in "ab"]).to_csv(tmp_path / "mine.csv")
    data = read_choices(tmp_path / "mine.csv", ENV)
    with pytest.raises(lie.InputError, match="is in both"):
        benchmark(data.select("a"), ["inertia"], calibration=data.select("b"))


@pytest.mark.parametrize("seed", range(5))
def test_the_deal_mirrors_the_treatments_and_is_stored(simulated_table, seed):
    table = simulated_table(ENV, "random", runs=12)
    data = read_choices(table.assign(treatment=table["session"] % 3), ENV)
    dealt = evaluation.folds(data, 4, seed=seed)
    assert [sorted(int(unit.split(",")[0]) % 3 for unit in fold) for fold in dealt] == [[0, 1, 2]] * 4
    stored = benchmark(data, ["random"], seed=seed, scores=["log_loss"], folds=4, workers=1).folds
    assert stored.groupby("fold")["unit"].agg(list).tolist() == dealt
