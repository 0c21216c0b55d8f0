"""Ways to read the paper where its text and its tables disagree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from baseline_learners import Learner, ModifiedEWA
from baseline_learners.core.similarity import similarity
from evaluation.reproductions.chen_khoroshilov.study import Case
from limited_info_envs import Feedback
from limited_info_envs.core.compiled import Floats, Ints, kernel
from limited_info_envs.core.packs import packs


class PrintedWeightEWA(ModifiedEWA):
    """Modified EWA with the weight delta + (1 - delta f), which exceeds ours by 1 - f."""

    def update(self, feedback: Feedback) -> None:
        super().update(feedback)
        _add_excess(self.attractions, self.expected, self.experience, feedback.action, feedback.payoff, self.window)


class DiscountedEWA(ModifiedEWA):
    """Modified EWA with rho N A in the numerator."""

    def update(self, feedback: Feedback) -> None:
        self.attractions *= self.rho
        super().update(feedback)


@kernel
def _add_excess(
    attractions: Floats, expected: Floats, experience: Floats, played: Ints, payoff: Floats, window: Floats
) -> None:
    for lane in packs(played.size):
        share = 1 / experience[lane]
        for j in range(len(attractions)):
            f = similarity(j, played[lane], window[lane])
            attractions[j, lane] += share * (1 - f) * (f * payoff[lane] + (1 - f) * expected[j, lane])


def _with_payoffs_times(learner: Learner, factor: float) -> Learner:
    """Every model acts on larger payoffs as it would with smaller starting values and shocks."""
    values, powers = learner.parameters, {"initial": -1, "noise": -1, "precision": 1}
    return learner.replace(**{name: values[name] * factor**power for name, power in powers.items() if name in values})


def _averaging_200(case: Case, learner: Learner) -> Learner:
    return _with_payoffs_times(learner, 200 / float(np.mean(case.treatment.env.game.table)))


def _is_serial_fixed(case: Case) -> bool:
    return case.treatment.game == "serial" and not case.treatment.rematched


def _is_serial_asynchronous(case: Case) -> bool:
    return _is_serial_fixed(case) and case.treatment.name.startswith("ASYN")


class Reading(NamedTuple):
    name: str
    applies: Callable[[Case], bool]
    players: Callable[[Case, Learner], Learner | list[Learner]] = lambda case, learner: learner
    """The players under this reading, from the learner under ours."""
    printed: bool = False
    """Whether this is what the equations say, as against a guess at what the text leaves open."""
    every_round: bool = False
    """Whether the slow player is scored in all rounds, and not only when it decides."""


OURS = Reading("ours", lambda case: True)
LOWER_START = Reading(
    "median game starts at 0.3",
    lambda case: case.treatment.game == "median" and case.window == 1,
    lambda case, learner: learner.replace(initial=0.3),
)
READINGS = [
    OURS,
    Reading(
        "shocks on [-a, a]",
        lambda case: case.model == "PA",
        lambda case, learner: learner.replace(noise=2 * learner.parameters["noise"]),
        printed=True,
    ),
    Reading(
        "weight delta + (1 - delta f)",
        lambda case: case.model == "EWA",
        lambda case, learner: PrintedWeightEWA(**learner.parameters),
        printed=True,
    ),
    Reading(
        "rho discounts old attractions",
        lambda case: case.model == "EWA" and _is_serial_fixed(case),
        lambda case, learner: DiscountedEWA(**learner.parameters),
    ),
    Reading("payoffs rescaled to average 200", _is_serial_fixed, _averaging_200),
    Reading(
        "slow player sees its mean payoff",
        _is_serial_asynchronous,
        lambda case, learner: [learner, _with_payoffs_times(learner, 1 / case.treatment.env.design.pace[1])],
    ),
    Reading("slow player scored in every round", _is_serial_asynchronous, every_round=True),
    LOWER_START,
]
