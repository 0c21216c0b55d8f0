"""The random games in which an agent learns how to learn."""

from dataclasses import dataclass

import numpy as np

from limited_info_envs.core.compiled import Doubles


@dataclass(frozen=True)
class Family:
    """Two players with a table each. For own action a and the other's b, a round pays

        sqrt(1 - w) own(a) + sqrt(w) joint(a, b) + s e

    rescaled so that the table has mean 0 and variance 1. ``own``, ``joint`` and e are standard normal. w, the other's
    influence, is uniform from 0 (a bandit) to 1, and s is the square of such a draw. Where actions are ordered, ``own``
    and ``joint`` are smooth, over a distance of a tenth to a half of all actions.
    """

    actions: int
    ordered: bool
    rounds: int = 50

    def draw(self, random: np.random.Generator, players: int) -> tuple[Doubles, Doubles]:
        """Tables (player, own action, other's action), and each player's s."""
        count = self.actions
        own, joint = random.normal(size=(players, count, 1)), random.normal(size=(players, count, count))
        if self.ordered:
            distance = np.subtract.outer(np.arange(count), np.arange(count)) / count
            blur = np.exp(-((distance / random.uniform(0.1, 0.5, (players, 1, 1))) ** 2))
            blur /= np.linalg.norm(blur, axis=2, keepdims=True)
            own, joint = blur @ own, blur @ joint @ blur.swapaxes(1, 2)
        influence = random.random((players, 1, 1))
        tables = np.sqrt(1 - influence) * own + np.sqrt(influence) * joint
        tables -= tables.mean(axis=(1, 2), keepdims=True)
        return tables / (tables.std(axis=(1, 2), keepdims=True) + 1e-12), random.random(players) ** 2
