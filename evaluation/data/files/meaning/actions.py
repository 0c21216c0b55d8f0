"""A game's actions, which files write as positions from 0, as the game's labels, or in words of their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY, PARTNER_ACTION
from evaluation.data.files import cells
from evaluation.data.files.cells import Column
from evaluation.data.files.meaning.amounts import ROUNDING_ADVICE
from evaluation.data.files.meaning.labels import positions_among
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.missing import MISSED_ADVICE
from evaluation.data.files.meaning.payoffs import payoff_fit
from evaluation.data.files.notation import numbers
from limited_info_envs import Design, Game, InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Indices
from limited_info_envs.games.game import Label

Form = str | Sequence[Label]

_CONVINCING = 0.9
_LEAD_UNDER_NOISE = 0.05


def with_actions(table: pd.DataFrame, choices: pd.DataFrame, design: Design, form: Form, log: Log) -> pd.DataFrame:
    """The choices with each action from 0. A partner's action that is not known is -1."""
    game = design.game
    if not isinstance(form, str) and len(form) != max(game.actions):
        raise InputError(f"actions must name the game's {max(game.actions)} actions in order; got {listed(form)}")
    if PARTNER_ACTION in table and game.players != 2:
        raise InputError(f"{PARTNER_ACTION} is for two players, but {design.name} has {game.players}")
    in_words = np.isnan(numbers(table["action"])).mean() > 0.5
    if form == "auto":
        form = "labels" if in_words else _likelier(table, choices, design)
    read = _read(table, choices, game, form)
    for name, role in _roles_by_column(table, choices, game).items():
        may_lack = cells.is_missing(table[name]) & (name == PARTNER_ACTION)
        wrong = (read[name] < 0).to_numpy() & ~may_lack
        if wrong.any():
            own, amount = game.labels[role[np.argmax(wrong)]], numbers(table[name])[np.argmax(wrong)]
            is_between = game.ordered and not isinstance(own[0], str) and np.min(own) < amount < np.max(own)
            cells.refuse(table[name], wrong, _rule(own, form), ROUNDING_ADVICE if is_between else MISSED_ADVICE)
    if form == "labels" and not in_words and not read.equals(_read(table, choices, game, "positions")):
        log.note(f"Actions were read as the game's own values ({listed(game.labels[0], 4)}).")
    _check_held_actions(read, table["action"], design)
    return read


def _roles_by_column(table: pd.DataFrame, choices: pd.DataFrame, game: Game) -> dict[str, Indices]:
    role = choices["role"].to_numpy()
    return {"action": role} | ({PARTNER_ACTION: (role + 1) % game.role_count} if PARTNER_ACTION in table else {})


def _read(table: pd.DataFrame, choices: pd.DataFrame, game: Game, form: Form) -> pd.DataFrame:
    """With -1 for a cell that is no action in this form."""
    read = {}
    for name, role in _roles_by_column(table, choices, game).items():
        read[name] = np.full(len(role), -1)
        for each, own in enumerate(game.labels[: game.role_count]):
            names = {"labels": own, "positions": range(len(own))}[form] if isinstance(form, str) else form[: len(own)]
            read[name][role == each] = positions_among(table[name][role == each], names)
    return choices.assign(**read)


def _rule(own: Sequence[Label], form: Form) -> str:
    if not isinstance(form, str):
        return f"one of {listed(form[: len(own)])}"
    by_label = f"one of {listed(own)}"
    by_position = f"a whole number from 0 to {len(own) - 1} (or, throughout and with actions='labels', {by_label})"
    return f"{by_label if form == 'labels' else by_position}, unless --actions or actions= lists your own names"


