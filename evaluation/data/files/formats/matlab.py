"""A MATLAB file, up to version 7."""

import zlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from scipy.io import matlab

from evaluation.data.files.columns import column_key, header_score
from evaluation.data.files.formats.limits import MAX_BYTES, check_bytes, parsing
from evaluation.data.files.formats.tables import Cells, one_of_tables
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

_ADVICE = "In MATLAB, write a table with writetable, or save vectors of one length with save -v7"
_TAG, _CONTENT, _COMPRESSED = 128, 136, 15


def read_matlab(path: Path, wanted: Collection[str], chosen: str | None) -> Cells:
    """Columns are vectors: the file's own variables, the fields of a struct, or those of each struct in an array."""
    with parsing("a MATLAB file"), path.open("rb") as file:
        version = matlab.matfile_version(path)[0]
        if version == 2:
            raise InputError(f"files saved with -v7.3 cannot be read. {_ADVICE}")
        if version == 1:
            _check_unpacked_size(file)
        variables = matlab.loadmat(path, simplify_cells=True)
    tables = {}
    for name, value in {path.stem: variables, **variables}.items():
        structs = value if isinstance(value, list) else [value]
        if all(isinstance(each, dict) and header_score(each, wanted) for each in structs) and structs:
            tables[name] = _stacked([_columns(each, wanted) for each in structs])
    if not tables:
        names = [name for name in variables if not name.startswith("__")]
        raise InputError(
            f"no vector or field is named as a column is; the variables are {listed(names)}. Give your own names "
            f"with --columns. MATLAB's own tables and strings cannot be read. {_ADVICE}"
        )
    return one_of_tables(tables, wanted, chosen)


def _check_unpacked_size(file: BinaryIO) -> None:
    size = 0
    for _, stream in matlab.varmats_from_mat(file):
        content = stream.getvalue()
        if _COMPRESSED in content[_TAG : _TAG + 4]:
            size += len(zlib.decompressobj().decompress(content[_CONTENT:], MAX_BYTES - size + 1))
            check_bytes(size)


def _columns(struct: Mapping[str, Any], wanted: Collection[str]) -> dict[str, Any]:
    """A single value holds for every row. Fields of other shapes are left out, unless they are wanted."""
    fields = {name: np.asarray(value, object) for name, value in struct.items() if not name.startswith("__")}
    fields = _unrolled(fields, wanted)
    used = {name: value.shape for name, value in fields.items() if column_key(name) in wanted and value.size > 1}
    shape = max(used.values(), default=(1,))
    if len(shape) > 1 or len({*used.values()}) > 1:
        raise InputError(
            f"the columns must be vectors of one length, or matrices of one shape beside a vector of subjects or "
            f"rounds that fits only one of their sides; their shapes are {used}. {_ADVICE}"
        )
    return {
        name: np.broadcast_to(value if value.size else np.array(None), shape)
        for name, value in fields.items()
        if value.shape == shape or value.size <= 1
    }


def _unrolled(fields: dict[str, Any], wanted: Collection[str]) -> dict[str, Any]:
    """Matrices of people by rounds as vectors. Any vector runs along the one side that has its length."""
    shapes = {value.shape for name, value in fields.items() if column_key(name) in wanted and value.ndim == 2}
    if len(shapes) != 1:
        return fields
    rows, columns = shape = shapes.pop()
    fitting = {shape: shape} | ({(rows,): (rows, 1), (columns,): (1, columns)} if rows != columns else {})
    return {
        name: np.broadcast_to(value.reshape(fitting[value.shape]), shape).ravel() if value.shape in fitting else value
        for name, value in fields.items()
    }


def _stacked(parts: list[dict[str, Any]]) -> pd.DataFrame:
    shared = [name for name in parts[0] if all(name in part for part in parts)]
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in shared})
