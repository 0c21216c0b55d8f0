"""Jobs whose cluster, process, memory or folder lets them down. Every cluster here is the test's own, on loopback."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import evaluation
import limited_info_envs as lie
from evaluation import folder
from evaluation.jobs import cluster
from evaluation.jobs.checkpoints import FOLDER_VARIABLE
from evaluation.jobs.workers import run_jobs
from limited_info_envs.core import memory

PROGRAMS = Path(sys.executable).parent
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "silence_logs": 50,
    "n_workers": 1,
    "threads_per_worker": 1,
}
LONG = [
    "tournament",
    "chicken(rounds=2000)",
    "--runs",
    "2000",
    "--learners",
    "reinforcement,inertia,random,exp3,cross,roth-erev,q-learning",
]
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::ResourceWarning")


def wait_until(condition):
    for _ in range(6_000):
        if found := condition():
            return found
        time.sleep(0.01)
    pytest.fail("gave up waiting")


@pytest.fixture
def one_thread():
    """A cluster within this process."""
    with (
        LocalCluster(processes=False, protocol="tcp", **LOOPBACK) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_with_one_thread_is_used(one_thread):
    with evaluation.on_cluster(one_thread):
        (name,) = run_jobs([lambda: threading.current_thread().name], None)
    assert "Dask" in name


def test_every_kind_of_job_runs_on_the_cluster_and_resumes(one_thread, tmp_path):
    env = lie.chicken(rounds=10)
    data = evaluation.simulate_choices(env, "individual-inertia", 4)

    def jobs():
        yield evaluation.fit_mixture(data, ["random", "inertia"], intervals=False, workers=1).shares
        yield evaluation.fit(data, "inertia", by="hierarchical", intervals=False, workers=1).people
        yield evaluation.tournament(env, ["random", "inertia"], runs=5, workers=1).table
        yield evaluation.power(env, "inertia", ["random"], [4], repeats=3, workers=1).table

    sent, submit, there = [], one_thread.submit, []
    one_thread.submit = lambda *arguments, **options: sent.append(len(there)) or submit(*arguments, **options)
    with suppress(KeyboardInterrupt), evaluation.on_cluster(one_thread), evaluation.resumable(tmp_path):
        for table in jobs():
            there.append(table)  # One at a time, so that each piece is counted for its own job.
        raise KeyboardInterrupt
    assert {*sent} == {0, 1, 2, 3}
    with evaluation.resumable(tmp_path) as pieces:
        resumed = list(jobs())
    assert pieces.reused == len(sent)
    assert all(a.equals(b) and a.equals(c) for a, b, c in zip(there, resumed, jobs(), strict=True))


def test_a_job_without_workers_ends_and_keeps_its_pieces(one_thread, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 0.5)
    with evaluation.on_cluster(one_thread), suppress(KeyboardInterrupt), evaluation.resumable(tmp_path) as pieces:
        results = run_jobs([partial(abs, number) for number in range(20)], None)
        next(results)
        wait_until(lambda: not any(one_thread.processing().values()))  # The worker leaves with finished pieces.
        one_thread.cluster.scale(0)
        wait_until(lambda: not one_thread.nthreads())
        with pytest.raises(lie.InputError, match="no workers"):
            list(results)
        raise KeyboardInterrupt
    assert 0 < pieces.kept == len(list(tmp_path.iterdir())) < 20


def test_a_piece_that_kills_its_workers_ends_the_job():
    with (
        LocalCluster(scheduler_kwargs={"allowed_failures": 1}, **LOOPBACK) as local,
        evaluation.on_cluster(local.scheduler_address),
    ):
        assert list(run_jobs([partial(abs, -1)], None)) == [1]
        with pytest.raises(lie.InputError, match="killed every worker"):
            list(run_jobs([partial(os._exit, 1)], None))


def started(arguments, tmp_path):
    """The command, once it has kept a piece."""
    environment = {**os.environ, FOLDER_VARIABLE: str(tmp_path / "pieces")}
    process = psutil.Popen(
        [PROGRAMS / "limited-info", *arguments],
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(lambda: list(tmp_path.glob("pieces/*")))
    return process


def test_the_schedulers_death_gets_a_message(tmp_path):
    script = f"import distributed, time; c = distributed.LocalCluster(processes=False, protocol='tcp', **{LOOPBACK}); "
    script += "print(c.scheduler_address, flush=True); time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as scheduler:
        try:
            job = started([*LONG, "--scheduler", scheduler.stdout.readline().strip()], tmp_path)
        finally:
            scheduler.kill()
    said = job.communicate(timeout=60)[1]
    assert (job.returncode, "Traceback" in said) == (2, False), said
    assert "scheduler has stopped" in said
    assert f"with {len(list(tmp_path.glob('pieces/*')))} pieces kept" in said


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_command(ending, tmp_path):
    job = started([*LONG, "--workers", "2"], tmp_path)
    children = job.children(recursive=True)
    assert len(children) >= 2
    job.send_signal(ending)
    said = job.communicate(timeout=60)[1]  # It returns once all who share the pipe have ended.
    assert ending == signal.SIGKILL or (job.returncode, "pieces kept" in said) == (143, True)

    def is_gone(child):
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(lambda: all(map(is_gone, children)))


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux enforces these limits")
def test_a_request_beyond_ulimit_is_refused():
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**29, before[1]))
    try:
        with pytest.raises(lie.InputError, match=r"0\.5 GiB are available"):
            evaluation.simulate(lie.chicken(), "random", runs=400_000, workers=1, trajectories=True)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


@pytest.mark.parametrize(
    ("line", "top", "files"),
    [
        (
            "0::/job/step",
            "",
            {"memory.max": "1000", "memory.current": "700", "memory.stat": "anon 650\ninactive_file 50"},
        ),
        (
            "7:memory:/job/step",
            "memory",
            {"memory.limit_in_bytes": "1000", "memory.usage_in_bytes": "700", "memory.stat": "total_inactive_file 50"},
        ),
    ],
)
def test_the_limit_of_a_batch_job_binds_its_steps(line, top, files, tmp_path, monkeypatch):
    (step := tmp_path / top / "job/step").mkdir(parents=True)
    (step / "memory.max").write_text("max\n")
    for name, text in files.items():
        (step.parent / name).write_text(text + "\n")
    (tmp_path / "cgroup").write_text(f"3:cpu,cpuacct:/\n{line}\n")
    monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    assert memory.available_memory() == 350


def test_writers_to_one_folder_leave_one_whole_result_that_can_be_replaced(tmp_path):
    names = [f"{number}.txt" for number in range(12)]

    def write(writer):
        folder.write_files(tmp_path, dict.fromkeys(names[writer % 3 :], str(writer).encode()), outdated=names)

    for first in range(0, 40, 4):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(write, range(first, first + 4)))
        (writer,) = {path.read_text() for path in tmp_path.glob("*.txt")}
        assert len(list(tmp_path.glob("*.txt"))) == 12 - int(writer) % 3
