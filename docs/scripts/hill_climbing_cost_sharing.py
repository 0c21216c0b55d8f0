"""The table of simulated cost sharing in docs/evidence/learners.md."""

import numpy as np
import pandas as pd

import evaluation
import limited_info_envs as lie
from baseline_learners import HillClimbing, IndividualDifferences, PayoffAssessment

RUNS, LAST_ROUNDS = 10_000, 30
GAMES = {"serial": (lie.serial_cost, (4, 6)), "average": (lie.average_cost, (4, 8))}


def play(learner, game, runs=RUNS):
    make, equilibrium = GAMES[game]
    demands = evaluation.simulate(make(), learner, runs=runs, trajectories=True).actions[-LAST_ROUNDS:] + 1
    return {
        "mean demands": demands.mean(axis=(0, 2)).round(1),
        "at equilibrium": (demands == np.array(equilibrium)[:, None]).mean(),
        "sd between pairs": demands.std(axis=2).mean(),
        "sd over time": demands.std(axis=0).mean(),
    }


if __name__ == "__main__":
    fitted = evaluation.fit(evaluation.load_dataset("ordered_bandit"), HillClimbing, by="pooled").learner
    learners = {
        "hill climbing": HillClimbing(),
        "with individual differences": IndividualDifferences(HillClimbing()),
        "fitted to ordered_bandit": fitted,
        "payoff assessment": PayoffAssessment(),
    }
    rows = {(name, game): play(learner, game) for name, learner in learners.items() for game in GAMES}
    print(pd.DataFrame.from_dict(rows, orient="index").round(2).to_string())
    print(fitted)
