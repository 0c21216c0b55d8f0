"""Who takes part in a comparison, and under which names."""

from collections.abc import Mapping, Sequence

from baseline_learners import ByRole, Learner
from baseline_learners.core.names import LearnerLike, as_list, make_learner, name_as_given
from evaluation.comparison.splits import Plan
from evaluation.data.dataset import Dataset
from evaluation.scores.admission import Entrant, admit
from evaluation.scores.playback import Forecasts
from limited_info_envs.core.checks import ConformanceError, InputError
from limited_info_envs.lanes.some_lanes import require_lanes

Entry = LearnerLike | list[LearnerLike]
"""A list stands for a learner a role."""
Learners = LearnerLike | Sequence[Entry] | Mapping[str, Entry]

_DEFAULT_RULES = ("reinforcement", "modified-ewa", "payoff-assessment", "inertia", "random")
_DEFAULT_THEORIES = ("nash", "qre")


def default_learners(plan: Plan) -> list[str]:
    sides = [side.data for fold in plan.folds for side in (fold.calibration, fold.validation) if side]
    is_known = all(not data.seats and all(each.has_one_game for each in data.designs.values()) for data in sides)
    learners = [*_DEFAULT_RULES, *(_DEFAULT_THEORIES if is_known else ())]
    if any(data.frequencies is not None for data in sides):
        return learners
    # A table of counts says nothing about another game.
    games = {(data.study, frozenset((seat.actions, seat.payoff_range) for seat in data.all_seats())) for data in sides}
    return [*learners, "generalist"] if len(games) > 1 else [*learners, "generalist", "count-table"]


def named_learners(learners: Learners) -> dict[str, Learner]:
    if isinstance(learners, Mapping):
        named = {str(name): _entered(learner) for name, learner in learners.items()}
    else:
        listed = as_list(learners)
        models = [_entered(learner) for learner in listed]
        names = list(map(name_as_given, listed, models))
        names = [name if names.count(name) == 1 else model.label for name, model in zip(names, models, strict=True)]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"the learner {repeated[0]} is listed twice")
        named = dict(zip(names, models, strict=True))
    if not named:
        raise InputError(f"name at least one learner, such as {_DEFAULT_RULES[0]!r}")
    return named


def _entered(entry: Entry) -> Learner:
    return ByRole(entry) if isinstance(entry, list | tuple) else make_learner(entry)


def admit_all(
    models: Mapping[str, Learner], source: Dataset, data: Dataset, more_feedback: bool, progress: bool
) -> tuple[dict[str, tuple[Entrant, Entrant]], dict[str, str]]:
    """Each learner as it is calibrated and as it is validated, and the reasons of those who cannot take part."""
    entrants, left_out = {}, {}
    for name, model in models.items():
        require_lanes(model, 1)
        if isinstance(model, Forecasts):  # Nothing is fitted, and each fold matches them to its own rows.
            entrants[name] = (Entrant(model, {}, tuple(model.hints.notes), False),) * 2
            continue
        try:
            scored = admit(model, data, more_feedback, progress)
            fitted = scored if source is data else admit(scored.learner, source, more_feedback, progress, scored=False)
            entrants[name] = fitted, scored
        except ConformanceError:
            raise
        except InputError as error:
            left_out[name] = str(error)
    if not entrants:
        raise InputError(f"no learner can be scored on {data.name}: {'. '.join(dict.fromkeys(left_out.values()))}")
    return entrants, left_out
