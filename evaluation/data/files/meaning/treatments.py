"""Each treatment's game or, without one, what its players knew."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.data.dataset import MEETING, Dataset, treatment_named
from evaluation.data.files.meaning.action_sets import action_sets, rows_by_place
from evaluation.data.files.meaning.actions import with_actions
from evaluation.data.files.meaning.amounts import MOVED
from evaluation.data.files.meaning.draws import checked_draws, with_draws
from evaluation.data.files.meaning.groups import check_group_sizes
from evaluation.data.files.meaning.labels import named_positions
from evaluation.data.files.meaning.log import Log
from evaluation.data.files.meaning.matching import observed_meetings, with_observed_matching
from evaluation.data.files.meaning.missing import MISSED_ADVICE
from evaluation.data.files.meaning.payoffs import disagreement_note, payoff_disagreements, recomputed_payoffs
from evaluation.data.files.meaning.roles import read_roles
from evaluation.data.files.meaning.rounds import counted
from evaluation.data.files.options import Reading
from limited_info_envs import Design, InputError, Seat
from limited_info_envs.core.checks import listed


def designs_of(treatments: Collection[str], reading: Reading) -> dict[str, Design]:
    """Empty without a game. Games for treatments that the rows lack do no harm."""
    games = reading.games
    if not isinstance(games, Mapping):
        return {} if games is None else dict.fromkeys(treatments, games)
    try:
        return {name: games[treatment_named(name, games, "a game")] for name in treatments}
    except InputError:
        raise InputError(
            f"each treatment needs a game, unless --treatment or treatment= picks one. The treatment column has "
            f"{listed(treatments)}, and there are games for {listed(games)}"
        ) from None


def in_games(data: Dataset, table: pd.DataFrame, groups_known: bool, reading: Reading, log: Log) -> Dataset:
    """Treatments that share a game are read together."""
    parts, disagreements = [], []
    for design in dict.fromkeys(data.designs.values()):
        mine = data.choices["treatment"].isin([name for name, own in data.designs.items() if own == design]).to_numpy()
        if reading.ordered and not design.game.ordered:
            raise InputError(f"ordered is for data without a game; {design.name} says that its actions have no order")
        written, choices = table[mine], data.choices[mine]
        counted(written["round"], design.protocol.rounds, reading.keep_practice)
        choices = choices.assign(role=read_roles(written, choices, design, reading.roles))
        if groups_known:
            check_group_sizes(choices.assign(action=0), design, log)
        if reading.step is not None and not design.game.ordered:
            raise InputError(f"step is for amounts; {design.name} says that its actions have no order")
        form = "labels" if reading.step is not None and reading.actions == "auto" else reading.actions
        choices = with_actions(written, with_draws(written, choices, design), design, form, log)
        choices = checked_draws(choices, design, log)
        checked, differing = payoff_disagreements(_as_recorded(choices, written), design)
        recompute = reading.payoffs == "computed" or bool(choices["payoff"].isna().all())
        log.note(disagreement_note(checked, differing, design, recompute))
        if recompute:
            choices = choices.assign(payoff=recomputed_payoffs(choices, design))
            log.note(f"Payoffs were computed from {design.name}.")
        parts.append(choices)
        disagreements.append(differing)
    choices, designs = pd.concat(parts), {}
    for treatment, rows in choices.groupby("treatment", observed=True):
        designs[str(treatment)], note = with_observed_matching(rows, data.designs[str(treatment)])
        log.note(note)
    return replace(data, designs=designs, choices=choices, payoff_disagreements=pd.concat(disagreements).sort_index())


def _as_recorded(choices: pd.DataFrame, written: pd.DataFrame) -> pd.DataFrame:
    """Without the payoffs of groups in which an amount was rounded, which the game would not give."""
    if MOVED not in written:
        return choices
    moved = choices.assign(moved=written[MOVED].to_numpy()).groupby(MEETING, observed=True)["moved"].transform("any")
    return choices.assign(payoff=np.where(moved, np.nan, choices["payoff"]))


def without_game(data: Dataset, table: pd.DataFrame, reading: Reading, log: Log) -> Dataset:
    log.note("The game is not known, so there are only step scores.")
    choices = data.choices.assign(role=read_roles(table, data.choices, None, reading.roles))
    places = rows_by_place(choices)
    sets = action_sets(table["action"], places, reading, log)
    actions = np.zeros(len(choices), int)
    for place, rows in places.items():
        actions[rows] = named_positions(table["action"].iloc[rows], sets[place], MISSED_ADVICE)
    for labels in dict.fromkeys(map(tuple, sets.values())):
        log.note(
            f"The {len(labels)} {'ordered ' if reading.ordered else ''}actions {listed(labels, 6)} were taken to be on "
            "offer."
        )
        if not reading.ordered and len(labels) > 2 and not any(isinstance(label, str) for label in labels):
            log.note(
                "The actions were read as having no order. If neighbours are alike, as prices or efforts are, say "
                "--ordered or ordered=True."
            )
    # A role that a treatment lacks keeps its number, and borrows the actions of one that is there.
    borrowed = {treatment: labels for (treatment, _), labels in sets.items()}
    by_treatment = {
        treatment: tuple(tuple(sets.get((treatment, role), other)) for role in range(choices["role"].max() + 1))
        for treatment, other in borrowed.items()
    }
    payoff_range, rounds = (float(choices["payoff"].min()), float(choices["payoff"].max())), int(choices["round"].max())
    met = {name: observed_meetings(rows) for name, rows in choices.groupby("treatment", observed=True)}
    seats = {
        treatment: tuple(
            Seat(len(labels), payoff_range, rounds, reading.ordered, labels=labels, role=role, **met[treatment])
            for role, labels in enumerate(by_role)
        )
        for treatment, by_role in by_treatment.items()
    }
    return replace(data, choices=choices.assign(action=actions), seats=seats)
