"""``limited-info simulate``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job

_ROUNDS_SHOWN = _AGENTS_SHOWN = 10


def simulate(
    game: Annotated[str, Argument(help="Such as serial_cost or 'median_game(omega=3.85)'.")] = "serial_cost",
    learners: Annotated[
        str, Option(help="One for all, or one a seat: 'random,reinforcement(window=6)'.")
    ] = "payoff-assessment",
    runs: Annotated[int, Option(help="Independent episodes.")] = 10_000,
    regret: Annotated[bool, Option("--regret", help="Also measure regret and the distance from equilibrium.")] = False,
    window: Annotated[
        tuple[int, int] | None, Option(metavar="FIRST LAST", help="Measure payoffs and regret in these rounds only.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Save the result, with every round's shares, in this folder.")
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Let learners play a game many times, and show what they choose and earn."""
    from json import dumps

    import numpy as np

    from evaluation.command.arguments import parse_learners
    from evaluation.command.own_games import parse_game
    from evaluation.folder import check_writable
    from evaluation.simulation.saved import FILE_NAMES
    from limited_info_envs.games.game import shown

    design, models = parse_game(game), [learner for _, learner in parse_learners(learners)]
    if out is not None:
        check_writable(out, FILE_NAMES)
    with long_job(scheduler):
        result = evaluation.simulate(design, models, runs=runs, seed=seed, workers=workers, window=window)
        shares, period = result.frequencies, result.period
        measures: dict[str, Any] = {"mean_payoff": result.mean_payoff.tolist()}
        if regret:
            measures |= {"regret": result.regret.tolist(), "equilibrium_distance": result.equilibrium_distance}
    if json:
        facts = {"format_version": 1, "game": game, "learners": list(map(repr, models)), "runs": runs, "seed": seed}
        print(dumps({**facts, "period": period, "window": window, "frequencies": shares.tolist(), **measures}))
    else:
        print(f"{runs:,} simulated runs of {design.name} by {' and '.join(map(repr, models))}")
        print("The commonest action of each role, and its share:")
        for round_ in np.unique(np.linspace(0, len(shares) - 1, _ROUNDS_SHOWN).astype(int)):
            cells = (
                f"{shown(design.game.labels[role][own.argmax()]):>10} {own.max():6.1%}"
                for role, own in enumerate(shares[round_])
            )
            print(f"round {round_ * period + 1:<{max(len(str(design.protocol.rounds)), 5)}}", *cells)
        if period > 1:
            print(f"Each line covers {period:,} rounds.")
        if window is not None:
            print(f"In rounds {window[0]:,} to {window[1]:,}:")
        for name, values in measures.items():
            listed = ", ".join(f"{each:.4g}" for each in np.ravel(values)[:_AGENTS_SHOWN])
            print(
                f"{name.replace('_', ' ').capitalize()}: {listed}{', ...' if np.size(values) > _AGENTS_SHOWN else ''}"
            )
    if out is not None:
        result.save(out)
