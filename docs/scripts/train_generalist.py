"""Trains all of the generalist's weights again, from a fixed seed, and writes them into the package."""

from dataclasses import replace
from functools import cache

import joblib
import numpy as np

import baseline_learners as bl
import evaluation
import limited_info_envs as lie
from baseline_learners.networks.generalist.shipped import STUDIES, ship, study_behind
from baseline_learners.networks.generalist.training import Examples, pretrained
from evaluation.scores.step import StepMSD

SEED, NETWORKS = 0, 2
SIMULATED_GAMES, SIMULATED_ROUNDS, SIMULATED_WEIGHT = 300, 300, 0.5
STRETCHED_WEIGHT = 0.15
"""Of copies of the examples in which the seat's payoff range is far wider than what players meet."""


def examples_of(data: evaluation.Dataset, random: np.random.Generator) -> list[tuple[Examples, float]]:
    """With weights that sum to 1."""
    found = []
    for batch in StepMSD.of(data, reads="full").batches:
        low, high = batch.seat.payoff_range
        below, above = (high - low) * random.exponential([2, 0.5])
        stretched = replace(batch.seat, payoff_range=(low - below, high + above))
        found += [
            (Examples.of(batch, batch.seat), 1 - STRETCHED_WEIGHT),
            (Examples.of(batch, stretched), STRETCHED_WEIGHT),
        ]
    decisions = data.choices["scored"].sum()
    return [(each, share * len(each.chosen) / decisions) for each, share in found]


def simulated_subjects(random: np.random.Generator) -> evaluation.Dataset:
    """A population of one rule, with parameters that were not fitted to anybody, in a random game."""
    actions, between = int(random.choice([2, 3, 5, 7, 8])), random.uniform
    places, rounds = np.linspace(0, 1, actions), int(random.choice([10, 20, 40]))
    if ordered := actions > 3:
        hill = -((places - between(-0.5, 1.5)) ** 2)
        table = (hill / np.ptp(hill))[:, None] + random.choice([0, 0.2]) * random.normal(size=(actions, 1))
        table = table + random.choice([0, 0, 1]) * random.normal() * np.abs(places[:, None] - places)
    else:
        table = random.random((actions, actions))
    table = (table - table.min() + between(0, 0.5)) / np.ptp(table)
    env = lie.matrix_game(table, table.T, ordered=ordered, rounds=rounds, payoff_noise=random.choice([0, 0.03, 0.1]))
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
    assessing = {"rate": (0.3, 1), "noise": (0.02, 0.1), "initial": (table.min() + 0.4, table.min() + 0.9)}
    name, spans = ("hill-climbing", climbing) if random.random() < 2 / 3 else ("payoff-assessment-gumbel", assessing)
    rule = bl.make_learner(name, **{key: between(*span) for key, span in spans.items()})
    return evaluation.simulate_choices(
        env, bl.IndividualDifferences(rule), SIMULATED_ROUNDS // rounds, seed=int(random.integers(2**31))
    )


@cache
def material() -> tuple[dict[str, list[tuple[Examples, float]]], list[tuple[Examples, float]]]:
    """Each study's examples, weighted by the square root of its size, and the simulated ones."""
    human = {}
    for number, study in enumerate(STUDIES):
        parts = [evaluation.load_dataset(name) for name in evaluation.DATASETS if study_behind(name) == study]
        sizes, random = [len(data.choices) for data in parts], np.random.default_rng([SEED, 1, number])
        human[study] = [
            (each, weight * size / np.sqrt(sum(sizes)))
            for data, size in zip(parts, sizes, strict=True)
            for each, weight in examples_of(data, random)
        ]
    random = np.random.default_rng([SEED, 2])
    return human, [each for _ in range(SIMULATED_GAMES) for each in examples_of(simulated_subjects(random), random)]


def weights_without(left_out: str | None) -> np.ndarray:
    human, simulated = material()
    weighted = [each for study, found in human.items() if study != left_out for each in found]
    scale = SIMULATED_WEIGHT * sum(weight for _, weight in weighted) / SIMULATED_GAMES
    weighted += [(each, scale * weight) for each, weight in simulated]
    return np.array([pretrained(weighted, np.random.default_rng([SEED, 0, number])) for number in range(NETWORKS)])


def trained(left_outs: list[str | None]) -> dict[str | None, np.ndarray]:
    return {left_out: weights_without(left_out) for left_out in left_outs}


if __name__ == "__main__":
    sets = [None, *STUDIES]
    first, second = joblib.Parallel(2, backend="multiprocessing")(
        joblib.delayed(trained)(sets[half::2]) for half in (0, 1)
    )
    ship(first | second)
