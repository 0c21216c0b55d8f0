"""Several models that learn in the same games at the same time.

A model's ``learn`` drives its environment, so each model gets a thread, whose ``step`` waits for the others' actions.
The threads take turns in a fixed order and never run at once, which keeps training repeatable.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Semaphore
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback

from baseline_learners.rl.sb3.slots import Outcome
from baseline_learners.rl.sb3.vec_envs import GameVecEnv
from limited_info_envs import BatchedEnv, InputError
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Floats
from limited_info_envs.faces.actions import action_array

MAX_TEAMS = 256


class _OverError(Exception):
    """Ends a thread, because all models have learned or another thread has failed."""


class _Table:
    """The games, and whose turn it is."""

    def __init__(self, batch: BatchedEnv, teams: int) -> None:
        self.batch, self.teams = batch, teams
        self.actions = np.zeros((batch.num_envs, len(batch.agents)), np.int64)
        self.seed: int | None = None
        self.turns: list[Semaphore] = []
        self.over = False
        self._result: Any = None

    def meet(self, team: int, act: Callable[[], Any]) -> Any:
        """Wait until every team has come here. The last to come does ``act``, and all get its result."""
        if not self.turns:
            raise InputError("a seat of independent_envs() moves only with the others; train with learn_together()")
        if team == self.teams - 1:
            self._result = act()
        self.turns[(team + 1) % self.teams].release()
        self.wait(team)
        return self._result

    def wait(self, team: int) -> None:
        self.turns[team].acquire()
        if self.over:
            raise _OverError

    def end(self) -> None:
        self.over = True
        for turn in self.turns:
            turn.release()


class TeamVecEnv(GameVecEnv):
    """The agents that one network plays, in games that it shares with other networks. Slots run copy by copy."""

    def __init__(self, table: _Table, team: int, agents: list[int], scale_rewards: bool) -> None:
        self.table, self.team, self._agents = table, team, agents
        super().__init__(table.batch.design, table.batch.num_envs, agents, scale_rewards)

    def restart(self, seed: int | None) -> Floats:
        table = self.table
        if self.team == 0:
            table.seed = seed
        observations: Floats = table.meet(self.team, lambda: table.batch.reset(seed=table.seed)[0])
        return observations[:, self._agents].reshape(self.num_envs, -1)

    def play(self, actions: Any) -> Outcome:
        table, own = self.table, np.s_[:, self._agents]
        table.actions[own] = action_array(actions, (self.num_envs,)).reshape(self._shape)
        observations, rewards, terminated, truncated, infos = table.meet(
            self.team, partial(table.batch.step, table.actions)
        )
        last = {"final_obs": infos["final_obs"][own]} if "final_obs" in infos else {}
        return self.by_slot((observations[own], rewards[own], terminated, truncated, last))


def independent_envs(
    env: object, copies: int, *, teams: Sequence[int] | None = None, scale_rewards: bool = False
) -> list[TeamVecEnv]:
    """Make one ``VecEnv`` for each seat of the same games, so that each seat can have a model of its own.

    Give each of them a model, and train the models with `learn_together`. The first model's seed is also that of the
    games.

    Parameters
    ----------
    env
        The environment to copy.
    copies
        The number of copies of the game that run side by side.
    teams
        The number of each seat's environment, which lets seats share a model. With ``[0, 1, 1]`` the last two seats
        share one. By default each seat has its own.
    scale_rewards
        Whether to map the lowest and highest payoff to -1 and 1, a size that suits neural networks. Otherwise rewards
        are payoffs.

    Returns
    -------
    list of VecEnv
        One environment for each team. They can be stepped only by `learn_together`.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import independent_envs
    >>> three_players = lie.serial_cost(values=[16, 18, 20])
    >>> [each.num_envs for each in independent_envs(three_players, 8, teams=[0, 1, 1])]
    [8, 16]
    """
    batch = BatchedEnv(env, copies)
    players = batch.design.game.players
    by_seat = [whole_number("a team", team, 0, MAX_TEAMS - 1) for team in (range(players) if teams is None else teams)]
    count = len(set(by_seat))
    if len(by_seat) != players or max(by_seat) != count - 1:
        raise InputError(f"teams must hold a number for each of {players} seats, from 0 and without gaps; got {teams}")
    table, by_agent = _Table(batch, count), np.tile(by_seat, batch.design.protocol.groups)
    return [TeamVecEnv(table, team, np.flatnonzero(by_agent == team).tolist(), scale_rewards) for team in range(count)]


def learn_together(
    models: Sequence[BaseAlgorithm], total_timesteps: int | Sequence[int], callback: BaseCallback | None = None
) -> None:
    """Train several models at once in the same games, by running each one's ``learn`` round by round.

    Their algorithms and settings may differ. A model that has finished plays on until all have.

    Parameters
    ----------
    models
        One model for each environment of one call of `independent_envs`, in the same order.
    total_timesteps
        The number of decisions that each model learns from, or a list with one number for each model.
    callback
        A Stable-Baselines3 callback, which goes to the first model.

    Examples
    --------
    >>> from stable_baselines3 import A2C
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import independent_envs, learn_together
    >>> models = [A2C("MlpPolicy", seat, seed=0) for seat in independent_envs(lie.chicken(), 4)]
    >>> learn_together(models, [40, 80])
    >>> [model.num_timesteps for model in models]
    [40, 80]
    """
    table, learning = _table_of(models), set(range(len(models)))
    listed = total_timesteps if isinstance(total_timesteps, Sequence) else [total_timesteps] * len(models)
    if len(budgets := [whole_number("total_timesteps", each, 1) for each in listed]) != len(models):
        raise InputError(f"total_timesteps must be a number or a list of {len(models)}; got {total_timesteps}")

    def run(team: int, model: Any) -> None:
        try:
            with suppress(_OverError):
                table.wait(team)
                model.learn(budgets[team], callback if team == 0 else None)
                learning.remove(team)
                _play_on(model, lambda: bool(learning))
        finally:
            table.end()

    table.turns, table.over = [Semaphore(team == 0) for team in range(len(models))], False
    try:
        with ThreadPoolExecutor(len(models), initializer=torch.init_num_threads) as threads:
            try:
                for running in [threads.submit(run, team, model) for team, model in enumerate(models)]:
                    running.result()
            finally:
                table.end()
    finally:
        table.turns = []


def _table_of(models: Sequence[BaseAlgorithm]) -> _Table:
    envs = [getattr(getattr(model, "env", None), "unwrapped", None) for model in models]
    places = [(env.table, env.team) if isinstance(env, TeamVecEnv) else None for env in envs]
    table = places[0][0] if places and places[0] else None
    if table is None or places != [(table, team) for team in range(table.teams)]:
        raise InputError("learn_together takes one model for each environment of one independent_envs(), in its order")
    return table


def _play_on(model: Any, needed: Callable[[], bool]) -> None:
    observations, starts, memory = model._last_obs, model._last_episode_starts, None
    if (states := getattr(model, "_last_lstm_states", None)) is not None:
        memory = tuple(state.cpu().numpy() for state in states.pi)
    while needed():
        actions, memory = model.predict(observations, memory, starts)
        observations, _, starts, _ = model.env.step(actions)
