"""What each ingredient of hill climbing adds. Prints the table of docs/evidence/learners.md."""

import evaluation
from baseline_learners import make_learner

DATA = {"chicken": "own", "el_farol": "only score", "ordered_bandit": None}
SWITCHED_OFF = {"habit": 0, "inertia": 0, "reaction": 0, "momentum": 0, "climb": 0, "window": 1}


def scores(data, learners):
    return evaluation.benchmark(data, learners, scores=["step_msd"]).by_unit("step_msd").mean()


def ingredients():
    """Each learner has one ingredient more than the one before."""
    steps = ["`forgetting`, `sensitivity`", *(f"+ `{name}`" for name in SWITCHED_OFF)]
    off = list(SWITCHED_OFF.items())
    return {step: make_learner("hill-climbing", **dict(off[place:])) for place, step in enumerate(steps)}


if __name__ == "__main__":
    columns = [scores(evaluation.load_dataset(*each), ingredients()) for each in DATA.items()]
    for step in ingredients():
        print(f"| {step} | {' | '.join(f'{each[step]:.4f}' for each in columns)} |")
