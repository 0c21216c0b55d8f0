"""What the rows show about who met whom."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.dataset import HISTORY
from evaluation.data.meetings import circles
from limited_info_envs import Design


def independent_units(choices: pd.DataFrame, designs: Mapping[str, Design]) -> tuple["pd.Series[Any]", str]:
    """Groups that never mix are independent. Where any do mix, only the whole session is."""
    circle, mixes = circles(choices, ["session", "subject"])
    rematched = [treatment for treatment, design in designs.items() if design.protocol.matching == "random"]
    by_session = (
        (choices["treatment"].isin(rematched) | mixes).groupby(choices["session"], observed=True).transform("any")
    )
    first_subject = choices["subject"].cat.as_ordered().groupby(circle).transform("min")
    keys = pd.DataFrame({"session": choices["session"], "subject": first_subject.where(~by_session)})
    units = keys.groupby(["session", "subject"], observed=True, dropna=False, sort=False).ngroup()
    firsts = keys[~units.duplicated()].itertuples(index=False)
    labels = [str(session) if pd.isna(subject) else f"{session}, group of {subject}" for session, subject in firsts]
    largest = choices.drop_duplicates(["session", "subject"]).groupby(units).size().max()
    kind = {1: "subject", 2: "pair"}.get(largest, "group")
    if by_session.any():
        kind = "session" if by_session.all() else "unit"
    return pd.Series(pd.Categorical(labels).take(units.to_numpy()), choices.index), kind


def with_observed_matching(choices: pd.DataFrame, design: Design) -> tuple[Design, str]:
    """The design under which simulated players meet as these people did, and a note if that is a change."""
    protocol, note = design.protocol, ""
    matches = round(choices.groupby(HISTORY, observed=True)["match"].nunique().median())
    if matches > 1 == protocol.matches:
        design = design.with_protocol(matches=matches, groups=_groups(choices, HISTORY, design))
        note = f"Simulated players play {matches} matches in a row, as the median person did."
    if (protocol.matching == "fixed" or protocol.groups == 1) and _groups(choices, [*HISTORY, "match"], design) > 1:
        design = design.with_protocol(matching="random", groups=_groups(choices, HISTORY, design))
        note = f"{note} People changed partners between rounds, so simulated players are rematched too.".strip()
    return design, note


def observed_meetings(choices: pd.DataFrame) -> dict[str, Any]:
    """Without a game, the fields of a `Seat` that the rows show."""
    matches = round(choices.groupby(HISTORY, observed=True)["match"].nunique().median())
    if circles(choices, [*HISTORY, "match"])[1].mean() > 0.5:
        return {"matches": matches, "new_partners": "each round"}
    return {"matches": matches, "new_partners": "each match" if circles(choices, HISTORY)[1].mean() > 0.5 else "never"}


def _groups(choices: pd.DataFrame, person: list[str], design: Design) -> int:
    """How many groups the median circle of people fills."""
    sizes = np.bincount(circles(choices, person)[0][~choices.duplicated(person).to_numpy()])
    return max(round(float(np.median(sizes[sizes > 0])) / design.game.players), 1)
