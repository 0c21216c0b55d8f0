"""An agent that has learned how to learn, and meets the game for the first time."""

import copy
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Self

from baseline_learners.core.hints import Hints
from baseline_learners.rl import recipes
from baseline_learners.rl.agent import NetworkLearner
from baseline_learners.rl.extra import require_extra
from baseline_learners.rl.network import Network
from baseline_learners.rl.storage import stored_or_trained
from baseline_learners.rl.views import blank_moments, next_novice_view
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task

MAX_ACTIONS = 128


class MetaTrained(NetworkLearner):
    """PPO with an LSTM, trained by self-play in `random_games`. It learns a new game in its memory alone.

    Of that game it knows only the number of actions and whether they are ordered.

    Each player is one of ``seeds`` networks, and plays softmax(logits / temperature). The algorithm is the
    ``RecurrentPPO`` of SB3-Contrib, which the ``rl`` extra installs. Trained networks are stored and reused.

    Parameters
    ----------
    temperature : float, default 1
        What the network's outputs are divided by before the softmax. At 0 the largest output wins, and ties are shared.
    steps : int, default 750_000
        The number of decisions that each network is trained on, rounded up to a whole rollout.
    seed : int, default 0
        The first training seed.
    seeds : int, default 3
        The number of networks that are trained, with consecutive seeds. Each player is one of them.

    Examples
    --------
    The agent trains when it first meets a game with this many actions. This budget is far too small to learn from, and
    only keeps the example quick.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> from baseline_learners.rl import MetaTrained
    >>> agent = MetaTrained(steps=256, seeds=1)
    >>> result = evaluation.simulate(lie.chicken(rounds=10), agent, runs=10, workers=1)
    >>> result.frequencies.shape  # (round, role, action)
    (10, 2, 2)
    >>> print(agent.hints.notes[0])
    meta-rl: meta-trained on random games, and new to this one (RecurrentPPO; 256 steps, seed 0).
    """

    name = "meta-rl"

    steps: int = recipes.steps_parameter(750_000)
    seed: int = recipes.seed_parameter()
    seeds: int = recipes.seeds_parameter()

    _progress = False
    _awaits_seats = False

    def __init__(self, **given: object) -> None:
        super().__init__(**given)
        # Copies share this, and a pickle carries it to worker processes.
        self._known: dict[tuple[int, bool, int, int], Network] = {}

    @property
    def hints(self) -> Hints:
        """Its note says what it was trained on."""
        training = recipes.budget(self.steps, self.seed, self.seeds)
        note = f"{self.name}: meta-trained on random games, and new to this one (RecurrentPPO; {training})."
        return Hints(notes=[note])

    def bound_to(self, task: Task) -> Self:
        """A copy that holds networks for the seats of the design. Without one, training waits until a seat is known."""
        if not task.settles_game:
            return self
        require_extra()
        prepared = copy.copy(self)
        prepared._progress, prepared._awaits_seats = task.progress, task.game_is_unknown
        for seat in task.design.role_seats() if task.design else ():
            if self.objection(seat) is None:
                prepared.networks_for(seat)
        return prepared

    def objection(self, seat: Seat) -> str | None:
        if seat.actions > MAX_ACTIONS:
            return f"takes at most {MAX_ACTIONS} actions; got {seat.actions:,}"
        if self._awaits_seats:  # Here and once, not later in every worker.
            self.networks_for(seat)
        return None

    def networks_for(self, seat: Seat) -> Sequence[Network]:
        ordered = bool(seat.ordered and seat.actions > 2)
        return [self._network(seat.actions, ordered, seed) for seed in range(self.seed, self.seed + self.seeds)]

    def reset(self) -> None:
        super().reset()
        self._moments = blank_moments(self.lanes)

    def observe(self, feedback: Feedback) -> None:
        self._view, _ = next_novice_view(self._networks[0].layout, self._view, feedback, self._moments)

    def _network(self, actions: int, ordered: bool, seed: int) -> Network:
        if (key := (actions, ordered, self.steps, seed)) not in self._known:
            title = f"Training {self.name} for {actions} actions, seed {seed}" if self._progress else None
            recipe = recipes.meta(actions)
            description = {
                "random_games": [actions, ordered],
                "recipe": asdict(recipe),
                "steps": self.steps,
                "seed": seed,
            }
            (self._known[key],) = stored_or_trained(description, partial(_train, recipe, *key, title))
        return self._known[key]


def _train(
    recipe: recipes.Recipe, actions: int, ordered: bool, steps: int, seed: int, title: str | None
) -> list[Network]:
    from baseline_learners.rl.sb3.training import train_on_family

    return [train_on_family(recipe, actions, ordered, steps, seed, title)]
