"""Sending jobs to an existing Dask cluster."""

import asyncio
import logging
import time
import uuid
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import Any, TypeVar

from evaluation.jobs.fingerprint import Digests, library_digest
from evaluation.jobs.parcels import Parcel, Undeliverable
from limited_info_envs import InputError

current_client: ContextVar[Any] = ContextVar("current_client", default=None)

_PATIENCE_SECONDS = 10
_SECONDS_WITHOUT_WORKERS = 30
"""Long enough for a worker to be restarted."""
_LOOK_SECONDS, _PIECES_A_THREAD = 1, 3

Result = TypeVar("Result")


class ClusterError(InputError):
    """A job cannot finish on the cluster."""


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Run the simulations, fits and benchmarks of a ``with`` block on a Dask cluster.

    This needs the ``cluster`` extra, and the same version of this library on every worker.

    Parameters
    ----------
    scheduler : str or distributed.Client
        The address of a running scheduler, such as "tls://host:8786", or a client that is connected to one.
        A client that you pass stays open after the block.

    Yields
    ------
    None
        The block needs no ``as``.

    Raises
    ------
    InputError
        If Dask is not installed, if no scheduler with workers answers in time, or if a worker has another version of
        this library. Also if a job cannot finish, because the scheduler or all workers are gone, or because one piece
        kills every worker that tries it.

    Examples
    --------
    A cluster gives the same result as your own cores. This one lives inside the current process.

    >>> from distributed import Client
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> here = evaluation.simulate(lie.chicken(), "reinforcement", runs=100, workers=1)
    >>> local = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    >>> with Client(processes=False, **local) as client, evaluation.on_cluster(client):
    ...     there = evaluation.simulate(lie.chicken(), "reinforcement", runs=100, workers=1)
    >>> bool((here.counts == there.counts).all())
    True
    """
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError('clusters need Dask; from a checkout, run: pip install ".[cluster]"') from None
    with ExitStack() as stack:
        try:
            client = scheduler
            if not isinstance(scheduler, Client):
                get_address_host_port(scheduler)  # Given a malformed address, a client hangs or starts a cluster.
                stack.enter_context(_quiet_dask())
                client = Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False)
                stack.callback(_close, client)
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"no Dask scheduler with workers answers at {scheduler!r}: {error}") from None
        _check_workers(client)
        stack.callback(current_client.reset, current_client.set(client))
        yield


def threads_of(client: Any) -> int:
    try:
        return sum(client.sync(client.scheduler.ncores, callback_timeout=_PATIENCE_SECONDS).values())
    except (OSError, RuntimeError, AttributeError, CancelledError):  # A closed client has no scheduler.
        raise ClusterError("the cluster's scheduler has stopped answering") from None


def finished_on(client: Any, jobs: Sequence[Callable[[], Result]]) -> Generator[Result, None, None]:
    """The results as they come. Dask runs a piece again if its worker dies; this ends the job where that is no use."""
    waiting, running, digests = iter(jobs), dict[Future[Result], Any](), Digests()
    threads, last_manned = threads_of(client), time.monotonic()
    try:
        while True:
            # Only a few wait at the scheduler, which would otherwise hold every piece's data at once.
            for job in islice(waiting, max(_PIECES_A_THREAD * max(threads, 1) - len(running), 0)):
                # As bytes, so that Dask neither searches the job for its own objects nor fails to load it unnoticed.
                piece = client.submit(_run, *Parcel.of(job, digests), key=f"piece-{uuid.uuid4().hex}")
                running[asyncio.run_coroutine_threadsafe(_fetched(piece), client.loop.asyncio_loop)] = piece
            if not running:
                return
            done, _ = wait(running, _LOOK_SECONDS, FIRST_COMPLETED)
            for fetch in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):  # Errors last.
                running.pop(fetch).release()
                yield _result(fetch)
            if done or (threads := threads_of(client)):
                last_manned = time.monotonic()
            elif time.monotonic() - last_manned > _SECONDS_WITHOUT_WORKERS:
                raise ClusterError(
                    f"the cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} seconds. If they died one "
                    "after another, a piece may need more memory than they have"
                )
    except Undeliverable as cause:
        raise ClusterError(f"{cause}; install it on every worker, and start them again") from None
    finally:
        for fetch, piece in running.items():
            fetch.cancel()
            piece.release()


async def _fetched(piece: Any) -> Any:
    """In the client's own thread: if a worker dies with a finished piece, the fetch waits until another has run it."""
    return await piece


def _run(content: bytes, digest: str) -> Any:
    return Parcel(content, digest).opened()()


def _result(fetch: Future[Result]) -> Result:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        return fetch.result()
    except KilledWorker:
        raise ClusterError(
            "one piece killed every worker that tried it; it may need more memory than they have"
        ) from None
    except (CancelledError, asyncio.CancelledError, CommClosedError):
        raise ClusterError("the cluster's scheduler has stopped, or has cancelled the job") from None


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """It logs a traceback for each lost connection, and our own error says all that matters."""
    with warnings.catch_warnings(), ExitStack() as levels:
        warnings.filterwarnings("ignore", "Sending large graph")
        for log in map(logging.getLogger, ("distributed", "distributed.client")):  # Dask gives each its own level.
            levels.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        yield


def _close(client: Any) -> None:
    with suppress(OSError):
        client.close(timeout=_PATIENCE_SECONDS)


def _check_workers(client: Any) -> None:
    def installed() -> str:  # Nested, so that it travels as code to workers that may lack this library.
        try:
            from evaluation.jobs import fingerprint
        except ImportError:
            return ""
        return fingerprint.library_digest()

    if unlike := sorted(worker for worker, digest in client.run(installed).items() if digest != library_digest()):
        raise InputError(
            f"install this same version of limited-info-envs on every worker; it differs on {', '.join(unlike)}"
        )
