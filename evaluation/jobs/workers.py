"""Running independent jobs: here, on several cores or on a cluster, and skipping those that are already done."""

import contextvars
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import partial
from typing import Any, Literal, TypeVar

import joblib
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from evaluation.jobs.checkpoints import current_checkpoints
from evaluation.jobs.cluster import current_client, finished_on, threads_of
from evaluation.jobs.fingerprint import fingerprints
from evaluation.jobs.own_code import own_files
from evaluation.jobs.processes import finished_in_processes
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.stopping import stop_at

Result = TypeVar("Result")
Preference = Literal["threads", "processes"]

MAX_WORKERS = 1024


def worker_count(workers: int | None) -> int:
    """``None`` means every core: of the cluster, if one is in use."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS)
    client = current_client.get()
    return int(joblib.cpu_count() if client is None else max(threads_of(client), 1))


def run_batches(
    batches: Sequence[Sequence[Callable[[], Result]]], workers: int | None, title: str = ""
) -> list[list[Result]]:
    """Run all batches' jobs side by side, and give their results batch by batch."""
    results = iter(list(run_jobs([job for batch in batches for job in batch], workers, title)))
    return [[next(results) for _ in batch] for batch in batches]


def run_jobs(
    jobs: Sequence[Callable[[], Result]], workers: int | None, title: str = "", prefer: Preference = "processes"
) -> Iterator[Result]:
    """The jobs' results in order, each as soon as it is ready. With a ``title``, standard error shows a progress bar.

    Jobs must be deterministic, and return what a checkpoint can store.
    """
    if len(jobs) == 1 and not (title or current_client.get() or current_checkpoints.get()):
        worker_count(1 if workers is None else workers)
        yield jobs[0]()
        return
    if not (title and jobs):
        yield from _in_order(jobs, workers, prefer)
        return
    columns = TextColumn(title, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True)) as bar:
        yield from bar.track(_in_order(jobs, workers, prefer), len(jobs))


def _in_order(jobs: Sequence[Callable[[], Result]], workers: int | None, prefer: Preference) -> Iterator[Result]:
    count, checkpoints = worker_count(workers), current_checkpoints.get()
    keys = [None] * len(jobs) if checkpoints is None else fingerprints(jobs)
    ready: dict[int, Any] = {} if checkpoints is None else checkpoints.load(keys)
    waiting = [
        partial(_numbered, number, job, checkpoints is not None)
        for number, job in enumerate(jobs)
        if number not in ready
    ]
    with closing(_as_finished(waiting, count, prefer)) as finished:
        for number in range(len(jobs)):
            while number not in ready:
                done, ready[done], files = next(finished)
                if checkpoints is not None:
                    checkpoints.save(keys[done], ready[done], files)
            yield ready.pop(number)
        next(finished, None)  # Lets joblib wind down; closing it early would kill its workers.


def _numbered(number: int, job: Callable[[], Result], kept: bool) -> tuple[int, Result, list[str]]:
    # In an empty context, so that jobs within a job run where they are.
    return number, contextvars.Context().run(job), own_files() if kept else []


def _as_finished(jobs: Sequence[Callable[[], Result]], count: int, prefer: Preference) -> Generator[Result, None, None]:
    client = current_client.get()
    if client is not None:
        yield from finished_on(client, jobs)
    elif min(count, len(jobs)) <= 1:
        yield from (job() for job in jobs)
    elif prefer == "threads":
        yield from _finished_in_threads(jobs, count)
    else:
        yield from finished_in_processes(jobs, min(count, len(jobs)))


def _finished_in_threads(jobs: Sequence[Callable[[], Result]], count: int) -> Generator[Result, None, None]:
    # Not joblib's, which looks for results every 10 ms. That is as long as a typical simulation takes.
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, initializer=stop_at, initargs=(stop,))
    try:
        yield from (future.result() for future in as_completed([pool.submit(job) for job in jobs]))
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
