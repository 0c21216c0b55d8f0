"""``limited-info predict``."""

import sys
from typing import Annotated

from typer import Argument, Option

import evaluation
from evaluation.command import options
from evaluation.command.source import Source, reads_pilot


@reads_pilot
def predict(
    pilot: Source,
    games: Annotated[
        list[str],
        Argument(
            metavar="GAME...",
            help="One for each treatment, such as 'public_goods(knows_game=True)', perhaps as NAME=GAME.",
        ),
    ],
    window: options.Window = None,
    left_out: Annotated[str | None, Option(help="A public study that must have no part in the prediction.")] = None,
    out: options.Out = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Predict how people will play, from the designs alone."""
    from evaluation.command.arguments import parse_window
    from evaluation.command.loading import load_data, show_what_was_read
    from evaluation.command.own_games import parse_treatments
    from evaluation.folder import check_writable
    from evaluation.results.prediction import FILE_NAMES
    from limited_info_envs import InputError

    designs, rounds = parse_treatments(games), parse_window(window)
    if pilot.reading and not pilot.data:
        raise InputError(f"--{next(iter(pilot.reading)).replace('_', '-')} says how to read a pilot; give --pilot too")
    if out is not None:
        check_writable(out, FILE_NAMES)
    data = load_data(pilot) if pilot.data else None
    if data is not None:
        show_what_was_read(data, json)
    found = evaluation.predict(designs, pilot=data, window=rounds, left_out=left_out, seed=seed)
    print(found.as_json() if json else found)
    if out is not None:
        print(f"\nOpen {found.save(out)[0]} for the report.", file=sys.stderr)
