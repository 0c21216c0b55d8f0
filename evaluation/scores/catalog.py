"""The scores by name."""

from typing import Literal

from evaluation.data.dataset import Dataset
from evaluation.scores.path import PathMSD
from evaluation.scores.score import Score
from evaluation.scores.step import LogLoss, StepMSD

ScoreName = Literal["path_msd", "step_msd", "log_loss"]
SCORES: dict[str, type[Score]] = {"path_msd": PathMSD, "step_msd": StepMSD, "log_loss": LogLoss}
TITLES = {name: kind.title for name, kind in SCORES.items()}


def available_scores(data: Dataset) -> list[str]:
    """The last is the one to estimate parameters with."""
    return [name for name, kind in SCORES.items() if kind.suits(data)]
