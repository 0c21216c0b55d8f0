"""The table of simulated cost sharing in docs/evidence/learners.md."""

import numpy as np
import pandas as pd

import evaluation
import limited_info_envs as lie
from baseline_learners import HillClimbing, IndividualDifferences, PayoffAssessment

RUNS, LAST_ROUNDS = 10_000, 30
GAMES = {"serial": (lie.serial_cost, (4, 6)), "average": (lie.average_cost, (4, 8))}


def main() -> None:
    learners = {
        "hill climbing": HillClimbing(),
        "with individual differences": IndividualDifferences(HillClimbing()),
        "fitted to ordered_bandit": evaluation.fit(
            evaluation.load_dataset("ordered_bandit"), HillClimbing, by="pooled"
        ).learner,
        "payoff assessment": PayoffAssessment(),
    }
    rows = {}
    for name, learner in learners.items():
        for game, (make, equilibrium) in GAMES.items():
            demands = evaluation.simulate(make(), learner, runs=RUNS, trajectories=True).actions[-LAST_ROUNDS:] + 1
            rows[name, game] = {
                "mean demands": demands.mean(axis=(0, 2)).round(1),
                "at equilibrium": (demands == np.array(equilibrium)[:, None]).mean(),
                "sd between pairs": demands.std(axis=2).mean(),
                "sd over time": demands.std(axis=0).mean(),
            }
    print(pd.DataFrame.from_dict(rows, orient="index").round(2).to_string())
    print(learners["fitted to ordered_bandit"])


if __name__ == "__main__":
    main()
