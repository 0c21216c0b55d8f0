"""Whether a learner may be scored on some data, and in what form it plays each treatment."""

from dataclasses import dataclass, replace

from baseline_learners.core.conformance import check_once
from baseline_learners.core.learner import Learner
from evaluation.data.dataset import Dataset
from evaluation.scores.playback import Forecasts, Playback
from evaluation.scores.score import Score
from evaluation.scores.traits import traits_of
from limited_info_envs import InputError
from limited_info_envs.core.feedback import provides
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import require_lanes

_ONE_ROLE = ". Score one role with data.select(role=...) or --role, or give a learner for each role with ByRole"


@dataclass(frozen=True)
class Entrant:
    learner: Learner
    stand_ins: dict[str, Learner]
    """By treatment, where the learner prepared for its design, as trained agents do."""
    notes: tuple[str, ...]
    hides_range: bool
    fills_every_seat: bool = True
    """Whether it can also take the seats of roles that are not scored, as simulated play needs."""

    def plays(self, on_request: bool = False) -> bool:
        """Whether it is simulated, for the path score and for checks. An expensive learner is only ``on_request``."""
        can_play = self.fills_every_seat and not isinstance(self.learner, Playback)
        return can_play and (on_request or not self.learner.hints.expensive)

    def seated(self, score: Score) -> Score:
        return replace(score, stand_ins=self.stand_ins, hides_range=self.hides_range)


def admit(
    learner: Learner, data: Dataset, more_feedback: bool = False, progress: bool = False, scored: bool = True
) -> Entrant:
    """Raises `InputError` with the reason if ``learner`` cannot take part. Data not ``scored`` only calibrate."""
    require_lanes(learner, 1)
    learner = learner.bound_to(Task(studies=tuple(data.studies) if scored else (), traits=traits_of(data)))
    learner = learner.on(data) if isinstance(learner, Forecasts) else learner
    notes = [*learner.hints.notes, *_feedback_note(learner, data, more_feedback)]
    data, stand_ins = data.with_feedback(learner.needs), {}
    objections = [_objections(learner, data, treatment) for treatment in data.treatments]
    designs = {treatment: data.designs.get(treatment) for treatment in data.treatments}
    prepared = {
        design: learner.bound_to(Task(design=design, game_is_unknown=design is None, progress=progress))
        for design in dict.fromkeys(designs.values())
    }
    for treatment, design in designs.items():
        if prepared[design] is not learner:
            stand_ins[treatment] = prepared[design]
            notes += prepared[design].hints.notes
            objections.append(_objections(prepared[design], data, treatment))
        for seat in data.seats_of(treatment):
            if prepared[design].objection(seat) is None:
                check_once(prepared[design], seat)
    if any(objections):
        notes.append(f"{learner.name} is not simulated, since it cannot take every role.")
    # An agent that was prepared for a known game has seen it all, and its notes say so.
    knows_range = data.knew_payoff_range or bool(stand_ins) or all(seat.knows_game for seat in data.all_seats())
    hides_range = bool(data.seats) or not knows_range
    return Entrant(learner, stand_ins, tuple(dict.fromkeys(notes)), hides_range, not any(objections))


def _objections(learner: Learner, data: Dataset, treatment: str) -> list[str]:
    """To the seats of roles that are not scored. Any other is raised."""
    found = {role: why for role, seat in enumerate(data.seats_of(treatment)) if (why := learner.objection(seat))}
    for role, why in found.items():
        if data.frequencies is not None or (treatment, role) in data.scored_roles():
            suits_another = len(found) < len(data.seats_of(treatment))
            raise InputError(f"{learner.name} {why}{_ONE_ROLE if suits_another else ''}")
    return list(found.values())


def _feedback_note(learner: Learner, data: Dataset, allowed: bool) -> list[str]:
    had = {treatment: data.seats_of(treatment)[0].feedback for treatment in data.treatments}
    lacking = [treatment for treatment, level in had.items() if not provides(level, learner.needs)]
    if not lacking:
        return []
    needs = f"{learner.name} needs {learner.needs} feedback"
    if data.seats:
        raise InputError(f"{needs}, which cannot be worked out without the game")
    where = f" in {', '.join(lacking)}" if len(had) > 1 else ""
    mismatch = f"{needs}, but people had only {had[lacking[0]]} feedback{where}"
    if not allowed:
        raise InputError(f"{mismatch}; --more-feedback or more_feedback=True scores it anyway")
    return [f"{mismatch}. It was scored with information that they lacked."]
