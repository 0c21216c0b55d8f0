"""Trains all of the generalist's weights again, from a fixed seed, and writes them into the package.

For each study that is left out, the reasoner is tuned from its prior and the networks are trained from scratch.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import joblib
import numpy as np
from threadpoolctl import threadpool_limits

import baseline_learners as bl
import evaluation
import limited_info_envs as lie
from baseline_learners.core.calibration import Batch
from baseline_learners.networks.generalist.dispositions import PRIORS
from baseline_learners.networks.generalist.reasoner import Reasoner
from baseline_learners.networks.generalist.shipped import STUDIES, Shipped, ship, shipped, study_behind
from baseline_learners.networks.generalist.training import Examples, pretrained
from evaluation.prediction.evidence import Evidence
from evaluation.prediction.studies import SCORED_GAMES, evidence_of
from evaluation.prediction.tuning import Belief, tuned, tuned_within
from evaluation.scores.step import StepMSD

SEED, NETWORKS = 0, 2
PRIOR = Belief(np.zeros(len(PRIORS)), np.eye(len(PRIORS)))
STEPS, FURTHER_STEPS, STEPS_WITH_ALL = 18, 10, 48
SCORES_IN_SHIPPED = 3
"""How many times Chen and Khoroshilov's scores count in the last stage of the weights that saw every study."""
SIMULATED_GAMES, SIMULATED_ROUNDS = 100, 600
RULES_WEIGHT, REASONERS_WEIGHT, SUMMARY_WEIGHT = 0.15, 0.2, 0.05
"""Beside people's choices: of rules and of reasoners in random games, and of reasoners in a study of summaries."""
MOST_DECISIONS, MOST_ACTIONS = 50_000, 600_000
"""A larger study is sampled. The second limits its decisions times their actions."""
ALTERED_WEIGHT = 0.1
"""Of each of two kinds of copy: with a far wider range of payoffs, and with nothing told but own payoffs."""


def views_of(batch: Batch, random: np.random.Generator) -> Iterator[tuple[Batch, float]]:
    low, high = batch.seat.payoff_range
    below, above = (high - low) * random.exponential([2, 0.5])
    blind = replace(batch.seat, feedback="own", knowledge=None)
    yield batch, 1 - 2 * ALTERED_WEIGHT
    yield replace(batch, seat=replace(batch.seat, payoff_range=(low - below, high + above))), ALTERED_WEIGHT
    yield replace(batch, seat=blind, forgone=batch.forgone[:, :0], others=batch.others[:, :0]), ALTERED_WEIGHT


def sampled(batches: list[Batch], weight: float, random: np.random.Generator) -> list[tuple[Batch, float]]:
    """Views in which only the decisions to train on are scored, with weights that add up to ``weight``."""
    decisions, found = sum(batch.scored.sum() for batch in batches), []
    for batch in batches:
        share = min(MOST_DECISIONS, MOST_ACTIONS / batch.seat.actions) / decisions
        for view, part in views_of(batch, random):
            if (wanted := batch.scored & (random.random(batch.scored.shape) < share * part)).any():
                found.append((replace(view, scored=wanted), weight * part * batch.scored.sum() / decisions))
    return found


def random_game(actions: int, players: int, random: np.random.Generator) -> lie.Game:
    games = lie.random_games(actions, 1, players=players, ordered=actions > 3, symmetric=bool(random.integers(2)))
    games.reset(seed=int(random.integers(2**31)))
    return games.game_of(0)


def subjects(design: lie.Design, learner: bl.Learner, decisions: int, random: np.random.Generator) -> list[Batch]:
    sessions = max(round(decisions / design.protocol.expected_rounds / len(design.agents)), 1)
    data = evaluation.simulate_choices(design, learner, sessions, seed=int(random.integers(2**31)))
    return StepMSD.of(data, reads="full").batches


def reasoners(position: np.ndarray, random: np.random.Generator) -> list[Batch]:
    """They show the networks what to do in games that are unlike any study."""
    actions, players = int(random.choice([2, 2, 3, 5, 8, 12])), int(random.choice([2, 2, 4]))
    feedback, knows_game = [("own", False), ("full", True), ("forgone", True)][random.choice(3, p=[0.45, 0.35, 0.2])]
    protocol = lie.Protocol(
        rounds=int(random.choice([15, 50, 120])),
        feedback=feedback,
        knows_game=knows_game,
        **[{}, {"matching": "random", "groups": 2}][random.integers(2)],
    )
    design = lie.Design("simulated", (random_game(actions, players, random),), protocol)
    return subjects(design, Reasoner(position[:, None]), SIMULATED_ROUNDS, random)


