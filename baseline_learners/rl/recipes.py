"""How each built-in agent is trained. The settings were chosen for reward and speed, on no human data."""

from dataclasses import dataclass
from typing import Any

from baseline_learners.core.parameters import count_parameter

SLOTS = 128
"""The players from whom a network learns side by side."""


@dataclass(frozen=True)
class Recipe:
    algorithm: str
    settings: dict[str, Any]
    """Arguments of the Stable-Baselines3 class. PPO's ``batch_size`` is for `SLOTS` slots, and scales with them."""


def seed_parameter() -> Any:
    """The first training seed."""
    return count_parameter(0, 0, 2**31)


def seeds_parameter() -> Any:
    """How many seeds are trained."""
    return count_parameter(3, 1, 100)


def steps_parameter(default: int) -> Any:
    """The decisions that a network is trained on, rounded up to a whole rollout."""
    return count_parameter(default, 1, 10**10)


def budget(steps: int, seed: int, seeds: int) -> str:
    return f"{steps:,} steps, " + (f"seeds {seed} to {seed + seeds - 1}" if seeds > 1 else f"seed {seed}")


_SHARED = {"gamma": 0.9, "learning_rate": 0.003}
_PPO = {**_SHARED, "n_steps": 16, "batch_size": 8 * SLOTS, "n_epochs": 4, "gae_lambda": 0.8, "ent_coef": 0.01}
_SMALL = {"policy_kwargs": {"net_arch": [16, 16]}}

PPO = Recipe("PPO", {**_PPO, **_SMALL})
A2C = Recipe("A2C", {**_SHARED, **_SMALL, "gae_lambda": 0.8, "ent_coef": 0.01, "normalize_advantage": True})
DQN = Recipe(
    "DQN",
    {
        **_SHARED,
        **_SMALL,
        "buffer_size": 200 * SLOTS,
        "batch_size": 2 * SLOTS,
        "train_freq": 1,
        "target_update_interval": 10 * SLOTS,
        "exploration_fraction": 0.5,
    },
)
RECURRENT_PPO = Recipe("RecurrentPPO", {**_PPO, "policy_kwargs": {"net_arch": [], "lstm_hidden_size": 16}})


def anchored(anchoring: float) -> Recipe:
    """The policy reports minus its divergence as its entropy. Advantages keep their scale, which sets the trade."""
    changes = {"ent_coef": anchoring, "normalize_advantage": False, "learning_rate": 0.01}
    return Recipe("AnchoredPPO", RECURRENT_PPO.settings | changes)


def meta(actions: int) -> Recipe:
    """Few actions need little memory, and a small network is much quicker to score."""
    changes = {"learning_rate": 0.01, "n_steps": 25, "batch_size": 5 * SLOTS, "n_epochs": 2, "gae_lambda": 0.5}
    network: dict[str, Any] = {"net_arch": [], "lstm_hidden_size": 16 if actions <= 4 else 32}
    return Recipe("RecurrentPPO", {**_PPO, **changes, "ent_coef": 0.04, "policy_kwargs": network})
