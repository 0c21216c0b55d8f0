"""The cross-validated step MSDs in docs/learners/hill_climbing.md.

    python docs/scripts/hill_climbing_scores.py comparison chicken
    python docs/scripts/hill_climbing_scores.py ingredients el_farol
    python docs/scripts/hill_climbing_scores.py ucb,thompson-sampling ordered_bandit

Folds, fits and scores are those of ``evaluation.benchmark``. Its fits for the other two scores are left out, which
saves most of the time.
"""

import argparse
from dataclasses import replace

import pandas as pd

import evaluation
from baseline_learners import Learner, make_learner
from evaluation.comparison.splits import held_out_units
from evaluation.data.dataset import Dataset

PAYOFF_ONLY_TREATMENTS = {"chicken": "own", "el_farol": "only score"}
RULES = ("hill-climbing", "reinforcement", "modified-ewa", "payoff-assessment")
SWITCHED_OFF = {"habit": 0, "inertia": 0, "reaction": 0, "momentum": 0, "climb": 0, "window": 1}
SEED = 0


def cross_validate(data: Dataset, learner: Learner) -> "pd.Series[float]":
    """Each unit's held-out step MSD."""
    scores = []
    for fold in held_out_units(data, None, None, SEED):
        held_out = data.choices["unit"].isin([data.units[unit] for unit in fold])
        calibration, validation = (replace(data, choices=data.choices[rows]) for rows in (~held_out, held_out))
        fitted = evaluation.fit(calibration, learner, "step_msd", SEED).learner
        scores.append(evaluation.score(validation, fitted, SEED)["step_msd"])
    return pd.concat(scores)[data.units]


def learners(table: str) -> dict[str, Learner]:
    if table == "ingredients":
        off = list(SWITCHED_OFF.items())
        steps = ["forgetting and sensitivity", *(f"+ {name}" for name in SWITCHED_OFF)]
        return {step: make_learner("hill-climbing", **dict(off[place:])) for place, step in enumerate(steps)}
    comparison = [prefix + rule for prefix in ("", "individual-") for rule in RULES]
    return {name: make_learner(name) for name in (comparison if table == "comparison" else table.split(","))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", help="comparison, ingredients, or learners' short names with commas between")
    parser.add_argument("data", help="a data set, or NAME:TREATMENT")
    arguments = parser.parse_args()
    name, _, treatment = arguments.data.partition(":")
    data = evaluation.load_dataset(name, treatment or PAYOFF_ONLY_TREATMENTS.get(name))
    for label, learner in learners(arguments.table).items():
        by_unit = cross_validate(data, learner)
        each_unit = by_unit.round(4).tolist() if len(by_unit) <= 13 else ""
        print(f"{data.name}: {label:30} {by_unit.mean():.4f}", each_unit, flush=True)


if __name__ == "__main__":
    main()
