"""What a command with ``--workers`` runs in: a cluster on request, and resuming after an interruption."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import typer

import evaluation


@contextmanager
def long_job(scheduler: str | None) -> Iterator[None]:
    with nullcontext() if scheduler is None else evaluation.on_cluster(scheduler), evaluation.resumable() as pieces:
        try:
            yield
        except KeyboardInterrupt:
            print(f"Stopped, with {pieces.kept:,} pieces kept. Run the same command to resume.", file=sys.stderr)
            raise typer.Exit(130) from None
    if pieces.reused:
        print(f"Resumed with {pieces.reused:,} pieces of an interrupted run.", file=sys.stderr)
