"""A row a person, with the round in the names of the columns, as in action_1 and action_2."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from evaluation.data.files.columns import column_key, numbered, select_columns
from evaluation.data.files.formats.limits import check_shape
from limited_info_envs import InputError
from limited_info_envs.core.checks import listed

_EACH_ROUND = ("action", "partner_action", "payoff", "gain", "loss")


def columns_by_round(table: pd.DataFrame, keys: Mapping[str, str]) -> dict[str, dict[int, int]]:
    """For each standard name that has them, the position of each round's column. Empty unless the table is wide."""
    present = {column_key(name) for name in table.columns}
    stems: dict[str, list[tuple[int, int]]] = {}
    for position, name in enumerate(table.columns):
        if parts := numbered(name):
            stems.setdefault(parts[0], []).append((parts[1], position))
    families = {ours: stems[stem] for ours, key in keys.items() if (stem := key.rstrip("_.-")) in stems}
    if keys.get("action") in present or len(families.get("action", ())) < 2:
        return {}
    actions = listed((table.columns[position] for _, position in families["action"]), 4)
    if keys.get("round") in present:
        raise InputError(
            f"there is a column for the round, so {actions} seem to be several players' actions. The table needs a "
            "row for each player. If they are rounds after all, ignore that column with --columns round="
        )
    if repeated := [ours for ours, family in families.items() if len(dict(family)) < len(family)]:
        raise InputError(f"there is more than one column for the {repeated[0]} of a round")
    if overall := [ours for ours in _EACH_ROUND if keys.get(ours) in present and ours not in families]:
        raise InputError(
            f"there are columns {actions} for the rounds, but only one for {overall[0]}. Name the stem of those for "
            f"the rounds with --columns {overall[0]}=..., or leave the name empty to ignore it"
        )
    return {ours: dict(family) for ours, family in families.items() if len(family) > 1 and ours != "round"}


def as_long(
    table: pd.DataFrame, named: Mapping[str, str], by_round: Mapping[str, Mapping[int, int]], usual: Mapping[str, str]
) -> pd.DataFrame:
    """Other columns hold for all of a person's rounds."""
    rounds = sorted(by_round["action"])
    check_shape(len(table) * len(rounds))
    shared = select_columns(table, {**named, **dict.fromkeys([*by_round, "round"], "")}, usual)
    if "subject" not in shared:
        if named.get("subject") != "":
            raise InputError(
                f"no column named 'subject'; found were {listed(table.columns, 60)}. Give your own name with "
                "--columns subject=..., or leave the name empty to number the rows"
            )
        shared["subject"] = table.index
    long = {"round": np.tile(rounds, len(table))}
    for ours, positions in by_round.items():
        grid = np.full((len(table), len(rounds)), None, object)
        has = np.isin(rounds, list(positions))
        grid[:, has] = table.iloc[:, [positions[number] for number in rounds if number in positions]].to_numpy(object)
        long[ours] = grid.ravel()
    return shared.iloc[np.repeat(np.arange(len(table)), len(rounds))].assign(**long)
