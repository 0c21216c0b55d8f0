"""A digest of everything that a job's result depends on: its data, its settings and the code that runs it."""

import hashlib
import io
import logging
import pickle
import sys
import sysconfig
import types
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from limited_info_envs.core.checks import PACKAGES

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
    code, known, found = _code_digest(), dict[int, tuple[Any, Any]](), []
    try:
        for job in jobs:
            _Describer(description := io.BytesIO(), known).dump(job)
            found.append(hashlib.sha256(code + description.getvalue()).hexdigest())
    except (pickle.PicklingError, TypeError, ValueError, RecursionError) as error:
        logging.getLogger(__name__).warning("This job cannot be resumed, as its inputs cannot be pickled: %s", error)
        return [None] * len(jobs)
    return found


@cache
def _versions() -> bytes:
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in _NUMERICAL}
    return repr({name: found and found.version for name, found in installed.items()}).encode()


def own_modules() -> dict[str, str]:
    """The digest of each module of the user's own that is loaded, by its file."""
    installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
    found = {}
    for name, module in sorted(sys.modules.copy().items()):
        source = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
        if source and not source.startswith(installed) and name.partition(".")[0] not in (*PACKAGES, "__mp_main__"):
            found[source] = _file_digest(source).hex()
    return found


def unchanged(modules: Mapping[str, str]) -> bool:
    return all(_file_digest(source).hex() == digest for source, digest in modules.items())


def _code_digest() -> bytes:
    """This library, the numerical ones, and the user's own code as far as it is loaded."""
    return hashlib.sha256((library_digest() + "".join(own_modules().values())).encode() + _versions()).digest()


def _file_digest(source: str) -> bytes:
    return hashlib.sha256(Path(source).read_bytes()).digest() if Path(source).is_file() else b""


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles equal jobs to equal bytes in any process. Nothing ever loads them."""

    def __init__(self, file: io.BytesIO, known: dict[int, tuple[Any, Any]]) -> None:
        super().__init__(file)
        self.fast = True  # No memo, which would record which equal objects happen to be the same one.
        self._known = known

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if not isinstance(value, np.ndarray | type | types.FunctionType):
            return None
        if id(value) not in self._known:  # Jobs share large arrays. The value is kept so that its id stays its own.
            self._known[id(value)] = value, _describe(value)
        return self._known[id(value)][1]

    def reducer_override(self, value: Any) -> Any:
        """Leaves out cached properties, which depend on what happened to be computed so far."""
        cached = {
            name
            for kind in type(value).__mro__
            for name, each in vars(kind).items()
            if isinstance(each, cached_property)
        }
        if not cached:
            return super().reducer_override(value)
        return type(value), (), {name: each for name, each in vars(value).items() if name not in cached}


def _describe(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        content = value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).digest()
        return str(value.dtype), value.shape, content
    source = getattr(sys.modules.get(value.__module__), "__file__", None) or ""
    return hashlib.sha256(cloudpickle.dumps(value) + _file_digest(source)).digest()
