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
    """Name the cycle that a pair's play ends in.

    This is the shortest cycle, of at most four rounds, that the pair follows in at least four fifths of its last 24
    rounds. There must be enough rounds for the cycle to occur three times.

    Parameters
    ----------
    actions
        An array (round, seat) of the pair's actions.
    symmetric
        Whether the two seats are alike. If so, a cycle has the same name when the players swap seats.

    Returns
    -------
    str
        Two letters for each round of the cycle, with A for the first action and B for the second. Thus "AA" means that
        both play the first action, and "AB BA" that they take turns. If no cycle fits, the name is "none".

    Examples
    --------
    >>> import numpy as np
    >>> from evaluation.reproductions.ioannou_romero import ending
    >>> ending(np.array([[0, 1], [1, 0]] * 12))
    'AB BA'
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
    """Find the machines that best explain a pair's play, among the 26 of up to two states.

    For each player, the best machines are those that would have played as it did for the most rounds, counted back
    from the last one.

    Parameters
    ----------
    actions
        An array (round, seat) of the pair's actions, each 0 or 1.

    Returns
    -------
    list of (str, float)
        The machines' names, with weights that sum to 1. Each player has half of the weight, which is split evenly
        among the machines that tie for it.

    Examples
    --------
    The first player alternates, and the second copies the first one's previous action. Two machines tie for each.

    >>> import numpy as np
    >>> from evaluation.reproductions.ioannou_romero import best_fitting
    >>> actions = np.array([[0, 0], [1, 0], [0, 1], [1, 0], [0, 1], [1, 0]])
    >>> [name for name, weight in best_fitting(actions)]
    ['A(0,1) B(0,0)', 'tit-for-tat', 'alternator', 'A(1,1) B(0,1)']
    """
    lengths = fitness(actions, actions[:, ::-1])
    best = lengths == lengths.max(axis=0)
    weights = (best / best.sum(axis=0)).mean(axis=1)
    return [(name_of(machine), weight) for machine, weight in zip(all_machines(), weights, strict=True) if weight]


def rules_of_behaviour(pairs: Sequence[Indices], machines: Iterable[Iterable[tuple[str, float]]]) -> pd.DataFrame:
    """Group pairs by their `ending`, and count the machines that are used within each group.

    Parameters
    ----------
    pairs
        For each pair, an array (round, seat) of its actions.
    machines
        For each pair, the names of its machines with weights that sum to 1, as `best_fitting` gives them. Give an empty
        list for a pair without machines.

    Returns
    -------
    pandas.DataFrame
        One row for each ``ending`` and ``machine``, the commonest first. ``share`` is the share of all pairs that have
        this ending, and ``machine_share`` is the machine's share among those pairs.

    Examples
    --------
    >>> import numpy as np
    >>> from evaluation.reproductions.ioannou_romero import rules_of_behaviour
    >>> cooperating = np.zeros((24, 2), int)
    >>> machines = [[("grim-trigger", 1)], [("grim-trigger", 0.5), ("tit-for-tat", 0.5)]]
    >>> rules_of_behaviour([cooperating, cooperating], machines)
      ending  share       machine  machine_share
    0     AA    1.0  grim-trigger           0.75
    1     AA    1.0   tit-for-tat           0.25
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
