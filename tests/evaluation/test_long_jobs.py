"""Clusters, on loopback, and checkpoints. All subjects here are simulated."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import evaluation
import limited_info_envs as lie
from baseline_learners import Reinforcement
from evaluation.jobs import fingerprint
from evaluation.jobs.checkpoints import FOLDER_VARIABLE, resumable
from evaluation.jobs.cluster import on_cluster
from evaluation.jobs.pieces import as_piece, read_piece
from evaluation.jobs.workers import run_jobs
from evaluation.reproductions import ioannou_romero

ENV = lie.chicken(rounds=30)
ARGUMENTS = ["benchmark", "mine.csv", "--game", "chicken(rounds=30)", "--learners", "reinforcement,inertia", "--json"]
# Dask leaves sockets of killed workers to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning")


@pytest.fixture(scope="module")
def table(simulated_table):
    return simulated_table(ENV, Reinforcement(discount=0.7, precision=0.5), runs=8)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as made,
    ):
        yield made


def benchmark(table, learners=("reinforcement", "inertia"), **options):
    return evaluation.benchmark(evaluation.read_choices(table, ENV), learners, **{"workers": 1, "folds": 3, **options})


def wait_until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("gave up waiting")


def test_a_cluster_gives_the_single_process_result_also_when_a_worker_is_killed(table, client, tmp_path):
    expected, killed = benchmark(table), []

    def kill_a_worker():
        victim = min(client.run(os.getpid).values())
        wait_until(lambda: list(tmp_path.iterdir()))
        os.kill(victim, signal.SIGKILL)
        killed.append(len(list(tmp_path.iterdir())))

    with on_cluster(client), resumable(tmp_path) as checkpoints:
        (killer := threading.Thread(target=kill_a_worker)).start()
        board = benchmark(table, workers=None)
        killer.join()
    assert 0 < killed[0] < checkpoints.kept
    pd.testing.assert_frame_equal(board.units, expected.units, check_exact=True)
    pd.testing.assert_frame_equal(board.parameters, expected.parameters, check_exact=True)


def test_jobs_really_run_on_the_cluster(client, command):
    address = client.scheduler.address
    with on_cluster(address):
        assert os.getpid() not in set(run_jobs([os.getpid] * 4, None, prefer="threads"))
    remote = command("simulate", "--runs", 300, "--json", "--scheduler", address)
    assert (
        json.loads(remote.stdout)["frequencies"]
        == evaluation.simulate(lie.serial_cost(), "payoff-assessment", runs=300).frequencies.tolist()
    )


def test_workers_with_other_code_are_refused(client, monkeypatch):
    monkeypatch.setattr("evaluation.jobs.cluster.library_digest", lambda: "another")
    with pytest.raises(lie.InputError, match="same version"), on_cluster(client):
        pass


def test_a_wrong_address_gets_a_message(command):
    result = command("simulate", "--scheduler", "pigeon://127.0.0.1:1")
    assert "no Dask scheduler" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_scheduler_that_does_not_answer_gets_a_message(monkeypatch):
    monkeypatch.setattr("evaluation.jobs.cluster._PATIENCE_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(lie.InputError, match="no Dask scheduler"), on_cluster(f"127.0.0.1:{deaf.getsockname()[1]}"):
            pass


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_resumes_to_the_same_result(table, command, tmp_path, interruption):
    table.to_csv(tmp_path / "mine.csv")
    pieces = {FOLDER_VARIABLE: str(tmp_path / "pieces")}
    program = [Path(sys.executable).with_name("limited-info"), *ARGUMENTS, "--workers", "1"]
    restore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        program,
        cwd=tmp_path,
        env={**os.environ, **pieces},
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=restore_ctrl_c,
    ) as first:
        wait_until(lambda: len(list(tmp_path.glob("pieces/*"))) > 2)
        first.send_signal(interruption)
        message = first.communicate()[1]
    assert "Traceback" not in message
    assert interruption == signal.SIGKILL or "same command to resume" in message
    resumed = command(*ARGUMENTS, "--workers", 1, **pieces)
    assert "Resumed with" in resumed.stderr
    expected = benchmark(table, folds=None).table
    assert [row["log_loss"] for row in json.loads(resumed.stdout)["leaderboard"]] == expected["log_loss"].tolist()


def interrupted(folder, job):
    """Runs a job to its end but keeps its pieces, and says how many it found."""
    with pytest.raises(KeyboardInterrupt), resumable(folder) as checkpoints:  # noqa: PT012
        job()
        raise KeyboardInterrupt
    return checkpoints.reused


def test_changed_data_settings_or_code_never_reuse_pieces(table, tmp_path, monkeypatch):
    quick = partial(benchmark, learners=["inertia"], folds=2)
    assert interrupted(tmp_path, partial(quick, table)) == 0
    assert interrupted(tmp_path, partial(quick, table.copy())) == len(list(tmp_path.iterdir())) > 0
    flipped = table.assign(action=(table["action"] + (table.index == 40)) % 2)
    assert interrupted(tmp_path, partial(quick, flipped)) == 0
    assert interrupted(tmp_path, partial(quick, table, seed=1)) == 0
    monkeypatch.setattr(fingerprint, "library_digest", lambda: "a later version")
    assert interrupted(tmp_path, partial(quick, table)) == 0


@pytest.mark.release
def test_the_longest_reproduction_resumes_too(tmp_path):
    found = []

    def job():
        found.append(ioannou_romero.reproduce(pairs=1, checks=False, workers=1))

    assert (interrupted(tmp_path, job), interrupted(tmp_path, job)) == (0, 24)
    pd.testing.assert_frame_equal(found[0].rules, found[1].rules, check_exact=True)


def test_an_edited_module_of_the_users_changes_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_settings.py").write_text("RATE = 1")
    __import__("my_settings")
    before = fingerprint.fingerprints([os.getpid])
    (tmp_path / "my_settings.py").write_text("RATE = 2")
    assert fingerprint.fingerprints([os.getpid]) != before != [None]


LATE = """
import pathlib, sys
import evaluation, limited_info_envs as lie
from baseline_learners import Hints, Inertia
from evaluation.jobs.checkpoints import resumable

