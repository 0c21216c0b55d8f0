"""What all benchmarks share."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Row:
    """Speeds are in decisions a second, unless the case says otherwise."""

    HEADER = ("case", "ours, million/s", "peer", "peer, million/s", "ratio", "target")

    case: str
    ours: float
    peer_name: str = ""
    peer: float | None = None
    target: float | None = None
    """The ratio of ours to the peer's that we aim for."""

    def cells(self) -> tuple[str, ...]:
        peer, ratio = ("", "") if self.peer is None else (f"{self.peer / 1e6:.3g}", f"{self.ours / self.peer:,.2f}")
        return self.case, f"{self.ours / 1e6:.3g}", self.peer_name, peer, ratio, str(self.target or "")


def best_seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The fastest of a first run, which may compile, and several more."""
    seconds = []
    for _ in range(1 + repeats):
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
    return min(seconds)
