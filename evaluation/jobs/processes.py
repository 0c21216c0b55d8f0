"""Running jobs in joblib's worker processes, which are kept from one call to the next."""

import logging
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import joblib
import psutil

from evaluation.jobs.fingerprint import Digests, edited_at
from evaluation.jobs.own_code import own_files
from evaluation.jobs.parcels import Parcel, Undeliverable

Result = TypeVar("Result")

_WATCH_SECONDS = 0.5


class _Edits:
    """Counts the edits to files that workers may have imported. After each, joblib starts new workers."""

    def __init__(self) -> None:
        self._count, self._times = 0, dict[str, float]()

    def watch(self, files: Sequence[str]) -> None:
        self._times |= {file: edited_at(file) for file in files if file not in self._times}

    def count(self) -> int:
        now = {file: edited_at(file) for file in self._times}
        self._count += now != self._times
        self._times = now
        return self._count


_edits = _Edits()


def finished_in_processes(jobs: Sequence[Callable[[], Result]], count: int) -> Generator[Result, None, None]:
    """The results as they come. A job that workers would get wrong is run here."""
    _edits.watch(own_files())
    with joblib.parallel_config("loky", initializer=_start_worker, initargs=(os.getpid(), _edits.count())):
        parallel = joblib.Parallel(count, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    digests, surroundings, reported = Digests(), (sys.path.copy(), Path.cwd()), False
    answers = parallel(
        joblib.delayed(_run)(number, _packed(job, digests), *surroundings) for number, job in enumerate(jobs)
    )
    try:
        for number, result, files in answers:
            _edits.watch(files)
            if not isinstance(result, Undeliverable):
                yield result
                continue
            if not reported:
                logging.getLogger(__name__).warning("Some of this job runs on one core, since %s.", result)
                reported = True
            yield jobs[number]()
    finally:
        with warnings.catch_warnings(action="ignore"):  # After Ctrl-C, joblib remarks on the unfinished jobs.
            answers.close()


def _packed(job: Callable[[], Any], digests: Digests) -> Parcel | Undeliverable:
    try:
        return Parcel.of(job, digests)
    except Undeliverable as cause:
        return cause


def _run(number: int, parcel: Parcel | Undeliverable, path: list[str], folder: Path) -> tuple[int, Any, list[str]]:
    if isinstance(parcel, Undeliverable):
        return number, parcel, []
    sys.path[:] = path
    os.chdir(folder)
    try:
        job = parcel.opened()
    except Undeliverable as cause:
        return number, cause, own_files()
    return number, job(), own_files()


def _start_worker(parent: int, edits: int) -> None:
    """A parent that is killed cannot stop its workers, so they watch for that themselves."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
