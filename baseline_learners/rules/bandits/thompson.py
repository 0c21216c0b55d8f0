"""Thompson sampling with normal beliefs."""

from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from baseline_learners.core.choice.best_reply import choice_or_error, with_error
from baseline_learners.core.choice.logit import largest
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range, Value, count_parameter, error_parameter, parameter
from baseline_learners.core.scaling import scaled
from baseline_learners.core.state import no_distribution
from baseline_learners.rules.bandits.ucb import add_payoff
from limited_info_envs.core.compiled import Floats, Ints, Words, helper, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import PACK, any_lane, larger, packs, where
from limited_info_envs.core.streams import next_word, scramble

_QUANTILE_BITS = 13


class ThompsonSampling(Learner):
    """Draw a payoff for each action from a belief about its mean, and play the largest.

    With payoffs scaled to [0, 1], and a first guess of 1/2 that counts as one of action j's n_j payoffs:

        draw from the normal law with mean mean_j and standard deviation spread / sqrt(n_j)

    `probabilities` is an unbiased estimate: each action's share of the wins in ``samples`` such draws.

    The rule is the usual form of Thompson's, with normal beliefs. It has not been checked against the original paper.

    Parameters
    ----------
    spread : float, default 0.5
        The standard deviation of the belief about an untried action, as a share of the range of payoffs.
    error : float, default 0
        The probability of a uniform draw from all actions in place of the rule's choice.
    samples : int, default 128
        The number of draws from which `probabilities` is estimated. It does not affect simulated play.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player, ThompsonSampling
    >>> player = Player(ThompsonSampling(samples=10_000), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().round(1))
    [0.3 0.7]
    """

    hints = Hints(source="after Thompson")

    spread: Value = parameter(0.5, 1e-6, 1000, search=Range(0.01, 10, log=True))
    error: Value = error_parameter()
    samples: int = count_parameter(128, 1, 1_000_000)

    def reset(self) -> None:
        self.means, self.counts, self.errors = self.per_action(0.5), self.per_action(1), self.per_action(1)

    def probabilities(self) -> Floats:
        # A copy of the streams, so that asking does not change what is played.
        probabilities: Floats = _share_of_wins(*self._rule(), self.streams.state.copy(), self.samples)
        return probabilities

    def choose(self, actions: Ints) -> None:
        if not _choose(*self._rule(), self.streams.state, actions):
            raise no_distribution(self)

    def update(self, feedback: Feedback) -> None:
        payoff = scaled(feedback.payoff, self.seat, clip=False)
        add_payoff(self.means, self.counts, self.errors, feedback.action, payoff)

    def _rule(self) -> tuple[Floats, ...]:
        return self.means, self.errors, self.spread, self.error, _normal_quantiles()


@cache
def _normal_quantiles() -> Floats:
    """Looking a draw up is several times faster than working it out. The largest is 3.84."""
    count, law = 2**_QUANTILE_BITS, NormalDist()
    return np.array([law.inv_cdf((rank + 0.5) / count) for rank in range(count)], np.float32)


@helper
def _winner(means: Floats, errors: Floats, spread: Any, quantiles: Floats, word: Any, lane: Any, scratch: Any) -> Any:
    (ranks, draws), whole = scratch, next(packs(PACK))
    for j in range(len(means)):
        ranks[j, whole] = scramble(word, j) >> (32 - _QUANTILE_BITS)
    for j in range(len(means)):
        for each in range(PACK):
            draws[j, each] = quantiles[ranks[j, each]]
    top, best, chosen, flaws = largest(means, lane), -np.inf, 0, 0.0
    for j in range(len(means)):
        score = means[j, lane] - top + spread * errors[j, lane] * draws[j, whole]
        best, chosen, flaws = larger(score, best), where(score > best, j, chosen), flaws + (score - score)
    return chosen, flaws


@helper
def _scratch(count: int) -> Any:
    return np.empty((count, PACK), np.uint32), np.empty((count, PACK), np.float32)


@kernel
def _choose(
    means: Floats, errors: Floats, spread: Floats, error: Floats, quantiles: Floats, state: Words, actions: Ints
) -> bool:
    scratch, all_flaws = _scratch(len(means)), 0.0
    for lane in packs(actions.size):
        chosen, flaws = _winner(means, errors, spread[lane], quantiles, next_word(state, lane), lane, scratch)
        actions[lane] = choice_or_error(chosen, error[lane], len(means), state, lane)
        all_flaws += flaws
    return not any_lane(all_flaws != 0)


@kernel
def _share_of_wins(
    means: Floats, errors: Floats, spread: Floats, error: Floats, quantiles: Floats, state: Words, samples: int
) -> Floats:
    wins, scratch = np.zeros(means.shape, np.float32), _scratch(len(means))
    for lane in packs(error.size):
        for _ in range(samples):
            chosen, flaws = _winner(means, errors, spread[lane], quantiles, next_word(state, lane), lane, scratch)
            for j in range(len(means)):
                wins[j, lane] += where(chosen == j, 1.0, 0.0) + flaws
        for j in range(len(means)):
            wins[j, lane] = with_error(wins[j, lane] / samples, error[lane], len(means))
    return wins
