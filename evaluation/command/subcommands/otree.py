"""``limited-info otree``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import evaluation
from evaluation.command import options


def otree(
    game: Annotated[str, Argument(help="Such as median_game or 'serial_cost(rounds=50, groups=6, matching=random)'.")],
    out: Annotated[Path, Option(metavar="DIR", help="Write the project into this folder.")],
    timeout: Annotated[int, Option(help="Seconds for a decision; 0 for no limit.")] = 60,
    money_per_point: Annotated[
        float | None, Option(help="What a point is worth.", show_default="up to 20 in all")
    ] = None,
    labels: Annotated[
        str | None, Option(help="Names of the options, such as 'X,Y'.", show_default="letters or numbers")
    ] = None,
    schedules: Annotated[int, Option(help="Matchings, endings and noise to draw, for one episode each.")] = 100,
    seed: options.Seed = 0,
) -> None:
    """Write an oTree project in which people play a game. Its export goes straight into benchmark."""
    from evaluation.command.own_games import parse_game

    design, names = parse_game(game), labels and [each.strip() for each in labels.split(",")]
    evaluation.write_otree(
        design,
        out,
        seed=seed,
        schedules=schedules,
        timeout=timeout,
        money_per_point=money_per_point,
        labels=names or None,
    )
    print(
        f"Wrote an oTree project for {design.name} to {out}. A session takes a multiple of {len(design.agents)} people."
    )
    print(f"{out / 'README.md'} says how to start it, and what to set before real use.")
