import numpy as np
import pandas as pd
import pytest

import evaluation


@pytest.fixture
def bandit():
    """Four invented people, who choose among the arms 1 to 4 for ten rounds."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "subject": np.repeat([1, 2, 3, 4], 10),
            "round": np.tile(np.arange(1, 11), 4),
            "action": random.integers(1, 5, 40),
            "payoff": random.integers(10, 98, 40),
        }
    )


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or a table from a file."""

    def from_file(content, game=None, name="mine.csv", **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return evaluation.read_choices(tmp_path / name, game, **options)

    return from_file


@pytest.fixture(scope="session")
def assert_holds():
    """Checks that a data set without a game holds a table's decisions, under the table's own names for actions."""

    def check(data, table):
        labels = data.labels_of(data.treatments[0])[0]
        found = data.choices.assign(action=[labels[each] for each in data.choices["action"]])
        columns = ["subject", "round", "action", "payoff"]
        got, expected = (each[columns].astype({"subject": str}).to_numpy().tolist() for each in (found, table))
        assert sorted(got) == sorted(expected)

    return check
