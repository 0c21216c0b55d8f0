"""Whether similarity windows predict held-out people better in each condition of ordered_bandit."""

import evaluation
from baseline_learners import make_learner

if __name__ == "__main__":
    print("condition, learner, log loss without a window, with one, window, p that it helps")
    for condition in ("pos", "neg", "ran"):
        data = evaluation.load_dataset("ordered_bandit", condition)
        for name in ("reinforcement", "modified-ewa", "payoff-assessment"):
            # Half of the people calibrate and the other half validate, so the tested scores share no fit's data.
            board = evaluation.benchmark(
                data, {"without": make_learner(name, window=1), "with": name}, validation=data.units[::2]
            )
            losses = board.by_unit("log_loss")
            before, after = losses[["without", "with"]].mean()
            window = board.parameters.query("score == 'log_loss' and parameter == 'window'")["value"].item()
            p = evaluation.permutation_test(losses["with"], losses["without"], paired=True)
            print(
                f"{condition}, {name}, {before:.4f}, {after:.4f}, {window:.2f}, {p:.2g}",
                flush=True,
            )
