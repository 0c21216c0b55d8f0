"""A user's own decisions, checked and put in standard form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY, MAX_ROWS, MEETING, MOMENT, Dataset, in_standard_form, treatment_named
from evaluation.data.files import cells
from evaluation.data.files.actions import actions_seen, named_positions, read_actions
from evaluation.data.files.columns import Extract, checked_mapping
from evaluation.data.files.matching import independent_units, with_observed_matching
from evaluation.data.files.payoffs import disagreement_note, payoff_disagreements, recomputed_payoffs, recorded_payoffs
from evaluation.data.files.sources import Source, read_source
from limited_info_envs import Design, InputError, Seat, design_of
from limited_info_envs.core.checks import MAX_ROUNDS, listed, one_of, whole_number
from limited_info_envs.games.game import Label

_DEFAULTS = {"treatment": "all", "session": "1", "episode": "1", "match": "1", "scored": "true", "payoff": ""}
_NAMED_ROLES = {"row": "0", "column": "1", "col": "1"}


@dataclass(frozen=True)
class _Reading:
    design: Design | None
    actions: str | Sequence[Label]
    roles: Sequence[Label] | None
    payoffs: str
    treatment: str | None
    unscored_rounds: int

    @property
    def roles_alike(self) -> bool:
        """Whether it makes no difference to a learner which role it has."""
        return self.design is None or len(set(self.design.role_seats())) == 1


def read_choices(
    source: Source,
    game: object = None,
    *,
    columns: Mapping[str, str | None] | None = None,
    actions: Literal["auto", "positions", "labels"] | Sequence[Label] = "auto",
    roles: Sequence[Label] | None = None,
    payoffs: Literal["auto", "recorded", "computed"] = "auto",
    table: str | None = None,
    treatment: str | None = None,
    unscored_rounds: int = 0,
) -> Dataset:
    """Read your own experiment's decisions from files or from a pandas table.

    The data have one row for each decision, and always need the columns ``subject``, ``round`` and ``action``. A game
    of several players also needs ``group``, and one whose roles differ needs ``role``. Without a game, ``payoff`` is
    needed. The columns ``session``, ``treatment``, ``episode`` (a fresh start), ``match`` (a new partner) and
    ``scored`` are optional. No other column is kept.

    Parameters
    ----------
    source
        A file, a list of files or a pandas table. A file may be CSV, xlsx or Stata, or an export of oTree or z-Tree.
        Files without a session column count as one session each.
    game
        The environment that people played, such as ``limited_info_envs.chicken()``, or its design. Without it, the
        data can be given step scores only.
    columns
        Your names for the standard columns, as in ``{"action": "Effort"}``. None in place of a name ignores that
        column. An export of oTree or z-Tree needs at least the action's name.
    actions
        How the file writes actions: as "positions" from 0, as the game's "labels" (such as demands), or in your own
        words, which you list in the order of the game's actions. With "auto", the recorded payoffs decide between
        positions and labels.
    roles
        Your names for the roles, in the game's order. By default roles are numbered from 0 or from 1.
    payoffs
        Whether to use the payoffs "recorded" in the file, or those "computed" from the game. With "auto", the recorded
        ones are used if there are any.
    table
        The sheet, oTree app or z-Tree table to read, where the file has several.
    treatment
        The one treatment to read. By default all are read.
    unscored_rounds
        The number of rounds at the start of each episode's first match that learners see but are not scored on.

    Returns
    -------
    Dataset
        The decisions in standard form. Its ``notes`` say what was dropped or assumed.

    Raises
    ------
    InputError
        If a column is missing, or if a row is a duplicate or holds an impossible value. The message names the column
        or the line.

    Examples
    --------
    >>> import pandas as pd
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> table = pd.DataFrame({"subject": [1, 2, 1, 2], "group": 1, "round": [1, 1, 2, 2], "Move": list("CDDD")})
    >>> data = evaluation.read_choices(table, lie.prisoners_dilemma(), columns={"action": "Move"}, actions=["C", "D"])
    >>> data.choices[["subject", "round", "action", "payoff"]]
      subject  round  action  payoff
    0       1      1       0     1.0
    1       1      2       1     2.0
    2       2      1       1     4.0
    3       2      2       1     2.0
    >>> data.notes
    ('Payoffs were computed from prisoners_dilemma.',)
    """
    reading = _Reading(
        None if game is None else design_of(game),
        one_of("actions", actions, ("auto", "positions", "labels")) if isinstance(actions, str) else list(actions),
        roles,
        one_of("payoffs", payoffs, ("auto", "recorded", "computed")),
        treatment,
        whole_number("unscored_rounds", unscored_rounds, 0),
    )
    name, extract = read_source(source, checked_mapping(columns), table)
    try:
        data = _to_dataset(name, extract, reading)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return data if treatment is None else data.select(treatment)


def _to_dataset(name: str, extract: Extract, reading: _Reading) -> Dataset:
    table, notes = _played_rows(extract, reading)
    # Several rows may come from one line, so lines name rows in messages but do not align them.
    choices = pd.DataFrame({key: cells.names(table[key]).array for key in [*HISTORY, "group"]}, table.index)
    choices["match"] = _counted(table["match"], MAX_ROUNDS)
    rounds = MAX_ROUNDS if reading.design is None else reading.design.protocol.rounds
    choices["round"] = _counted(table["round"], rounds, f", as the game has rounds={rounds}" * (rounds < MAX_ROUNDS))
    cells.refuse(table["round"], choices.duplicated([*HISTORY, *MOMENT]), "new for its subject, not a duplicate")
    choices["role"] = _roles(table, choices, reading)
    choices["payoff"] = recorded_payoffs(table["payoff"]).to_numpy()
    unscored = (choices["round"] <= reading.unscored_rounds) & (choices["match"] == 1)
    choices["scored"] = cells.flags(table["scored"]).to_numpy() & ~unscored.to_numpy()
    if "payoff" in extract.table and reading.payoffs != "computed" and choices["payoff"].isna().all():
        raise InputError("the payoff column is empty; with a game, --payoffs computed works them out")
    units, unit = independent_units(choices.reset_index(drop=True), reading.design)
    choices["unit"] = units.array
    data = Dataset(name, {}, unit, choices, notes=(*notes, _gaps_note(choices)))
    if reading.design is None:
        data = _without_game(data, table["action"], reading)
    else:
        data = _in_game(data, table["action"], reading.design, reading, extract.from_lab_software)
    notes = [note for note in dict.fromkeys(data.notes) if note]
    return replace(data, choices=in_standard_form(data.choices), notes=tuple(notes))


def _played_rows(extract: Extract, reading: _Reading) -> tuple[pd.DataFrame, list[str]]:
    table, design = extract.table, reading.design
    needs = {
        "group": design is not None and design.game.players > 1,
        "role": not reading.roles_alike,
        "payoff": design is None or reading.payoffs == "recorded",
    }
    required = ["subject", "round", "action", *(name for name, needed in needs.items() if needed)]
    if missing := [name for name in required if name not in table]:
        raise InputError(
            f"no column named {listed(missing)}; found were {listed(extract.found, 60)}. Give your own names with "
            f"--columns {missing[0]}=... or columns={{...}}"
        )
    if design is None and reading.payoffs == "computed":
        raise InputError("payoffs can be computed only from a game; give --game or game=")
    if len(table) > MAX_ROWS:
        raise InputError(f"{len(table):,} rows exceed the limit of {MAX_ROWS:,}")
    notes = []
    if "group" not in table:
        together = "session" in table and design is None
        table = table.assign(group="1" if together else table["subject"].array)
        independent = (
            "Without groups, only whole sessions count as independent."
            if together
            else "Subjects played alone, it is assumed."
        )
        notes += [independent] * (design is None)
    table = table.assign(
        **{name: cells.constant(fill, len(table)) for name, fill in _DEFAULTS.items() if name not in table}
    )
    if reading.treatment is not None:
        treatments = cells.names(table["treatment"])
        table = table[
            (treatments == treatment_named(reading.treatment, treatments.unique().tolist(), "the file")).to_numpy()
        ]

    named = reading.actions if not isinstance(reading.actions, str) else sum(design.game.labels, ()) if design else ()
    words = [str(label).casefold() for label in named]
    unplayed = (
        cells.is_missing(table["action"]).to_numpy()
        & ~cells.each_distinct(table["action"], str.casefold).isin(words).to_numpy()
    )
    dropped = {**extract.dropped, "unplayed": extract.dropped.get("unplayed", 0) + unplayed.sum()}
    counts = ", ".join(f"{count:,} {kind}" for kind, count in dropped.items())
    if unplayed.all():
        raise InputError(f"no row holds a decision (rows dropped: {counts})")
    return table[~unplayed], [f"Rows dropped: {counts}."] * (extract.from_lab_software or bool(unplayed.any())) + notes


def _counted(written: "pd.Series[Any]", most: int, advice: str = "") -> Any:
    """From 1, also where the file counts from 0."""
    first = int(not (cells.numbers(written) == 0).any())
    return cells.whole_numbers(written, first, first + most - 1, advice).to_numpy() + (1 - first)


def _roles(table: pd.DataFrame, choices: pd.DataFrame, reading: _Reading) -> Any:
    """Numbered from 0 or from 1, perhaps after a word, as in player_0. People may change only between like roles."""
    count = None if reading.design is None else reading.design.game.role_count
    if count == 1 or (count is None and "role" not in table):
        return 0
    if "role" not in table:
        return (
            choices["subject"]
            .cat.codes.groupby(choices.groupby(MEETING, observed=True).ngroup().to_numpy())
            .rank()
            .to_numpy(int)
            - 1
        ) % (count or 1)
    written = table["role"]
    if reading.roles is not None:
        if count not in (None, len(reading.roles)):
            raise InputError(f"roles must name the game's {count} roles in order; got {listed(reading.roles)}")
        roles = named_positions(written, reading.roles)
    elif count is None:
        roles = cells.names(written).cat.codes.to_numpy(int)
    else:
        digits = cells.each_distinct(
            written, lambda cell: _NAMED_ROLES.get(cell.casefold(), re.sub(r"^[^\W\d]+[ _]?(?=\d)", "", cell))
        )
        numbers = cells.numbers(digits)
        first = int(numbers.min() >= 1 and (numbers == count).any())
        rule = (
            f"a number from 0 to {count - 1}, or from 1 to {count}, unless --roles or roles= lists your names for them"
        )
        cells.refuse(written, ~numbers.isin(range(first, first + count)), rule)
        roles = np.asarray(numbers - first, np.int64)
    changed = roles != choices.assign(role=roles).groupby(HISTORY, observed=True)["role"].transform("first").to_numpy()
    if not reading.roles_alike:
        cells.refuse(written, changed, "the same in all of a subject's rounds")
    return 0 if count is None and changed.any() else roles


def _in_game(
    data: Dataset, written: "pd.Series[Any]", design: Design, reading: _Reading, lab_software: bool
) -> Dataset:
    choices, recorded = data.choices, bool(data.choices["payoff"].notna().any())
    actions, action_note = read_actions(written, choices, design, reading.actions, recorded and not lab_software)
    choices = choices.assign(action=actions)
    _check_held_actions(choices, written, design)
    checked, differing = payoff_disagreements(choices, design)
    notes, recompute = [action_note], reading.payoffs == "computed" or not recorded
    notes.append(disagreement_note(checked, differing, design, recompute))
    if recompute:
        choices = choices.assign(payoff=recomputed_payoffs(choices, design))
        notes.append(f"Payoffs were computed from {design.name}.")
    designs = {}
    for treatment, rows in choices.groupby("treatment", observed=True):
        designs[str(treatment)], note = with_observed_matching(rows, design)
        notes.append(note)
    return replace(data, designs=designs, choices=choices, notes=(*data.notes, *notes), payoff_disagreements=differing)


def _without_game(data: Dataset, written: "pd.Series[Any]", reading: _Reading) -> Dataset:
    choices, seats = data.choices, []
    actions, role, notes = np.zeros(len(choices), int), choices["role"].to_numpy(), []
    payoff_range = float(choices["payoff"].min()), float(choices["payoff"].max())
    for each in range(role.max() + 1):
        mine = written[role == each]
        labels = actions_seen(mine if len(mine) else written) if isinstance(reading.actions, str) else reading.actions
        actions[role == each] = named_positions(mine, labels)
        ordered = len(labels) > 2 and bool(cells.numbers(pd.Series(labels)).notna().all())
        seats.append(Seat(len(labels), payoff_range, int(choices["round"].max()), ordered))
        notes.append(f"The {len(labels)} {'ordered ' * ordered}actions {listed(labels, 6)} were taken to be on offer.")
    notes = ["The game is not known, so there are only step scores.", *notes]
    by_treatment = dict.fromkeys(choices["treatment"].cat.categories, tuple(seats))
    return replace(data, choices=choices.assign(action=actions), seats=by_treatment, notes=(*data.notes, *notes))


def _check_held_actions(choices: pd.DataFrame, written: "pd.Series[Any]", design: Design) -> None:
    if max(design.pace) > 1:
        rows = choices.reset_index(drop=True).sort_values("round")
        hold = (rows["round"] - 1) // np.array(design.pace)[rows["role"]]
        first = rows.assign(hold=hold).groupby([*HISTORY, "match", "hold"], observed=True)["action"].transform("first")
        rule = f"unchanged while a slow player holds it, as the game has pace={design.protocol.pace}"
        cells.refuse(written, (rows["action"] != first).sort_index(), rule)


def _gaps_note(choices: pd.DataFrame) -> str:
    if (choices["match"] > 1).any():
        return ""
    rounds = choices.groupby(HISTORY, observed=True)["round"].agg(["min", "max", "size"])
    short = (rounds["max"] < rounds["max"].groupby("treatment", observed=True).transform("max")).sum()
    gaps = (rounds["size"] <= rounds["max"] - rounds["min"]).sum()
    if not short + gaps:
        return ""
    return f"Of {len(rounds):,} histories, {short:,} end early and {gaps:,} skip rounds. Learners see the rest."
