"""People's play beside the models', as one number a round that can be drawn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, special

from evaluation.results.records import EQUILIBRIUM, PEOPLE
from evaluation.results.statistics import SIGNIFICANCE
from evaluation.scores.outcomes import amounts_of
from evaluation.scores.targets import Target
from limited_info_envs import Game, InputError
from limited_info_envs.core.compiled import Doubles, Indices
from limited_info_envs.solutions import logit_solution

_COLUMNS = ["treatment", "role", "measure", "source", "round", "value", "low", "high"]


def path_table(targets: Sequence[Target], forecasts: Iterable[tuple[str, int, Mapping[str, Doubles]]]) -> pd.DataFrame:
    """``forecasts`` holds a learner's name, a weight and its shares by treatment, once for each fold."""
    folds, tables = list(forecasts), []
    for target in targets:
        paths = [(PEOPLE, target.observed())]
        for name in dict.fromkeys(name for name, _, shares in folds if shares):
            mine = [
                (weight, each[target.treatment])
                for owner, weight, each in folds
                if owner == name and target.treatment in each
            ]
            weights, shares = zip(*mine, strict=True)
            paths.append((name, np.average(shares, axis=0, weights=weights)))
        paths += _equilibrium(target)
        if _is_symmetric(target):
            target, paths = _pooled(target, paths[1:])
        for role in range(target.shape[1]):
            measure, values = _measure(target.design.game, role, paths[0][1][:, role])
            rounds = np.flatnonzero(~np.isnan(paths[0][1][:, role, 0]))
            for source, path in paths:
                value = path[rounds, role, : len(values)] @ values
                margin = _margin(target, role, rounds, values, value) if source == PEOPLE else np.nan
                low, high = np.clip([value - margin, value + margin], values.min(), values.max())
                cells = target.treatment, role, measure, source, rounds + 1, value, low, high
                tables.append(pd.DataFrame(dict(zip(_COLUMNS, cells, strict=True))))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_COLUMNS)


def _equilibrium(target: Target) -> list[tuple[str, Doubles]]:
    """Nothing, if the game cannot be solved."""
    try:
        mixes = logit_solution(target.design)
    except InputError:
        return []
    by_role = [np.pad(mix, (0, target.shape[2] - len(mix))) for mix in mixes]
    return [(EQUILIBRIUM, np.broadcast_to(by_role, target.shape))]


def _is_symmetric(target: Target) -> bool:
    """Whether every role faces the same payoffs, so that which one a person had means nothing."""
    design, roles = target.design, range(1, target.shape[1])
    if not roles or len(set(design.role_seats())) > 1 or len(set(design.pace)) > 1 or not design.game.is_small:
        return False
    return all(
        game.labels[role] == game.labels[0] and np.array_equal(game.own_table(role), game.own_table(0))
        for game in design.games
        for role in roles
    )


def _pooled(target: Target, simulated: list[tuple[str, Doubles]]) -> tuple[Target, list[tuple[str, Doubles]]]:
    rounds, roles, actions = target.shape
    merge = sparse.kron(sparse.eye_array(rounds), sparse.vstack([sparse.eye_array(actions)] * roles))
    pooled = replace(target, shape=(rounds, 1, actions), weights=sparse.csr_array(target.weights @ merge))
    return pooled, [
        (PEOPLE, pooled.observed()),
        *((name, each.mean(axis=1, keepdims=True)) for name, each in simulated),
    ]


def _margin(target: Target, role: int, rounds: Indices, values: Doubles, mean: Doubles) -> Doubles:
    """Half of Student's 95% interval for people's mean in each round, clustered by unit. NaN with a single unit."""
    cells = np.ravel_multi_index((rounds, role, 0), target.shape)
    by_action = [target.weights[:, cells + action] for action in range(len(values))]
    mass = sum(by_action[1:], by_action[0]).toarray()
    total = sum(value * each.toarray() for value, each in zip(values, by_action, strict=True))
    units = np.where((mass > 0).sum(axis=0) > 1, (mass > 0).sum(axis=0), np.nan)
    variance = ((total - mean * mass) ** 2).sum(axis=0) / mass.sum(axis=0) ** 2 * units / (units - 1)
    margin: Doubles = special.stdtrit(units - 1, 1 - SIGNIFICANCE / 2) * np.sqrt(variance)
    return margin


def _measure(game: Game, role: int, observed: Doubles) -> tuple[str, Doubles]:
    """A title, and the number that each action counts for."""
    labels = game.labels[role]
    if game.ordered:
        return "mean action", amounts_of(labels)
    shown = 0 if len(labels) <= 2 else int(np.nansum(observed, axis=0).argmax())
    name = labels[shown] if isinstance(labels[shown], str) else f"action {labels[shown]}"
    return f"share of {name}", (np.arange(len(labels)) == shown).astype(np.float64)
