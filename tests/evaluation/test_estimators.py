"""Models that are estimated by other means than a search. All subjects here are simulated."""

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia, Learner, array_parameter

ENV = lie.chicken(rounds=20)
DATA = evaluation.simulate_choices(ENV, [Inertia(stay=0.9), Inertia(stay=0.6)], sessions=6)


class Counted(Inertia):
    def fit_to(self, calibration):
        repeats = [(each.action[1:] == each.action[:-1])[each.scored[1:]] for each in calibration.batches]
        return {"stay": np.concatenate(repeats).mean()}


class Descended(Inertia):
    def fit_to(self, calibration):
        stay = 0.5
        for _ in range(60):
            low, high = (calibration.by_unit(self.replace(stay=stay + step)).mean() for step in (-1e-3, 1e-3))
            stay -= 0.1 * (high - low) / 2e-3
        return {"stay": stay}


class Shares(Learner):
    shares = array_parameter([0.5, 0.5])

    def fit_to(self, calibration):
        chosen = np.concatenate([each.action[each.scored] for each in calibration.batches])
        return {"shares": np.bincount(chosen, minlength=2) / len(chosen)}

    def reset(self):
        pass

    def probabilities(self):
        return self.per_action(self.shares[:, None])

    def update(self, feedback):
        pass


def test_counting_and_descending_agree_with_the_search_fold_by_fold(tmp_path):
    with evaluation.resumable(tmp_path):
        board = evaluation.benchmark(DATA, [Inertia, Counted, Descended], scores=["log_loss"], folds=3, workers=1)
    by_fold = board.parameters.pivot(index="fold", columns="learner", values="value")
    assert by_fold["counted"].nunique() == 4
    for name in ("counted", "descended"):
        assert by_fold[name].to_numpy() == pytest.approx(by_fold["inertia"].to_numpy(), abs=2e-3)


def test_an_array_is_estimated_from_the_calibration_units_alone(tmp_path):
    with evaluation.resumable(tmp_path):
        board = evaluation.benchmark(DATA, [Shares], validation=DATA.units[:1], workers=1)
    held_out = DATA.choices["unit"] == DATA.units[0]
    shares = DATA.choices["action"][~held_out].value_counts(normalize=True)
    assert board.table.loc[0, "log_loss"] == pytest.approx(-np.log(shares[DATA.choices["action"][held_out]]).mean())
    assert board.criteria["parameters"].tolist() == [2]
    assert evaluation.fit(DATA, Shares, workers=1).learner.shares[1] == pytest.approx(DATA.choices["action"].mean())


def test_it_is_estimated_by_role_and_given_parameters_are_held():
    counted, searched = (evaluation.fit(DATA, each, by="role", workers=1).estimates for each in (Counted, Inertia))
    pd.testing.assert_series_equal(counted["value"], searched["value"], atol=2e-3)
    assert evaluation.fit(DATA, Counted(stay=0.1), workers=1).learner.stay == 0.1


@pytest.mark.parametrize(
    ("found", "message"), [(0.5, "must return a dict"), ({"rate": 1}, "does not take 'rate'"), ({"stay": 2}, "0 to 1")]
)
def test_a_faulty_estimate_is_named(found, message):
    with pytest.raises(lie.InputError, match=message):
        evaluation.fit(DATA, type("Mine", (Inertia,), {"fit_to": lambda self, calibration: found}), workers=1)
