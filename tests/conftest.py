import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import evaluation
from evaluation.data.studies.download import FOLDER_VARIABLE, data_folder, manifest

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
# Tests run side by side. Torch's threads would spin against each other, which slows training badly.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """QuantEcon compiles at its first import. Workers that do so together can spoil its cache, and crash ever after."""
    subprocess.run([sys.executable, "-c", "import quantecon"], check=True)


@pytest.fixture(autouse=True, scope="session")
def private_caches(tmp_path_factory):
    """No test touches the user's own checkpoints or trained agents."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("LIMITED_INFO_CHECKPOINTS", "LIMITED_INFO_AGENTS"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("cache")))
        yield


def require(present, reason):
    """Outside data may be absent on a user's machine, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def study():
    """Loads a public study from disk. Tests never download one."""

    def load(name, treatment=None):
        on_disk = all((data_folder() / name / entry["file"]).is_file() for entry in manifest(name))
        require(on_disk, f"needs the {name} files: set {FOLDER_VARIABLE}, or load the data set once")
        return evaluation.load_dataset(name, treatment)

    return load


@pytest.fixture(scope="session")
def lab_export():
    """The path of a real oTree or z-Tree export. They are kept beside the data folder."""

    def find(name):
        path = Path(os.environ.get("LIMITED_INFO_LAB_EXPORTS") or data_folder().parent / "lab_exports") / name
        require(path.is_file(), f"needs the lab export {name}: set LIMITED_INFO_LAB_EXPORTS to its folder")
        return path

    return find


@pytest.fixture(scope="session")
def program():
    """The path of a program that the tests drive: named by a variable, or else on the PATH."""

    def find(name, variable):
        path = shutil.which(os.environ.get(variable) or name)
        require(path, f"needs {name}: install it, or set {variable} to the program")
        return Path(path)

    return find


@pytest.fixture(scope="session")
def simulated_table():
    """Simulated subjects as a lab's tidy table, a run a session."""

    def table(env, learner, runs=6, seed=0):
        choices = evaluation.simulate_choices(env, learner, runs, seed=seed).choices
        return choices[["session", "group", "subject", "role", "round", "action", "payoff"]].round(4)

    return table


@pytest.fixture
def command(tmp_path):
    """Runs the installed command in an empty folder."""

    def run(*arguments, **environment):
        program = Path(sys.executable).with_name("limited-info")
        return subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
        )

    return run
