"""Prisoner's Dilemmas that end at random. People play match after match, each with a new partner."""

import pandas as pd

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.meetings import computed_payoffs
from evaluation.data.studies.download import fetch
from limited_info_envs import prisoners_dilemma

_LEGEND_LINES = 11


def load() -> Dataset:
    (path,) = fetch("indefinite_dilemma")
    rows = pd.read_csv(path, sep="\t", skiprows=_LEGEND_LINES, dtype={"date": str})
    designs, parts = {}, []
    for _, played in rows.groupby(["delta", "r"]):
        delta, reward = played["delta"].iloc[0], played["r"].iloc[0]
        name = f"delta {delta:g}, R {reward}"
        typical = played.groupby("date").agg(matches=("match", "max"), people=("id", "nunique")).median()
        designs[name] = prisoners_dilemma(
            ((reward, 12), (50, 25)),
            continuation=float(delta),
            matches=int(typical["matches"]),
            groups=int(typical["people"]) // 2,
            feedback="full",
        ).design
        choices = played.assign(
            treatment=name,
            unit=played["date"],
            session=played["date"],
            subject=played["id"],
            episode=1,
            role=played["id"] != played.groupby(["date", "match", "group"])["id"].transform("min"),
            action=1 - played["coop"],
        ).astype({"role": int})
        parts.append(choices.assign(payoff=computed_payoffs(choices, designs[name].game)))
    return Dataset(
        name="indefinite_dilemma",
        designs=designs,
        unit="session",
        choices=in_standard_form(pd.concat(parts)),
        citation="Dal Bó and Fréchette (2011), in James Bland's copy",
        notes=(
            "Learners carry on from match to match. Paths pool all matches by the round within a match; simulated "
            "sessions have the treatment's median size and number of matches.",
        ),
    )
