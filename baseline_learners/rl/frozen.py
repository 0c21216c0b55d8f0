"""Agents that are trained on the game itself and then play with fixed weights."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import Value, count_parameter
from baseline_learners.rl import recipes
from baseline_learners.rl.agent import NetworkLearner, temperature_parameter
from baseline_learners.rl.network import Network
from baseline_learners.rl.storage import stored_or_trained
from limited_info_envs.core.checks import InputError
from limited_info_envs.games.chance import Chance
from limited_info_envs.games.design import Design
from limited_info_envs.games.protocol import MAX_MEMORY
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task


class Frozen(NetworkLearner):
    """Trained by self-play in the game that it is prepared for, seeing its last ``memory`` actions and payoffs.

    A learner is told its `Seat` and not its position, so equal seats share a network and different ones have their own.
    """

    recipe: ClassVar[recipes.Recipe]

    steps: int = recipes.steps_parameter(100_000)
    memory: int = count_parameter(1, 0, MAX_MEMORY)
    seed: int = recipes.seed_parameter()
    seeds: int = recipes.seeds_parameter()

    _trained_for: tuple[object, ...] = ()
    _by_seat: Mapping[Seat, Sequence[Network]] = {}

    @property
    def hints(self) -> Hints:
        training = f"self-play; {recipes.budget(self.steps, self.seed, self.seeds)}"
        note = f"{self.name}: trained on the game, then frozen ({training})."
        return Hints(notes=[note])

    def bound_to(self, task: Task) -> Self:
        design = task.design
        if not task.settles_game or self._trained_for == (design, *self._training):
            return self
        prepared = copy.copy(self)
        prepared._trained_for, prepared._by_seat = (design, *self._training), {}
        if design is not None:
            seats = design.role_seats()
            kinds = list(dict.fromkeys(seats))
            teams = [kinds.index(seats[role]) for role in design.game.roles]
            own = design.with_protocol(feedback="own", memory=self.memory)
            by_seed = [
                self._trained(own, teams, seed, task.progress) for seed in range(self.seed, self.seed + self.seeds)
            ]
            prepared._by_seat = dict(zip(kinds, zip(*by_seed, strict=True), strict=True))
        return prepared

    def objection(self, seat: Seat) -> str | None:
        if self._trained_for and not self._by_seat:
            return "trains on the game, which is not known here; meta-rl and the -scratch agents need none"
        return None

    def networks_for(self, seat: Seat) -> Sequence[Network]:
        if seat not in self._by_seat or self._trained_for[1:] != self._training:
            raise InputError(f"{self.name} has not been trained for this seat; start what bound_to(task) returns")
        return self._by_seat[seat]

    @property
    def _training(self) -> tuple[object, ...]:
        return self.steps, self.memory, self.seed, self.seeds

    def _trained(self, design: Design, teams: list[int], seed: int, progress: bool) -> list[Network]:
        """A network for each team, given the team of each seat."""
        title = f"Training {self.name} on {design.name}, seed {seed}" if progress else None
        train = partial(self._train, design, teams, seed, title)
        game = design.game
        if not game.can_list or (isinstance(game.chance, Chance) and not game.is_small):
            return train()  # Only a list of all payoffs tells such games apart.
        protocol = asdict(design.protocol)
        del protocol["knows_game"]  # It does not change what an agent observes.
        description = {
            "payoffs": [hashlib.sha256(each.table.tobytes()).hexdigest() for each in design.games],
            "actions": game.actions,
            "roles": game.roles,
            "protocol": protocol,
            "teams": teams,
            "recipe": asdict(self.recipe),
            "steps": self.steps,
            "seed": seed,
        }
        if isinstance(game.chance, Chance):
            by_draw = np.array([each.table_by_draw() for each in design.games])
            description["chance"] = game.chance.probabilities, hashlib.sha256(by_draw.tobytes()).hexdigest()
        elif game.chance is not None:
            description["chance"] = type(game).__name__
        return stored_or_trained(description | self._further_settings(), train)

    def _further_settings(self) -> dict[str, Any]:
        return {}

    def _train(self, design: Design, teams: list[int], seed: int, title: str | None) -> list[Network]:
        from baseline_learners.rl.sb3.training import train_on_game

        return train_on_game(self.recipe, design, teams, self.steps, seed, title)


class FrozenPPO(Frozen):
    """Proximal policy optimisation (PPO), trained by self-play in the game and then frozen.

    Each player is one of ``seeds`` networks, and plays softmax(logits / temperature). The algorithm is the ``PPO`` of
    Stable-Baselines3, which the ``rl`` extra installs. Trained networks are stored and reused.

    Parameters
    ----------
    temperature : float, default 1
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
    steps : int, default 100_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    memory : int, default 1
        The number of its latest actions and payoffs that the network sees.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    The agent trains when it first meets the game. This budget is far too small to learn from, and only keeps the
    example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import FrozenPPO
    >>> agent = FrozenPPO(steps=256, seeds=1)
    >>> result = evaluation.simulate(lie.chicken(rounds=10), agent, runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    >>> print(agent.hints.notes[0])
    ppo: trained on the game, then frozen (self-play; 256 steps, seed 0).
    """

    name, recipe = "ppo", recipes.PPO


class FrozenA2C(Frozen):
    """Advantage actor-critic (A2C), trained by self-play in the game and then frozen.

    Each player is one of ``seeds`` networks, and plays softmax(logits / temperature). The algorithm is the ``A2C`` of
    Stable-Baselines3, which the ``rl`` extra installs. Trained networks are stored and reused.

    Parameters
    ----------
    temperature : float, default 1
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
    steps : int, default 100_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    memory : int, default 1
        The number of its latest actions and payoffs that the network sees.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    The agent trains when it first meets the game. This budget is far too small to learn from, and only keeps the
    example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import FrozenA2C
    >>> agent = FrozenA2C(steps=256, seeds=1)
    >>> result = evaluation.simulate(lie.chicken(rounds=10), agent, runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    >>> print(agent.hints.notes[0])
    a2c: trained on the game, then frozen (self-play; 256 steps, seed 0).
    """

    name, recipe = "a2c", recipes.A2C


class FrozenDQN(Frozen):
    """A deep Q-network (DQN), trained by self-play in the game and then frozen.

    It plays 0.95 softmax(Q / temperature) + 0.05 / actions, which at temperature 0 is its own epsilon-greedy rule.

    Each player is one of ``seeds`` networks. The algorithm is the ``DQN`` of Stable-Baselines3, which the ``rl`` extra
    installs. Trained networks are stored and reused.

    Parameters
    ----------
    temperature : float, default 0
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
    steps : int, default 100_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    memory : int, default 1
        The number of its latest actions and payoffs that the network sees.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    The agent trains when it first meets the game. This budget is far too small to learn from, and only keeps the
    example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import FrozenDQN
    >>> agent = FrozenDQN(steps=256, seeds=1)
    >>> result = evaluation.simulate(lie.chicken(rounds=10), agent, runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    >>> print(agent.hints.notes[0])
    dqn: trained on the game, then frozen (self-play; 256 steps, seed 0).
    """

    name, recipe = "dqn", recipes.DQN

    temperature: Value = temperature_parameter(0.0)


class FrozenRecurrentPPO(Frozen):
    """PPO with a recurrent network (an LSTM), trained by self-play in the game and then frozen.

    Each player is one of ``seeds`` networks, and plays softmax(logits / temperature). The algorithm is the
    ``RecurrentPPO`` of SB3-Contrib, which the ``rl`` extra installs. Trained networks are stored and reused.

    Parameters
    ----------
    temperature : float, default 1
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
    steps : int, default 100_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    memory : int, default 1
        The number of its latest actions and payoffs that the network sees.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    The agent trains when it first meets the game. This budget is far too small to learn from, and only keeps the
    example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import FrozenRecurrentPPO
    >>> agent = FrozenRecurrentPPO(steps=256, seeds=1)
    >>> result = evaluation.simulate(lie.chicken(rounds=10), agent, runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    >>> print(agent.hints.notes[0])
    recurrent-ppo: trained on the game, then frozen (self-play; 256 steps, seed 0).
    """

    name, recipe = "recurrent-ppo", recipes.RECURRENT_PPO
