"""From a Stable-Baselines3 model to a learner."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Discrete
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor, MlpExtractor
from stable_baselines3.dqn.policies import DQNPolicy

from baseline_learners.networks.layers import ACTIVATIONS
from baseline_learners.rl.agent import Agent
from baseline_learners.rl.network import Network
from limited_info_envs import InputError, design_of
from limited_info_envs.core.checks import listed
from limited_info_envs.core.compiled import Floats
from limited_info_envs.lanes.observer import Layout


def as_learner(model: BaseAlgorithm | Sequence[BaseAlgorithm], env: object, agent: str = "player_0") -> Agent:
    """Copy the weights of a Stable-Baselines3 model into a learner that can be simulated and scored.

    Parameters
    ----------
    model
        A PPO, A2C, DQN or RecurrentPPO model with an ``MlpPolicy`` or ``MlpLstmPolicy``. A list of models, such as one
        for each seed, gives a player who is any one of them.
    env
        The environment that the model was trained in. The learner keeps its memory and level of feedback.
    agent
        The name of the agent that the model played.

    Returns
    -------
    Agent
        A learner with fixed weights, which plays any game with as many actions.

    Examples
    --------
    >>> from stable_baselines3 import A2C
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl.sb3 import SelfPlayVecEnv, as_learner
    >>> env = lie.chicken(rounds=10)
    >>> model = A2C("MlpPolicy", SelfPlayVecEnv(env, 4), seed=0).learn(40)
    >>> result = evaluation.simulate(env, [as_learner(model, env), "reinforcement"], runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    """
    design = design_of(env)
    layout, (seat, _) = Layout.of(design), design.place_of(agent)
    if layout.types:
        raise InputError("a learner is not told its payoff type, which this model observes; train it without types")
    models = model if isinstance(model, list | tuple) else [model]
    networks = [network_of(each, layout, design.pace[seat]) for each in models]
    if wrong := {network.actions for network in networks} - {design.game.actions[seat]}:
        raise InputError(f"the model has {wrong.pop()} actions, but {agent} has {design.game.actions[seat]}")
    return Agent.of(networks)


def network_of(model: Any, layout: Layout, pace: int = 1) -> Network:
    modules, exploration = _acting_modules(model), getattr(model, "exploration_rate", None)
    if model.observation_space.shape != (layout.features,):
        raise InputError(
            f"the model observes {model.observation_space.shape}, but this environment shows ({layout.features},); "
            "pass the one that it was trained in, with the same memory and feedback"
        )
    _require_raw_observations(model, layout)
    return as_network(modules, getattr(model.policy, "lstm_actor", None), layout, pace, exploration)


def as_network(modules: list[Any], lstm: Any, layout: Layout, pace: int, exploration: float | None = None) -> Network:
    between = {type(module).__name__ for module in modules[1::2]}
    if (
        len(between) > 1
        or between - set(ACTIVATIONS)
        or any(type(each) is not torch.nn.Linear for each in modules[::2])
    ):
        raise InputError(f"layers must be linear, with one of {listed(ACTIVATIONS)} between them; got {modules}")
    gates = (
        [] if lstm is None else [_layer([of_input, own], sum(biases)) for of_input, own, *biases in lstm.all_weights]
    )
    dense = [_layer([linear.weight], linear.bias) for linear in modules[::2]]
    if not all(np.isfinite(layer).all() for layer in gates + dense):
        raise InputError("the model's weights must be finite; its training has diverged")
    exploration = None if exploration is None else float(exploration)
    return Network(layout, pace, tuple(gates), tuple(dense), between.pop() if between else "Identity", exploration)


def _require_raw_observations(model: Any, layout: Layout) -> None:
    """A saved model loses its ``VecNormalize``, but keeps the last observations that it saw with and without it."""
    if (wrapper := model.get_vec_normalize_env()) is not None:
        normalised = wrapper.norm_obs
    elif model._last_original_obs is None:
        normalised = False
    elif model._last_obs is None:
        raise InputError(
            "the model was trained under VecNormalize, and loading it with env= erased the sign of whether its "
            "observations were normalised; load it without env="
        )
    else:  # Normalising leaves nothing at exactly 1, whereas somebody can always act.
        normalised = not (np.asarray(model._last_obs)[:, layout.history : layout.history + 2] == 1).any()
    if normalised:
        raise InputError("observations already lie between -1 and 1; train with VecNormalize(norm_obs=False)")


def _acting_modules(model: Any) -> list[Any]:
    """What lies between the observation, or the LSTM, and the outputs."""
    policy = getattr(model, "policy", None)
    if isinstance(policy, DQNPolicy) and type(policy.q_net.features_extractor) is FlattenExtractor:
        return list(policy.q_net.q_net)
    if (
        isinstance(policy, ActorCriticPolicy)
        and isinstance(policy.action_space, Discrete)
        and type(policy.pi_features_extractor) is FlattenExtractor
        and type(policy.mlp_extractor) is MlpExtractor
    ):
        return [*policy.mlp_extractor.policy_net, policy.action_net]
    raise InputError(
        "expected a PPO, A2C, DQN or RecurrentPPO model with discrete actions and an MlpPolicy or MlpLstmPolicy, "
        f"without a features extractor of its own; got {model!r}"
    )


def _layer(weights: list[torch.Tensor], bias: Any) -> Floats:
    with torch.no_grad():
        column = torch.zeros_like(weights[0][:, 0]) + (0 if bias is None else bias)
        return torch.column_stack([*weights, column]).cpu().numpy().astype(np.float32)
