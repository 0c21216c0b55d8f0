"""What a learner declares about itself, as plain data."""

import inspect
import math
import re
from typing import Any

import numpy as np

from baseline_learners.core.names import make_learner
from baseline_learners.core.parameters import ByAction, Parameter
from limited_info_envs.core.checks import MAX_PAYOFF, span


def describe(name: str) -> dict[str, Any]:
    """The rule, source, needed feedback and parameters of the learner with this short name or ``module:Class``."""
    learner = make_learner(name)
    return {
        "learner": name,
        "class": type(learner).__name__,
        "feedback": learner.needs,
        "source": learner.hints.source,
        "rule": re.split(r"\n\n\w+\n-{4,}\n", inspect.cleandoc(type(learner).__doc__ or ""))[0],
        "parameters": [
            {
                "name": key,
                "default": value.tolist() if isinstance(value := learner.parameters[key], np.ndarray) else value,
                "low": each.low if math.isfinite(each.low) else None,
                "high": each.high if math.isfinite(each.high) else None,
                "allowed": _allowed(each),
                "fitted": each.searched_by_lane and key not in learner.given,
            }
            for key, each in learner.declared.items()
        ],
    }


def _allowed(parameter: Parameter) -> str:
    if parameter.options:
        return " | ".join(map(str, parameter.options))
    if isinstance(parameter, ByAction):
        return "a number an action"
    if parameter.high < MAX_PAYOFF:
        return span(parameter.low, parameter.high).removeprefix(" from ")
    return "any" if parameter.low <= -MAX_PAYOFF else f"{parameter.low:g} or more"
