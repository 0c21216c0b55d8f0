"""Any function or torch module of the environment's observations as a learner."""

import copy
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.rl.asking import Guard, Model
from baseline_learners.rl.views import first_view, next_round, next_view, seat_objection, waiting_views
from limited_info_envs import Design, Feedback, InputError, Seat, design_of
from limited_info_envs.core.compiled import Doubles, Floats, Mask
from limited_info_envs.lanes.observer import Layout
from limited_info_envs.lanes.policy import Task


def from_policy(
    policy: Callable[..., Any],
    env: object = None,
    *,
    state: Callable[[int], Any] | None = None,
    logits: bool = False,
    name: str = "policy",
    expensive: bool = False,
) -> Learner:
    """Turn a function or a torch module into a learner that can play and be scored on people.

    The policy is given the observations that the environment would give it, both in play and in the replay of people's
    histories. It is called for many players at once, each in a lane of its own.

    Parameters
    ----------
    policy
        It takes observations (lane, feature) and returns probabilities (lane, action). A function is given a NumPy
        array. A torch module is copied, put into evaluation mode, and given a tensor.
    env
        The environment that the policy was made for, whose memory, feedback and length it then keeps everywhere. By
        default it sees the observations of whichever game it meets. If this is one agent's environment, the policy
        refuses the game's other roles where their payoffs differ.
    state
        For a recurrent policy, a function from a number of lanes to their first state, which is an array, a tensor or
        any nest of tuples and dicts that holds them. The policy then takes ``(observations, state)`` and returns
        ``(probabilities, state)``.
    logits
        Whether the policy returns logits in place of probabilities.
    name
        The learner's name on a leaderboard.
    expensive
        Whether a call is so slow that the policy should get only step scores, and be asked once for each decision.

    Returns
    -------
    Learner
        A learner without parameters.

    Examples
    --------
    The first two features say which action was played last. This policy mostly plays it again.

    >>> import evaluation, limited_info_envs as lie
    >>> from baseline_learners import from_policy
    >>> def stay(observations):
    ...     weights = 1 + 8 * observations[:, :2]
    ...     return weights / weights.sum(axis=1, keepdims=True)
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=2), "inertia(stay=1)", sessions=1)
    >>> evaluation.forecasts(data, from_policy(stay))["p_chosen"].round(2).tolist()
    [0.5, 0.9, 0.5, 0.9]
    """
    if not callable(policy) or not (state is None or callable(state)):
        raise InputError(
            f"policy and state must be functions, or policy a torch module; got {policy!r:.80}, {state!r:.80}"
        )
    torch = sys.modules.get("torch")
    is_module = torch is not None and isinstance(policy, torch.nn.Module)
    model = Model(copy.deepcopy(policy).eval() if is_module else policy, is_module, state, logits, str(name))  # type: ignore[attr-defined]
    learner = PolicyLearner(model)
    vars(learner).update(name=str(name), hints=Hints(expensive=bool(expensive)), reads="full" if env is None else "own")
    if env is None:
        return learner
    design = design_of(env)
    fixed = learner.bound_to(Task(design=design))
    vars(fixed).update(needs=design.protocol.feedback, is_fixed=True, foreign=_foreign_seats(env, design))
    return fixed


def _foreign_seats(env: object, design: Design) -> dict[int, Seat]:
    """By role, those whose payoffs differ from the one seat that ``env`` is played from."""
    agent, game = getattr(getattr(env, "unwrapped", env), "agent", None), design.game
    if agent is None:
        return {}
    own = game.roles[design.place_of(agent)[0]]
    others = [role for role in range(game.role_count) if role != own]
    if game.is_small:
        others = [role for role in others if not np.array_equal(game.own_table(role), game.own_table(own))]
    return {role: design.seat(role) for role in others}


class PolicyLearner(Learner):
    """It builds the environment's observations from its own feedback, and asks a policy what to do."""

    layout: Layout | None = None
    actions: tuple[int, ...] = ()
    """How many the seats of its game have."""
    hints = Hints()
    is_fixed = False
    foreign: Mapping[int, Seat] = {}
    _forecast: Floats
    _memory: Doubles

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def __repr__(self) -> str:
        return f"from_policy({self.name})"

    def bound_to(self, task: Task) -> Learner:
        design = task.design
        if task.game_is_unknown and not self.is_fixed:
            raise InputError(
                f"{self.name} needs a game to say what it observes; give the game, or pass env= to from_policy"
            )
        if self.is_fixed or design is None or (self.layout, self.actions) == (Layout.of(design), design.game.actions):
            return self
        prepared = copy.copy(self)
        prepared.layout, prepared.actions = Layout.of(design), design.game.actions
        if prepared.layout.types:
            raise InputError(f"{self.name} would observe its payoff type, which a learner is not told; leave out types")
        return prepared

    def objection(self, seat: Seat) -> str | None:
        if self.layout is None:
            return None
        if self.foreign.get(seat.role) == seat:
            return f"was made for another role of this game than role {seat.role}"
        if self.model.state is not None and seat.pace > 1 and not self.layout.horizon:
            return "is recurrent, so it cannot follow a slow player in a match that ends at random"
        return seat_objection(self.layout, seat.actions if seat.actions in self.actions else self.actions[0], seat)

    def reset(self) -> None:
        if self.layout is None:
            raise InputError(f"{self.name} has not met its game; start what bound_to(task) returns")
        self._guard = Guard(self.model, self.seat, self.hints.expensive)
        self._view, self._round = first_view(self.layout, self.lanes), np.zeros(self.lanes, np.int32)
        self._think(self.model.blank_memory(self.lanes))

    def probabilities(self) -> Floats:
        return self._forecast

    def update(self, feedback: Feedback) -> None:
        self.update_where_seen(feedback, np.ones(self.lanes, np.bool_))

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        """Where the payoff is missing the clock moves on, but the policy is shown no new decision."""
        layout, pace = self.layout, self.seat.pace
        assert layout is not None
        if layout.feedback != "own" and not feedback.forgone.size:
            raise InputError(
                f"{self.name} observes {layout.feedback} feedback, but these data lack too many of the partners' "
                "choices; pass from_policy an env= with own feedback"
            )
        for waiting, lanes in waiting_views(
            layout, pace if self._memory.size else 1, self._view, feedback, self._round
        ):
            answer = self.model.ask(waiting, self._memory, self.seat.actions)
            self._memory = np.where(lanes, answer.next_memory, self._memory)
        self._round = next_round(layout, pace, self._round, feedback.match_over)
        before, self._view = self._view[: layout.history], next_view(layout, self._view, feedback, self._round)
        np.copyto(self._view[: layout.history], before, where=~seen)
        self._think(self._memory)

    def _think(self, memory: Doubles) -> None:
        self._guard(answer := self.model.ask(self._view, memory, self.seat.actions))
        self._forecast, self._memory = answer.forecast, answer.next_memory
