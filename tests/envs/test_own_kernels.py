"""Compiled code is never stale, and trouble with its cache only costs time."""

import importlib
import os
import pkgutil
import subprocess
import sys
import types
from pathlib import Path

import cloudpickle
import numpy as np

from limited_info_envs.core.checks import PACKAGES
from limited_info_envs.core.compiled import helper, kernel
from limited_info_envs.core.frozen import digest_of

HEADER = "from limited_info_envs.core.compiled import helper, kernel\n"


def printed(folder, *arguments):
    return subprocess.check_output([sys.executable, "-B", "user.py", *arguments], cwd=folder, text=True).split()


def test_no_edit_in_another_file_leaves_a_stale_kernel_and_an_unchanged_one_is_loaded(tmp_path):
    uses = ["part()", "shared.part()", "PAIR[1]", "shared.TABLE[0]", "shared.Settings.rate.value", "shared.plain()"]
    kernels = "".join(
        f"@kernel\ndef k{number}(): return {use}\nprint(k{number}(), len(k{number}.stats.cache_hits))\n"
        for number, use in enumerate(uses)
    )
    (tmp_path / "user.py").write_text(f"{HEADER}import shared\nfrom shared import PAIR, part\n{kernels}")
    for value, hits in (("1", "000000"), ("22", "000000"), ("22", "111110")):
        (tmp_path / "shared.py").write_text(
            f"{HEADER}import enum, numba, numpy\nPAIR, TABLE = (0, {value}), numpy.array([{value}])\n"
            f"Settings = enum.Enum('Settings', {{'rate': {value}}})\n"
            "@helper\ndef part(): return PAIR[1]\n@numba.njit\ndef plain(): return PAIR[1]"
        )
        found = printed(tmp_path)
        assert (found[::2], "".join(found[1::2])) == ([value] * len(uses), hits)


def test_a_constant_that_changes_within_a_process_reaches_kernels_and_helpers_and_their_copies():
    settings = types.ModuleType("settings")
    settings.RATE = 2

    @helper
    def scaled(value):
        return settings.RATE * value

    @kernel
    def total(values):
        return scaled(values[0:2].sum())

    assert total(np.ones(3)) == 4
    settings.RATE = 5
    assert total(np.ones(3)) == cloudpickle.loads(cloudpickle.dumps(total))(np.ones(3)) == 10


def test_every_kernel_of_the_library_can_be_kept_on_disk():
    folders = [importlib.import_module(name).__path__[0] for name in PACKAGES]
    names = [each.name for name, path in zip(PACKAGES, folders, strict=True) for each in _modules(path, name)]
    kernels = {each for name in names for each in vars(importlib.import_module(name)).values() if _is_kernel(each)}
    assert len(kernels) > 50
    assert [each.__name__ for each in kernels if digest_of(each.py_func) is None] == []


def _modules(path, package):
    """Those that define a kernel. Others may need an extra."""
    for each in pkgutil.iter_modules([path], f"{package}."):
        place = f"{path}/{each.name.rpartition('.')[2]}"
        if each.ispkg:
            yield from _modules(place, each.name)
        elif "@kernel" in Path(f"{place}.py").read_text():
            yield each


def _is_kernel(value):
    return isinstance(value, types.FunctionType) and hasattr(value, "py_func")


def test_a_damaged_cache_means_compiling_again(tmp_path):
    damages = {
        "empty": "file.write_bytes(b'')",
        "cut": "file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])",
        "neither readable nor writable": "file.unlink(); file.mkdir()",
    }
    cases = [(damage, ending) for damage in damages.values() for ending in ("nbi", "nbc")]
    (tmp_path / "user.py").write_text(
        f"{HEADER}import pathlib, shutil\ndef one(): return 1\n"
        f"for damage, ending in {cases}:\n"
        "    shutil.rmtree('__pycache__', ignore_errors=True)\n"
        "    kernel(one)()\n"
        "    (file,) = pathlib.Path().rglob(f'*.{ending}')\n"
        "    exec(damage)\n"
        "    again, third = kernel(one), kernel(one)\n"
        "    print(again(), third(), len(third.stats.cache_hits))"
    )
    assert printed(tmp_path) == ["1", "1", "1"] * 4 + ["1", "1", "0"] * 2


def test_processes_that_compile_a_kernel_for_different_types_at_once_keep_their_code_apart(tmp_path):
    """The second process does not see the first one's index, and the first one's is the last to be written."""
    (tmp_path / "user.py").write_text(
        "import sys, numpy\nfrom limited_info_envs.core.compiled import kernel\n"
        "@kernel\ndef last(values): return values[1]\n"
        "print(last(numpy.array([1, 2, 3, 4], sys.argv[1])), len(last.stats.cache_hits))"
    )

    def run(dtype):
        return subprocess.check_output([sys.executable, "user.py", dtype], cwd=tmp_path, text=True).split()

    assert run("float32") == ["2.0", "0"]
    (index,) = tmp_path.rglob("*.nbi")
    aside = index.rename(tmp_path / "aside")
    run("float64")
    aside.replace(index)
    assert run("float32") == ["2.0", "1"]


def test_kernels_run_where_no_cache_folder_is_writable(tmp_path):
    (blocked := tmp_path / "__pycache__").write_text("a file, so no folder can go here")
    (tmp_path / "user.py").write_text(
        "from limited_info_envs.core.compiled import kernel\n@kernel\ndef one(): return 1\nprint(one())"
    )
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert (
        subprocess.check_output([sys.executable, "user.py"], cwd=tmp_path, env={**os.environ, **homes}).strip() == b"1"
    )
