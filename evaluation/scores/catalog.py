"""The scores by name."""

from typing import Literal

from evaluation.data.dataset import Dataset
from evaluation.scores.path import PathMSD, PathRPS
from evaluation.scores.score import Score
from evaluation.scores.step import LogLoss, StepMSD
from limited_info_envs import InputError

ScoreName = Literal["path_msd", "path_rps", "step_msd", "log_loss"]
SCORES: dict[str, type[Score]] = {"path_msd": PathMSD, "path_rps": PathRPS, "step_msd": StepMSD, "log_loss": LogLoss}
TITLES = {name: kind.title for name, kind in SCORES.items()}


def available_scores(data: Dataset) -> list[str]:
    """The last is the one to estimate parameters with."""
    return [name for name, kind in SCORES.items() if kind.suits(data)]


def likelihood_of(score: Score, model: str) -> Score:
    """Log loss on the same choices, for a ``model`` that is always estimated by its likelihood."""
    if not score.histories:
        raise InputError(f"{model} needs people's choices, and cannot be fitted to overall frequencies")
    return LogLoss(score.units, score.histories, (), score.stand_ins, score.hides_range, score.parts)
