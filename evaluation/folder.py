"""Writing results into a folder without harming what else is there."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from filelock import FileLock

from limited_info_envs import InputError

_RECORD, _LOCK = ".limited-info.json", ".limited-info.lock"
_RECORD_VERSION = 1


def check_writable(folder: Path, names: Iterable[str]) -> None:
    """Refuse unless each of these files is absent, or just as this library left it."""
    _written_before(folder)
    for path in (folder / name for name in names):
        # The record is read after the file, as another command may be replacing both, and writes the record first.
        if (path.exists() or path.is_symlink()) and not (
            path.is_file() and _digest(path.read_bytes()) in _written_before(folder)
        ):
            raise InputError(
                f"{path} was not written by limited-info, or was edited since; move it or use another folder"
            )
    try:
        tempfile.TemporaryFile(dir=next(each for each in (folder, *folder.absolute().parents) if each.exists())).close()
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def write_files(folder: Path, files: Mapping[str, bytes], outdated: Iterable[str] = ()) -> list[Path]:
    """All files are complete on disk before the first one takes its name, and two writers take turns.

    Those of the ``outdated`` files that this library left are removed, so that an old result cannot pass for a new one.
    """
    check_writable(folder, ())
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / _LOCK), tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        check_writable(folder, files)
        written = _written_before(folder)
        record = {"format_version": _RECORD_VERSION, "sha256": sorted({*written, *map(_digest, files.values())})}
        contents = {_RECORD: json.dumps(record, indent=1).encode(), **files}
        for name, content in contents.items():
            for root in (staging, folder):
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(staging, name).write_bytes(content)
        for name in contents:
            Path(staging, name).replace(folder / name)
        for path in (folder / name for name in outdated if name not in files):
            if path.is_file() and _digest(path.read_bytes()) in written:
                path.unlink()
    return [folder / name for name in files]


def _written_before(folder: Path) -> set[str]:
    if not (folder / _RECORD).exists():
        return set()
    try:
        return set(json.loads((folder / _RECORD).read_bytes())["sha256"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{folder / _RECORD} is damaged; use another folder") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
