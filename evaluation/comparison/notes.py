"""What a leaderboard says about how it was made."""

from collections.abc import Collection, Iterator, Sequence

from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from evaluation.comparison.agenda import Agenda
from evaluation.comparison.tasks import Done, FoldTask
from evaluation.data.dataset import Dataset
from evaluation.fitting.effort import effort_notes
from evaluation.fitting.fit import interval_notes
from evaluation.results.records import BoardRecord
from evaluation.scores.catalog import TITLES


def method_notes(agenda: Agenda, done: Done, simulated: Collection[str], intervals: bool) -> Iterator[str]:
    source, tasks = agenda.source, [task for _, task, _ in done]
    yield from agenda.data.notes
    yield from effort_notes(agenda.effort)
    yield from _pooling_note(source)
    yield from _conversion_note(agenda.calibration, tasks)
    for _, task, result in done:
        yield from (f"{task.name}: {note}" for note in result["estimated"].get("notes", []))
    scale = Scale.of(source.all_seats())
    for task in tasks:
        if task.learner.hints.one_estimate and search_ranges(task.learner, scale):
            yield f"{task.name} is estimated by its likelihood, and that one estimate serves every score."
    for task in tasks:
        if task.learner.hints.expensive and task.name not in simulated:
            yield f"{task.name} is expensive, so it is not simulated, and one estimate serves every score."
    if intervals:
        yield from interval_notes(source, len(agenda.plan.folds[0].calibration.units))
    for fitted, scored in agenda.entrants.values():
        yield from (*fitted.notes, *scored.notes)


def collapse_notes(board: BoardRecord) -> list[str]:
    fitted = set(board.parameters.loc[board.parameters["score"] == board.ranked_by, "learner"])
    return [
        f"The fit of {name} has collapsed to chance: even in sample, its {TITLES[board.ranked_by]} is within 1% of a "
        "uniform forecast's. Its score says that the model does not help here, and its estimates mean little."
        for name in board.at_chance
        if name in fitted
    ]


def _pooling_note(data: Dataset) -> list[str]:
    if len(data.treatments) == 1 or data.frequencies is not None:
        return []
    return [f"One set of parameters serves all treatments: {'; '.join(data.treatments)}."]


def _conversion_note(calibration: Dataset | None, tasks: Sequence[FoldTask]) -> list[str]:
    if calibration is None:
        return []
    if all(task.conversions is None for task in tasks):
        return [
            f"Without the game, payoffs are taken to be in the units of {calibration.name}. Give the game to have "
            "parameters rescaled to its payoffs."
        ]
    names = ", ".join(sorted({name for task in tasks for name in task.conversions or ()})) or "none"
    return [
        f"Parameters are shown in the units of {calibration.name}. For scoring, learners are told the range of the "
        f"held-out game's payoffs, and these parameters are rescaled to it: {names}."
    ]
