"""Slips that a new user makes. Each works, or stops before any result with the attribute and the fix."""

import os
import subprocess
import sys
from typing import ClassVar

import numpy as np
import pytest
import torch
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import (
    LEARNERS,
    BestReplyLearner,
    Hints,
    IndividualDifferences,
    Inertia,
    Learner,
    LogitLearner,
    Mixture,
    Player,
    Reinforcement,
    error_parameter,
    make_learner,
    parameter,
    precision_parameter,
)
from baseline_learners.testing import check_learner
from limited_info_envs.core.streams import Streams
from limited_info_envs.testing import ConformanceError

ENV = lie.prisoners_dilemma(rounds=10)
DATA = evaluation.simulate_choices(ENV, "random", sessions=4)


class Sound(Learner):
    step = parameter(0.5, 0, 1)

    def reset(self):
        self.q, self.index = self.per_action(), np.arange(self.lanes)

    def probabilities(self):
        weights = np.exp(self.q - self.q.max(axis=0))
        return weights / weights.sum(axis=0)

    def update(self, feedback):
        self.q[feedback.action, self.index] += self.step * feedback.payoff


def variant(reset="", update="", probabilities="", **members):
    """`Sound`, with these statements run after its own."""

    def extended(name, statements):
        def method(self, feedback=None):
            found = getattr(Sound, name)(self, *[feedback] * (name == "update"))
            exec(statements, {"self": self, "feedback": feedback, "np": np, "torch": torch})
            return found

        return method

    written = {"reset": reset, "update": update, "probabilities": probabilities}
    return type("Mine", (Sound,), {**{name: extended(name, each) for name, each in written.items()}, **members})


class Slip(Sound):
    def update(self, feedback):
        self.q[feedback.action] += self.step * feedback.payoff


class Late(Slip):
    """The slip does not show in its forecasts until long after the check's rounds."""

    def probabilities(self):
        return self.per_action(1 / self.seat.actions)


class Wide(Reinforcement):
    def reset(self):
        self.attractions = np.zeros((self.seat.actions, self.lanes))


class Sideways(LogitLearner):
    precision = precision_parameter(1)

    def reset(self):
        self.attractions = np.zeros((self.lanes, self.seat.actions))

    def update(self, feedback):
        pass


class Imprecise(LogitLearner):
    def update(self, feedback):
        pass


class Remembers(Sound):
    seen: ClassVar = []

    def update(self, feedback):
        self.seen.append(1)
        self.q[0] += len(self.seen) / 100


SLIPS = [
    (Slip, r"lanes affect each other in 'q'.*np.arange\(self.lanes\)"),
    (Late, "lanes affect each other in 'q'"),
    (variant(update="self.q[0] -= feedback.payoff.mean()"), "lanes affect each other in 'q'"),
    (variant(update="self.q[0] += self.step[0]"), "lanes affect each other in 'q'"),
    (variant("self.t = 0", "self.t += 1"), r"Mine.t changes in play.*self.per_lane\(\)"),
    (variant("self.h = torch.zeros(self.lanes)", "self.h += 1"), "Mine.h changes in play.*NumPy arrays"),
    (variant("self.past = []", "self.past.append(feedback.payoff.copy())"), "Mine.past changes in play"),
    (variant("self.n = np.zeros((self.lanes, 2))", "self.n += 1"), "Mine.n changes in play.*lane last"),
    (variant(update="self.step *= 0.9"), "changes its parameter step; change a copy"),
    (variant("self.rate = self.step", "self.rate *= 0.9"), "changes its parameter step"),
    (variant(update="self.last = feedback.action"), "keeps feedback.action.*'last'; copy it"),
    (variant(update="feedback.payoff -= 1"), "changes feedback.payoff"),
    (variant(update="self.q += np.random.default_rng().random(self.q.shape)"), "unseeded draw.*'q'.*self.streams"),
    (Remembers, "state outside the learner"),
    (variant(probabilities="self.q[0] += 0.1"), r"probabilities\(\) changes the state.*'q'"),
    (variant(update="self.n = getattr(self, 'n', self.per_lane()) + 1; self.q[0] += self.n / 9"), "'n'.*in reset"),
    (variant("self.choose = self.per_lane()"), "Mine.choose hides a method"),
    (variant(update="self.q += feedback.forgone"), "fails at .*`needs`"),
    (variant(update="self.q[0] += 1 if feedback.payoff > 0 else 0"), "fails at .*ambiguous.*one entry a lane"),
    (variant(hints=Hints(blind=True)), "Mine claims to be blind"),
    (variant(choose=lambda self, actions: actions.fill(0)), r"choose\(\) does not follow"),
    (Sideways, r"Sideways.attractions must have shape.*per_action"),
    (Imprecise, "Imprecise.precision must have shape.*a parameter of that name"),
]