def _likelier(table: pd.DataFrame, choices: pd.DataFrame, design: Design) -> str:
    """Whether numbers are positions or labels. Recorded payoffs tell, or else the numbers fit only one of the two."""
    read = {form: _read(table, choices, design.game, form) for form in ("positions", "labels")}
    impossible = {form: int((each["action"] < 0).sum()) for form, each in read.items()}
    if isinstance(design.game.labels[0][0], str) or read["positions"].equals(read["labels"]):
        if not impossible["positions"]:
            _check_order(table, read["positions"], design)
        return "positions"
    fits = {form: payoff_fit(each, design) for form, each in read.items()}
    worse, better = sorted(fits, key=lambda form: fits[form].agreeing)
    lead = _LEAD_UNDER_NOISE if design.protocol.payoff_noise else 0
    if fits[better].agreeing > max(_CONVINCING, fits[worse].agreeing + lead):
        return better
    if any(impossible.values()):
        return min(impossible, key=impossible.__getitem__)
    unfit = fits[better].checked and fits[better].agreeing <= _CONVINCING
    cause = "the payoffs fit neither, so check the game's settings and their units" if unfit else "no payoffs settle it"
    raise InputError(
        f"the actions could be positions from 0 or the game's own values ({listed(design.game.labels[0], 4)}), and "
        f"{cause}. Say which with --actions positions or --actions labels"
    )


def _check_order(table: pd.DataFrame, read: pd.DataFrame, design: Design) -> None:
    """Labs write 1 for cooperation as often as 0. Payoffs in other units still rise and fall with the game's."""
    fit, game = payoff_fit(read, design), design.game
    backwards = list(range(max(game.actions)))[::-1]
    has_two_names = {*game.actions} == {2} and isinstance(game.labels[0][0], str)
    if has_two_names and not fit.checked and not _own_payoffs_show_order(read, design):
        first, second = game.labels[0]
        raise InputError(
            f"the actions are written as numbers, and no payoffs show that 0 is {first!r} and 1 is {second!r}. If so, "
            "say --actions positions or actions='positions'; if it is the reverse, say --actions 1,0 or "
            "actions=[1, 0]. You may also write the names in the file"
        )
    if not fit.checked or fit.agreeing == 1:
        return
    if payoff_fit(_read(table, read, game, backwards), design).agreeing > max(_CONVINCING, fit.agreeing):
        raise InputError(
            f"the payoffs fit {design.name} only if {backwards[0]} stands for its first action, {game.labels[0][0]!r}. "
            f"If so, say --actions {','.join(map(str, backwards))} or actions={backwards}; else --actions positions"
        )
    if fit.agreeing < 0.5 and fit.correlation < _CONVINCING:
        raise InputError(
            f"the payoffs do not fit {design.name} if the actions are positions from 0 among "
            f"{listed(game.labels[0], 4)}. Check the game's settings and the payoff column, list your own names in "
            "--actions or actions=, or say --actions positions"
        )


def _own_payoffs_show_order(read: pd.DataFrame, design: Design) -> bool:
    """Without the partners' choices: whether nearly every payoff is one that its action can pay, and not the other."""
    game, paid = design.game, read.dropna(subset="payoff")
    if paid.empty or not game.is_small or game.chance is not None:
        return False
    possible = np.zeros((2, len(paid)), bool)
    for role in range(game.role_count):
        mine = (paid["role"] == role).to_numpy()
        for action, payoffs in enumerate(game.own_table(role)):
            possible[action, mine] = np.isin(paid["payoff"][mine].round(2), payoffs.round(2))
    as_read, backwards = (np.choose(each, possible).mean() for each in (paid["action"], 1 - paid["action"]))
    return bool(as_read > max(_CONVINCING, backwards))


def _check_held_actions(choices: pd.DataFrame, written: Column, design: Design) -> None:
    if max(design.pace) > 1:
        rows = choices.reset_index(drop=True).sort_values("round")
        hold = (rows["round"] - 1) // np.array(design.pace)[rows["role"]]
        first = rows.assign(hold=hold).groupby([*HISTORY, "match", "hold"], observed=True)["action"].transform("first")
        rule = f"unchanged while a slow player holds it, as the game has pace={design.protocol.pace}"
        cells.refuse(written, (rows["action"] != first).sort_index(), rule)
