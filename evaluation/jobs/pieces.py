"""A job's result as an ``.npz`` file: arrays, and JSON for the structure around them. Nothing is pickled."""

import io
import json
from typing import Any

import numpy as np

FORMAT_VERSION = 1
_CONTAINERS = {"list": list, "tuple": tuple, "dict": dict}


def as_piece(result: Any) -> bytes:
    """Raises ``TypeError`` for a result that holds anything but numbers, text, arrays and plain containers."""
    arrays: list[Any] = []
    structure = json.dumps({"format_version": FORMAT_VERSION, "result": _encode(result, arrays)})
    np.savez(file := io.BytesIO(), *arrays, structure=np.frombuffer(structure.encode(), np.uint8), allow_pickle=False)
    return file.getvalue()


def read_piece(content: bytes) -> Any:
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        structure = json.loads(stored["structure"].tobytes())
        if structure["format_version"] != FORMAT_VERSION:
            raise ValueError(f"format version {structure['format_version']}")
        return _decode(structure["result"], stored)


def _encode(value: Any, arrays: list[Any]) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        arrays.append(value)
        return ["array" if kind is np.ndarray else "scalar", f"arr_{len(arrays) - 1}"]
    if kind in _CONTAINERS.values():
        return [kind.__name__, [_encode(each, arrays) for each in (value.items() if kind is dict else value)]]
    raise TypeError(f"cannot store a {kind.__name__}")


def _decode(encoded: Any, arrays: Any) -> Any:
    if not isinstance(encoded, list):
        return encoded
    kind, content = encoded
    if kind in ("array", "scalar"):
        return arrays[content] if kind == "array" else arrays[content][()]
    if kind in _CONTAINERS:
        return _CONTAINERS[kind](_decode(each, arrays) for each in content)
    return _decode(content, arrays)  # The format also allows a named record, which opens as the dict of its fields.
