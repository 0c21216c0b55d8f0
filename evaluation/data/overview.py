"""What a data set holds, in a form that lets its owner see at a glance whether it was read rightly."""

from typing import Any

import pandas as pd

from evaluation.data.dataset import Dataset
from limited_info_envs.core.checks import listed, printable


def overview(data: Dataset) -> dict[str, Any]:
    """Plain values, as JSON can hold them. A study that has only frequencies has no counts."""
    facts = {"data": data.name, "description": data.describe(), "unit": data.unit, "units": len(data.units)}
    counted = {} if data.frequencies is not None else {**_counts(data.choices), "actions": _actions(data)}
    return {**facts, **counted, "treatments": data.treatments, "covariates": data.covariates, "notes": data.notes}


def opening_lines(facts: dict[str, Any]) -> list[str]:
    """The `overview` in words, without its count of each action."""
    lines = [f"Read {facts['data']}: {facts['description']}"]
    if "decisions" in facts:
        payoffs = "none" if facts["payoffs"] is None else "{:,.6g} to {:,.6g}".format(*facts["payoffs"])
        labels = dict.fromkeys(row["action"] for row in facts["actions"])
        lines += [
            f"Sessions: {facts['sessions']:,}. Treatments: {listed(facts['treatments'], 8)}.",
            f"Rounds: {facts['rounds'][0]:,} to {facts['rounds'][1]:,}. Decisions scored: {facts['scored']:,}.",
            f"Actions: {listed(labels, 12)}.",
            f"Payoffs: {payoffs}, with {facts['missing_payoffs']:,} missing.",
        ]
    if facts["covariates"]:
        lines.append(f"Covariates: {listed(facts['covariates'])}.")
    return [printable(line) for line in (*lines, *facts["notes"])]


def _counts(choices: pd.DataFrame) -> dict[str, Any]:
    payoffs = choices["payoff"].dropna()
    return {
        "decisions": len(choices),
        "scored": int(choices["scored"].sum()),
        "people": len(choices.drop_duplicates(["session", "subject"])),
        "sessions": choices["session"].nunique(),
        "rounds": [int(choices["round"].min()), int(choices["round"].max())],
        "payoffs": [float(payoffs.min()), float(payoffs.max())] if len(payoffs) else None,
        "missing_payoffs": len(choices) - len(payoffs),
    }


def _actions(data: Dataset) -> list[dict[str, Any]]:
    """Every action on offer, with those that nobody chose."""
    counts = data.choices.groupby(["treatment", "role", "action"], observed=True).size().to_dict()
    return [
        {"treatment": treatment, "role": role, "action": label, "count": counts.get((treatment, role, action), 0)}
        for treatment in data.treatments
        for role, labels in enumerate(data.labels_of(treatment))
        for action, label in enumerate(labels)
    ]
