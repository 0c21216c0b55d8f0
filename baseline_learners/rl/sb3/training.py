"""Training the built-in agents."""

import copy
import math
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import RLock
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from sb3_contrib import RecurrentPPO
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from baseline_learners.core.learner import Learner
from baseline_learners.rl.network import Network
from baseline_learners.rl.recipes import SLOTS, Recipe
from baseline_learners.rl.sb3.algorithms import FastLstmPolicy, SlotwiseDQN
from baseline_learners.rl.sb3.anchoring import AnchoredPolicy, AnchoredVecEnv
from baseline_learners.rl.sb3.convert import as_network, network_of
from baseline_learners.rl.sb3.family_env import FamilyVecEnv
from baseline_learners.rl.sb3.independent import independent_envs, learn_together
from limited_info_envs import Design
from limited_info_envs.lanes.observer import Layout

_ALGORITHMS: dict[str, Callable[..., BaseAlgorithm]] = {
    "PPO": partial(PPO, "MlpPolicy"),
    "A2C": partial(A2C, "MlpPolicy"),
    "DQN": partial(SlotwiseDQN, "MlpPolicy"),
    "RecurrentPPO": partial(RecurrentPPO, FastLstmPolicy),
    "AnchoredPPO": partial(RecurrentPPO, AnchoredPolicy),
}
_GLOBAL_STATE = RLock()


def train_on_game(
    recipe: Recipe, design: Design, teams: list[int], steps: int, seed: int, title: str | None
) -> list[Network]:
    """A network for each team, given the team of each seat. With a ``title`` there is a progress bar."""
    layout = replace(Layout.of(design), types=0)
    largest = max(map(teams.count, teams)) * design.protocol.groups
    copies = math.ceil(SLOTS / largest)
    envs = independent_envs(design, copies, teams=teams, scale_rewards=True)
    # All teams learn for equally many rounds, however many slots they fill.
    budgets = [math.ceil(steps / SLOTS) * env.num_envs for env in envs]
    with _session(title, budgets[0]) as bar:
        seeds = np.random.SeedSequence(seed).generate_state(len(envs)).tolist()
        models = [_model(recipe, _WithoutType(env, layout), own) for env, own in zip(envs, seeds, strict=True)]
        learn_together(models, budgets, bar)
    return [network_of(model, layout, design.pace[teams.index(team)]) for team, model in enumerate(models)]


def train_anchored(
    recipe: Recipe, design: Design, teams: list[int], anchor: Learner, steps: int, seed: int, title: str | None
) -> list[Network]:
    """A network for each team, which learns alone against fixed kinds of partners."""
    layout, networks = replace(Layout.of(design), types=0), []
    for team, own in enumerate(np.random.SeedSequence(seed).generate_state(max(teams) + 1).tolist()):
        positions = [role for role in range(design.game.role_count) if teams[role] == team]
        with _session(title, steps) as bar:
            model = _model(recipe, AnchoredVecEnv(design, positions, anchor, layout, SLOTS), own).learn(steps, bar)
        policy: Any = model.policy
        networks.append(as_network([policy.action_net], policy.lstm_actor, layout, design.pace[positions[0]]))
    return networks


def train_on_family(recipe: Recipe, actions: int, ordered: bool, steps: int, seed: int, title: str | None) -> Network:
    env = FamilyVecEnv(actions, ordered, SLOTS)
    with _session(title, steps) as bar:
        return network_of(_model(recipe, env, seed).learn(steps, bar), env.layout)


def _model(recipe: Recipe, env: VecEnv, seed: int) -> BaseAlgorithm:
    settings = copy.deepcopy(recipe.settings)
    if "n_epochs" in settings:  # Minibatches must divide a rollout.
        settings["batch_size"] = settings["batch_size"] // SLOTS * env.num_envs
    model = _ALGORITHMS[recipe.algorithm](env, seed=seed, device="cpu", **settings)
    model.set_logger(Logger(None, []))  # The default one leaves a folder behind.
    return model


@contextmanager
def _session(title: str | None, steps: int) -> Iterator[BaseCallback]:
    """One thread, so that weights do not depend on the cores. The global generators, which SB3 seeds, are put back."""
    columns = TextColumn(title or "", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True, quiet=title is None), disable=title is None)
    with _GLOBAL_STATE, torch.random.fork_rng(devices=[]), bar:
        threads, of_python, of_numpy = torch.get_num_threads(), random.getstate(), np.random.get_state()  # noqa: NPY002
        torch.set_num_threads(1)
        try:
            yield _Advance(partial(bar.update, bar.add_task("", total=steps)))
        finally:
            torch.set_num_threads(threads)
            random.setstate(of_python)
            np.random.set_state(of_numpy)  # noqa: NPY002


class _Advance(BaseCallback):
    def __init__(self, show: Callable[..., None]) -> None:
        super().__init__()
        self._show = show

    def _on_step(self) -> bool:
        self._show(completed=self.num_timesteps)
        return True


class _WithoutType(VecEnvWrapper):
    """Drops the payoff type from the end of observations, since a learner is not told it."""

    def __init__(self, env: VecEnv, layout: Layout) -> None:
        super().__init__(env, Box(-1, 1, (layout.features,), np.float32))
        self._shown = np.s_[..., : layout.features]

    def reset(self) -> Any:
        return np.asarray(self.venv.reset())[self._shown]

    def step_wait(self) -> Any:
        observations, rewards, ended, infos = self.venv.step_wait()
        for slot in np.flatnonzero(ended):
            infos[slot]["terminal_observation"] = infos[slot]["terminal_observation"][self._shown]
        return np.asarray(observations)[self._shown], rewards, ended, infos
