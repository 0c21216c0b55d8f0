"""Agents that start untrained and learn within one person's rounds. Every lane has a network of its own.

The updates are those of Stable-Baselines3, for a model that has no hidden layer, starts at zero and takes an RMSprop
step after every decision. Hidden layers would start at random, so that each forecast would need an average over many
of them. Rewards are standard scores among the player's own payoffs so far, since it does not know their scale.
"""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.parameters import Range, Value, count_parameter, parameter
from baseline_learners.rl.agent import softmax, temperature_parameter
from baseline_learners.rl.views import blank_moments, first_view, next_novice_view
from limited_info_envs.core.compiled import TINY, Floats, Ints, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import packs, where
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.observer import Layout

# The defaults of Stable-Baselines3.
_SQUARE_DECAY, _EPSILON = np.float32(0.99), np.float32(1e-5)
_VALUE_WEIGHT, _CLIP_RANGE = 0.5, 0.2
# Keeps the mean square of an idle weight's gradient out of the subnormal numbers.
_TINY = np.float32(TINY)


class FromScratch(Learner):
    """A linear network ``weights`` (output, feature and then bias, lane) on the last action and payoff."""

    extra_outputs: ClassVar[int]
    """Outputs beyond one for each action."""
    max_grad_norm: ClassVar[float]

    learning_rate: Value = parameter(0.01, 0, 10, search=Range(1e-4, 1, log=True))
    gamma: Value = parameter(0.5, 0, 1, search=Range(0, 0.99))

    @property
    def hints(self) -> Hints:
        note = f"{self.name}: learns from scratch within a person's rounds (a linear network, one update a decision)."
        return Hints(notes=[note])

    @abstractmethod
    def train(self, action: Ints, reward: Floats, following: Floats) -> None:
        """Learn from one step. ``following`` holds the outputs for the next observation."""

    def objection(self, seat: Seat) -> str | None:
        return too_many_cells(2 * (seat.actions + self.extra_outputs) * (Layout(seat.actions).features + 1))

    def reset(self) -> None:
        self._layout = Layout(self.seat.actions)
        self._view, self._moments = first_view(self._layout, self.lanes), blank_moments(self.lanes)
        shape = (self.seat.actions + self.extra_outputs, self._layout.features + 1, self.lanes)
        self.weights, self._squares = np.zeros(shape, np.float32), np.zeros(shape, np.float32)

    def update(self, feedback: Feedback) -> None:
        view, reward = next_novice_view(self._layout, self._view, feedback, self._moments)
        self.train(feedback.action, reward, _linear(self.weights, view))
        self._view = view

    def outputs(self) -> Floats:
        """The network's outputs (output, lane) for the current observation."""
        outputs: Floats = _linear(self.weights, self._view)
        return outputs

    def descend(self, slopes: Floats) -> None:
        """One step down a loss that has these ``slopes`` (output, lane) in the outputs."""
        _rmsprop(self.weights, self._squares, slopes, self._view, self.learning_rate, np.float32(self.max_grad_norm))


class ScratchA2C(FromScratch):
    """A2C with a linear network that starts untrained and learns after every decision.

    The outputs are logits and a value V. With the target T = reward + gamma V(next) and the advantage A = T - V,

        loss = -A log p(action) + 0.5 (T - V)^2

    The network sees the last action and payoff. Payoffs and rewards are standard scores among the player's own payoffs
    so far. The update is that of the ``A2C`` of Stable-Baselines3, which need not be installed.

    Parameters
    ----------
    learning_rate : float, default 0.01
        The step size of the RMSprop optimiser.
    gamma : float, default 0.5
        The discount factor for future rewards.

    Examples
    --------
    Action 1 pays more than action 0 did, so it becomes the likelier one.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player
    >>> from baseline_learners.rl import ScratchA2C
    >>> player = Player(ScratchA2C(), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(1, {"action": 0})
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().argmax())
    1
    """

    name, extra_outputs, max_grad_norm = "a2c-scratch", 1, 0.5

    def probabilities(self) -> Floats:
        return self._policy(self.outputs())

    def train(self, action: Ints, reward: Floats, following: Floats) -> None:
        outputs, target = self.outputs(), reward + self.gamma * following[-1]
        advantage, before = target - outputs[-1], self._policy(outputs)
        self.descend(_policy_slopes(before, before, action, advantage, outputs[-1] - target))
        for _ in range(1, getattr(self, "epochs", 1)):
            outputs = self.outputs()
            self.descend(_policy_slopes(self._policy(outputs), before, action, advantage, outputs[-1] - target))

    def _policy(self, outputs: Floats) -> Floats:
        return softmax(outputs[:-1], np.ones(self.lanes, np.float32))


