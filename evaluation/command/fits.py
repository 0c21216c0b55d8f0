"""What the commands that fit one model print and write."""

import sys
from pathlib import Path

from evaluation.data.dataset import Dataset
from evaluation.results import console, fit_files, text
from evaluation.results.records import FitRecord


def show_fit(found: FitRecord, data: Dataset, json: bool, out: Path | None) -> None:
    if json:
        print(fit_files.as_json(found))
    else:
        parts = [console.heading(f"{found.model} on {data.name}: {data.describe()}"), *text.fit_parts(found)]
        if len(found.people) and out is None:
            parts.append("--out or --json also gives a table of people.")
        console.print_parts(parts)
    if out is not None:
        written = fit_files.save(found, out)
        print(f"\nWrote {', '.join(each.name for each in written)} to {out}", file=sys.stderr)
