"""Makes the hashes by which a user's own copy of a public study is recognised. Run it when a study is added."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

import evaluation
from evaluation.data.studies.recognition import FILE, LENGTHS, Steps, steps_of, stretches, studies_in

MOST_A_HISTORY, MOST_A_PERSON = 6, 24


def surprise(steps: Steps) -> np.ndarray:
    """Of each step in bits, given the one before, among this study's people."""
    pairs = pd.DataFrame({"before": np.roll(steps.kind, 1), "kind": steps.kind})
    together, before = (pairs.groupby(keys)["kind"].transform("size") for keys in (["before", "kind"], "before"))
    return -np.log2(together / before).to_numpy()


def marks_of(choices: pd.DataFrame) -> np.ndarray:
    """The shortest distinctive stretches, spread over each history."""
    steps, found = steps_of(choices), []
    # With many actions a small study shows few of the possible steps, and so understates their surprise.
    is_sparse = choices["action"].max() > 3 and len(steps.kind) < 5_000
    bits, fewest_bits = surprise(steps), 20 if is_sparse else 28
    for length in LENGTHS:
        hashes, starts = stretches(steps, length)
        if len(hashes):
            kinds = np.sort(sliding_window_view(steps.kind, length)[starts], axis=1)
            is_varied = (np.diff(kinds, axis=1) != 0).sum(axis=1) >= 5  # A machine's cycle is nobody's mark.
            is_rare = sliding_window_view(bits, length)[starts].sum(axis=1) >= fewest_bits + length / 2
            kept = is_varied & is_rare & ~pd.Series(hashes).duplicated(keep=False).to_numpy()
            found.append(pd.DataFrame({"hash": hashes[kept], "start": starts[kept], "length": length}))
    marks = pd.concat(found).assign(
        history=lambda rows: steps.history[rows["start"]], person=lambda rows: steps.person[rows["start"]]
    )
    first, size = np.unique(steps.history, return_index=True, return_counts=True)[1:]
    place = np.searchsorted(first, marks["start"], "right") - 1
    marks["part"] = (marks["start"] - first[place]) * MOST_A_HISTORY // size[place]
    chosen = marks.sort_values(["length", "start"]).drop_duplicates(["history", "part"])
    return np.sort(chosen.sample(frac=1, random_state=0).groupby("person").head(MOST_A_PERSON)["hash"].to_numpy())


def report(name: str, data: evaluation.Dataset) -> None:
    """How often a few of its people are recognised, and how often simulated ones in its games are taken for people."""
    random, person = np.random.default_rng(0), data.choices.groupby(["session", "subject"], observed=True).ngroup()
    for size in (2, 10):
        samples = (person.isin(random.choice(person.max() + 1, size, replace=False)) for _ in range(20))
        print(name, f"{size} people:", sum(name in studies_in(data.choices[each]) for each in samples), "of 20")
    if design := next(iter(data.designs.values()), None):
        cases = [(learner, sessions) for learner in ("generalist", "inertia", "cross") for sessions in (2, 4, 8, 30)]
        simulated = (evaluation.simulate_choices(design, *case, seed=100 + number) for number, case in enumerate(cases))
        print(name, "false alarms:", sum(bool(studies_in(each.choices)) for each in simulated), "of", len(cases))


if __name__ == "__main__":
    studies = {name: evaluation.load_dataset(name) for name in evaluation.DATASETS}
    marks = {name: marks_of(data.choices) for name, data in studies.items() if data.frequencies is None}
    everything, counts = np.unique(np.concatenate(list(marks.values())), return_counts=True)
    marks = {name: np.setdiff1d(own, everything[counts > 1]) for name, own in marks.items()}
    np.savez_compressed(FILE, **marks)
    for name in marks:
        report(name, studies[name])
