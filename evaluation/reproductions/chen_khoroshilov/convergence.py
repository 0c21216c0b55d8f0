"""How fast Cross learning and payoff assessment near the median game's equilibrium."""

import numpy as np
import pandas as pd

import limited_info_envs as lie
from baseline_learners import Cross, Learner
from evaluation.reproductions.chen_khoroshilov.study import Case, Treatment
from evaluation.simulation.runs import simulate

TREATMENT = Treatment("median", "omega=2.44")
NEAR = 0.06
ROUNDS = 2_000
_STEPS = (0.01, 0.02, 0.03, 0.05, 0.1, 0.3, 1)


def convergence(groups: int, seed: int, workers: int | None) -> pd.DataFrame:
    """The mean distance from the equilibrium when the experiment ends, and the first round in which it is `NEAR`."""
    cases = [Case(TREATMENT, "PA", window) for window in (6, 1)]
    learners: dict[str, Learner] = {
        **{f"PA, h={case.window}": case.learner(case.published_symbols()) for case in cases},
        **{f"Cross, step {step}": Cross(step=step) for step in _STEPS},
    }
    env, last = lie.median_game(omega=TREATMENT.omega, rounds=ROUNDS), TREATMENT.env.design.protocol.rounds
    away = np.abs(np.array(env.game.labels[0]) - (1 - 1 / TREATMENT.omega))
    rows = []
    for name, learner in learners.items():
        distance = simulate(env, learner, runs=groups, seed=seed, workers=workers).frequencies[:, 0] @ away
        near = np.flatnonzero(distance <= NEAR)
        rows.append((name, distance[last - 1], near[0] + 1 if near.size else None))
    return pd.DataFrame(rows, columns=["learner", f"distance in round {last}", "round"]).astype({"round": "Int64"})