class ScratchPPO(ScratchA2C):
    """PPO with a linear network that starts untrained and learns after every decision.

    It takes A2C's step ``epochs`` times. The policy rests once p(action) has moved by a fifth in the direction of A.

    The network sees the last action and payoff. Payoffs and rewards are standard scores among the player's own payoffs
    so far. The update is that of the ``PPO`` of Stable-Baselines3, which need not be installed.

    Parameters
    ----------
    learning_rate : float, default 0.01
        The step size of the RMSprop optimiser.
    gamma : float, default 0.5
        The discount factor for future rewards.
    epochs : int, default 4
        The number of gradient steps after each decision.

    Examples
    --------
    Action 1 pays more than action 0 did, so it becomes the likelier one.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player
    >>> from baseline_learners.rl import ScratchPPO
    >>> player = Player(ScratchPPO(), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(1, {"action": 0})
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().argmax())
    1
    """

    name = "ppo-scratch"

    epochs: int = count_parameter(4, 1, 100)


class ScratchDQN(FromScratch):
    """DQN with a linear network that starts untrained and learns after every decision.

    The loss is Huber's, in Q(action) - reward - gamma max Q(next). The replay buffer holds one step and the target
    network is the current one. Choice is softmax(Q / temperature).

    The network sees the last action and payoff. Payoffs and rewards are standard scores among the player's own payoffs
    so far. The update is that of the ``DQN`` of Stable-Baselines3, which need not be installed.

    Parameters
    ----------
    learning_rate : float, default 0.01
        The step size of the RMSprop optimiser.
    gamma : float, default 0.5
        The discount factor for future rewards.
    temperature : float, default 0.3
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.

    Examples
    --------
    Action 1 pays more than action 0 did, so it becomes the likelier one.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Player
    >>> from baseline_learners.rl import ScratchDQN
    >>> player = Player(ScratchDQN(), lie.prisoners_dilemma(), "player_0", seed=0)
    >>> player.observe(1, {"action": 0})
    >>> player.observe(4, {"action": 1})
    >>> print(player.probabilities().argmax())
    1
    """

    name, extra_outputs, max_grad_norm = "dqn-scratch", 0, 10

    temperature: Value = temperature_parameter(0.3)

    def probabilities(self) -> Floats:
        return softmax(self.outputs(), self.temperature)

    def train(self, action: Ints, reward: Floats, following: Floats) -> None:
        errors = np.clip(self.outputs() - (reward + self.gamma * following.max(axis=0)), -1, 1)
        self.descend(errors * (np.arange(len(errors), dtype=np.int32)[:, None] == action))


@kernel
def _linear(weights: Floats, view: Floats) -> Floats:
    outputs = np.empty((len(weights), view.shape[1]), np.float32)
    for output in range(len(weights)):
        for lane in packs(view.shape[1]):
            total = weights[output, len(view), lane]
            for feature in range(len(view)):
                total += weights[output, feature, lane] * view[feature, lane]
            outputs[output, lane] = total
    return outputs


@kernel
def _policy_slopes(now: Floats, before: Floats, played: Ints, advantage: Floats, value_error: Floats) -> Floats:
    """Of PPO's clipped loss, which is A2C's while the probabilities ``now`` are those ``before``."""
    slopes = np.empty((len(now) + 1, played.size), np.float32)
    for lane in packs(played.size):
        ratio, gain = 1.0, advantage[lane]
        for action in range(len(now)):
            ratio = where(played[lane] == action, now[action, lane] / before[action, lane], ratio)
        clipped = ((gain > 0) & (ratio > 1 + _CLIP_RANGE)) | ((gain < 0) & (ratio < 1 - _CLIP_RANGE))
        push = where(clipped, 0.0, gain * ratio)
        for action in range(len(now)):
            slopes[action, lane] = push * (now[action, lane] - (played[lane] == action))
        slopes[len(now), lane] = 2 * _VALUE_WEIGHT * value_error[lane]
    return slopes


@kernel
def _rmsprop(weights: Floats, squares: Floats, slopes: Floats, view: Floats, rate: Floats, max_norm: float) -> None:
    """The gradient is the outer product of ``slopes`` and the inputs, so its norm is the product of theirs."""
    lanes, one = rate.size, np.float32(1)
    shrink, bias_input = np.empty(lanes, np.float32), np.ones(lanes, np.float32)
    for lane in packs(lanes):
        of_slopes, of_inputs = 0.0, 1.0
        for output in range(len(slopes)):
            of_slopes += slopes[output, lane] * slopes[output, lane]
        for feature in range(len(view)):
            of_inputs += view[feature, lane] * view[feature, lane]
        shrink[lane] = of_slopes * of_inputs
    for each in range(lanes):
        shrink[each] = min(max_norm / (np.sqrt(shrink[each]) + np.float32(1e-6)), one)
    for output in range(len(slopes)):
        for feature in range(len(view) + 1):
            inputs, slope = view[feature] if feature < len(view) else bias_input, slopes[output]
            weight, square = weights[output, feature], squares[output, feature]
            for each in range(lanes):
                gradient = shrink[each] * slope[each] * inputs[each]
                square[each] = _SQUARE_DECAY * square[each] + ((one - _SQUARE_DECAY) * gradient * gradient + _TINY)
                weight[each] -= rate[each] * gradient / (np.sqrt(square[each]) + _EPSILON)
