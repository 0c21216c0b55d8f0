"""The parts of the oTree pages that depend on the design."""

import html
from collections.abc import Sequence
from importlib import resources

from limited_info_envs.faces.payoff_tables import even_steps
from limited_info_envs.faces.wording import Grid, Wording, points

_MOST_UNFOLDED_CELLS = 200


def instructions_html(wordings: Sequence[Wording]) -> str:
    """Paragraphs that differ by role are shown only to that role."""
    lines = ["{# Edit this text freely. It is shown before the first round, and can be opened in every round. #}"]
    for by_role in zip(*(each.rules() for each in wordings), strict=True):
        for role, paragraph in enumerate(by_role if len({*by_role}) > 1 else by_role[:1]):
            # A game's own rule must not be taken for a tag of the template.
            shown = f"<p>{html.escape(paragraph, quote=False).replace('{', '&#123;')}</p>"
            lines.append(f"{{{{ if role == {role} }}}}{shown}{{{{ endif }}}}" if len({*by_role}) > 1 else shown)
    return "\n".join(
        [*lines, resources.files(__package__).joinpath("otree-project/game/instructions.html").read_text("utf-8")]
    )


def table_html(grids: Sequence[Grid]) -> str:
    if not grids:
        return ""
    state = " open" if len(grids[0].rows) * len(grids[0].columns) <= _MOST_UNFOLDED_CELLS else ""
    summary = f"<summary>How {'your ' if len(grids) == 1 else ''}points are worked out</summary>"
    return f'<details class="payoffs"{state}>{summary}{"".join(map(_grid_html, grids))}</details>'


def _grid_html(grid: Grid) -> str:
    head = "".join(f'<th scope="col">{html.escape(name)}</th>' for name in grid.columns)
    body = "".join(
        f'<tr><th scope="row">{html.escape(name)}</th><td>{"</td><td>".join(cells)}</td></tr>'
        for name, cells in grid.rows.items()
    )
    return (
        f'{html.escape(grid.caption)}<div class="scrolling" tabindex="0"><table class="table table-sm table-bordered">'
        f"<tr><td></td>{head}</tr>{body}</table></div>"
    )


def range_of(labels: Sequence[str]) -> str:
    """Follows the words "the options"."""
    scale = even_steps(labels)
    steps = "" if scale is None else f" in steps of {points(round(scale[1], 12), 12)}"
    return f"run from {labels[0]} to {labels[-1]}{steps}"
