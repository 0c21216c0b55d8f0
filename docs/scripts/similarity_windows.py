"""Whether similarity windows predict held-out people better in each condition of ordered_bandit."""

import evaluation
from baseline_learners import make_learner


def compared(data, name):
    """The log loss without a window and with one, the window, and the p-value."""
    # Half of the people calibrate and the other half validate, so the tested scores share no fit's data.
    rivals = {"without": make_learner(name, window=1), "with": name}
    board = evaluation.benchmark(data, rivals, scores=["log_loss"], validation=data.units[::2])
    before, after = board.by_unit("log_loss")[list(rivals)].mean()
    window = board.parameters.query("score == 'log_loss' and parameter == 'window'")["value"].item()
    return before, after, window, board.differences["p"].item()


if __name__ == "__main__":
    print("condition, learner, log loss without a window, with one, window, two-sided p")
    for condition in ("pos", "neg", "ran"):
        for name in ("reinforcement", "modified-ewa", "payoff-assessment"):
            before, after, window, p = compared(evaluation.load_dataset("ordered_bandit", condition), name)
            print(f"{condition}, {name}, {before:.4f}, {after:.4f}, {window:.2f}, {p:.2g}", flush=True)
