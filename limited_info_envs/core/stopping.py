"""Ending work in other threads, which Ctrl-C does not reach."""

import threading
from concurrent.futures import CancelledError


class _Orders(threading.local):
    stop = threading.Event()


_orders = _Orders()


def stop_at(signal: threading.Event) -> None:
    """From now on, long work in this thread ends once ``signal`` is set."""
    _orders.stop = signal


def raise_if_stopped() -> None:
    if _orders.stop.is_set():
        raise CancelledError
