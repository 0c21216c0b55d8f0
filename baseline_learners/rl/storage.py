"""Networks on disk: NumPy's ``npz`` with a JSON header. Nothing in a file is ever run."""

import hashlib
import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pooch

from baseline_learners.networks.layers import ACTIVATIONS
from baseline_learners.rl.extra import versions
from baseline_learners.rl.network import Network
from limited_info_envs.core.checks import InputError, one_of, real_number, whole_number
from limited_info_envs.core.feedback import FEEDBACK_LEVELS
from limited_info_envs.lanes.observer import Layout

FORMAT = 1
FOLDER_VARIABLE = "LIMITED_INFO_AGENTS"
_KINDS = ("lstm", "dense")


def write_networks(path: Path, networks: Sequence[Network]) -> None:
    """The file appears whole or not at all."""
    headers = []
    arrays: dict[str, Any] = {}
    for number, network in enumerate(networks):
        fields = asdict(network)
        for kind in _KINDS:
            arrays |= {f"{number}.{kind}.{depth}": layer for depth, layer in enumerate(fields[kind])}
            fields[kind] = len(fields[kind])
        headers.append(fields)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft.npz")
        np.savez(draft, header=json.dumps({"format": FORMAT, "networks": headers}), **arrays)
        draft.replace(path)


def read_networks(path: Path) -> list[Network]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            header = json.loads(str(arrays["header"]))
            one_of("its format", header["format"], [FORMAT])
            return [_network(arrays, number, fields) for number, fields in enumerate(header["networks"])]
    except (OSError, EOFError, AttributeError, LookupError, TypeError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read {path} as an agent written by Agent.save(): {error}") from None


def agents_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or pooch.os_cache("limited-info-envs") / "agents").expanduser()


def stored_or_trained(description: Mapping[str, Any], train: Callable[[], list[Network]]) -> list[Network]:
    """``description`` must hold all that ``train`` depends on, but for the versions of libraries."""
    key = json.dumps({"format": FORMAT, "versions": versions(), **description}, sort_keys=True, default=repr)
    path = agents_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    with suppress(InputError):  # Absent or damaged.
        return read_networks(path)
    networks = train()
    with suppress(OSError):  # A folder that cannot be written costs time, not the result.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_networks(path, networks)
    return networks


def _network(arrays: Any, number: int, fields: dict[str, Any]) -> Network:
    """Compiled loops trust the shapes, so a file's are checked here."""
    layout, exploration = Layout(**fields["layout"]), fields["exploration"]
    one_of("feedback", layout.feedback, FEEDBACK_LEVELS)
    for name in ("actions", "players", "memory", "types", "horizon"):
        whole_number(name, getattr(layout, name), 0)
    lstm, dense = (
        tuple(arrays[f"{number}.{kind}.{depth}"].astype(np.float32) for depth in range(fields[kind])) for kind in _KINDS
    )
    inputs, units = layout.features, len(lstm[0]) // 4 if lstm else 0
    for depth, layer in enumerate(lstm + dense):
        expected = (4 * units, inputs + units + 1) if depth < len(lstm) else (len(layer), inputs + 1)
        if layer.shape != expected or not np.isfinite(layer).all():
            raise InputError(f"layer {depth} must hold {expected} finite numbers")
        inputs = units if depth < len(lstm) else len(layer)
    whole_number("the number of outputs", len(dense[-1]), 1, layout.actions)
    return Network(
        layout,
        whole_number("pace", fields["pace"], 1),
        lstm,
        dense,
        one_of("the activation", fields["activation"], ACTIVATIONS),
        None if exploration is None else real_number("exploration", exploration, 0, 1),
    )
