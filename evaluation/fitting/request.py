"""The one model that stands for all that a fit was asked: how people differ, and what parameters depend on."""

from typing import Literal, NamedTuple, get_args

from baseline_learners import Hierarchy, Learner, Mixture, NoiseLevels, Varying
from baseline_learners.core.learner import has_own_fit
from baseline_learners.populations.noise_levels import noise_of
from baseline_learners.populations.people import People
from baseline_learners.populations.varying import Baseline, Vary
from evaluation.data.dataset import Dataset
from evaluation.fitting.people import FEWEST_PEOPLE
from limited_info_envs.core.checks import InputError, one_of

Pooling = Literal["noise", "pooled", "role", "person", "hierarchical"]


class Request(NamedTuple):
    model: Learner
    split: Literal["pooled", "role", "person"]
    note: str
    """Why everybody has the same parameters, if the user did not ask for that."""


def requested_model(
    learner: Learner,
    data: Dataset,
    by: Pooling | None,
    vary: Vary | None,
    baseline: Baseline | None,
    by_likelihood: bool,
) -> Request:
    if vary is None and isinstance(learner, Varying) and not learner.trait_kinds:
        vary, baseline = learner.vary, baseline or learner.baseline_levels
        learner = learner.centre
    by, note = _default(learner, data, by_likelihood) if by is None else (one_of("by", by, get_args(Pooling)), "")
    if by == "hierarchical":
        learner = Hierarchy(learner)
    elif by == "noise":
        name, learner = learner.name, NoiseLevels(learner)
        vars(learner)["name"] = name  # Messages and tables should call it what the user did.
    split = by if by in ("role", "person") else "pooled"
    if vary is None:
        if baseline is not None:
            raise InputError("baseline= says what effects are compared with, so it needs vary=")
        return Request(learner, split, note)
    if split != "pooled":
        raise InputError(f"vary= lets parameters that people share depend on something, so it cannot go with by={by!r}")
    return Request(Varying(learner, vary, baseline), split, note)


def _default(learner: Learner, data: Dataset, by_likelihood: bool) -> tuple[Pooling, str]:
    if isinstance(learner, People | Mixture | Varying) or has_own_fit(learner) or data.frequencies is not None:
        return "pooled", ""
    scored = data.choices[data.choices["scored"]]
    if not by_likelihood:
        reason = "people can differ only in a search for the highest likelihood"
    elif noise_of(learner) is None:
        reason = f"{learner.name} has no parameter of noise in which people could differ"
    elif learner.hints.expensive:
        reason = f"{learner.name} is expensive"
    elif len(scored.drop_duplicates(["session", "subject"])) < FEWEST_PEOPLE:
        reason = f"there are fewer than {FEWEST_PEOPLE} people"
    else:
        return "noise", ""
    return "pooled", f"Everybody has the same parameters here, because {reason}. If people differ, that can bias them."
