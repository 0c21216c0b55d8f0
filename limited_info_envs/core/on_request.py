"""A mapping whose values are costly, or may fail."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any


class OnRequest(Mapping[str, Any]):
    """A value is worked out only if it is looked up."""

    def __init__(self, functions: Mapping[str, Callable[[], Any]]) -> None:
        self._functions = functions

    def __getitem__(self, name: str) -> Any:
        return self._functions[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)

    def __contains__(self, name: object) -> bool:
        return name in self._functions

    def __repr__(self) -> str:
        return repr(dict(self))
