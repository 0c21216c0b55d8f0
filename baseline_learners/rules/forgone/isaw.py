"""Inertia, sampling and weighting (I-SAW)."""

import numpy as np

from baseline_learners.core.choice.exponential import exp_of_negative
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range, Value, action_parameter, count_parameter, option, parameter
from baseline_learners.rules.forgone.memory import Memory
from limited_info_envs.core.compiled import TINY, Floats, Ints, Mask, Words, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where
from limited_info_envs.core.streams import next_uniform
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.some_lanes import only_in

_FIRST_MEAN_GAP = 1e-5


class ISAW(Learner):
    """Explore; or repeat the last action, the more so the less its outcome surprised; or trust a few memories.

    With g_j what action j paid or would have paid:

        Gap       = the mean over actions of |g_j - its last value| and |g_j - its mean before this round|
        Surprise  = Gap / (MeanGap + Gap)
        MeanGap  <- MeanGap + (Gap - MeanGap) / the rounds of a match

        explore   in round 1, and then with probability epsilon: choose in proportion to ``exploring``
        repeat    otherwise, from round 3, with probability pi^Surprise
        exploit   otherwise: recall mu rounds, each the latest with probability rho and else any, and play the
                  largest (1 - omega) x mean g_j in those + omega x mean g_j in all

    Each player draws its five traits uniformly from 0 up to the parameters, and mu is rounded up. With
    ``traits="shared"`` all have the parameters themselves. A person's traits are unknown, so until the learner has
    chosen for itself `probabilities` averages over the population. Its part for exploiting is estimated from
    ``samples`` tries.

    The rule is Nevo and Erev's inertia, sampling and weighting, as Ioannou and Romero (2014) use it. The default bounds
    and the first MeanGap, 0.00001, have not been checked against a paper.

    Parameters
    ----------
    epsilon : float, default 0.24
        The upper bound of the probability of exploring.
    pi : float, default 0.6
        The upper bound of the tendency to repeat the last action.
    mu : float, default 3
        The upper bound of the number of rounds that are recalled.
    rho : float, default 0.2
        The upper bound of the probability that a recalled round is the latest.
    omega : float, default 0.8
        The upper bound of the weight of the mean over all rounds.
    traits : str, default "individual"
        With ``"individual"`` each player draws its traits below the bounds, and with ``"shared"`` the bounds are
        everybody's traits.
    exploring : list of float, optional
        A weight for each action, in proportion to which the player explores. By default all are equal.
    samples : int, default 32
        The number of tries from which the probabilities of exploiting are estimated. It does not affect simulated play.

    Examples
    --------
    Action 1 would have paid more, so the player takes it unless it explores.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import ISAW, Player
    >>> env = lie.prisoners_dilemma(feedback="forgone")
    >>> player = Player(ISAW(epsilon=0.2, traits="shared"), env, "player_0", seed=0)
    >>> player.observe(3, {"action": 0, "forgone": [3, 4]})
    >>> print(player.probabilities().round(2))
    [0.1 0.9]
    """

    name = "i-saw"
    hints = Hints(source="Ioannou and Romero (2014), after Nevo and Erev")
    needs = "forgone"

    epsilon: Value = parameter(0.24, 0, 1, search=Range(0.002, 1))
    pi: Value = parameter(0.6, 0, 1)
    mu: Value = parameter(3, 1, 1000, search=Range(1, 8))
    rho: Value = parameter(0.2, 0, 1)
    omega: Value = parameter(0.8, 0, 1)
    traits: str = option("individual", "shared")
    exploring: tuple[float, ...] = action_parameter(low=0)
    samples: int = count_parameter(32, 1, 100_000)

    def objection(self, seat: Seat) -> str | None:
        if self.exploring and not any(self.exploring):
            return f"needs a weight above 0 in exploring; got {self.exploring}"
        return None

    def reset(self) -> None:
        self.memory = Memory(self.seat.actions, self.lanes)
        self.last: Ints = lane_array(self.lanes, np.int32)
        self.surprise, self.mean_gap = self.per_lane(), self.per_lane(_FIRST_MEAN_GAP)
        self._bounds = np.array([self.epsilon, self.pi, self.mu, self.rho, self.omega])
        self._hidden = self.traits == "individual"
        self.own_traits = self._bounds * (self.streams.uniform(5) if self._hidden else 1)
        self._log_pi = np.log(self.own_traits[1] + TINY)
        totals = np.cumsum(self.exploring or np.ones(self.seat.actions))
        self._thresholds = self.per_action(totals[:, None] / totals[-1])

    def reset_lanes(self, lanes: Mask) -> None:
        memory, hidden = self.memory, self._hidden
        with only_in(self, lanes):
            self.reset()
        self.memory, self._hidden = memory, hidden
        memory.forget(lanes)

    def probabilities(self) -> Floats:
        traits, spread = self._bounds if self._hidden else self.own_traits, self._hidden
        # For pi uniform up to a bound, the mean of pi^s is bound^s / (1 + s).
        repeat = (self.memory.count > 1) * traits[1] ** self.surprise / (1 + spread * self.surprise)
        explore = np.where(self.memory.count > 0, traits[0] / (1 + spread), 1)
        shares = self.memory.shares(traits[2:], self.streams.state, self.samples, spread) * (1 - repeat)
        shares[self.last, np.arange(self.lanes)] += repeat
        exploring = np.diff(self._thresholds, axis=0, prepend=np.float32(0))
        probabilities: Floats = explore * exploring + (1 - explore) * shares
        return probabilities

    def choose(self, actions: Ints) -> None:
        self._hidden, state = False, self.streams.state
        recent = self.memory.count, self.last, self.surprise
        _explore_or_repeat(*recent, self.own_traits[0], self._log_pi, self._thresholds, state, actions)
        self.memory.exploit(self.own_traits[2:], state, actions)

    def update(self, feedback: Feedback) -> None:
        self.update_lanes(feedback, np.ones(self.lanes, np.bool_))

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        gaps = self.memory.add(feedback.forgone, self.streams.state, lanes)
        np.copyto(self.last, feedback.action, where=lanes)
        _be_surprised(self.surprise, self.mean_gap, gaps, lanes & (self.memory.count > 1), 1 / self.seat.rounds)


@kernel
def _be_surprised(surprise: Floats, mean_gap: Floats, gaps: Floats, lanes: Mask, rate: float) -> None:
    for lane in packs(gaps.size):
        gap, mean = gaps[lane], mean_gap[lane]
        surprise[lane] = where(lanes[lane], gap / (mean + gap + TINY), surprise[lane])
        mean_gap[lane] = where(lanes[lane], mean + rate * (gap - mean), mean)


@kernel
def _explore_or_repeat(
    rounds: Ints,
    last: Ints,
    surprise: Floats,
    epsilon: Floats,
    log_pi: Floats,
    thresholds: Floats,
    state: Words,
    actions: Ints,
) -> None:
    """``thresholds`` are running totals of the probabilities of exploring. Leaves -1 where the player exploits."""
    for lane in packs(actions.size):
        target, explored = next_uniform(state, lane), 0
        for action in range(len(thresholds) - 1):
            explored += target >= thresholds[action, lane]
        explores = (next_uniform(state, lane) < epsilon[lane]) | (rounds[lane] == 0)
        inertia = exp_of_negative(log_pi[lane], surprise[lane])
        repeats = (next_uniform(state, lane) < inertia) & (rounds[lane] > 1)
        actions[lane] = where(explores, explored, where(repeats, last[lane], -1))
