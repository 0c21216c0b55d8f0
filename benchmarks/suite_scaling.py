"""How time and memory grow with the job, and what a second core buys. Each case runs in a process of its own."""

import sys
from collections.abc import Iterator

from benchmarks.cores import run_on_all_cores

HEADER = ("case", "measured", "target")
_SET_UP = """
import pathlib, re, evaluation, limited_info_envs as lie
from benchmarks.timing import best_seconds

def simulating(learner="modified-ewa", runs=10_000, rounds=150, workers=1):
    return best_seconds(lambda: evaluation.simulate(lie.serial_cost(rounds=rounds), learner, runs, workers=workers), 3)

def scoring(pairs):
    env = lie.chicken(rounds=50)
    table = evaluation.simulate_choices(env, "reinforcement", pairs).choices
    return best_seconds(lambda: evaluation.score(evaluation.read_choices(table, env), "inertia"), 1)

def mebibytes(runs):
    evaluation.simulate(lie.serial_cost(), "modified-ewa", runs)
    # Not getrusage, whose peak starts at the parent's size.
    return int(re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())[1]) / 1024
"""
CASES = {
    "speed-up from a second core, modified EWA, 100,000 runs": (
        "simulating(runs=10**5) / simulating(runs=10**5, workers=2)",
        "1.7 or more",
    ),
    "the same, payoff assessment": (
        "simulating('payoff-assessment', 10**5) / simulating('payoff-assessment', 10**5, workers=2)",
        "1.7 or more",
    ),
    "the same, modified EWA, 10,000 runs": ("simulating() / simulating(workers=2)", "1.7 or more"),
    "time for 10 times the runs": ("simulating(runs=10**5) / simulating()", "11 or less"),
    "time for 10 times the rounds": ("simulating(rounds=1500) / simulating()", "11 or less"),
    "time to read and score 10 times the rows, up to a million": ("scoring(10_000) / scoring(1_000)", "11 or less"),
    "peak MiB for a million runs of 150 rounds": ("mebibytes(10**6)", "500 or less"),
}


def cells() -> Iterator[tuple[str, ...]]:
    for case, (expression, target) in CASES.items():
        printed = run_on_all_cores([sys.executable, "-c", f"{_SET_UP}\nprint({expression})"])[1]
        yield case, f"{float(printed):.3g}", target
