"""Reinforcement-learning agents as learners. Only the subpackage ``sb3``, which trains them, imports torch."""

from baseline_learners.rl.agent import Agent
from baseline_learners.rl.anchored import AnchoredPPO
from baseline_learners.rl.frozen import FrozenA2C, FrozenDQN, FrozenPPO, FrozenRecurrentPPO
from baseline_learners.rl.meta import MetaTrained
from baseline_learners.rl.scratch import ScratchA2C, ScratchDQN, ScratchPPO

__all__ = [
    "Agent",
    "AnchoredPPO",
    "FrozenA2C",
    "FrozenDQN",
    "FrozenPPO",
    "FrozenRecurrentPPO",
    "MetaTrained",
    "ScratchA2C",
    "ScratchDQN",
    "ScratchPPO",
]
