"""A job on its way to another process, which runs it only if it has the same code of the user's.

A pickle names a module's classes and functions, and a worker imports them for itself. It then misses a setting that was
changed after the import, and it may find a file that was edited since.
"""

import io
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from evaluation.jobs.fingerprint import Digests
from evaluation.jobs.own_code import Code, Memoised, is_own, late_imports

_verified: set[str] = set()


class Undeliverable(Exception):
    """Says why a worker cannot run a job."""


class Parcel(NamedTuple):
    content: bytes
    """The job, and then the user's code that it names."""
    digest: str
    """Of that code, as the sender has it."""

    @classmethod
    def of(cls, job: Callable[[], Any], digests: Digests) -> "Parcel":
        packer = _Packer(content := io.BytesIO())
        try:
            packer.dump(job)
            named = tuple(packer.named)
            return cls(content.getvalue() + cloudpickle.dumps(named), digests.of_code(named))
        except Exception as error:  # Pickling runs other people's code.
            raise Undeliverable(f"your own code, or something that it uses, cannot be pickled ({error})") from None

    def opened(self) -> Any:
        content = io.BytesIO(self.content)
        try:
            job, named = cloudpickle.load(content), cloudpickle.load(content)
        except (ImportError, AttributeError) as error:
            raise Undeliverable(f"a worker cannot import your own code ({error})") from None
        if self.digest not in _verified and Digests().of_code(named) != self.digest:
            raise Undeliverable(
                "a worker that imports your own code gets another version than is running here, as happens when a "
                "file or a setting in a module changes after the import"
            )
        _verified.add(self.digest)
        return job


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.named: dict[Code, None] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type | ModuleType) and is_own(value):
            if _travels_by_name(value):
                self.named[value] = None
            elif isinstance(value, FunctionType):
                self.named |= dict.fromkeys(late_imports(value))
        elif isinstance(value, Memoised) and is_own(function := value.__wrapped__):
            self.named[sys.modules[function.__module__]] = None
        return super().reducer_override(value)


def _travels_by_name(code: Code) -> bool:
    if isinstance(code, ModuleType):
        return code.__name__ != "__main__"
    found: Any = sys.modules[code.__module__]
    for name in code.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is code and code.__module__ != "__main__"
