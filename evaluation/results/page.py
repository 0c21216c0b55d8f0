"""A leaderboard as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping

import jinja2

from evaluation.results.records import BoardRecord
from evaluation.results.tables import report_tables

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("evaluation", "results"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)


def as_page(board: BoardRecord, pictures: Mapping[str, bytes]) -> str:
    inline = {name: base64.b64encode(content).decode() for name, content in pictures.items() if name.endswith(".png")}
    return _TEMPLATES.get_template("page.html").render(board=board, tables=report_tables(board), pictures=inline)
