"""Four two-armed tasks in turn, in which people see the outcome of their own arm or of both."""

import pandas as pd
from scipy.io import loadmat

from evaluation.data.dataset import Dataset, in_standard_form
from evaluation.data.studies.download import fetch
from limited_info_envs import bandit
from limited_info_envs.core.feedback import FeedbackLevel

_COLUMNS = {0: "subject", 1: "phase", 2: "trial", 3: "task", 7: "chose_better", 8: "won", 9: "other_won", 13: "study"}
_FEEDBACK: dict[int, FeedbackLevel] = {5: "own", 6: "own", 7: "forgone", 8: "forgone"}
"""By experiment, for those that ran each task in one block."""
_PRIZES = {1: 10, 2: 10, 3: 1, 4: 1}
_ROUNDS = 30


def load() -> Dataset:
    (path,) = fetch("range_bandit")
    rows = pd.DataFrame(loadmat(path)["data"][:, list(_COLUMNS)], columns=list(_COLUMNS.values()))
    rows = rows[(rows["phase"] == 1) & rows["study"].isin(_FEEDBACK)]
    answered = rows.dropna().astype(int)
    action, prize = 1 - answered["chose_better"], answered["task"].map(_PRIZES)
    choices = answered.assign(
        **dict.fromkeys(("unit", "session", "group", "subject"), answered["subject"].astype(str)),
        treatment=answered["study"].map(_FEEDBACK).astype(str) + ", prize " + prize.astype(str),
        episode=answered["trial"] // _ROUNDS + 1,
        round=answered["trial"] % _ROUNDS + 1,
        role=0,
        action=action,
        payoff=prize * answered["won"],
        draw=answered["won"] * 2.0**action + answered["other_won"] * 2.0 ** (1 - action),
    )
    return Dataset(
        name="range_bandit",
        designs={
            f"{feedback}, prize {each}": bandit((0.75, 0.25), each, rounds=_ROUNDS, feedback=feedback).design
            for feedback in dict.fromkeys(_FEEDBACK.values())
            for each in (10, 1)
        },
        unit="subject",
        choices=in_standard_form(choices),
        citation="Bavard, Rustichini and Palminteri (2021)",
        notes=(
            "Only the learning phase is read, and only the four experiments that ran each task in one block.",
            f"Action 0 is the better arm. {len(rows) - len(answered)} rounds without an answer are left out.",
        ),
    )
