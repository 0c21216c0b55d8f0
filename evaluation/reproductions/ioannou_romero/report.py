"""The reproduction for the terminal, and as files."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import RenderableType
from rich.text import Text

from baseline_learners.strategies import all_machines, draw_machines
from evaluation.folder import write_files
from evaluation.reproductions.ioannou_romero.paper import CITATION, GAMES, MODELS
from evaluation.reproductions.ioannou_romero.plot import plot_checks, plot_payoffs
from evaluation.reproductions.ioannou_romero.record import MAIN, PEOPLE, STEPS, Record
from evaluation.results.console import plain_table
from evaluation.results.figures import rendered
from evaluation.results.files import as_csv
from evaluation.results.stored import records, table_of
from evaluation.results.tables import number

FORMAT_VERSION = 1
_TABLES = ("outcomes", "distributions", "rules")
FILE_NAMES = [*(f"{name}.csv" for name in _TABLES), "result.json", "payoffs.png", "machines.png", "checks.png"]
_LEAST_SHOWN = 0.1
_COMMON = 0.2
_NOTES = (
    "A is cooperate, concede, stag or dove. An ending is the cycle of a pair's last rounds: AB BA takes turns.",
    "Published distances are from the authors' simulations to their subjects, whose choices are not distributed.",
    "The paper leaves choices open. Ours were picked so that self-tuning EWA over strategies ends as published, so "
    "that agreement is no independent test; see docs/reproductions/ioannou-romero.md.",
)


def as_json(result: Record) -> str:
    tables = {name: records(getattr(result, name)) for name in _TABLES}
    return json.dumps({"format_version": FORMAT_VERSION, "citation": CITATION, "seed": result.seed, **tables})


def stored_fields(stored: dict[str, Any]) -> dict[str, Any]:
    return {"seed": stored["seed"], **{name: table_of(stored[name]) for name in _TABLES}}


def save(result: Record, folder: str | os.PathLike[str]) -> list[Path]:
    """Write a reproduction's tables and pictures into a folder.

    Parameters
    ----------
    result
        What `reproduce` returned.
    folder
        Where to write the files. It is made if it does not exist.

    Returns
    -------
    list of pathlib.Path
        The files that were written. ``checks.png`` is among them only if the robustness checks were run.

    Examples
    --------
    The first phase is long however few pairs there are, so the tests do not run this example.

    >>> from evaluation.reproductions.ioannou_romero import reproduce, save
    >>> [path.name for path in save(reproduce(pairs=15, checks=False, workers=1), "report")]  # doctest: +SKIP
    ['outcomes.csv', 'distributions.csv', 'rules.csv', 'result.json', 'payoffs.png', 'machines.png']
    """
    contents = [*(as_csv(getattr(result, name)) for name in _TABLES), as_json(result).encode()]
    figures = [plot_payoffs(result), draw_machines(all_machines())]
    contents += [
        rendered(each, "png") for each in ([*figures, plot_checks(result)] if _has_checks(result) else figures)
    ]
    return write_files(Path(folder), dict(zip(FILE_NAMES, contents, strict=False)))


def parts(result: Record) -> Iterator[RenderableType]:
    """What the command prints."""
    outcomes = result.outcomes
    main = outcomes[outcomes["check"] == MAIN]
    yield Text(CITATION, "bold")
    for game, rows in main.groupby("game", sort=False):
        yield Text(f"\n{game}: shares of {rows['pairs'].iloc[0]:,} simulated pairs", "bold")
        yield _outcomes(rows)
    yield Text("\nRules of behaviour: common endings, and the machines in use (for people, those that fit)", "bold")
    yield plain_table(["game", "model", "ending", "machines"], _rules(result.rules), left=4)
    if _has_checks(result):
        over_strategies = outcomes[outcomes["version"] == "strategy"]
        yield Text("\nRobustness: the share of pairs at (3, 3), over strategies", "bold")
        yield _by_game(over_strategies, ["model", "check"], "share_at_3_3")
        if "distance" in outcomes:
            yield Text("\nRobustness: the distance to your data, over strategies", "bold")
            yield _by_game(over_strategies, ["model", "check"], "distance")
    for name, step in list(STEPS.items())[1:] if "distance" in outcomes else ():
        yield Text(f"\nRobustness: the distance to your data, with payoffs rounded to {step:g}", "bold")
        yield _by_game(main[main["model"] != PEOPLE], ["model", "version"], name)
    yield Text("\nNotes", "bold")
    yield from map(Text, _NOTES)


def _has_checks(result: Record) -> bool:
    return bool((result.outcomes["check"] != MAIN).any())


def _outcomes(rows: pd.DataFrame) -> RenderableType:
    titles = {"published_distance": "published\ndistance", "distance": "distance to\nyour data"}
    distances = [name for name in titles if name in rows]
    cells = [
        [
            row["model"],
            row["version"] or f"{row['pairs']:,} pairs",
            number(row["share_at_3_3"], ".2f"),
            f"{row['commonest_payoffs']} {row['payoffs_share']:.2f}",
            f"{row['commonest_ending']} {row['ending_share']:.2f}",
            *(number(row[name], ".3f") for name in distances),
        ]
        for row in rows.to_dict("records")
    ]
    header = ["model", "over", "at (3, 3)", "commonest\npayoffs", "commonest\nending"]
    return plain_table([*header, *(titles[name] for name in distances)], cells, left=2)


def _rules(rules: pd.DataFrame) -> Iterator[list[str]]:
    shown = rules[(rules["check"] == MAIN) & (rules["version"] != "action") & (rules["share"] >= _COMMON)]
    for game in GAMES:
        for (model, ending), rows in shown[shown["game"] == game].groupby(["model", "ending"], sort=False):
            top = zip(rows["machine"][:2], rows["machine_share"][:2], strict=True)
            machines = ", ".join(f"{name} {share:.2f}" for name, share in top if share >= _LEAST_SHOWN)
            yield [game, str(model), f"{ending} {rows['share'].iloc[0]:.2f}", machines]


def _by_game(outcomes: pd.DataFrame, keys: list[str], value: str) -> RenderableType:
    table = outcomes.pivot_table(value, keys, "game", sort=False).loc[list(MODELS)].reset_index()
    games = [game for game in GAMES if game in table]
    rows = [
        [*(row[key] for key in keys), *(number(row[game], ".2f") for game in games)] for row in table.to_dict("records")
    ]
    return plain_table([*keys, *(game.replace("_", " ") for game in games)], rows, left=len(keys))
