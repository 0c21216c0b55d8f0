"""``limited-info power``."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

import evaluation
from evaluation.command import options
from evaluation.command.long_jobs import long_job


def power(
    games: Annotated[
        list[str],
        Argument(
            metavar="GAME...",
            help="One session, such as 'serial_cost(rounds=50, groups=6)'. Or one for each treatment, perhaps as "
            "NAME=GAME.",
        ),
    ],
    truth: Annotated[
        str,
        Option(help="What subjects follow, such as 'reinforcement(precision=0.01)'; one a seat; or a prediction.json."),
    ],
    outcome: Annotated[
        str | None, Option(help="What to compare: mean_action, mean_payoff, efficiency or equilibrium_share.")
    ] = None,
    window: options.Window = None,
    rivals: Annotated[str | None, Option(help="Or learners to tell it from, such as 'inertia,modified-ewa'.")] = None,
    vary: Annotated[
        list[str] | None, Option(help="Or an effect to find: 'precision=0.01,0.02' by treatment, or 'precision=role'.")
    ] = None,
    sessions: Annotated[str, Option(help="The sizes to try.")] = "4,8,16",
    model: Annotated[
        str | None, Option(help="What is fitted for the truth.", show_default="the truth, left open")
    ] = None,
    score: Annotated[str, Option(help="What rivals are compared on: step_msd or log_loss.")] = "step_msd",
    repeats: Annotated[int, Option(help="Simulated experiments of each size.")] = 100,
    out: options.Out = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """How many sessions does an experiment need to tell treatments or models apart, or to find an effect?"""
    from evaluation import folder
    from evaluation.command.arguments import outer_items, parse_numbers, parse_vary, parse_window
    from evaluation.command.own_games import parse_treatments
    from evaluation.results.power import FILE_NAMES

    designs = parse_treatments(games)
    question = dict[str, Any](outcome=outcome, window=parse_window(window), model=model, score=score, repeats=repeats)
    if varied := parse_vary(vary or ()):
        question["vary"] = {
            name: each[0] if each in (["treatment"], ["role"]) else parse_numbers("--vary", each)
            for name, each in varied.items()
        }
    sizes = parse_numbers("--sessions", outer_items(sessions))
    if out is not None:
        folder.check_writable(out, FILE_NAMES)
    with long_job(scheduler):
        result = evaluation.power(
            designs if len(designs) > 1 else next(iter(designs.values())),
            _people_in(truth) if truth.lower().endswith(".json") else outer_items(truth),
            None if rivals is None else outer_items(rivals),
            sizes,
            seed=seed,
            **question,
            workers=workers,
            progress=True,
        )
    print(result.as_json() if json else result)
    if out is not None:
        print(f"\nWrote {len(result.save(out))} files to {out}", file=sys.stderr)


def _people_in(file: str) -> object:
    from limited_info_envs import InputError

    if not isinstance(found := evaluation.load_result(file), evaluation.Prediction | evaluation.Fit):
        raise InputError(f"--truth takes a learner, a prediction or a fit, but {file} holds a {type(found).__name__}")
    return found
