"""Workers and checkpoints never stand in for code that has changed. Each case is a script, as a user would run it."""

import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

RULES = """
import functools, numpy as np
import helpers
from baseline_learners import LogitLearner, precision_parameter
SIGN = {sign}

@functools.cache
def unit():
    return 1

class Mine(LogitLearner):
    precision = precision_parameter(1)
    def update(self, feedback):
        import late
        step = SIGN * helpers.RATE * late.RATE * unit() * feedback.payoff
        self.attractions[feedback.action, np.arange(self.lanes)] += step
"""
OPENING = """
import contextlib, importlib, logging, os, pathlib, sys
import evaluation, limited_info_envs as lie
import helpers, rules
from evaluation.jobs.workers import run_jobs
from functools import partial
logging.basicConfig(stream=sys.stdout, format="%(levelname)s")

def play(learner):
    found = evaluation.simulate(lie.prisoners_dilemma(rounds=12), learner, runs=64, workers=1)
    return os.getpid(), found.mean_payoff[0]

def on_workers(learner):
    (pid, found), _ = run_jobs([partial(play, learner)] * 2, 2)
    print("right" if found == play(learner)[1] else "wrong", "here" if pid == os.getpid() else "there")

def reused(during=int):
    with contextlib.suppress(KeyboardInterrupt), evaluation.resumable("pieces") as pieces:
        (_, found), = run_jobs([lambda: (during(), play(rules.Mine))[1]], 1)
        raise KeyboardInterrupt
    print("right" if found == play(rules.Mine)[1] else "wrong", pieces.reused)
"""


@pytest.fixture
def script(tmp_path):
    for name, text in {"rules": RULES.format(sign=1), "helpers": "RATE = 0.5", "late": "RATE = 0.5"}.items():
        (tmp_path / f"{name}.py").write_text(text)

    def run(text):
        if not (job := tmp_path / "job.py").exists() or job.read_text() != OPENING + text:
            job.write_text(OPENING + text)
        done = subprocess.run([sys.executable, "-B", job], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


def test_workers_run_the_code_that_is_in_memory(script):
    printed = script(f"""
from limited_info_envs.core.compiled import kernel
on_workers(rules.Mine)

@kernel
def credit(attractions, action, payoff):
    for lane in range(action.size):
        attractions[action[lane], lane] += helpers.RATE * payoff[lane]

class Compiled(rules.Mine):
    def update(self, feedback):
        credit(self.attractions, feedback.action, feedback.payoff)
on_workers(Compiled)

import late
for module, name in ((rules, "SIGN"), (helpers, "RATE"), (late, "RATE")):
    setattr(module, name, -getattr(module, name))
    on_workers(rules.Mine)
    setattr(module, name, -getattr(module, name))

pathlib.Path("rules.py").write_text({RULES.format(sign=-1)!r})
on_workers(rules.Mine)
importlib.reload(rules)
on_workers(rules.Mine)
""")
    assert printed == ["right there"] * 2 + ["WARNING", "right here"] * 4 + ["right there"]


def test_a_piece_is_reused_only_for_the_code_that_is_in_memory(script):
    job = """
import late
reused()
for module, name in ((rules, "SIGN"), (helpers, "RATE"), (late, "RATE")):
    setattr(module, name, 3 * getattr(module, name))
    reused()
"""
    assert script(job) == ["right 0"] * 4
    assert script(job) == ["right 1"] * 4


def test_a_file_that_is_edited_while_a_job_runs_does_not_adopt_its_pieces(script, tmp_path):
    (tmp_path / "rules.py").write_text(RULES.format(sign=1).replace("import late", "late = __import__('late')"))
    job = """
def edit():
    __import__("late")
    if "0.5" in pathlib.Path("late.py").read_text():
        pathlib.Path("late.py").write_text("RATE = -1")
reused(edit)
"""
    assert script(job) + script(job) + script(job) == ["right 0", "right 0", "right 1"]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_simulation_that_would_take_an_hour(interruption):
    game, program = "serial_cost(rounds=10000000)", Path(sys.executable).with_name("limited-info")
    with subprocess.Popen(
        [program, "simulate", game, "--runs", "20000", "--workers", "2"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as job:
        try:
            while sum(each.user_time > 0.5 for each in psutil.Process(job.pid).threads()[1:]) < 2:
                time.sleep(0.05)
            job.send_signal(interruption)
            said = job.communicate(timeout=60)[1]
        finally:
            job.kill()
    assert (job.returncode, said.startswith("Stopped")) == (128 + interruption, True)
