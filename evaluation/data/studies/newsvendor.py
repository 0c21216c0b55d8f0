"""One person orders stock before demand is known. In most treatments, what is short is bought late, at a cost."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import Design, Game, Protocol

_TERMS = ["price", "cost", "salvage_value", "service_level", "expediting_cost"]
_USED = ["subject_id", "treatment_id", "experiment", "round", "overall_round", "order", "demand", *_TERMS]


def load() -> Dataset:
    (path,) = fetch("newsvendor")
    rows, designs, parts = pd.read_csv(path, encoding="utf-8-sig", usecols=_USED), {}, []
    for _, played in rows.groupby("treatment_id"):
        first, rounds, person = played.iloc[0], int(played["round"].max()), played["subject_id"].astype(str)
        payoff: Any = partial(_profit, *map(float, first[_TERMS]))
        game = Game(payoff, [range(101)], ordered=True, chance=range(1, 101), draw_name="demand")
        name = _name(first)
        designs[name] = Design("newsvendor", (game,), Protocol(rounds=rounds, feedback="forgone", knows_game=True))
        parts.append(
            played.assign(
                **dict.fromkeys(("unit", "session", "group", "subject"), person),
                treatment=name,
                episode=(played["overall_round"] - 1) // rounds + 1,
                role=0,
                action=played["order"],
                payoff=payoff(played["order"], played["demand"]),
                draw=played["demand"].astype(np.float64),
            )
        )
    return Dataset(
        name="newsvendor",
        designs=designs,
        unit="subject",
        choices=in_standard_form(pd.concat(parts)),
        citation="Villa, Castañeda and Urrea, Expedited Shipping",
        notes=(
            "Profits were not recorded; they follow from the rule in the authors' description. We take people to have "
            "seen each round's demand, from which they could work out their forgone payoffs.",
            "In the salience and contract treatments each person played three. Learners start each afresh.",
        ),
    )


def _profit(
    price: float, cost: float, salvage: float, service: float, late_cost: float, order: Any, demand: Any
) -> Any:
    """The share ``service`` of demand must be met, with late units if need be."""
    sold, late = np.minimum(order, demand), np.maximum(service * demand - order, 0)
    return price * sold - cost * order + salvage * (order - sold) + (price - late_cost) * late


def _name(terms: "pd.Series[Any]") -> str:
    if not terms["service_level"]:
        return "plain"
    name = f"{terms['experiment'].lower()}, late cost {terms['expediting_cost']:g}"
    if terms["service_level"] < 1:
        return f"{name}, half of demand"
    return f"{name}, cost {terms['cost']:g}" if terms["salvage_value"] else name