class Mine(Inertia):
    def probabilities(self):
        from late_helper import FIRST
        return self.per_action([[FIRST], [1 - FIRST]])

    hints = Hints(expensive=True, check=False)

data = evaluation.simulate_choices(lie.chicken(rounds=3), "random", 2)
with resumable(pathlib.Path("pieces")):
    print(evaluation.benchmark(data, [Mine(stay=1)], scores=["log_loss"], workers=1).table["log_loss"].item())
    sys.exit(1)  # So that the pieces stay.
"""


def test_a_helper_that_is_imported_late_and_then_edited_changes_a_resumed_result(tmp_path):
    (tmp_path / "job.py").write_text(LATE)
    printed = []
    for first in ("0.1", "0.50"):
        (tmp_path / "late_helper.py").write_text(f"FIRST = {first}")
        printed.append(float(subprocess.run([sys.executable, "job.py"], cwd=tmp_path, capture_output=True).stdout))
        assert list((tmp_path / "pieces").iterdir())
    assert printed[0] != printed[1] == pytest.approx(np.log(2))


def test_damaged_pieces_are_recomputed_and_finished_jobs_leave_none(tmp_path, caplog):
    job = partial(evaluation.simulate, ENV, "reinforcement", runs=64, chunk=16, workers=1)
    interrupted(tmp_path, job)
    next(tmp_path.iterdir()).write_bytes(b"PK half")
    (tmp_path / "notes.txt").write_text("mine")
    with resumable(tmp_path) as checkpoints:
        assert np.array_equal(job().counts, evaluation.simulate(ENV, "reinforcement", runs=64).counts)
    assert (checkpoints.reused, [path.name for path in tmp_path.iterdir()]) == (3, ["notes.txt"])
    assert "cannot be read, so it is computed again" in caplog.text


def test_a_job_that_cannot_keep_its_pieces_says_so_once_and_goes_on(command, tmp_path):
    (tmp_path / "file").touch()
    done = command("simulate", "--runs", 40_000, **{FOLDER_VARIABLE: str(tmp_path / "file/pieces")})
    assert (done.returncode, done.stderr.count("This job cannot be resumed")) == (0, 1)


def test_a_job_that_cannot_be_described_says_so_and_goes_on(tmp_path, caplog):
    with resumable(tmp_path):
        assert list(run_jobs([threading.Lock().locked], 1)) == [False]
    assert "cannot be resumed" in caplog.text


def test_a_result_that_cannot_be_stored_is_an_error(tmp_path):
    with pytest.raises(TypeError, match="cannot store a set"), resumable(tmp_path):
        list(run_jobs([set], 1))


def test_a_piece_loads_as_it_was_stored():
    result = (
        {"rate": 0.1 + 0.2, 3: None},
        [np.float32(1.5), float("inf")],
        {("all", "rate"): np.arange(3.0), "forecasts": {"all": np.eye(2)}},
    )
    assert repr(read_piece(as_piece(result))) == repr(result)


def test_a_request_beyond_memory_is_refused_with_its_size():
    with pytest.raises(lie.InputError, match=r"trajectories would need 4,470.3 GiB of memory"):
        evaluation.simulate(lie.serial_cost(), "random", runs=10**9, trajectories=True)
    with pytest.raises(lie.InputError, match="GiB of memory"):
        lie.BatchedEnv(lie.median_game(players=1000, feedback="full"), 10**6)
