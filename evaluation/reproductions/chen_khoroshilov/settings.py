"""What a reproduction covers, and how much it simulates."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.jobs.workers import worker_count
from evaluation.reproductions.chen_khoroshilov.study import GAMES, TREATMENTS, Treatment
from limited_info_envs.core.checks import InputError, listed, one_of, whole_number

MAX_GROUPS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What a reproduction covers, and how much it simulates. The defaults are the paper's.

    Parameters
    ----------
    games
        The games to cover: any of "serial" and "average" cost sharing, and the "median" game.
    groups
        The number of groups that are simulated for each set of parameters. Time falls in proportion to it, but below
        a few thousand the estimates become noisy.
    seed
        The seed of all random draws.
    workers
        The number of cores to use, by default all. It does not change the result.
    progress
        Whether to show progress bars on standard error.

    Examples
    --------
    >>> from evaluation.reproductions.chen_khoroshilov import Settings
    >>> [str(treatment) for treatment in Settings(games=["serial"], groups=1_000).treatments]
    ['serial SYN_f', 'serial ASYN_f', 'serial SYN_r', 'serial ASYN_r']
    """

    games: Sequence[str] = GAMES
    groups: int = 10_000
    seed: int = 0
    workers: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.games, str) or not self.games:
            raise InputError(f"games must be a list with some of {listed(GAMES)}; got {self.games!r}")
        for game in self.games:
            one_of("each game", game, GAMES)
        whole_number("groups", self.groups, 1, MAX_GROUPS)
        whole_number("seed", self.seed, 0)
        worker_count(self.workers)

    @property
    def treatments(self) -> list[Treatment]:
        """The paper's treatments of these games."""
        return [each for each in TREATMENTS if each.game in self.games]


AS_PUBLISHED = Settings()
