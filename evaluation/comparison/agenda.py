"""What a benchmark has to do: a task for each score, learner and fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from baseline_learners import Learner
from baseline_learners.core.parameters import Scale
from evaluation.comparison.splits import Fold, Plan, Side
from evaluation.comparison.tasks import Conversions, FoldTask, conversions_of
from evaluation.data.dataset import Dataset
from evaluation.fitting.effort import Effort
from evaluation.scores.admission import Entrant
from evaluation.scores.catalog import SCORES, available_scores
from evaluation.scores.playback import Forecasts
from evaluation.scores.score import Score
from limited_info_envs.core.checks import InputError, one_of
from limited_info_envs.core.compiled import Indices
from limited_info_envs.core.feedback import FeedbackLevel


@dataclass(frozen=True)
class Agenda:
    data: Dataset
    calibration: Dataset | None
    """Another study, if the learners are fitted to one."""
    plan: Plan
    scores: list[str]
    simulates_all: bool
    """Whether the user asked for the path score, so that expensive learners get it too."""
    entrants: Mapping[str, tuple[Entrant, Entrant]]
    """Each learner as it is calibrated, and as it is validated."""
    left_out: dict[str, str]
    seed: int
    effort: Effort
    _whole: dict[object, Score] = field(default_factory=dict)

    @property
    def source(self) -> Dataset:
        """The data that learners are fitted to."""
        return self.data if self.calibration is None else self.calibration

    @cached_property
    def tasks(self) -> list[tuple[Fold, FoldTask]]:
        matched = _matched_forecasts(self.entrants, self.plan, self.scores)
        tasks = []
        for score in self.scores:
            for name, (fitted, scored) in self.entrants.items():
                plays = fitted.plays(self.simulates_all) and scored.plays(self.simulates_all)
                if not (SCORES[score].exact or plays):
                    continue
                if name in matched:
                    tasks += [(fold, self._read_out(score, name, fold, each)) for fold, each in matched[name]]
                else:
                    tasks += [(fold, self._fitted(score, name, fold)) for fold in self.plan.folds]
        return tasks

    def whole(self, score: str, data: Dataset, needs: FeedbackLevel = "own", reads: FeedbackLevel = "own") -> Score:
        """Made once, since many tasks share it."""
        key = score, data, needs, reads
        if key not in self._whole:
            self._whole[key] = SCORES[score].of(data, needs, reads)
        return self._whole[key]

    def _fitted(self, score: str, name: str, fold: Fold) -> FoldTask:
        fitted, scored = self.entrants[name]
        is_reported = fold is self.plan.folds[0] and score == self.scores[-1]
        calibration = self._part(score, fitted, fold.calibration)
        validation = self._part(score, scored, fold.validation) if fold.validation else None
        conversions = self._conversions.get(name)
        return FoldTask(
            name,
            fitted.learner,
            score,
            fold.number,
            is_reported,
            calibration,
            validation,
            conversions,
            self.seed,
            self.effort,
        )

    def _read_out(self, score: str, name: str, fold: Fold, forecasts: Learner) -> FoldTask:
        assert fold.validation is not None
        part = self._part(score, self.entrants[name][1], fold.validation)
        return FoldTask(name, forecasts, score, fold.number, False, part, part, None, self.seed, self.effort)

    def _part(self, score: str, entrant: Entrant, side: Side) -> tuple[Score, Indices]:
        return entrant.seated(self.whole(score, side.data, entrant.learner.needs, entrant.learner.reads)), side.units

    @cached_property
    def _conversions(self) -> dict[str, Conversions]:
        """By learner, if they move to another study's known game."""
        # The scale of an unknown game could come only from the rows that are held out.
        if self.calibration is None or self.data.seats:
            return {}
        scales = Scale.of(self.calibration.all_seats()), Scale.of(self.data.all_seats())
        return {name: conversions_of(fitted.learner, *scales) for name, (fitted, _) in self.entrants.items()}


def chosen_scores(asked: Sequence[str] | None, source: Dataset, data: Dataset) -> list[str]:
    possible = [score for score in available_scores(data) if score in available_scores(source)]
    if not possible:
        raise InputError(f"{source.name} and {data.name} have no score in common")
    named = [asked] if isinstance(asked, str) else asked or possible
    chosen = {one_of(f"a score on {data.name}", score, possible) for score in named}
    return [score for score in possible if score in chosen]


def _matched_forecasts(
    entrants: Mapping[str, tuple[Entrant, Entrant]], plan: Plan, scores: Sequence[str]
) -> dict[str, list[tuple[Fold, Learner]]]:
    """By name, for each fold that is validated. A table that does not fit is refused before any work is done."""
    matched: dict[str, list[tuple[Fold, Learner]]] = {}
    for name, (entrant, _) in entrants.items():
        if isinstance(table := entrant.learner, Forecasts):
            whole = table.on(plan.validated.data, plan.validated.units)
            if not any(SCORES[score].exact for score in scores):
                raise InputError(f"the forecasts of {name} can get only step_msd and log_loss")
            matched[name] = [
                (fold, whole if side.data is plan.validated.data else table.on(side.data, side.units))
                for fold in plan.folds
                if (side := fold.validation)
            ]
    return matched
