"""How often a board finds a difference where there is none, and where there is one. For docs/evidence/statistics.md.

python docs/scripts/board_tests.py alarms|power [--repeats N] [--workers N] [CASE ...]
"""

import argparse
from functools import partial

import numpy as np
from case_tables import parse_options, print_table
from scipy import stats

import evaluation
import limited_info_envs as lie
from baseline_learners import Hierarchy, Inertia, Learner, NoiseLevels, array_parameter, parameter
from evaluation.jobs.workers import run_jobs
from evaluation.scores.step import StepMSD

SESSION = lie.matrix_game([[0, 1, 2]] * 3, rounds=45, groups=3, matching="random")
DECISIONS = 6 * 45
CHICKEN = lie.chicken(rounds=20, groups=3, matching="random")
UNITS = (4, 6, 20)


def leaning(action):
    """A learner that favours one of three actions. People treat all three alike, so no such learner is better."""

    class Leaning(Learner):
        share = parameter(1 / 3, 0.01, 0.99)

        def reset(self):
            pass

        def update(self, feedback):
            pass

        def probabilities(self):
            return self.per_action(np.where(np.arange(3)[:, None] == action, self.share, (1 - self.share) / 2))

    return Leaning


def flexible(action):
    """The same with a share for each of the 27 ways in which the last three decisions can go, so that it overfits."""

    class Flexible(Learner):
        shares = array_parameter(np.full(27, 1 / 3))

        def reset(self):
            self.past = np.full(self.lanes, 13 * action)

        def update(self, feedback):
            self.past = (3 * self.past + feedback.action) % 27

        def probabilities(self):
            share = self.shares[self.past]
            return self.per_action(np.where(np.arange(3)[:, None] == action, share, (1 - share) / 2))

        def fit_to(self, calibration):
            hits, counts = np.ones(27), np.full(27, 3.0)
            for batch in calibration.batches:
                past = np.full(batch.action.shape[1], 13 * action)
                for chosen in batch.action:
                    np.add.at(hits, past, chosen == action)
                    np.add.at(counts, past, 1)
                    past = (3 * past + chosen) % 27
            return {"shares": hits / counts}

    return Flexible


LEANING, FLEXIBLE = ([kind(action) for action in range(3)] for kind in (leaning, flexible))
FIXED = [each(share=0.5) for each in LEANING]


def calibrating(sessions):
    return round(sessions * (1 - 1 / min(sessions, 6)))


def as_far_off_as_a_fit(sessions):
    """A fixed share whose error is the standard error of the fitted one."""
    return [LEANING[0], LEANING[0](share=1 / 3 + np.sqrt(2 / 9 / (DECISIONS * sessions * (1 - 1 / min(sessions, 6)))))]


def alike(random, sessions):
    return "random"


def differing(random, sessions):
    return Inertia(stay=random.beta(8, 2, sessions))


# The rivals at each size, how people are drawn, and the score.
ALARMS = {
    "fixed rivals": (lambda n: FIXED, alike, "log_loss"),
    "fixed rivals, sessions differ": (lambda n: FIXED, differing, "step_msd"),
    "fixed rivals by simulation": (lambda n: FIXED, alike, "path_msd"),
    "fitted rivals": (lambda n: LEANING, alike, "log_loss"),
    "fitted rivals, sessions differ": (lambda n: LEANING, differing, "log_loss"),
    "a fitted and a fixed rival": (as_far_off_as_a_fit, alike, "log_loss"),
    "flexible rivals": (lambda n: FLEXIBLE, alike, "log_loss"),
    "flexible rivals, sessions differ": (lambda n: FLEXIBLE, differing, "step_msd"),
}
REINFORCERS = NoiseLevels("reinforcement", discount=0.6, precision=0.3, precision_spread=0.7)
# The game, its people, and the better and the worse model.
POWER = {
    "two fixed models": (SESSION, LEANING[0](share=0.38), LEANING[0](share=0.38), "random"),
    "one more parameter": (SESSION, LEANING[0](share=0.38), LEANING[0], "random"),
    "two fitted rules": (CHICKEN, REINFORCERS, "reinforcement", "inertia"),
    "a flexible model against a simple one": (SESSION, Inertia(stay=0.47), FLEXIBLE[0], LEANING[0]),
    "a simple model against a flexible one": (SESSION, "random", LEANING[0], FLEXIBLE[0]),
    "the generalist against a rule": (
        CHICKEN,
        Hierarchy("inertia", stay=0.6, stay_spread=0.2),
        "generalist",
        "inertia",
    ),
}


def alarms(case, sessions, seed):
    """Whether any pair differs significantly, and whether the first rival is ruled out as the best."""
    rivals, people, score = ALARMS[case]
    data = evaluation.simulate_choices(SESSION, people(np.random.default_rng(seed), sessions), sessions, seed=seed)
    named = dict(zip("abc", rivals(sessions), strict=False))
    board = evaluation.benchmark(data, named, seed=seed, scores=[score], workers=1)
    return bool(board.tests["significant"].any()), "a" not in board.could_be_best(score)


def power(case, sessions, seed):
    """Whether the board finds the difference, and whether a t test does under models that were fitted to other data."""
    env, people, *models = POWER[case]
    data = evaluation.simulate_choices(env, people, sessions, seed=seed)
    test = evaluation.benchmark(
        data, dict(zip("ab", models, strict=True)), seed=seed, scores=["step_msd"], workers=1
    ).tests
    other = evaluation.simulate_choices(env, people, calibrating(sessions), seed=seed + 10**6)
    fitted = [evaluation.fit(other, each, score="step_msd", intervals=False, workers=1).learner for each in models]
    plain = stats.ttest_rel(*(StepMSD.of(data).evaluate([each], seed)["by_unit"] for each in fitted))
    return bool(test["significant"][0] and test["better"][0] == "a"), bool(plain.pvalue <= 0.05 and plain.statistic < 0)


def row(study, case, repeats, workers):
    jobs = [[partial(study, case, n, n * repeats + each) for each in range(repeats)] for n in UNITS]
    return ["{:.1%}, {:.1%}".format(*np.mean(list(run_jobs(each, workers)), axis=0)) for each in jobs]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["alarms", "power"])
    given = parse_options(parser, repeats=400)
    study, cases = (alarms, ALARMS) if given.study == "alarms" else (power, POWER)
    print_table(given.cases or cases, UNITS, lambda case: row(study, case, given.repeats, given.workers))