@pytest.mark.parametrize(("learner", "message"), SLIPS)
def test_a_slip_is_named_with_its_fix(learner, message):
    with pytest.raises(ConformanceError, match=message):
        evaluation.simulate(ENV, learner, runs=1)


@pytest.mark.parametrize(
    "use",
    [
        lambda learner: evaluation.score(DATA, learner),
        lambda learner: evaluation.fit(DATA, learner, workers=1),
        lambda learner: evaluation.benchmark(DATA, [learner, "random"], workers=1),
        lambda learner: evaluation.simulate(ENV, IndividualDifferences(learner), runs=5),
        lambda learner: Player(learner, ENV, "player_0"),
        lambda learner: lie.SingleAgentVectorEnv(ENV, 3, learner),
    ],
)
def test_every_way_in_checks(use):
    with pytest.raises(ConformanceError, match="'q'"):
        use(Slip())


def test_attractions_in_double_precision_just_work():
    scores = [evaluation.score(DATA, each(precision=0.5))["log_loss"] for each in (Wide, Reinforcement)]
    np.testing.assert_allclose(*scores, rtol=1e-5)


def test_the_check_runs_once_and_for_an_expensive_learner_only_on_request():
    calls = []
    cheap = type("Cheap", (Sound,), {"reset": lambda self: calls.append(1) or Sound.reset(self)})
    evaluation.simulate(ENV, cheap, runs=1)
    first = len(calls)
    evaluation.simulate(ENV, cheap(step=0.1), runs=1)
    assert first > 2 == len(calls) - first
    costly = type("Costly", (Slip,), {"hints": Hints(check=False)})
    evaluation.simulate(ENV, costly, runs=1)
    with pytest.raises(ConformanceError, match="'q'"):
        check_learner(costly)


@pytest.mark.parametrize(
    "learner",
    [
        variant("self.table, self.net = np.eye(3), torch.nn.Linear(2, 2)", "self.net(torch.zeros(2))"),
        variant("self.rule = lambda x: x", "self.surprise = feedback.payoff - 1"),
        variant("self.alias = self.q", "self.alias[0] += 1"),
        variant(update="self.q += self.streams.normal(self.seat.actions)"),
        *(type("Mine", (type(make_learner(name)),), {}) for name in ("i-saw", "strategy-i-saw", "trial-and-error")),
    ],
)
def test_sound_habits_pass(learner):
    check_learner(learner, lie.chicken(feedback="full"))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"start": parameter(0, 0, 1)}, "Mine.start is a part of every such learner; give the parameter another name"),
        ({"lanes": parameter(0, 0, 1)}, "Mine.lanes is a part"),
        ({"step": 0.9}, "Mine.step hides a parameter.*step=0.9"),
        ({"needs": "everything"}, "Mine.needs must be one of 'own'"),
    ],
)
def test_a_faulty_declaration_is_refused_where_it_is_written(members, message):
    with pytest.raises(lie.InputError, match=message):
        type("Mine", (Sound,), members)


def test_a_subclass_of_a_blind_rule_is_simulated():
    class Defects(Inertia):
        def update(self, feedback):
            self._next[:] = [[0], [1]]

    defected = evaluation.simulate_choices(ENV, Defects, sessions=2)
    assert evaluation.score(defected, Defects)["path_msd"].to_numpy() == pytest.approx(0.05, abs=0.003)


def test_new_probabilities_are_played_and_not_an_inherited_shortcut():
    class Stubborn(Reinforcement):
        def probabilities(self):
            return self.per_action([[0.9], [0.1]])

    assert evaluation.simulate(ENV, Stubborn, runs=2000).frequencies[..., 0].mean() == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize("base", [LogitLearner, BestReplyLearner])
