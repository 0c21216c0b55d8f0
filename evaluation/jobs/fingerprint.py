"""A digest of everything that a job's result depends on: its data, its settings and the code that runs it."""

import hashlib
import io
import logging
import sys
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from importlib import metadata, resources
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np
from numba.extending import is_jitted

from evaluation.jobs.own_code import Code, Memoised, file_of, is_own, own_files, parts_of
from limited_info_envs.core.checks import IMPORTED_AT, PACKAGES

_THIS_PROCESS = uuid.uuid4().hex
_NUMERICAL = ("numpy", "numba", "scipy", "pandas", "torch", "stable_baselines3", "sb3_contrib")


@cache
def library_digest() -> str:
    """Of this library's source and weights, which unlike its version number change with every edit."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
        for path in sorted(folder.rglob("*.npz"), key=Path.as_posix):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def fingerprints(jobs: Sequence[Callable[[], Any]]) -> Sequence[str | None]:
    """``None`` for jobs that cannot be described, which must then always be run."""
    digests, files = Digests(), "".join(stamps(own_files()).values())
    try:
        return [digests.of((library_digest(), _versions(), files, job)) for job in jobs]
    except Exception as error:  # Pickling runs other people's code.
        logging.getLogger(__name__).warning("This job cannot be resumed, as its inputs cannot be pickled: %s", error)
        return [None] * len(jobs)


def stamps(files: Iterable[str]) -> dict[str, str]:
    """A digest of each file. One that was edited while this process ran gets a digest that no other process finds."""
    return {file: _file_digest(file) + (_THIS_PROCESS if edited_at(file) > IMPORTED_AT else "") for file in files}


def unchanged(files: Mapping[str, str]) -> bool:
    return stamps(files) == files


def edited_at(file: str) -> float:
    try:
        status = Path(file).stat()
    except OSError:
        return 0
    return status.st_ctime if sys.platform != "win32" else status.st_mtime  # Moving a file keeps its mtime.


class Digests:
    """Equal values get equal digests in any process. What several values share is worked out once."""

    def __init__(self) -> None:
        self._arrays: dict[int, tuple[Any, Any]] = {}
        self._code: dict[tuple[Code, ...], str] = {}

    def of(self, value: object) -> str:
        describer = _Describer(self._arrays)
        describer.dump(value)
        return hashlib.sha256(describer.text.getvalue() + self.of_code(tuple(describer.met)).encode()).hexdigest()

    def of_code(self, roots: tuple[Code, ...]) -> str:
        """Of these functions, classes and modules, and of all that they use."""
        if roots not in self._code:
            describer = _Describer(self._arrays)
            describer.dump(roots)
            for code in describer.met:  # The list grows meanwhile.
                describer.dump(parts_of(code))
            self._code[roots] = hashlib.sha256(describer.text.getvalue()).hexdigest()
        return self._code[roots]


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Nothing ever loads its pickles. Code that a name and a file do not settle is only numbered, as it is ``met``."""

    def __init__(self, arrays: dict[int, tuple[Any, Any]]) -> None:
        self.text, self.met, self._arrays = io.BytesIO(), list[Code](), arrays
        super().__init__(self.text)
        self.fast = True  # No memo, which would record which equal objects happen to be the same one.

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, np.ndarray):
            if id(value) not in self._arrays:  # The array is kept so that its id stays its own.
                self._arrays[id(value)] = value, _described(value)
            return self._arrays[id(value)][1]
        if not isinstance(value, FunctionType | type | ModuleType):
            return None
        name = value.__name__ if isinstance(value, ModuleType) else f"{value.__module__}.{value.__qualname__}"
        if not is_own(value) and "<" not in name:
            return name, _installed_digest(file_of(value))
        if value not in self.met:
            self.met.append(value)
        return self.met.index(value)

    def reducer_override(self, value: Any) -> Any:
        """Leaves out what depends on the process, or on what happened to be computed so far."""
        if is_jitted(value):
            return list, ([value.py_func],)
        if isinstance(value, cached_property):
            return list, ([value.func],)
        if isinstance(value, Memoised):
            return list, ([value.__wrapped__],)
        if "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor):
            return list, ([str(value.dtype), value.detach().cpu().double().numpy()],)
        if cached := _cached_properties(type(value)):
            return type(value), (), {name: each for name, each in vars(value).items() if name not in cached}
        return super().reducer_override(value)


def _cached_properties(kind: type) -> set[str]:
    return {name for base in kind.__mro__ for name, each in vars(base).items() if isinstance(each, cached_property)}


def _described(array: Any) -> Any:
    content = array.tolist() if array.dtype.hasobject else hashlib.sha256(array.tobytes()).digest()
    return str(array.dtype), array.shape, content


@cache
def _versions() -> str:
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in _NUMERICAL}
    return repr({name: found and found.version for name, found in installed.items()})


@cache
def _installed_digest(file: str | None) -> str:
    return _file_digest(file) if file and file.endswith(".py") else ""


def _file_digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest() if Path(file).is_file() else ""
