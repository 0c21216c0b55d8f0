"""Reading actions, which files write as positions from 0, as the game's labels, or in words of their own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.files import cells
from evaluation.data.files.payoffs import payoff_disagreements
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import MAX_ACTIONS, listed
from limited_info_envs.core.compiled import Indices
from limited_info_envs.games.game import Label

_CONVINCING = 0.9


def positions_among(written: "pd.Series[Any]", labels: Sequence[Label]) -> Indices:
    """Each cell's place in ``labels``, or -1. Letter case and the spelling of a number do not matter."""
    given = pd.Series([str(label) for label in labels])
    if not (values := cells.numbers(given)).isna().any():
        known, found = values.round(9), cells.numbers(written).round(9)
    else:
        known, found = (cells.each_distinct(each, str.casefold) for each in (given, written))
    if known.duplicated().any():
        raise InputError(f"the names for {written.name} must differ from each other; got {listed(labels)}")
    return pd.Index(known).get_indexer_for(pd.Index(found))


def named_positions(written: "pd.Series[Any]", names: Sequence[Label]) -> Indices:
    positions = positions_among(written, names)
    cells.refuse(written, positions < 0, f"one of {listed(names)}")
    return positions


def actions_seen(written: "pd.Series[Any]") -> list[Label]:
    """Without a game, the actions are the words that occur, or whole numbers in even steps from lowest to highest."""
    values = cells.numbers(written)
    seen: Sequence[Any] = np.unique(values).tolist()
    if values.isna().mean() > 0.5:
        seen = sorted(cells.each_distinct(written, str.casefold).unique())
    else:
        cells.refuse(written, ~(values.abs() < 1e15), "a number, like the other actions")
        if (values % 1 == 0).all():
            whole = np.array(seen, np.int64)
            seen = range(whole[0], whole[-1] + 1, np.gcd.reduce(whole - whole[0]) or 1)
    if len(seen) > MAX_ACTIONS:
        raise InputError(f"the column for action spans {len(seen):,} actions, above the limit of {MAX_ACTIONS:,}")
    return list(seen)


def read_actions(
    written: "pd.Series[Any]",
    choices: pd.DataFrame,
    design: Design,
    form: str | Sequence[Label],
    usually_positions: bool,
) -> tuple[Indices, str]:
    """Each row's action from 0, and a note if the column was read in another way.

    With ``form="auto"`` recorded payoffs tell positions from labels. Where they cannot, numbers are positions if
    they ``usually`` are, and are otherwise refused if both readings fit.
    """
    game, role = design.game, choices["role"].to_numpy()
    counts = np.array(game.actions)[role]
    if not isinstance(form, str):
        if len(form) != max(game.actions):
            raise InputError(f"actions must name the game's {max(game.actions)} actions in order; got {listed(form)}")
        named = named_positions(written, form)
        cells.refuse(written, named >= counts, "an action that its role has")
        return named, ""
    values = cells.numbers(written).to_numpy()
    positions = np.where((values % 1 == 0) & (values >= 0) & (values < counts), values, -1).astype(int)
    labelled = np.full(len(role), -1)
    for each, own in enumerate(game.labels[: game.role_count]):
        labelled[role == each] = positions_among(written[role == each], own)

    if form == "auto":
        form = (
            "labels"
            if np.isnan(values).mean() > 0.5
            else _likelier(choices, positions, labelled, design, usually_positions)
        )
    chosen = labelled if form == "labels" else positions
    if (chosen < 0).any():
        own = game.labels[role[np.argmax(chosen < 0)]]
        by_label = f"one of {listed(own)}"
        by_position = f"a whole number from 0 to {len(own) - 1} (or, throughout and with actions='labels', {by_label})"
        advice = ", unless --actions or actions= lists your own names for them"
        cells.refuse(written, chosen < 0, (by_label if form == "labels" else by_position) + advice)
    relabelled = form == "labels" and not np.isnan(values).any() and (chosen != positions).any()
    return chosen, f"Actions were read as the game's own values ({listed(game.labels[0], 4)})." if relabelled else ""


def _likelier(
    choices: pd.DataFrame, positions: Indices, labelled: Indices, design: Design, usually_positions: bool
) -> str:
    if (labelled == positions).all():
        return "positions"
    as_positions, as_labels = (_agreement(choices, each, design) for each in (positions, labelled))
    if as_labels > max(_CONVINCING, as_positions):
        return "labels"
    if usually_positions or as_positions > _CONVINCING:
        return "positions"
    if (positions >= 0).all() and (labelled >= 0).all():
        raise InputError(
            f"the actions could be positions from 0 or the game's own values ({listed(design.game.labels[0], 4)}), and "
            "no payoffs settle it; say which with --actions positions or --actions labels"
        )
    return "labels" if (labelled < 0).sum() < (positions < 0).sum() else "positions"


def _agreement(choices: pd.DataFrame, actions: Indices, design: Design) -> float:
    if (actions < 0).any():
        return 0
    checked, differing = payoff_disagreements(choices.assign(action=actions.astype(int)), design)
    return 1 - len(differing) / checked if checked else 0
