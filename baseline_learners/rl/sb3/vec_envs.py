"""One network in one seat, or in all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from baseline_learners.rl.sb3.slots import Outcome, SlotVecEnv
from limited_info_envs import Design, InputError, SingleAgentVectorEnv, design_of
from limited_info_envs.core.compiled import Floats
from limited_info_envs.faces.actions import NOT_RUNNING, action_array
from limited_info_envs.faces.batched import Step
from limited_info_envs.faces.opponents import Opponent
from limited_info_envs.faces.session import Session
from limited_info_envs.lanes.observer import Layout


class GameVecEnv(SlotVecEnv):
    """The slots of some ``agents``, given by their numbers, in ``copies`` of a game."""

    def __init__(self, design: Design, copies: int, agents: Sequence[int], scale_rewards: bool) -> None:
        self.design, self._shape = design, (copies, len(agents))
        positions = [agent % design.game.players for agent in agents]
        seats = [design.seat(position) for position in set(positions)]
        if len(counts := {seat.actions for seat in seats}) > 1:
            raise InputError(
                f"seats that share a network need equally many actions; got {sorted(counts)}. Use independent_envs()"
            )
        low, high = min(seat.payoff_range[0] for seat in seats), max(seat.payoff_range[1] for seat in seats)
        self._reward_scale = ((low + high) / 2, 2 / (high - low or 1)) if scale_rewards else None
        super().__init__(copies * len(agents), Layout.of(design).features, counts.pop())

    def by_slot(self, step: Step) -> Outcome:
        """From arrays (copy, agent, ...), or (copy, ...) for a single agent."""
        observations, rewards, terminated, truncated, infos = step
        endings = None
        if "final_obs" in infos:
            ended, cut_off = np.repeat([terminated | truncated, truncated], self._shape[1], axis=1)
            endings = ended, cut_off, infos["final_obs"].reshape(self.num_envs, -1)
        return observations.reshape(self.num_envs, -1), self.scaled(rewards.reshape(-1)), endings

    def scaled(self, rewards: Floats) -> Floats:
        """Payoffs as rewards: from -1 to 1 under ``scale_rewards``, and otherwise unchanged."""
        return rewards if self._reward_scale is None else (rewards - self._reward_scale[0]) * self._reward_scale[1]


class SeatVecEnv(GameVecEnv):
    """A Stable-Baselines3 ``VecEnv`` in which your model plays one seat against given opponents.

    There is one slot, which Stable-Baselines3 counts in ``num_envs``, for each copy of the game. The opponents start
    afresh in each episode.

    Parameters
    ----------
    env
        The environment to copy.
    copies
        The number of copies of the game that run side by side.
    opponents
        A learner or its name, ``Recorded`` people, a fixed action, or ``None`` for random play. A list gives one for
        each of the other seats.
    agent
        The name of the agent that your model plays.
    scale_rewards
        Whether to map the lowest and highest payoff to -1 and 1, a size that suits neural networks. Otherwise rewards
        are payoffs.

    Examples
    --------
    Cooperating earns 3 and defecting 4 against an opponent who always cooperates.

    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import SeatVecEnv
    >>> seat = SeatVecEnv(lie.prisoners_dilemma(), 2, opponents=0)
    >>> observations = seat.reset()
    >>> observations, rewards, ended, infos = seat.step(np.array([0, 1]))
    >>> print(rewards)
    [3. 4.]
    """

    def __init__(
        self,
        env: object,
        copies: int,
        opponents: Opponent | Sequence[Opponent] = None,
        agent: str = "player_0",
        *,
        scale_rewards: bool = False,
    ) -> None:
        self._batch = SingleAgentVectorEnv(env, copies, opponents, agent, autoreset_mode="SameStep")
        design = self._batch.design
        super().__init__(design, copies, [design.agents.index(agent)], scale_rewards)

    def restart(self, seed: int | None) -> Floats:
        """Start every copy anew, and return the first observations (slot, feature)."""
        return self._batch.reset(seed=seed)[0]

    def play(self, actions: Any) -> Outcome:
        """Play one round with an action for each slot. Stable-Baselines3 calls this through ``step``."""
        return self.by_slot(self._batch.step(actions))


class SelfPlayVecEnv(GameVecEnv):
    """A Stable-Baselines3 ``VecEnv`` in which one model plays every agent.

    There is one slot, which Stable-Baselines3 counts in ``num_envs``, for each agent in each copy of the game. The
    model is not told which seat a slot is. Slots run through the seats, within a seat through the groups, and within a
    group through the copies.

    Parameters
    ----------
    env
        The environment to copy. All its seats must have equally many actions.
    copies
        The number of copies of the game that run side by side.
    scale_rewards
        Whether to map the lowest and highest payoff to -1 and 1, a size that suits neural networks. Otherwise rewards
        are payoffs.

    Examples
    --------
    One copy of a two-player game has two slots. Here the first cooperates and the second defects.

    >>> import numpy as np
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import SelfPlayVecEnv
    >>> both_seats = SelfPlayVecEnv(lie.prisoners_dilemma(), 1)
    >>> observations = both_seats.reset()
    >>> observations, rewards, ended, infos = both_seats.step(np.array([0, 1]))
    >>> print(rewards)
    [1. 4.]
    """

    def __init__(self, env: object, copies: int, *, scale_rewards: bool = False) -> None:
        # That is the engine's own order. Going by `BatchedEnv` would spend most of a step on rearranging arrays.
        design = design_of(env)
        self._session = Session(design, copies)
        super().__init__(design, copies, range(len(design.agents)), scale_rewards)

    def restart(self, seed: int | None) -> Floats:
        """Start every copy anew, and return the first observations (slot, feature)."""
        self._session.reset(seed)
        return self._observations()

    def play(self, actions: Any) -> Outcome:
        """Play one round with an action for each slot. Stable-Baselines3 calls this through ``step``."""
        session, engine = self._session, self._session.engine
        if not session.begun:
            raise InputError(NOT_RUNNING)
        engine.choices.reshape(-1)[:] = action_array(actions, (self.num_envs,))
        match_ended = session.step()
        rewards, endings = self.scaled(engine.payoffs.flatten()), None
        if match_ended and (ended := engine.clock.finished).any():
            by_slot = np.tile([ended, engine.clock.truncated], self._shape[1])
            endings = by_slot[0], by_slot[1], self._observations()
            session.reset(lanes=ended)
        return self._observations(), rewards, endings

    def _observations(self) -> Floats:
        return self._session.observer.observations.reshape(self.num_envs, -1).copy()
