"""Trained networks as learners."""

from abc import abstractmethod
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from baseline_learners.core.choice.logit import logit_probabilities
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.parameters import Range, Value, parameter
from baseline_learners.populations.posterior import add_weighted, reweigh
from baseline_learners.rl.network import Network
from baseline_learners.rl.storage import read_networks, write_networks
from baseline_learners.rl.views import first_view, next_round, next_view, seat_objection, waiting_views
from limited_info_envs.core.checks import MAX_PAYOFF, InputError
from limited_info_envs.core.compiled import Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat


def temperature_parameter(default: float) -> Any:
    """What divides a network's outputs before the softmax. At 0 the largest wins, and ties are shared."""
    return parameter(default, 0, MAX_PAYOFF, search=Range(1e-3, 1e4, log=True))


def softmax(outputs: Floats, temperature: Floats) -> Floats:
    precision: Any = 1 / np.maximum(temperature, 1e-12)
    return logit_probabilities(outputs, precision)


class NetworkLearner(Learner):
    """A player who is one of several fixed networks, such as one for each training seed, all equally likely.

        p_j = sum over networks k of w_k [(1 - e_k) softmax(outputs_k / temperature)_j + e_k / actions]

    w_k is in proportion to the probability that k gave the player's earlier actions, so drawing from p is the same as
    drawing one network for good. e_k is a DQN's last exploration rate, and 0 for a policy.
    """

    temperature: Value = temperature_parameter(1.0)

    @abstractmethod
    def networks_for(self, seat: Seat) -> Sequence[Network]:
        """They share one layout and pace."""

    def reset(self) -> None:
        self._networks = networks = tuple(self.networks_for(self.seat))
        self._view = first_view(networks[0].layout, self.lanes)
        self._round = np.zeros(self.lanes, np.int32)
        self._memory = np.stack([network.blank_memory(self.lanes) for network in networks])
        self._weights = np.full((len(networks), self.lanes), 1 / len(networks), np.float32)
        self._think()

    def probabilities(self) -> Floats:
        mixed: Floats = self._sums[:-1] / self._sums[-1]
        return mixed

    def update(self, feedback: Feedback) -> None:
        reweigh(self._weights, self._forecasts, feedback.action, self._sums, np.ones(self.lanes, np.bool_))
        self.observe(feedback)
        self._think()

    def observe(self, feedback: Feedback) -> None:
        """Bring the view to the next decision."""
        layout, pace = self._networks[0].layout, self._networks[0].pace
        # In training, a slow player's memory also ran through the rounds in which it only held its action.
        for waiting, lanes in waiting_views(
            layout, pace if self._memory.size else 1, self._view, feedback, self._round
        ):
            before = self._memory.copy()
            self._outputs(waiting)
            np.copyto(self._memory, before, where=~lanes)
        self._round = next_round(layout, pace, self._round, feedback.match_over)
        self._view = next_view(layout, self._view, feedback, self._round)

    def _outputs(self, view: Floats) -> list[Floats]:
        return [network.forward(view, memory) for network, memory in zip(self._networks, self._memory, strict=True)]

    def _logits(self) -> list[Floats]:
        return self._outputs(self._view)

    def _think(self) -> None:
        forecasts = [softmax(outputs, self.temperature) for outputs in self._logits()]
        for network, forecast in zip(self._networks, forecasts, strict=True):
            if network.exploration:
                forecast += network.exploration * (1 / network.actions - forecast)
        self._forecasts, self._sums = (
            np.stack(forecasts, axis=1),
            np.zeros((len(forecasts[0]) + 1, self.lanes), np.float32),
        )
        add_weighted(self._sums, self._forecasts, self._weights)


class Agent(NetworkLearner):
    """A learner made of networks that you trained.

    ``baseline_learners.rl.sb3.as_learner`` and `Agent.load` make one. It plays with fixed weights and needs no torch.

    Parameters
    ----------
    temperature : float, optional
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
        Unless it is given or fitted, it is that of the model itself: 1 for a policy and 0 for a DQN.

    Examples
    --------
    >>> from stable_baselines3 import A2C
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import Agent
    >>> from baseline_learners.rl.sb3 import SelfPlayVecEnv, as_learner
    >>> env = lie.chicken()
    >>> model = A2C("MlpPolicy", SelfPlayVecEnv(env, 4), seed=0).learn(40)
    >>> as_learner(model, env).save("agent.npz")
    >>> Agent.load("agent.npz").replace(temperature=2)
    Agent(temperature=2.0)
    """

    networks: tuple[Network, ...] = ()

    @property
    def hints(self) -> Hints:
        """Its note says that it does not learn."""
        return Hints(notes=[f"{self.name}: trained beforehand, then frozen."])

    @classmethod
    def of(cls, networks: Sequence[Network]) -> "Agent":
        """An agent that is any one of these networks. They must be of one kind and come from one seat."""
        kinds = {
            (each.layout, each.pace, each.actions, each.blank_memory(0).shape, each.exploration is None)
            for each in networks
        }
        if len(kinds) != 1:
            raise InputError(f"an agent takes one or more models of one kind, from one seat; got {len(kinds)} kinds")
        agent = cls()
        agent.networks = tuple(networks)
        agent.temperature = 1.0 if networks[0].exploration is None else 0.0
        vars(agent)["needs"] = networks[0].layout.feedback
        return agent

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Agent":
        """Read an agent that `save` wrote. This needs no torch.

        Parameters
        ----------
        path
            The ``npz`` file.

        Returns
        -------
        Agent
            The agent, with the temperature of the model itself.
        """
        return cls.of(read_networks(Path(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the networks, but not the temperature, as an ``npz`` file.

        Parameters
        ----------
        path
            The file to write. An existing one is replaced.
        """
        try:
            write_networks(Path(path), self.networks)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None

    def networks_for(self, seat: Seat) -> Sequence[Network]:
        """The agent's networks, which are the same in every seat."""
        return self.networks

    def objection(self, seat: Seat) -> str | None:
        """Why the networks do not fit this seat, or ``None`` if they do."""
        if not self.networks:
            return "has no networks; make it with as_learner() or Agent.load()"
        return seat_objection(self.networks[0].layout, self.networks[0].actions, seat)
