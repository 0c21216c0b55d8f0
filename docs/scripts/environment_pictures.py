"""Draws the picture on each environment's page: ``python docs/scripts/environment_pictures.py``."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import evaluation
import limited_info_envs as lie
from baseline_learners import PayoffAssessment

FOLDER = Path(__file__).parents[1] / "environments/pictures"
ARGUMENTS = {"matrix_game": {"row_payoffs": [[1, 5, 3], [6, 2, 4]], "column_payoffs": [[9, 7, 12], [8, 11, 10]]}}


def draw(env: lie.LimitedInfoEnv) -> Figure:
    game = env.game
    figure = Figure(figsize=(8.4, 3.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    own, others = np.indices((game.actions[0], game.actions[1]))
    payoffs = game.payoffs([own, *[others] * (game.players - 1)])[0]
    image = left.imshow(payoffs, origin="lower", aspect="auto", cmap="Blues", alpha=0.85)
    left.set(title="First player's payoff", xlabel="everyone else's action", ylabel="own action")
    if payoffs.size < 10:
        for (row, column), payoff in np.ndenumerate(payoffs):
            left.text(column, row, f"{payoff:g}", ha="center", va="center", backgroundcolor="white")
    else:
        figure.colorbar(image)

    low, high = game.payoff_ranges[0]
    learner = PayoffAssessment(rate=0.5, noise=(high - low) / 20, initial=high, window=max(1, game.actions[0] / 17))
    shares = evaluation.simulate(env, learner, runs=2_000, workers=1).frequencies[:, 0, : game.actions[0]]
    extent = (0.5, len(shares) + 0.5, -0.5, game.actions[0] - 0.5)
    figure.colorbar(
        right.imshow(
            shares.T, origin="lower", aspect="auto", cmap="Greys", vmin=0, extent=extent, interpolation="nearest"
        )
    )
    right.set(title="Its simulated shares (payoff assessment)", xlabel="round")
    for axis, seat in ((left.xaxis, 1), (left.yaxis, 0), (right.yaxis, 0)):
        ticks = range(0, game.actions[seat], max(1, game.actions[seat] // 5))
        labels = [f"{each:.3g}" if isinstance(each, float) else str(each) for each in game.labels[seat]]
        axis.set_ticks(ticks, [labels[tick] for tick in ticks])
    return figure


if __name__ == "__main__":
    for name, make in lie.GAMES.items():
        if (env := make(**ARGUMENTS.get(name, {}))).game.players > 1:
            draw(env).savefig(FOLDER / f"{name}.png", dpi=90)
