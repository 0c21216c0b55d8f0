"""The rules of behaviour that pairs end up with: their pattern of play, and the machines behind it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from baseline_learners.strategies import all_machines, fitness, name_of
from baseline_learners.strategies.machines.machine import letter
from limited_info_envs.core.compiled import Indices

NO_PATTERN = "none"
_LAST_ROUNDS = 24
_LONGEST_CYCLE = 4
_AGREEMENT = 0.8


def ending(actions: Indices, symmetric: bool = True) -> str:
    """The shortest cycle that a pair's ``actions`` (round, seat) follow in four fifths of their last rounds.

    ``AA`` is both playing the first action, ``AB BA`` is taking turns.
    """
    rounds = [(first, second) for first, second in actions[-_LAST_ROUNDS:].tolist()]
    for period in range(1, min(_LONGEST_CYCLE, len(rounds) // 3) + 1):
        modes = [Counter(rounds[phase::period]).most_common(1)[0] for phase in range(period)]
        if sum(count for _, count in modes) >= _AGREEMENT * len(rounds):
            cycle = [profile for profile, _ in modes]
            views = [cycle, [profile[::-1] for profile in cycle]] if symmetric else [cycle]
            standard = min(view[shift:] + view[:shift] for view in views for shift in range(period))
            return " ".join("".join(map(letter, profile)) for profile in standard)
    return NO_PATTERN


def best_fitting(actions: Indices) -> list[tuple[str, float]]:
    """Those of the 26 that explain each player of ``actions`` (round, seat) for longest. Ties split a player's half."""
    lengths = fitness(actions, actions[:, ::-1])
    best = lengths == lengths.max(axis=0)
    weights = (best / best.sum(axis=0)).mean(axis=1)
    return [(name_of(machine), weight) for machine, weight in zip(all_machines(), weights, strict=True) if weight]


def rules_of_behaviour(pairs: Sequence[Indices], machines: Iterable[Iterable[tuple[str, float]]]) -> pd.DataFrame:
    """Pairs grouped by their `ending`: its ``share`` of them, and each machine's ``machine_share`` within it.

    ``machines`` gives each pair's by name, with weights that sum to 1.
    """
    endings = [ending(actions) for actions in pairs]
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for pattern, used in zip(endings, machines, strict=True):
        for name, weight in used:
            weights[pattern][name] += weight
    rows = [
        (pattern, count / len(pairs), name, weight / count)
        for pattern, count in Counter(endings).most_common()
        for name, weight in sorted(weights[pattern].items(), key=lambda each: -each[1]) or [("", math.nan)]
    ]
    return pd.DataFrame(rows, columns=["ending", "share", "machine", "machine_share"])
