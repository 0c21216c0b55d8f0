"""The reproduction as text, a figure and files."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from rich.console import RenderableType

import limited_info_envs as lie
from evaluation.folder import write_files
from evaluation.reproductions.calvano.record import PAPER, PUBLISHED_GAIN, Record
from evaluation.results.console import heading, plain_table
from evaluation.results.figures import rendered
from evaluation.results.files import as_csv
from evaluation.results.stored import records, table_of
from evaluation.results.tables import number, with_margin

FORMAT_VERSION = 2
FILE_NAMES = ("result.json", "summary.csv", "runs.csv", "response.csv", "response.png", "response.pdf")
_COLUMNS = {
    "runs": ("runs", ","),
    "converged": ("converged", ".0%"),
    "rounds": ("mean\nrounds", ",.0f"),
    "rival_change": ("rival's\nresponse", "+z.1%"),
    "unprofitable": ("deviation\nloses", ".0%"),
    "returned": ("prices\nreturn", ".0%"),
}


def parts(result: Record) -> Iterator[RenderableType]:
    yield heading("Calvano, Calzolari, Denicolò and Pastorello (2020): two Q-learners set prices")
    rows = [
        [
            row["case"],
            with_margin(row["gain"], row["gain_high"], 3),
            *(number(row[name], form) for name, (_, form) in _COLUMNS.items()),
        ]
        for row in result.table.to_dict("records")
    ]
    published = [f"{PAPER}, published", f"about {PUBLISHED_GAIN}", *[""] * len(_COLUMNS)]
    yield plain_table(
        ["the firms remember", "profit gain", *(title for title, _ in _COLUMNS.values())], [published, *rows]
    )
    yield (
        "\nThe gain is 0 at the Nash profit and 1 at the monopoly's, and has a 95% interval. The last three columns "
        "follow one round in which a firm is made to play its best reply. All of our figures are simulated."
    )


def as_json(result: Record) -> str:
    tables = {"summary": records(result.table), "runs": records(result.runs), "response": records(result.response)}
    return json.dumps(
        {"format_version": FORMAT_VERSION, "seed": result.seed, "published_gain": PUBLISHED_GAIN, **tables}
    )


def stored_fields(stored: dict[str, Any], file: Path) -> dict[str, Any]:
    """Version 1 kept the runs only in the table beside it."""
    runs = table_of(stored["runs"]) if stored["format_version"] > 1 else pd.read_csv(file.with_name("runs.csv"))
    return {"runs": runs, "response": table_of(stored["response"]), "seed": stored["seed"]}


def save(result: Record, folder: str | os.PathLike[str]) -> list[Path]:
    """Write the tables, and a figure of the response to a deviation. Files from elsewhere are never overwritten.

    Parameters
    ----------
    result
        What `reproduce` returned.
    folder
        Where to write.

    Returns
    -------
    list of Path
        The files.

    Examples
    --------
    >>> from evaluation.reproductions import calvano
    >>> calvano.save(calvano.reproduce(4, other_runs=0, speed=1000, workers=1), "calvano")[1].name
    'summary.csv'
    """
    figure = _figure(result)
    tables = map(as_csv, (result.table, result.runs, result.response))
    contents = as_json(result).encode(), *tables, rendered(figure, "png"), rendered(figure, "pdf")
    return write_files(Path(folder), dict(zip(FILE_NAMES, contents, strict=True)))


def _figure(result: Record) -> Figure:
    cases, benchmarks = result.response.groupby("case", sort=False), lie.bertrand_benchmarks()
    figure = Figure((2.7 * cases.ngroups + 1.6, 3.4), layout="constrained")
    for ax, (case, rows) in zip(figure.subplots(1, cases.ngroups, sharey=True, squeeze=False)[0], cases, strict=True):
        ax.plot(rows["round"], rows["deviator"], "o-", markersize=3, label="the firm that deviates")
        ax.plot(rows["round"], rows["rival"], "s-", markersize=3, label="its rival")
        ax.plot(rows["round"], rows["without"], "--", color="0.4", linewidth=1, label="no deviation")
        for name in ("Nash", "monopoly"):
            ax.axhline(price := benchmarks[f"{name.lower()}_price"], color="0.8", linewidth=1, zorder=0)
            ax.annotate(name, (rows["round"].max(), price), ha="right", va="bottom", color="0.4", fontsize="small")
        ax.set_title(str(case), fontsize="medium")
        ax.set(xlabel="round", ylim=(1.42, 1.98))
        ax.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("mean price")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        frameon=False,
        fontsize="small",
    )
    return figure
