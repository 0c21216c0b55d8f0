"""Faults that a learner's first rounds do not show, and claims that would let the library skip its work."""

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import (
    BestReplyLearner,
    Hints,
    LogitLearner,
    MixedLearner,
    Mixture,
    PayoffAssessment,
    Player,
    Reinforcement,
    ThompsonSampling,
    error_parameter,
    precision_parameter,
)
from limited_info_envs.core.compiled import kernel


class Logit(LogitLearner):
    precision = precision_parameter(1)

    def update(self, feedback):
        self.attractions[feedback.action, np.arange(self.lanes)] += 0.1 * feedback.payoff


class Greedy(BestReplyLearner):
    error = error_parameter(0)
    update = Logit.update


class Mixed(MixedLearner):
    def update(self, feedback):
        pass


def spoiling(base, state, value=np.nan):
    """After a payoff of exactly 1, which the check's invented history never has, the last action's state is spoilt."""

    def update(self, feedback):
        base.update(self, feedback)
        getattr(self, state)[-1, feedback.payoff == 1] = value

    return type("Mine", (base,), {"update": update})


@pytest.mark.parametrize("actions", [2, 3])
@pytest.mark.parametrize(
    ("learner", "state"),
    [
        (spoiling(Logit, "attractions")(), "attractions"),
        (spoiling(Greedy, "attractions")(), "attractions"),
        (spoiling(Mixed, "mix")(), "mix"),
        (spoiling(ThompsonSampling, "means")(), "means"),
        *(
            (spoiling(PayoffAssessment, "assessments")(shock=shock), "assessments")
            for shock in ("uniform", "gumbel", "exponential")
        ),
    ],
)
def test_nan_never_becomes_an_action_or_a_score(learner, state, actions):
    env = lie.matrix_game(np.eye(actions), rounds=12)
    data, player = evaluation.simulate_choices(env, "random", 5), Player(learner, env, "player_0")
    player.observe(1, {"action": 0})
    for use in (
        lambda: evaluation.simulate(env, learner, runs=50, workers=1),
        lambda: evaluation.score(evaluation.read_choices(data.choices.drop(columns="unit")), learner),
        lambda: evaluation.forecasts(data, learner),
        player.act,
        player.probabilities,
    ):
        with pytest.raises(lie.InputError, match=f"Mine .*'{state}' are NaN"):
            use()
    with pytest.raises(lie.InputError, match="NaN"):
        evaluation.forecasts(data, Mixture([learner, "random"]))


def test_infinite_attractions_are_right_or_refused():
    def after_a_payoff_of_one(learner):
        player = Player(learner, lie.matrix_game(np.eye(3)), "player_0", seed=0)
        player.observe(1, {"action": 0})
        return player.probabilities()

    assert after_a_payoff_of_one(spoiling(Greedy, "attractions", np.inf)).tolist() == [0, 0, 1]
    assert after_a_payoff_of_one(spoiling(Logit, "attractions", -np.inf))[2] < 1e-20
    with pytest.raises(lie.InputError, match="'attractions' are infinite"):
        after_a_payoff_of_one(spoiling(Logit, "attractions", np.inf))


def late(after):
    class Late(Logit):
        def reset(self):
            super().reset()
            self.played = self.per_lane()

        def update(self, feedback):
            self.played = np.where(feedback.match_over, 0, self.played + 1)
            self.attractions[0] += np.where(self.played > after, feedback.payoff.mean(), 0)

    return Late


def test_a_fault_is_found_as_late_as_the_job_plays():
    learner = late(50)
    assert evaluation.simulate(lie.chicken(rounds=40), learner, runs=5).runs == 5
    for use in (
        lambda: evaluation.simulate(lie.chicken(rounds=60), learner, runs=5),
        lambda: evaluation.simulate(lie.chicken(rounds=40), learner, runs=5, keep_state=True).continued(20),
        lambda: evaluation.score(evaluation.simulate_choices(lie.chicken(rounds=60), "random", 1), learner),
        lambda: evaluation.simulate(lie.chicken(rounds=10**6), late(990), runs=5),
    ):
        with pytest.raises(lie.InputError, match="lanes affect each other"):
            use()


@kernel
def _credit(attractions, action, payoff):
    for lane in range(action.size):
        attractions[action[lane], lane] += 0.1 * payoff[lane]


class Compiled(Logit):
    hints = Hints(in_kernels=True)

    def update(self, feedback):
        _credit(self.attractions, feedback.action, feedback.payoff)


class Scaled(Compiled):
    hints = Hints(in_kernels=True)

    def update(self, feedback):
        _credit(self.attractions, feedback.action, 2 * feedback.payoff)


class Hindsight(Logit):
    needs, hints = "forgone", Hints(skips_forgone=True)

    def update(self, feedback):
        self.attractions += feedback.forgone


def test_a_true_claim_is_used_and_a_false_one_refused():
    env = lie.prisoners_dilemma(rounds=30, feedback="forgone")
    plain, compiled = (evaluation.simulate(env, each, runs=100, workers=1) for each in (Logit, Compiled))
    assert compiled.frequencies == pytest.approx(plain.frequencies, abs=0.011)
    for learner, claim in (
        (type("Claims", (Logit,), {"hints": Hints(in_kernels=True)}), "in_k"),
        (Scaled, "in_k"),
        (Hindsight, "skips"),
    ):
        with pytest.raises(lie.InputError, match=rf"claims {claim}\w+, but"):
            evaluation.simulate(env, learner, runs=5)


@pytest.mark.parametrize("base", [Reinforcement, PayoffAssessment])
def test_a_sound_learner_passes_a_thousand_rounds(base):
    mine, env = type("Mine", (base,), {}), lie.serial_cost(rounds=1000)
    assert np.array_equal(*(evaluation.simulate(env, each, runs=16).counts for each in (mine, base)))