def test_attractions_in_double_precision_play_as_those_in_single(base):
    class Mine(base):
        precision, error = precision_parameter(1), error_parameter(0.1)
        kind = np.float32

        def reset(self):
            self.attractions = np.zeros((self.seat.actions, self.lanes), self.kind)

        def update(self, feedback):
            self.attractions[feedback.action, np.arange(self.lanes)] += feedback.payoff

    single, double = (
        evaluation.simulate(ENV, type("Mine", (Mine,), {"kind": k}), runs=50) for k in (np.float32, float)
    )
    assert np.array_equal(single.counts, double.counts)


def test_normal_draws_are_normal_and_belong_to_their_lane():
    draws = Streams(0, np.arange(5000)).normal(2, 3)
    assert stats.kstest(draws.ravel(), "norm").pvalue > 0.01
    assert np.array_equal(Streams(0, np.array([7])).normal(2, 3), draws[..., [7]])


def test_names_take_settings_as_on_the_command_line():
    assert (
        make_learner("reinforcement(discount=0.9)", precision=2).label == Reinforcement(discount=0.9, precision=2).label
    )
    assert evaluation.benchmark(DATA, "inertia(stay=0.9)", workers=1).parameters.empty
    assert lie.make("chicken(rounds=7, feedback=full)").protocol == lie.chicken(rounds=7, feedback="full").protocol


def test_without_the_compiler_every_rule_plays_and_scores_the_same(tmp_path):
    script = """
import sys, numpy as np, evaluation, limited_info_envs as lie
from baseline_learners import make_learner
from evaluation.scores.step import LogLoss
noisy = dict(rounds=4, feedback="full", action_error=0.1, payoff_noise=0.1, groups=2, matching="random")
envs = lie.median_game(**noisy), lie.serial_cost(values=[9] * 9, pace=[1] * 8 + [2], rounds=3), lie.chicken(**noisy)
found = [evaluation.simulate(env, "reinforcement", runs=3).counts for env in envs]
found.append(lie.BatchedEnv(envs[-1], 3).reset(seed=0)[0])
data = evaluation.simulate_choices(lie.chicken(rounds=5, feedback="full"), "random", 2)
for name in sys.argv[2:]:
    found.append(evaluation.simulate(envs[-1], name, runs=3).counts)
    found.append(LogLoss.of(data, "full").by_unit([make_learner(name)], 1, 0))
np.savez(sys.argv[1], *found)
"""
    names = [name for name in LEARNERS if "steps" not in make_learner(name).declared]
    for disabled in "01":
        environment = {**os.environ, "NUMBA_DISABLE_JIT": disabled}
        subprocess.run(
            [sys.executable, "-W", "error", "-c", script, tmp_path / disabled, *names], env=environment, check=True
        )
    with np.load(tmp_path / "0.npz") as compiled, np.load(tmp_path / "1.npz") as plain:
        for name in compiled:
            np.testing.assert_allclose(plain[name], compiled[name], rtol=1e-3, err_msg=name)


@pytest.mark.parametrize("name", ["source", "notes", "expensive", "guide", "blind", "in_kernels", "one_estimate"])
def test_a_hint_outside_the_record_is_refused_but_a_parameter_may_have_its_name(name):
    mixin = type("Mixin", (), {name: True})
    for bases, members in (((Sound,), {name: True}), ((mixin, Sound), {})):
        with pytest.raises(lie.InputError, match=rf"Old\.{name} is no longer read; write hints = Hints\({name}="):
            type("Old", bases, members)
    free = type("Free", (Sound,), {name: parameter(0.5, 0, 1)})
    assert evaluation.simulate(ENV, free(**{name: 0.2}), runs=1).runs == 1


def test_hints_are_inherited_without_the_claims_and_combined_in_a_mixture():
    child = type("Child", (Reinforcement,), {})()
    assert (Reinforcement().hints.in_kernels, child.hints.in_kernels) == (True, False)
    slow = type("Slow", (Sound,), {"hints": Hints(source="mine", expensive=True)})
    whole = Mixture([child, slow]).hints
    assert (whole.source, whole.expensive) == (f"{Reinforcement().hints.source}; mine", True)
    with pytest.raises(lie.InputError, match="must be a Hints"):
        type("Slip", (Sound,), {"hints": {"expensive": True}})
