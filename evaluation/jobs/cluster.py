"""Sending jobs to an existing Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from evaluation.jobs.fingerprint import library_digest
from limited_info_envs import InputError

current_client: ContextVar[Any] = ContextVar("current_client", default=None)

_PATIENCE_SECONDS = 10


@contextmanager
def on_cluster(scheduler: Any) -> Iterator[None]:
    """Run the simulations, fits and benchmarks of a ``with`` block on a Dask cluster.

    This needs the ``cluster`` extra, and the same version of this library on every worker.

    Parameters
    ----------
    scheduler : str or distributed.Client
        The address of a running scheduler, such as "tcp://host:8786", or a client that is connected to one.
        A client that you pass stays open after the block.

    Yields
    ------
    None
        The block needs no ``as``.

    Raises
    ------
    InputError
        If Dask is not installed, if no scheduler with workers answers in time, or if a worker has another version of
        this library.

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
                client = stack.enter_context(Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False))
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(f"no Dask scheduler with workers answers at {scheduler!r}: {error}") from None
        _check_workers(client)
        stack.callback(current_client.reset, current_client.set(client))
        yield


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
