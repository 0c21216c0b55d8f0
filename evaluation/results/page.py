"""A leaderboard or a prediction as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence

import jinja2

from evaluation.results.figures import MOST_CHECKED, Panel, gathered, rendered
from evaluation.results.prediction_text import Wording
from evaluation.results.records import BoardRecord
from evaluation.results.summary import answer, methods, treatment_answer
from evaluation.results.tables import main_estimates, report_tables

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("evaluation", "results"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def as_page(board: BoardRecord, panels: Mapping[str, Sequence[Panel]]) -> str:
    """Each plot is a picture of its own, so that they can flow into one column on a phone."""
    by_treatment: dict[str, list[tuple[str, str]]] = {}
    for panel in (*panels.get("paths", ()), *panels.get("checks", ())):
        by_treatment.setdefault(panel.group, []).append(_picture(panel))
    return _TEMPLATES.get_template("page.html").render(
        board=board,
        answer=answer(board),
        treatment_answer=treatment_answer(board.treatments),
        methods=methods(board),
        estimates=main_estimates(board),
        tables=report_tables(board),
        differences=[_picture(panel) for panel in panels.get("differences", ())],
        by_treatment=by_treatment,
        most_checked=MOST_CHECKED,
        models_play="paths" in panels,
        has_checks="checks" in panels,
    )


def prediction_page(wording: Wording, picture: bytes, seed: int, versions: Mapping[str, str]) -> str:
    return _TEMPLATES.get_template("prediction.html").render(
        wording=wording, picture=base64.b64encode(picture).decode(), seed=seed, versions=versions
    )


def _picture(panel: Panel) -> tuple[str, str]:
    return panel.title, base64.b64encode(rendered(gathered([panel], named=False), "png")).decode()
