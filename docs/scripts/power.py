"""The check of `power` in the manual: its shortcut beside whole benchmarks, and the size of the test of an effect."""

from functools import partial

import evaluation
import limited_info_envs as lie
from evaluation.jobs.workers import run_jobs

ENV, TRUTH = lie.chicken(rounds=50, groups=2).design, "reinforcement(discount=0.7, precision=0.5)"
RIVALS, SESSIONS, REPEATS = ["inertia", "payoff-assessment", "random"], 8, 200


def beats_every_rival(seed: int) -> bool:
    data = evaluation.simulate_choices(ENV, TRUTH, SESSIONS, seed=seed)
    tests = evaluation.benchmark(data, ["reinforcement", *RIVALS], seed=seed, scores=["step_msd"], workers=1).tests
    return bool((tests["significant"] & (tests["better"] == "reinforcement")).sum() == len(RIVALS))


if __name__ == "__main__":
    wins = sum(run_jobs([partial(beats_every_rival, seed) for seed in range(REPEATS)], None))
    print(f"Whole benchmarks succeed in {wins} of {REPEATS} experiments.\n")
    print(evaluation.power(ENV, TRUTH, RIVALS, [SESSIONS], repeats=5 * REPEATS), end="\n\n")
    print(evaluation.power(ENV, TRUTH, vary={"precision": "treatment"}, sessions=[SESSIONS], repeats=2 * REPEATS))
