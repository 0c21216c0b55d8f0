"""Learners over actions and over strategies against people in fixed pairs. Prints Markdown tables.

These are the figures of docs/reproductions/ioannou-romero.md.

python docs/scripts/ioannou_romero_people.py [--pairs N] [--workers N]
"""

import argparse
from collections import Counter

import pandas as pd

import evaluation
from evaluation.reproductions.ioannou_romero import ending, held_out_distances
from evaluation.reproductions.ioannou_romero.people import pairs_of

TREATMENTS = [
    ("long_dilemma", "fixed"),
    ("battle_of_the_exes", "high"),
    ("battle_of_the_exes", "low"),
    ("chicken", "full"),
    ("stag_hunt", "adults, stag hunt"),
]


def with_interval(row: "pd.Series[float]") -> str:
    interval = "" if pd.isna(row["low"]) else f" ({row['low']:.2f} to {row['high']:.2f})"
    return f"{row['held_out']:.2f}{interval}"


def table_of(data, pairs, workers):
    lines = ["| model | action | strategy | difference | unfitted | best on all units |", "|---|--:|--:|--:|--:|---|"]
    table = held_out_distances(data, pairs=pairs, workers=workers, progress=True)
    for model, rows in table.groupby("model", sort=False):
        held_out = " | ".join(with_interval(row) for _, row in rows.iterrows())
        unfitted, best = rows["unfitted"][:2].map("{:.2f}".format), rows["best_on_all_units"][:2]
        lines.append(f"| {model} | {held_out} | {', '.join(unfitted)} | {', '.join(best)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=600)
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    for name, treatment in TREATMENTS:
        data = evaluation.load_dataset(name, treatment)
        endings = Counter(map(ending, pairs_of(data).actions))
        print(f"\n{data.name}, {len(data.units)} units; endings of {endings.total()} pairs: {endings.most_common(4)}\n")
        print(table_of(data, given.pairs, given.workers), flush=True)
