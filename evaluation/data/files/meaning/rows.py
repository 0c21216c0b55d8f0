"""From the rows as they were written to those that hold a decision, with every standard column."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from evaluation.data.dataset import DRAW, PARTNER_ACTION
from evaluation.data.files import cells
from evaluation.data.files.columns import Extract, column_key
from evaluation.data.files.meaning.amounts import with_rounded_amounts
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.missing import missed_trials
from evaluation.data.files.meaning.overlooked import ask_about_order
from evaluation.data.files.meaning.payoffs import net_payoffs
from evaluation.data.files.meaning.roles import roles_alike
from evaluation.data.files.notation import numbers, with_numbers
from evaluation.data.files.options import Reading, covariate_key
from limited_info_envs import Design, InputError
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Indices, Mask
from limited_info_envs.games.game import Label

_DEFAULTS = {"subject": "1", "session": "1", "episode": "1", "match": "1", "scored": "true"}
_NUMERIC = ("round", "match", "role", "action", PARTNER_ACTION, "payoff", "gain", "loss", DRAW)
_OTHERWISE = {
    "subject": "subject= if all rows are one person's",
    "group": "partner=... or partner_action=... if a row names the partner or its choice",
    "payoff": "gain=...,loss=... if the payoff is in two columns",
}
_SUBJECT = re.compile(r"(.*[._])?(p?id|(sub|subj|subject|participant|player|person)[._]?(no|nr|num|number|id)?)")


def without_unused(table: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """Columns that stand in for another are read only where that one is absent, or where the user named them."""
    stand_ins = {"partner": "group", PARTNER_ACTION: "group", "gain": "payoff", "loss": "payoff"}
    if {PARTNER_ACTION, "group", "subject"} <= {*table} and _are_alone(table):
        del stand_ins[PARTNER_ACTION]
    unused = [name for name, other in stand_ins.items() if other in table and not reading.named.get(name)]
    if "gain" not in table or "loss" not in table:
        unused += [name for name in ("gain", "loss") if not reading.named.get(name)]
    return table.drop(columns=unused, errors="ignore")


def check_columns(table: pd.DataFrame, found: list[str], designs: Mapping[str, Design], reading: Reading) -> None:
    """Raise for a column that is needed and absent, or that the file seems to have under another name."""
    has = {*table}
    has |= {"group"} if has & {"partner", PARTNER_ACTION} or reading.ignores("group") else set()
    has |= {"payoff"} if has & {"gain", "loss"} else set()
    subjects = _subject_columns(found, reading)
    needs = {
        "subject": not reading.ignores("subject") and ("round" not in has or bool(subjects)),
        "action": True,
        "group": any(design.game.players > 1 for design in designs.values()),
        "role": not all(map(roles_alike, designs.values())),
        "payoff": not designs or reading.payoffs == "recorded",
    }
    if missing := [name for name, needed in needs.items() if needed and name not in has]:
        guesses = [f"{name}={subjects[0] if name == 'subject' and subjects else '...'}" for name in missing]
        can_compute = "payoff" in missing and not designs
        raise InputError(
            f"no column named {listed(missing)}; found were {listed(found, 60)}. Give your own names with "
            f"--columns {','.join(guesses)} or columns={{...}}"
            + "".join(f". Say --columns {other}" for name, other in _OTHERWISE.items() if name in missing)
            + (
                ". Or give the game with --game or game=, and the payoffs are worked out from the choices"
                if can_compute
                else ""
            )
        )


def played_rows(
    table: pd.DataFrame, extract: Extract, designs: Mapping[str, Design], reading: Reading, log: Log
) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in table.columns.intersection([*_NUMERIC, *map(covariate_key, reading.covariates)]):
        table[name], note = with_numbers(table[name], reading.decimal, extract.semicolons and name == "payoff")
        log.note(note)
    if "subject" not in table:
        log.note("There is no subject column, so all rows were read as one person's.")
    table = table.assign(
        **{name: cells.constant(fill, len(table)) for name, fill in _DEFAULTS.items() if name not in table}
    )
    if "gain" in table or "loss" in table:
        table["payoff"] = net_payoffs(table, reading.codes.get("payoff"))
        log.note("A payoff is the gain less the loss.")
    elif "payoff" not in table:
        table["payoff"] = np.nan
    if "round" not in table:
        table["round"] = _in_order_of_rows(table, extract, reading)
        log.note("There is no round column, so each person's rows were taken to be in order of play.")
    if not reading.keep_practice:
        table = log.drop(table, _is_practice(table, extract.from_lab_software), "practice")
    missed = missed_trials(table, _on_offer(designs, reading), reading.codes.get("action"), log)
    table = log.drop(table, missed, "unplayed")
    if extract.from_lab_software and table.index.nlevels > 1:
        table = log.drop(table, _is_repeat(table), "repeated in another file")
    return table if reading.step is None else with_rounded_amounts(table, reading.step, log)


def _are_alone(table: pd.DataFrame) -> bool:
    """Whether each group has the rows of one person only, so that it cannot show what the partner did."""
    keys = [cells.distinct(table[name])[0] for name in table.columns.intersection(["treatment", "session", "group"])]
    return bool((table["subject"].groupby(keys).nunique() <= 1).all())


def _subject_columns(found: list[str], reading: Reading) -> list[str]:
    taken = {*map(column_key, reading.named.values())}
    return [column for column in found if column_key(column) not in taken and _SUBJECT.fullmatch(column_key(column))]


def _in_order_of_rows(table: pd.DataFrame, extract: Extract, reading: Reading) -> Indices:
    spelling = str if reading.match_case else cells.plain_spelling
    names = (
        cells.each_distinct(table[name], spelling) for name in ("treatment", "session", "subject", "episode", "match")
    )
    histories = table.groupby([cells.distinct(each)[0] for each in names])
    if not reading.ignores("round"):
        ask_about_order(extract.unused, table.index, histories.ngroup().to_numpy())
    return histories.cumcount().to_numpy() + 1


def _is_practice(table: pd.DataFrame, lab_software: bool) -> Mask:
    """z-Tree numbers practice periods up to 0. Other files may count from 0, but none from below it."""
    rounds = numbers(table["round"])
    return (rounds <= 0) & (lab_software or {-1, 0} <= {*rounds[rounds <= 0]})


def _on_offer(designs: Mapping[str, Design], reading: Reading) -> Sequence[Label] | None:
    if not isinstance(reading.actions, str):
        return reading.actions
    return [label for design in designs.values() for own in {*design.game.labels} for label in own] or None


def _is_repeat(table: pd.DataFrame) -> Mask:
    """Each download holds all sessions so far. One taken in mid-round may lack a payoff that a later one has."""
    rows = pd.DataFrame({name: cells.each_distinct(table[name], str).array for name in table.columns})
    unpaid, file = cells.is_missing(table["payoff"]), table.index.get_level_values(0)
    decision = rows.groupby([*rows.columns.drop("payoff")], sort=False).ngroup()
    superseded = unpaid & pd.Series(~unpaid).groupby(decision).transform("any").to_numpy()
    return np.asarray(superseded | (rows.duplicated() & ~rows.assign(file=file).duplicated()))
