"""An agent that seeks payoffs, but pays for each departure from how people play."""

import hashlib
from dataclasses import asdict, replace
from typing import Any, Self

from baseline_learners.core.hints import Hints
from baseline_learners.core.parameters import option
from baseline_learners.networks.generalist.learner import MOST_LANES, Generalist
from baseline_learners.networks.generalist.shipped import STUDIES, leaving_out, shipped
from baseline_learners.rl import recipes
from baseline_learners.rl.frozen import Frozen
from baseline_learners.rl.network import Network
from baseline_learners.rl.views import anchor_seat, anchor_view
from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.design import Design
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import only_in


class AnchoredPPO(Frozen):
    """Recurrent PPO, trained against varied partners in the game, held near the `Generalist` and then frozen.

    An LSTM gives a correction c_j to the unadapted generalist's probabilities g_j, and the agent plays

        p_j in proportion to exp((log g_j + c_j) / temperature)

    Training maximises the reward less ``anchoring`` times the Kullback-Leibler divergence of p from g in each decision.
    Rewards run from -1 to 1. The partners are generalists, hill climbers, reinforcement learners and habitual players.
    The idea is that of human-regularised RL (Jacob et al. 2022). It needs the ``rl`` extra.

    Parameters
    ----------
    temperature : float, default 1
        What the logits are divided by before the softmax.
    anchoring : float, default 0.3
        The price of departing from the generalist: 0.01, 0.03, 0.1, 0.3, 1 or 3.
    left_out : str, optional
        A public data set that the generalist must not have seen. Scoring on one sets this for you.
    steps : int, default 100_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    memory : int, default 1
        The number of its latest actions and payoffs that the LSTM sees.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    This budget is far too small to learn from, and only keeps the example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import AnchoredPPO
    >>> result = evaluation.simulate(lie.chicken(rounds=10), AnchoredPPO(steps=256, seeds=1), runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    """

    name, recipe = "anchored-rl", recipes.RECURRENT_PPO

    anchoring: float = option(0.3, 0.01, 0.03, 0.1, 1, 3)
    left_out: str | None = option(None, *STUDIES)

    @property
    def hints(self) -> Hints:
        """Its note says what it was trained on."""
        training = recipes.budget(self.steps, self.seed, self.seeds)
        anchor = f"a generalist that never saw {self.left_out}" if self.left_out else "the generalist"
        note = f"{self.name}: trained on the game against varied partners, near {anchor}, then frozen ({training})."
        return Hints(notes=[note], most_lanes=MOST_LANES)

    def bound_to(self, task: Task) -> Self:
        """A copy that is trained for the game, and whose generalist never saw the task's public data sets."""
        if task.studies:
            return leaving_out(self, task.studies).bound_to(replace(task, studies=()))
        return super().bound_to(task)

    def objection(self, seat: Seat) -> str | None:
        """Why it cannot take this seat, or ``None`` if it can."""
        return super().objection(seat) or self._generalist.objection(seat)

    def reset(self) -> None:
        """Forget the history."""
        if "_anchor" in vars(self):
            self._anchor.reset()
        else:
            self._anchor: Generalist = self._generalist.start(anchor_seat(self.seat), self.streams)
        super().reset()

    def observe(self, feedback: Feedback) -> None:
        """Bring the view and the generalist to the next decision. Both get only the player's own payoff."""
        super().observe(feedback)
        self._anchor.update(Feedback(feedback.action, feedback.payoff, feedback.match_over))

    def update_lanes(self, feedback: Feedback, lanes: Mask) -> None:
        """`update` only these lanes."""
        with only_in(self._anchor, lanes), only_in(self, lanes):
            self.update(feedback)

    def reset_lanes(self, lanes: Mask) -> None:
        """`reset` only these lanes."""
        with only_in(self._anchor, lanes), only_in(self, lanes):
            self.reset()

    @property
    def _generalist(self) -> Generalist:
        return Generalist(adapt=False, left_out=self.left_out)

    @property
    def _training(self) -> tuple[object, ...]:
        return *super()._training, self.anchoring, self.left_out

    def _logits(self) -> list[Floats]:
        anchor = anchor_view(self._anchor)
        return [anchor + correction for correction in super()._logits()]

    def _further_settings(self) -> dict[str, Any]:
        weights = hashlib.sha256(b"".join(each.tobytes() for each in shipped(self.left_out))).hexdigest()
        return {"recipe": asdict(recipes.anchored(self.anchoring)), "generalist": weights}

    def _train(self, design: Design, teams: list[int], seed: int, title: str | None) -> list[Network]:
        from baseline_learners.rl.sb3.training import train_anchored

        recipe = recipes.anchored(self.anchoring)
        return train_anchored(recipe, design, teams, self._generalist, self.steps, seed, title)
