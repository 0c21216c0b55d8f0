"""Keeping the finished pieces of a long job, so that it resumes after Ctrl-C or a kill."""

import logging
import os
import time
import uuid
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import platformdirs

from evaluation.jobs.fingerprint import stamps, unchanged
from evaluation.jobs.pieces import as_piece, read_piece

FOLDER_VARIABLE = "LIMITED_INFO_CHECKPOINTS"
_SUFFIX = ".limited-info-piece.npz"
_DAYS_KEPT = 30
_log = logging.getLogger(__name__)


class Checkpoints:
    """A piece is named by the fingerprint of its job, so a changed job never finds it.

    Pieces only save time. If one cannot be written or read, the job says so and goes on.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.reused = 0
        """How many pieces were found done."""
        self._used: set[Path] = set()
        self._writable = True

    @property
    def kept(self) -> int:
        return len(self._used)

    def load(self, keys: Sequence[str | None]) -> dict[int, Any]:
        """The results that are done, by position."""
        done = {}
        for position, path in enumerate(self.folder / f"{key}{_SUFFIX}" for key in keys):
            try:
                result, modules = read_piece(path.read_bytes())
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
                _log.warning("The piece %s cannot be read, so it is computed again: %s", path, error)
                continue
            if not unchanged(modules):
                continue
            done[position] = result
            self.reused += path not in self._used
            self._used.add(path)
        return done

    def save(self, key: str | None, result: Any, files: Sequence[str]) -> None:
        """``files`` are the user's modules that were loaded once the job had run, of which its key may miss some."""
        if key is None or not self._writable:
            return
        content = as_piece((result, stamps(files)))
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (draft := self.folder / f"{uuid.uuid4().hex}{_SUFFIX}").write_bytes(content)
            self._used.add(draft.replace(self.folder / f"{key}{_SUFFIX}"))
        except OSError as error:
            self._writable = False
            _log.warning("This job cannot be resumed, as %s cannot be written: %s", self.folder, error.strerror)

    def clear(self) -> None:
        """Remove this job's pieces, and those of jobs that were abandoned long ago."""
        for path in self.folder.glob(f"*{_SUFFIX}"):
            try:
                if path in self._used or time.time() - path.stat().st_mtime > _DAYS_KEPT * 86_400:
                    path.unlink()
            except FileNotFoundError:  # Another job cleared it first.
                continue
            except OSError as error:
                _log.warning("The piece %s cannot be removed: %s", path, error.strerror)


current_checkpoints: ContextVar[Checkpoints | None] = ContextVar("current_checkpoints", default=None)


@contextmanager
def resumable(folder: str | os.PathLike[str] | None = None) -> Iterator[Checkpoints]:
    """Keep the finished pieces of the work in a ``with`` block, so that it can resume after an interruption.

    If the block is interrupted, running it again computes only the missing pieces, and gives the same result. If it
    ends without an error, its pieces are removed. A change to the data, the settings or the code starts afresh.
    A piece that cannot be written, read or described causes a warning on standard error, and the work goes on.

    Parameters
    ----------
    folder
        Where to keep the pieces. The default is the folder named by the environment variable
        ``LIMITED_INFO_CHECKPOINTS``, or else one in your user cache folder.

    Yields
    ------
    Checkpoints
        A record whose ``kept`` counts this block's pieces on disk, and whose ``reused`` counts those found done.

    Examples
    --------
    The first block is interrupted after its simulation, so the second finds that piece done.

    >>> import contextlib
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> with contextlib.suppress(KeyboardInterrupt), evaluation.resumable("checkpoints"):
    ...     result = evaluation.simulate(lie.chicken(), "reinforcement", runs=100, workers=1)
    ...     raise KeyboardInterrupt
    >>> with evaluation.resumable("checkpoints") as pieces:
    ...     result = evaluation.simulate(lie.chicken(), "reinforcement", runs=100, workers=1)
    >>> pieces.reused
    1
    """
    chosen = (
        folder or os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_path("limited-info-envs") / "checkpoints"
    )
    checkpoints = Checkpoints(Path(chosen).expanduser())
    token = current_checkpoints.set(checkpoints)
    try:
        yield checkpoints
    finally:
        current_checkpoints.reset(token)
    checkpoints.clear()