def rule_followers(random: np.random.Generator) -> list[Batch]:
    """A population of one rule, with parameters that were not fitted to anybody."""
    actions, between, rounds = int(random.choice([2, 3, 5, 7, 8])), random.uniform, int(random.choice([10, 20, 40]))
    game = random_game(actions, 2 if actions <= 3 else int(random.choice([1, 1, 2])), random)
    low, high = game.payoff_ranges[0]
    noise = (high - low) * random.choice([0, 0.03, 0.1])
    design = lie.Design("simulated", (game,), lie.Protocol(rounds=rounds, payoff_noise=noise, knows_game=False))
    climbing = {
        "forgetting": (0.02, 0.3),
        "sensitivity": (2, 12),
        "habit": (-0.2, 0.5),
        "inertia": (0, 2),
        "reaction": (0, 1.5),
        "momentum": (0, 1.5),
        "climb": (0, 1),
        "window": (1, 3),
    }
    assessing = {
        "rate": (0.3, 1),
        "noise": (high - low) * np.array([0.02, 0.1]),
        "initial": low + (high - low) * np.array([0.4, 0.9]),
    }
    name, spans = ("hill-climbing", climbing) if random.random() < 2 / 3 else ("payoff-assessment-gumbel", assessing)
    rule = bl.make_learner(name, **{key: between(*span) for key, span in spans.items()})
    return subjects(design, bl.IndividualDifferences(rule), SIMULATED_ROUNDS, random)


@cache
def choices_in(study: str) -> list[tuple[Batch, float]]:
    """A study counts by the square root of its size."""
    parts = [evaluation.load_dataset(name) for name in evaluation.DATASETS if study_behind(name) == study]
    batches = [batch for data in parts if data.frequencies is None for batch in StepMSD.of(data, reads="full").batches]
    weight = np.sqrt(sum(batch.scored.sum() for batch in batches))
    return sampled(batches, weight, np.random.default_rng([SEED, 1, STUDIES.index(study)]))


def simulated_choices(studies: list[str], position: np.ndarray) -> Iterator[tuple[list[Batch], float]]:
    random = np.random.default_rng([SEED, 2])
    for _ in range(SIMULATED_GAMES):
        yield rule_followers(random), RULES_WEIGHT / SIMULATED_GAMES
        yield reasoners(position, random), REASONERS_WEIGHT / SIMULATED_GAMES
    for evidence in (evidence_in(study) for study in studies if not choices_in(study)):
        for each in evidence:
            decisions = min(MOST_DECISIONS, MOST_ACTIONS // max(each.design.game.actions)) // len(evidence)
            yield subjects(each.design, Reasoner(position[:, None]), decisions, random), SUMMARY_WEIGHT / len(evidence)


@cache
def evidence_in(study: str) -> list[Evidence]:
    return evidence_of(study)


def evidence_without(left_out: str | None) -> list[Evidence]:
    return [each for study in STUDIES if study != left_out for each in evidence_in(study)]


def networks_from(studies: list[str], position: np.ndarray) -> np.ndarray:
    weighted = [each for study in studies for each in choices_in(study)]
    human = sum(weight for _, weight in weighted)
    for batches, weight in simulated_choices(studies, position):
        weighted += [(batch, human * weight / len(batches)) for batch in batches]
    examples = [(Examples.of(batch, batch.seat, position, None, batch.scored), weight) for batch, weight in weighted]
    return np.array([pretrained(examples, np.random.default_rng([SEED, 0, number])) for number in range(NETWORKS)])


def trained(left_out: str | None) -> Shipped:
    steps = STEPS if left_out and evidence_in(left_out) else STEPS_WITH_ALL
    with threadpool_limits(1):
        position, covariance = tuned(PRIOR, evidence_without(left_out), steps, SEED)
        return Shipped(networks_from([each for each in STUDIES if each != left_out], position), position, covariance)


def retuned(left_out: str | None) -> Shipped:
    """The reasoner is moved again, now that the shipped networks play beside it."""
    whole, evidence, steps = bl.Generalist(left_out=left_out), evidence_without(left_out), FURTHER_STEPS
    if left_out is None:
        scores = [each for study in SCORED_GAMES for each in evidence_in(study)]
        evidence += [each._replace(weights=(SCORES_IN_SHIPPED - 1) * each.weights) for each in scores]
        steps = STEPS_WITH_ALL
    with threadpool_limits(1):
        position, covariance = tuned_within(whole, PRIOR, evidence, steps, SEED + 1)
    return Shipped(shipped(left_out).networks, position, covariance.astype(np.float32))


if __name__ == "__main__":
    sets = [None, *STUDIES]
    for stage in (trained, retuned):
        found = joblib.Parallel(2, backend="multiprocessing")(joblib.delayed(stage)(each) for each in sets)
        ship(dict(zip(sets, found, strict=True)))
