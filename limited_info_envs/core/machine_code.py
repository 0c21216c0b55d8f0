"""Compiled kernels on disk. Whatever is wrong with a file there, the kernel is merely compiled again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile

from limited_info_envs.core.frozen import digest_of


class _Files(IndexDataCacheFile):
    """Numba gives new code the first free file number. Two processes that compile a kernel for different types can
    take the same one, and float32 arrays then meet float64 code for good. Here a file is named after what it holds.
    """

    def save(self, key: Any, data: Any) -> None:
        name = self._data_name(int(hashlib.sha256(repr((key, self._version)).encode()).hexdigest()[:12], 16))
        self._save_data(name, data)
        self._save_index({**self._load_index(), key: name})  # An entry that a race loses is merely compiled again.

    def _load_index(self) -> Any:
        with suppress(Exception):  # A damaged pickle can raise anything.
            return super()._load_index()
        return {}


class MachineCode(FunctionCache):
    """Raises ``RuntimeError`` if no folder is writable."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp())

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._digest is not None:
            with suppress(OSError):
                super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple(), self._digest

    @cached_property
    def _digest(self) -> str | None:
        return digest_of(self._py_func)
