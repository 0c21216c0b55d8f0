"""The user's own code as it is in memory, which need not be what its files say."""

import dis
import functools
import importlib
import importlib.util
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from limited_info_envs.core.checks import PACKAGES
from limited_info_envs.core.frozen import code_text, names_in

Code = FunctionType | type | ModuleType
Memoised: Any = type(functools.cache(len))

_INSTALLED = {"site-packages", "dist-packages"}
_BY_COMPUTED_NAME = {"getattr", "globals", "vars", "eval", "exec", "__dict__"}


def own_files() -> list[str]:
    """Those of the user's modules that are loaded."""
    modules = [each for name, each in sorted(sys.modules.copy().items()) if name != "__mp_main__"]
    return [file for each in modules if isinstance(each, ModuleType) and is_own(each) and (file := file_of(each))]


def file_of(code: Code) -> str | None:
    module = code if isinstance(code, ModuleType) else sys.modules.get(code.__module__)
    return getattr(module, "__dict__", {}).get("__file__")


def is_own(code: Code) -> bool:
    """Whether it comes from a script, a notebook or a module that is not installed."""
    name = str(vars(code).get("__name__") if isinstance(code, ModuleType) else code.__module__)
    if name == "__main__":
        return True
    return name.partition(".")[0] not in PACKAGES and _is_own_file(file_of(code))


def parts_of(code: Code) -> Any:
    """All that decides what it does. Among the parts are other functions and classes, which have parts in turn."""
    if isinstance(code, ModuleType):
        return _named_in(vars(code), None)
    if isinstance(code, type):
        # Python adds caches to a class as it is used.
        members = {name: each for name, each in vars(code).items() if callable(each) or not _is_special(name)}
        return code.__qualname__, code.__bases__, members
    names = None if _BY_COMPUTED_NAME.intersection(names_in(code.__code__)) else names_in(code.__code__)
    enclosed = []
    for cell in code.__closure__ or ():
        with suppress(ValueError):  # It is still empty.
            enclosed.append(cell.cell_contents)
    used = [_named_in(each, names) for each in (code.__globals__, *map(vars, late_imports(code)))]
    return code_text(code.__code__), code.__defaults__, code.__kwdefaults__, vars(code), enclosed, used


def late_imports(function: FunctionType) -> list[ModuleType]:
    """The user's modules that it imports when it is called. They are imported now."""
    found = []
    for name in _imported_by(function.__code__):
        with suppress(Exception):  # If the import matters, the function will meet the same error.
            absolute = importlib.util.resolve_name(name, function.__globals__.get("__package__"))
            spec = importlib.util.find_spec(absolute.partition(".")[0])
            if spec is not None and spec.name not in PACKAGES and _is_own_file(spec.origin):
                found.append(importlib.import_module(absolute))
    return found


def _named_in(namespace: dict[str, Any], names: tuple[str, ...] | None, within: tuple[int, ...] = ()) -> Any:
    """Of the user's modules in it, too, only what has one of these names. ``None`` stands for any name."""
    found = {}
    for name in sorted(namespace) if names is None else names:
        if name in namespace and not _is_special(name):
            value = namespace[name]
            if not isinstance(value, ModuleType):
                found[name] = value
            elif is_own(value) and id(value) not in within:
                found[name] = _named_in(vars(value), names, (*within, id(value)))
            else:
                found[name] = value.__name__
    return found


def _imported_by(code: CodeType) -> Iterator[str]:
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for level, instruction in zip(instructions, instructions[2:], strict=False):
        if instruction.opname == "IMPORT_NAME":
            yield "." * level.argval + instruction.argval
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _imported_by(inner)


def _is_special(name: str) -> bool:
    return name.startswith(("__", "_abc_"))


@functools.cache
def _is_own_file(file: object) -> bool:
    if not isinstance(file, str) or not file.endswith(".py"):
        return False
    return not file.startswith(sysconfig.get_path("stdlib")) and _INSTALLED.isdisjoint(Path(file).parts)
