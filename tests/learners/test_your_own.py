"""The manual's own learner, named on the command line from the working folder."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS
from baseline_learners.core.choice.mixed import MixedLearner
from baseline_learners.core.description import describe
from baseline_learners.core.parameters import parameter
from baseline_learners.rules.naive.inertia import Inertia
from baseline_learners.testing import check_learner

PAGE = Path(__file__).parents[2] / "docs" / "learners"


@pytest.fixture
def my_rules(tmp_path):
    source = re.search(r"```python\n(.*?)```", (PAGE / "your-own.md").read_text(), re.S)[1]
    (tmp_path / "my_rules.py").write_text(source)
    exec(source, names := {})
    return names["Aspiring"]


def test_it_is_fitted_and_ranked_in_worker_processes(my_rules, command, simulated_table, tmp_path):
    subjects = simulated_table(lie.prisoners_dilemma(rounds=15), my_rules(step=1), runs=12)
    subjects.to_csv(tmp_path / "simulated.csv", index=False)
    options = "--game", "prisoners_dilemma(rounds=15)", "--folds", 2, "--workers", 2, "--json"
    done = command("benchmark", "simulated.csv", "--learners", "my_rules:Aspiring(habituation=0.1),random", *options)
    assert done.returncode == 0, done.stderr
    losses = {row["learner"]: row["log_loss"] for row in json.loads(done.stdout)["leaderboard"]}
    assert losses["my_rules:Aspiring(habituation=0.1)"] < losses["random"] - 0.1


def test_the_command_describes_it(my_rules, command):
    assert re.search(r"step=0.5 +0 to 5\n", command("learners", "my_rules:Aspiring").stdout)
    wrong = command("learners", "my_rules:Inspiring")
    assert (wrong.returncode, "it has 'Aspiring'" in wrong.stderr, "Traceback" in wrong.stderr) == (2, True, False)


def test_every_learner_is_described_in_plain_json():
    for name in LEARNERS:
        entry = json.loads(json.dumps(describe(name), allow_nan=False))
        assert entry["rule"]


@pytest.mark.parametrize("name", ["prepared_for", "unaware_of"])
def test_a_retired_way_of_binding_is_refused(name):
    with pytest.raises(AssertionError, match=f"{name}.*bound_to"):
        type("Old", (Inertia,), {name: lambda self, what: self})


def test_binding_tells_the_studies_then_the_game_then_the_people():
    told = []

    class Curious(Inertia):
        def bound_to(self, task):
            told.append((task.studies, task.design, task.people.get("treatment")))
            return self

    data = replace(evaluation.simulate_choices(lie.chicken(rounds=3), "random", 2), study="chicken")
    evaluation.forecasts(data, Curious)
    assert told == [(("chicken",), None, None), ((), data.designs["all"], None), ((), None, "all")]


def test_the_engines_words_are_free_for_parameters_and_state():
    class Forecaster(MixedLearner):
        take = parameter(0.5, 0, 1)

        def reset(self):
            super().reset()
            self.forecast = self.per_lane()

        def update(self, feedback):
            self.forecast += self.take * (feedback.payoff - self.forecast)

    check_learner(Forecaster)
