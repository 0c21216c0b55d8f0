"""A simulation as files, and back."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evaluation.folder import write_files
from evaluation.simulation.tally import Counts, shares
from limited_info_envs.core.compiled import Doubles, Floats, Ints, Mask

FORMAT_VERSION = 1
FILE_NAMES = ("simulation.json", "simulation.npz", "frequencies.csv")
_FACTS = ("game", "learners", "runs", "seed", "period", "window")
_ARRAYS = ("counts", "actions", "payoffs", "rounds", "converged")


@dataclass(frozen=True, eq=False, repr=False)
class SavedSimulation:
    """What `load_result` gives for a `Simulation`: its numbers, without the means to play it again.

    Parameters
    ----------
    game, learners
        The name of the game, and the learner in each place as it prints.
    runs, seed, period, counts, actions, payoffs, rounds, converged, mean_payoff, standard_errors
        As in `Simulation`.
    window
        The rounds that the measures cover, or None for all.
    regret, equilibrium_distance
        As in `Simulation`, if either had been asked for before it was saved, and otherwise None.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> files = evaluation.simulate(lie.chicken(rounds=20), "inertia", runs=50, workers=1).save("played")
    >>> evaluation.load_result("played").frequencies.shape
    (20, 2, 2)
    """

    game: str
    learners: list[str]
    runs: int
    seed: int
    period: int
    window: list[int] | None
    counts: Counts
    standard_errors: dict[str, Any]
    mean_payoff: Doubles
    regret: Doubles | None = None
    equilibrium_distance: float | None = None
    actions: Ints | None = None
    payoffs: Floats | None = None
    rounds: Ints | None = None
    converged: Mask | None = None

    def __repr__(self) -> str:
        return summary(self.runs, self.game, self.seed, self.mean_payoff)

    @property
    def frequencies(self) -> Doubles:
        """As in `Simulation`."""
        return frequencies_of(self.counts)


def summary(runs: int, game: str, seed: int, mean_payoff: Doubles) -> str:
    payoffs = np.array2string(mean_payoff, precision=4, threshold=10)
    return f"{runs:,} simulated runs of {game}, with seed {seed}. Mean payoffs: {payoffs}"


def frequencies_of(counts: Counts) -> Doubles:
    by_round = counts.sum(axis=0)
    return shares(by_round[by_round.any(axis=(1, 2))])


def save(found: SavedSimulation, folder: Path) -> list[Path]:
    document = {
        "format_version": FORMAT_VERSION,
        **{name: getattr(found, name) for name in _FACTS},
        "measures": {name: _plain(getattr(found, name)) for name in found.standard_errors},
        "standard_errors": {name: _plain(each) for name, each in found.standard_errors.items()},
    }
    arrays = {name: each for name in _ARRAYS if (each := getattr(found, name)) is not None}
    np.savez_compressed(archive := io.BytesIO(), allow_pickle=False, **arrays)
    rows = (
        f"{round_ * found.period + 1},{role},{action},{share}\n"
        for (round_, role, action), share in np.ndenumerate(found.frequencies)
    )
    contents = json.dumps(document).encode(), archive.getvalue(), "".join(["round,role,action,share\n", *rows]).encode()
    return write_files(folder, dict(zip(FILE_NAMES, contents, strict=True)))


def opened(document: dict[str, Any], file: Path) -> SavedSimulation:
    fields = {name: document[name] for name in _FACTS}
    fields |= {name: _numbers(each) for name, each in document["measures"].items()}
    fields["standard_errors"] = {name: _numbers(each) for name, each in document["standard_errors"].items()}
    with file.with_suffix(".npz").open("rb") as archive, np.load(archive, allow_pickle=False) as arrays:
        return SavedSimulation(**fields, **arrays)


def _plain(values: Any) -> Any:
    return np.ma.masked_invalid(values).tolist()


def _numbers(plain: Any) -> Any:
    numbers = np.array(plain, np.float64)
    return numbers if numbers.ndim else float(numbers)
