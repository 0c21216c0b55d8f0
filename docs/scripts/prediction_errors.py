"""Predicts every study with a model that never saw it, and writes the errors into the package as its track record.

Run it after train_generalist.py. The rows are also kept in results/prediction, for prediction_evidence.py.
"""

from collections.abc import Iterator
from pathlib import Path

import joblib
import pandas as pd

import evaluation
from baseline_learners.networks.generalist.shipped import STUDIES, study_behind
from evaluation.prediction.likeness import traits_of
from evaluation.prediction.people import People, people_for
from evaluation.prediction.predict import differences_of
from evaluation.prediction.rehearsal import Estimates, Rehearsal, path_means
from evaluation.prediction.studies import evidence_of
from evaluation.prediction.track_record import PILOTED, TrackRecord
from evaluation.prediction.yardstick import distances
from evaluation.scores.outcomes import unit_means

ROWS = Path("results/prediction/errors.csv")
SEED = 0


def beside_people(found: Estimates, observed: pd.Series, **facts: object) -> pd.DataFrame:
    columns = {"value": found.value, "spread": found.spread, "lowest": found.lowest, "highest": found.highest}
    table = pd.DataFrame(columns).assign(observed=observed, **facts).dropna(subset="observed")
    return table.reset_index(names=None if table.index.nlevels > 1 else "outcome")


def predicted(data: evaluation.Dataset, people: People) -> Iterator[pd.DataFrame]:
    outcomes, observed = {}, {}
    for seed, (name, design) in enumerate(data.designs.items(), start=SEED):
        rehearsal, rows = Rehearsal.of(design, *people, 2 * seed), data.choices[data.choices["treatment"] == name]
        outcomes[name], observed[name] = rehearsal.outcomes(), unit_means(data, name).mean()
        path = path_means(rows.assign(unit=0), design)["mean"].droplevel("unit")
        yield beside_people(outcomes[name], observed[name], kind="outcomes", treatment=name)
        yield beside_people(rehearsal.paths(), path, kind="paths", treatment=name)
    for name, each in differences_of(outcomes, data.designs).items():
        yield beside_people(each, observed[name] - observed[next(iter(observed))], kind="differences", treatment=name)
    apart = distances(data, people.learner)
    yield pd.DataFrame({"kind": "distance", "treatment": apart.index, "value": apart.to_numpy()})


def rows_of(name: str, pilot: str | None) -> pd.DataFrame:
    """With one treatment as the ``pilot``, the others are predicted."""
    data, study = evaluation.load_dataset(name), study_behind(name)
    people = people_for(pilot and data.select(pilot), study, SEED)
    found = predicted(data.select(*(each for each in data.designs if each != pilot)), people)
    return pd.concat(found).assign(study=study, data=name, pilot=pilot or "")


def cases() -> Iterator[tuple[str, str | None]]:
    """The first and the last treatment of each data set serve as pilots."""
    for name in evaluation.DATASETS:
        if (data := evaluation.load_dataset(name)).designs and data.frequencies is None:
            first, *others = data.designs
            yield from ((name, pilot) for pilot in ([None, first, others[-1]] if others else [None]))


def kinds_of(rows: pd.DataFrame) -> pd.Series:
    return rows["kind"] + rows["pilot"].where(rows["pilot"] == "", PILOTED)


def track_record(rows: pd.DataFrame) -> TrackRecord:
    rows = rows[rows["kind"] != "distance"]
    errors = (rows["observed"] - rows["value"]).abs() / rows["spread"]
    by_kind = errors.groupby(kinds_of(rows))
    designs = {study: [traits_of(each.design) for each in evidence_of(study)] for study in STUDIES}
    return TrackRecord.of(
        {kind: dict(iter(each.groupby(rows["study"]))) for kind, each in by_kind},
        {study: each for study, each in designs.items() if each},
    )


if __name__ == "__main__":
    found = pd.concat(joblib.Parallel(2)(joblib.delayed(rows_of)(*case) for case in cases()), ignore_index=True)
    ROWS.parent.mkdir(parents=True, exist_ok=True)
    found.to_csv(ROWS, index=False)
    track_record(found).ship()
