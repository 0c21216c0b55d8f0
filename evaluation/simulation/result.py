"""What a simulation found."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baseline_learners.core.conformance import check_once
from baseline_learners.core.names import LearnerLike, as_list, make_learner
from evaluation.simulation import saved
from evaluation.simulation.chunks import Piece, Plan
from evaluation.simulation.moments import Means, means
from evaluation.simulation.states import by_agent
from evaluation.simulation.tally import Counts
from limited_info_envs import Design, InputError
from limited_info_envs.core.compiled import Doubles, Floats, Ints, Mask
from limited_info_envs.core.on_request import OnRequest
from limited_info_envs.lanes.lineup import by_place
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import require_lanes

_MOST_SINGLE_ROUNDS, _MOST_ROWS = 100_000, 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """What the simulated players did, as `simulate` returns it.

    Parameters
    ----------
    design
        The game and protocol that were played.
    runs
        The number of independent episodes.
    seed
        The seed that was used. If you passed None, this is the one that was drawn.
    counts
        An array (match, round, role, action) of how many players chose each action, over all runs. A slow player
        counts in every round in which it holds an action.
    actions
        An array (step, agent, run) of every action, if trajectories were asked for, and otherwise None. Steps number
        the rounds of all matches in a row. The entry is -1 once a run has stopped.
    payoffs
        An array (step, agent, run) of the rewards that go with ``actions``. The entry is NaN once a run has stopped.
    period
        How many rounds share one entry of ``counts`` and `frequencies`. It is 1 unless matches are very long.
    rounds
        With ``until_stable``, an array (run,) of the rounds that each run played.
    converged
        With ``until_stable``, an array (run,) that says which runs became stable before their rounds ran out.
    _plan, _piece, _workers
        What the measures and `continued` are worked out from.

    Examples
    --------
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> result = evaluation.simulate(lie.chicken(rounds=20), "reinforcement", runs=50, workers=1, trajectories=True)
    >>> result.counts.shape, result.frequencies.shape, result.actions.shape
    ((1, 20, 2, 2), (20, 2, 2), (20, 2, 50))
    """

    design: Design
    runs: int
    seed: int
    counts: Counts
    actions: Ints | None
    payoffs: Floats | None
    period: int
    rounds: Ints | None
    converged: Mask | None
    _plan: Plan
    _piece: Piece
    _workers: int | None

    def __repr__(self) -> str:
        return saved.summary(self.runs, self.design.name, self.seed, self.mean_payoff)

    @property
    def frequencies(self) -> Doubles:
        """An array (round, role, action) of the share of a role's players who chose each action.

        All matches are pooled by the round within the match. Rounds that no run reached are left out.
        """
        return saved.frequencies_of(self.counts)

    @property
    def mean_payoff(self) -> Doubles:
        """An array (agent,) of what each agent earned in a round, on average over all runs.

        This and the other two measures cover all rounds, or those of the ``window`` that `simulate` was given.
        """
        return self._earnings.value[: len(self.design.agents)]

    @property
    def regret(self) -> Doubles:
        """An array (agent,) of how much more a round the best fixed action of each run would have paid.

        The others' play is held as it was. Regret is negative where changing actions beat every fixed one.
        """
        return self._shortfalls.value[:-1]

    @property
    def equilibrium_distance(self) -> float:
        """How much a round a player could gain by a best reply, in place of its own mix of actions.

        In each run, a player's mix is the mean of its probabilities over the rounds, and both meet the others' mixes.
        It is 0 at a pure or mixed Nash equilibrium of the stage game. This is the mean over players, which is also
        called exploitability.
        """
        return max(float(self._shortfalls.value[-1]), 0.0)

    @property
    def standard_errors(self) -> Mapping[str, Any]:
        """Those of `mean_payoff`, `regret` and `equilibrium_distance`, by name, from the spread between runs."""
        return OnRequest(
            {
                "mean_payoff": lambda: self._earnings.standard_error[: len(self.design.agents)],
                "regret": lambda: self._shortfalls.standard_error[:-1],
                "equilibrium_distance": lambda: float(self._shortfalls.standard_error[-1]),
            }
        )

    @cached_property
    def final_state(self) -> dict[str, dict[str, NDArray[Any]]]:
        """With ``keep_state``, each agent's state where its run stopped, as arrays (..., run) by name."""
        self._require_state()
        return by_agent(self._piece["kept"], list(self._plan.learners), self.design.agents, self.design.game.players)

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the counts, the measures and any trajectories. `load_result` opens them as a `SavedSimulation`.

        Regret and the distance from equilibrium are among them if you have asked for either. The learners' states are
        not, and files from elsewhere are never overwritten.
        """
        measures = ["mean_payoff", "regret", "equilibrium_distance"] if "_shortfalls" in vars(self) else ["mean_payoff"]
        window = self._plan.rules.window
        kept = ("runs", "seed", "period", "counts", "actions", "payoffs", "rounds", "converged", *measures)
        found = saved.SavedSimulation(
            game=self.design.name,
            learners=[repr(each) for each in self._plan.learners.values()],
            window=None if window is None else list(window),
            standard_errors={name: self.standard_errors[name] for name in measures},
            **{name: getattr(self, name) for name in kept},
        )
        return saved.save(found, Path(folder))

    def continued(
        self,
        rounds: int,
        learner: LearnerLike | Sequence[LearnerLike] | None = None,
        *,
        forced: Mapping[str, Sequence[ArrayLike | None]] | None = None,
        trajectories: bool = False,
        workers: int | None = None,
    ) -> "Simulation":
        """Let every run play on from where it stopped. The simulation must have been made with ``keep_state=True``.

        Runs carry on with their own random numbers, so two continuations differ only by what you change.

        Parameters
        ----------
        rounds
            How many more rounds to play.
        learner
            The same learners with other parameters, such as a learning rate of 0. They take over the state.
        forced
            For some agents, a list of what they must play in the first rounds. An entry is one action for all runs, an
            array with one for each run, or None to leave that round to the learner.
        trajectories, workers
            As in `simulate`.

        Returns
        -------
        Simulation
            That of the further rounds alone. It can be continued in turn.
        """
        self._require_state()
        plan, first = self._plan, self._plan.rules.told or self.design
        design, learners = self.design.with_protocol(rounds=rounds), plan.learners
        if learner is not None:
            learners = by_place(first, [make_learner(each).bound_to(Task(design=first)) for each in as_list(learner)])
            if [(place, type(each)) for place, each in learners.items()] != [
                (place, type(each)) for place, each in plan.learners.items()
            ]:
                raise InputError("the learners must be of the same kinds as before, and in the same places")
            for each in learners.values():
                require_lanes(each, self.runs)
        for place, each in learners.items():
            seat = first.seat(place if isinstance(place, int) else place[0])
            check_once(each, replace(seat, rounds=seat.rounds + design.protocol.rounds))
        rules = replace(plan.rules, design=design, period=period_for(design), told=first, until_stable=None)
        script = _checked_script(forced or {}, design, self.runs)
        rules = replace(rules, trajectories=trajectories, forced=script, window=None)
        return carried_out(replace(plan, rules=rules, learners=learners, earlier=self._piece["kept"]), workers)

    @cached_property
    def _earnings(self) -> Means:
        return means(self._piece["sums"], self.runs)

    @cached_property
    def _shortfalls(self) -> Means:
        """These need every action's payoff in every round, which is slow. So the runs are played again, on request."""
        rules = self._plan.rules
        again = replace(rules, shortfalls=True, trajectories=False, keep_state=bool(self._plan.earlier))
        piece = replace(self._plan, rules=again).played(self._workers)
        if not np.array_equal(piece["counts"], self.counts):
            raise InputError(
                "regret comes from playing the same runs again, but a learner played differently this time"
            )
        return means(piece["sums"], self.runs)

    def _require_state(self) -> None:
        if not self._piece["kept"]:
            raise InputError("the runs' states were not kept; call simulate() with keep_state=True")


