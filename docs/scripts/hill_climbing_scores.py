"""What each ingredient of hill climbing adds. Prints the table of docs/evidence/learners.md."""

import evaluation
from baseline_learners import make_learner

DATA = {"chicken": "own", "el_farol": "only score", "ordered_bandit": None}
SWITCHED_OFF = {"habit": 0, "inertia": 0, "reaction": 0, "momentum": 0, "climb": 0, "window": 1}

if __name__ == "__main__":
    steps = ["`forgetting`, `sensitivity`", *(f"+ `{name}`" for name in SWITCHED_OFF)]
    off = list(SWITCHED_OFF.items())
    learners = {step: make_learner("hill-climbing", **dict(off[place:])) for place, step in enumerate(steps)}
    boards = [
        evaluation.benchmark(evaluation.load_dataset(*each), learners, scores=["step_msd"]) for each in DATA.items()
    ]
    for step in steps:
        print(f"| {step} | {' | '.join(format(board.by_unit('step_msd')[step].mean(), '.4f') for board in boards)} |")
