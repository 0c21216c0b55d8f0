"""The steps from a source's rows to a data set, in order."""

from dataclasses import replace

import pandas as pd

from evaluation.data.dataset import HISTORY, MOMENT, PARTNER_ACTION, Dataset, in_standard_form, treatment_named
from evaluation.data.files import cells
from evaluation.data.files.columns import Extract, column_key
from evaluation.data.files.meaning.covariates import read_covariate
from evaluation.data.files.meaning.groups import read_groups
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.matching import independent_units
from evaluation.data.files.meaning.missing import without_codes
from evaluation.data.files.meaning.overlooked import ask_about_sessions
from evaluation.data.files.meaning.payoffs import recorded_payoffs
from evaluation.data.files.meaning.people import check_subjects, merged_names, sessions_of
from evaluation.data.files.meaning.rounds import counted, gaps_note, opening_rounds
from evaluation.data.files.meaning.rows import check_columns, played_rows, without_unused
from evaluation.data.files.meaning.treatments import designs_of, in_games, without_game
from evaluation.data.files.options import Reading
from evaluation.data.studies.recognition import studies_in
from limited_info_envs import InputError
from limited_info_envs.core.compiled import Doubles


def interpret(name: str, extract: Extract, reading: Reading) -> Dataset:
    """Several rows may come from one line, so lines name rows in messages but never align them."""
    log, table = Log(extract), without_unused(extract.table, reading)
    has_sessions, has_payoffs = "session" in table, "payoff" in table
    table = _of_chosen_treatment(table, reading, log)
    designs = designs_of(table["treatment"].unique().tolist(), reading)
    check_columns(table, extract.found, designs, reading)
    table = played_rows(table, extract, designs, reading, log)
    designs = {name: designs[name] for name in table["treatment"].unique() if designs}

    choices = _people_and_rounds(table, has_sessions, reading, log)
    met_others = any(design.game.players > 1 for design in designs.values()) if designs else has_sessions
    groups = read_groups(table, choices, met_others, log)
    if not (designs or has_sessions or {"group", "partner", PARTNER_ACTION} & {*table}):
        log.note("Subjects played alone, it is assumed.")
    choices["group"] = cells.constant("1", len(table)) if groups is None else groups.array
    choices["payoff"] = _payoffs(table, has_payoffs or not designs, reading)
    choices["scored"] = cells.flags(table["scored"])
    if reading.unscored_rounds:
        choices["scored"] &= ~opening_rounds(choices, reading.unscored_rounds)
    units, unit = independent_units(choices.reset_index(drop=True), designs)
    choices["unit"] = units.array
    if groups is None and unit != "subject":
        unit = "session"
    played_alone = (designs and not met_others) or (unit == "subject" and "group" in table)
    if not (has_sessions or reading.ignores("session") or played_alone):
        ask_about_sessions(extract.unused, choices, unit in ("pair", "group"))
    for covariate in reading.covariates:
        choices[covariate] = read_covariate(table, covariate, reading, extract.factors.get(column_key(covariate)))
    log.note(gaps_note(choices))

    data = Dataset(name, designs, unit, choices, covariates=tuple(reading.covariates))
    if designs:
        data = in_games(data, table, groups is not None and PARTNER_ACTION not in table, reading, log)
    else:
        data = without_game(data, table, reading, log)
    choices = in_standard_form(data.choices, data.covariates)
    for study in (recognised := studies_in(choices)):
        log.note(f"These include people of the public study {study}, so pretrained weights must not have seen it.")
    return replace(data, choices=choices, notes=log.notes(), recognised=recognised)


def _of_chosen_treatment(table: pd.DataFrame, reading: Reading, log: Log) -> pd.DataFrame:
    if "treatment" not in table:
        table = table.assign(treatment=cells.constant("all", len(table)))
    # Rows that hold no decision need no treatment.
    if "action" in table and (blank := cells.is_filler(table["treatment"], "")).any():
        table = log.drop(table, blank & cells.is_missing(table["action"]), "unplayed")
    treatments = merged_names(table["treatment"], reading, log)
    table = table.assign(treatment=treatments.array)
    if reading.treatment is None:
        return table
    return table[
        (treatments == treatment_named(reading.treatment, treatments.unique().tolist(), "the file")).to_numpy()
    ]


def _people_and_rounds(table: pd.DataFrame, has_sessions: bool, reading: Reading, log: Log) -> pd.DataFrame:
    check_subjects(table["subject"])
    choices = pd.DataFrame(
        {
            "treatment": table["treatment"].cat.remove_unused_categories().array,
            **{name: merged_names(table[name], reading, log).array for name in ("session", "subject")},
            "episode": cells.names(table["episode"]).array,
            "match": counted(table["match"]),
            "round": counted(table["round"], from_below_zero=reading.keep_practice),
        },
        table.index,
    )
    advice = (
        "If the numbers start again, name the column that says where, with --columns session=, treatment=, episode= or "
        "match=. Names that differ only in letter case are one, unless you say --match-case"
    )
    cells.refuse(
        table["round"], choices.duplicated([*HISTORY, *MOMENT]), "new for its subject, not a duplicate", advice
    )
    choices["session"] = sessions_of(choices, has_sessions, reading, log).array
    return choices


def _payoffs(table: pd.DataFrame, expected: bool, reading: Reading) -> Doubles:
    """With gains and losses, codes were looked for in each of the two."""
    searched = reading.payoffs != "computed" and "gain" not in table
    codes = reading.codes.get("payoff") if searched else []
    payoffs = recorded_payoffs(without_codes(table["payoff"], codes, "payoff"))
    if expected and reading.payoffs != "computed" and pd.isna(payoffs).all():
        raise InputError("the payoff column is empty; give the game, and say --payoffs computed or payoffs='computed'")
    return payoffs
