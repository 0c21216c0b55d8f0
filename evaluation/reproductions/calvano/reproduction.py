"""Firms learn until their policies stand. Then one is made to cut its price."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import limited_info_envs as lie
from baseline_learners import JointQLearning, Learner, StateQLearning
from evaluation.reproductions.calvano import report
from evaluation.reproductions.calvano.record import PAPER, Record
from evaluation.results.console import as_text
from evaluation.simulation.result import Simulation
from evaluation.simulation.runs import simulate
from limited_info_envs.core.checks import MAX_ROUNDS, real_number, whole_number
from limited_info_envs.core.compiled import Doubles, Ints
from limited_info_envs.core.streams import resolve_seed

RATE, DISCOUNT, DECAY, STABLE = 0.15, 0.95, 4e-6, 100_000
SHOWN_ROUNDS = 15

_MAX_RUNS = 100_000
_PRICES = 15
_PAIRS = _PRICES**2
"""Fixed policies enter their cycle within this many rounds, and no cycle is longer."""
_CASES: dict[str, Learner] = {
    PAPER: JointQLearning(first_values="uniform-rival"),
    # Without the payoff table a firm cannot start as the paper's do. This case shows what that alone changes.
    "both prices, flat start": JointQLearning(optimism=0.5),
    "own price and profit": StateQLearning(optimism=0.5, levels=_PRICES),
    "own price alone": StateQLearning(optimism=0.5, levels=1),
}


class Reproduction(Record):
    """The result of `reproduce`.

    Parameters
    ----------
    runs
        A row for each ``case`` and ``run``: whether it ``converged``, after how many ``rounds``, the length of its
        ``cycle`` of prices, and its profit ``gain``, which is 0 at the Nash profit and 1 at the monopoly's. Where the
        forced price is a change, the row also has the ``rival_change`` of price in the next round as a share, whether
        the deviation was ``unprofitable``, and whether the firms ``returned`` to their cycle.
    response
        For each ``case`` and ``round``, the mean price of the ``deviator`` and of its ``rival``, and the mean price
        ``without`` the deviation. The deviation is in round 1.
    seed
        The seed that was used.

    Examples
    --------
    >>> from evaluation.reproductions.calvano import reproduce
    >>> reproduce(4, other_runs=0, speed=1000, workers=1).table[["case", "runs"]].values.tolist()
    [['both prices', 4]]
    """

    def __repr__(self) -> str:
        return as_text(report.parts(self))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the tables, the figures, and JSON that `load_result` opens."""
        return report.save(self, folder)


def reproduce(
    runs: int = 1_000,
    seed: int | None = 0,
    *,
    other_runs: int = 96,
    speed: float = 1.0,
    workers: int | None = None,
    progress: bool = False,
) -> Reproduction:
    """Run the paper's baseline, and the same with firms that see only their own prices and profits.

    Parameters
    ----------
    runs
        The runs of the baseline.
    seed
        The seed of all random draws. None draws a fresh one.
    other_runs
        The runs of each case that the paper does not have. With 0 they are left out.
    speed
        Exploration fades this many times as fast as in the paper, and policies need stand only that much less long.
        Anything but 1 is another experiment, which is good only for a quick try.
    workers
        How many cores to use. By default it is all of them. The result does not depend on it.
    progress
        Whether to show progress bars.

    Returns
    -------
    Reproduction
        Each run's outcome, and the response to a deviation.

    Examples
    --------
    >>> from evaluation.reproductions.calvano import reproduce
    >>> len(reproduce(4, other_runs=0, speed=1000, workers=1).runs)
    4
    """
    seed, speed = resolve_seed(seed), real_number("speed", speed, 1, STABLE)
    runs, other_runs = whole_number("runs", runs, 1, _MAX_RUNS), whole_number("other_runs", other_runs, 0, _MAX_RUNS)
    outcomes, responses = {}, {}
    for case, rule in _CASES.items():
        if count := runs if case == PAPER else other_runs:
            learner = rule.replace(rate=RATE, discount=DISCOUNT, epsilon=1, decay=DECAY * speed)
            env = lie.bertrand(prices=_PRICES, rounds=round(MAX_ROUNDS / speed), feedback=learner.needs)
            learned = simulate(
                env,
                learner,
                runs=count,
                seed=seed,
                workers=workers,
                until_stable=round(STABLE / speed),
                keep_state=True,
                progress=progress,
            )
            outcomes[case], responses[case] = examined(learned, learner.replace(rate=0, epsilon=0), workers)
    return Reproduction(
        pd.concat(outcomes, names=["case", "run"]).reset_index(),
        pd.concat(responses, names=["case", "round"]).reset_index(),
        seed,
    )


def examined(learned: Simulation, fixed: Learner, workers: int | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each run's outcome, and the mean prices by round, when the firms keep to their ``fixed`` policies."""
    game, benchmarks = learned.design.game, lie.bertrand_benchmarks()
    prices, settled = np.array(game.labels[0]), learned.continued(_PAIRS, fixed, workers=workers)
    usual: Any = settled.continued(2 * _PAIRS, trajectories=True, workers=workers)
    reply = game.own_table(0).argmax(axis=0)[usual.actions[0, 1]]
    forced: Any = settled.continued(2 * _PAIRS, forced={"player_0": [reply]}, trajectories=True, workers=workers)

    pairs, rounds = _pairs(usual.actions), np.arange(2 * _PAIRS)[:, None]
    cycle = 1 + (pairs[1:] == pairs[0]).argmax(axis=0)
    profit = (usual.payoffs.mean(axis=1, dtype=np.float64) * (rounds < cycle)).sum(axis=0) / cycle
    nash, monopoly = benchmarks["nash_profit"], benchmarks["monopoly_profit"]
    deviates = reply != usual.actions[0, 0]
    after: dict[str, Any] = {
        "rival_change": prices[forced.actions[1, 1]] / prices[usual.actions[1, 1]] - 1,
        "unprofitable": (DISCOUNT**rounds * (forced.payoffs - usual.payoffs)[:, 0]).sum(axis=0) < 0,
        "returned": (pairs == _pairs(forced.actions)[-1]).any(axis=0),
    }
    outcomes = {
        "converged": learned.converged,
        "rounds": learned.rounds,
        "cycle": cycle,
        "gain": (profit - nash) / (monopoly - nash),
    }

    def mean_price(actions: Ints) -> Doubles:
        """From round 0, which in a cycle is the same as its last round."""
        before = np.take_along_axis(usual.actions, (cycle - 1)[None, None], axis=0)
        mean: Doubles = prices[np.vstack([before, actions[:SHOWN_ROUNDS]])][..., deviates].sum(axis=-1) / (
            deviates.sum() or np.nan
        )
        return mean

    deviator, rival = mean_price(forced.actions).T
    return (
        pd.DataFrame(outcomes | {name: np.where(deviates, each, np.nan) for name, each in after.items()}),
        pd.DataFrame({"deviator": deviator, "rival": rival, "without": mean_price(usual.actions).mean(axis=1)}),
    )


def _pairs(actions: Ints) -> Ints:
    pairs: Ints = actions[:, 0] * _PRICES + actions[:, 1]
    return pairs