def carried_out(plan: Plan, workers: int | None, title: str = "") -> Simulation:
    piece, rules = plan.played(workers, title), plan.rules
    trajectories = (_joined(piece["actions"], -1), _joined(piece["payoffs"], np.nan))
    ends: Any = [np.concatenate(each) if each else None for each in (piece["rounds"], piece["converged"])]
    piece["actions"], piece["payoffs"] = [], []
    return Simulation(
        rules.design,
        plan.runs,
        rules.seed,
        piece["counts"],
        *trajectories,
        rules.period,
        ends[0],
        ends[1],
        plan,
        piece,
        workers,
    )


def period_for(design: Design) -> int:
    """A power of ten that keeps the counts of a long match small."""
    rounds, period = design.protocol.rounds, 1
    while rounds > _MOST_SINGLE_ROUNDS and rounds > period * _MOST_ROWS:
        period *= 10
    return period


def _checked_script(forced: Mapping[str, Any], design: Design, runs: int) -> dict[str, list[Ints | None]]:
    script: dict[str, list[Ints | None]] = {}
    for agent, actions in forced.items():
        count = design.game.actions[design.place_of(agent)[0]]
        if not isinstance(actions, list | tuple) or len(actions) > design.protocol.rounds:
            raise InputError(f"forced takes a list for {agent}, with an entry for each of the first rounds")
        arrays = [None if each is None else np.asarray(each) for each in actions]
        for each in (each for each in arrays if each is not None):
            if each.shape not in ((), (runs,)) or each.dtype.kind not in "iu" or ((each < 0) | (each >= count)).any():
                raise InputError(
                    f"a forced action of {agent} is a whole number from 0 to {count - 1}, or one for each of "
                    f"{runs:,} runs; got {each!r:.60}"
                )
        script[agent] = [None if each is None else np.broadcast_to(each.astype(np.int32), runs) for each in arrays]
    return script


def _joined(chunks: Sequence[NDArray[Any]], missing: float) -> Any:
    """Chunks (step, agent, run) of different lengths, side by side."""
    if not chunks:
        return None
    ends = np.cumsum([chunk.shape[-1] for chunk in chunks])
    joined = np.full((max(map(len, chunks)), chunks[0].shape[1], ends[-1]), missing, chunks[0].dtype)
    for chunk, end in zip(chunks, ends, strict=True):
        joined[: len(chunk), :, end - chunk.shape[-1] : end] = chunk
    return joined
