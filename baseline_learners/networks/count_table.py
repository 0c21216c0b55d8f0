"""Tables of how often each action followed each short history."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from baseline_learners.core.calibration import Batch, Calibration
from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.parameters import Value, array_parameter, count_parameter, parameter
from baseline_learners.networks.inputs import payoff_cuts
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Doubles, Floats, Indices, Ints, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat

_LEVELS = 3
_POOLED_CELLS, _PERSONAL_CELLS = 2**18, 2**12
_DEEPEST = 4
_SMOOTHINGS, _TRUSTS = (2.0, 8.0, 32.0), (2.0, 6.0, 20.0, 100.0)


class CountTable(Learner):
    """Forecast from how often people chose each action after the same last few actions and payoffs.

    This is a statistical rival for rules of learning, and it comes from no paper. It means nothing until it is fitted.

    A context is the player's last ``depth`` actions in this match, each with the level of its payoff. Fitting counts
    the choices n that followed each context among all people, and smooths them toward the context that is one round
    shorter:

        p_j = (n_j + smoothing p_j(shorter)) / (n + smoothing)

    The learner also counts this person's own choices m so far, by their last ``own_depth`` rounds. It forecasts:

        (m_j + trust p_j) / (m + trust)

    The four settings are chosen by fitting to half of the calibration units and scoring on the others, both ways round.

    Parameters
    ----------
    depth : int, default 1
        The rounds in a context of the table for all people.
    own_depth : int, default 1
        The rounds in a context of the person's own table. With 0, the person's own choices are not counted.
    smoothing : float, default 8
        How many choices the shorter context is worth.
    trust : float, default 20
        How many of the person's own choices the table for all people is worth.
    cuts : array
        The payoffs at which one level ends and the next begins. Fitting gives each payoff a level of its own if there
        are at most eight, and otherwise makes three levels that are about equally common.
    table : array
        The probabilities p, as (context, action). By default all actions are equally likely.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=30), "inertia(stay=0.9)", sessions=20)
    >>> evaluation.fit(data, "count-table", intervals=False, workers=1).value < 0.4
    True
    """

    depth: int = count_parameter(1, 1, _DEEPEST)
    own_depth: int = count_parameter(1, 0, _DEEPEST)
    smoothing: Value = parameter(8, 1e-6, 1e6, search=False)
    trust: Value = parameter(20, 1e-6, 1e6, search=False)
    cuts: Doubles = array_parameter()
    table: Doubles = array_parameter()

    def objection(self, seat: Seat) -> str | None:
        if self.table.size and seat.actions > self.table.shape[-1]:
            return f"has a table for {self.table.shape[-1]} actions, and cannot play {seat.actions}"
        return too_many_cells(_symbols(seat.actions, self.cuts) ** max(self.own_depth, 1) * seat.actions)

    def reset(self) -> None:
        actions = self.seat.actions
        self._base = _symbols(self.table.shape[-1] or actions, self.cuts)
        shares = self.table[:, :actions] if self.table.size else np.ones((1, actions))
        # A tuple, so that it is not taken for a state with one entry a lane.
        self._pooled = ((shares / shares.sum(axis=1, keepdims=True)).astype(np.float32),)
        self._context: Ints = lane_array(self.lanes, np.int32)
        self._own = lane_array((self._base**self.own_depth, actions, self.lanes))

    def probabilities(self) -> Floats:
        forecast: Floats = _forecast(self._pooled[0], self._own, self._context, self.trust)
        return forecast

    def update(self, feedback: Feedback) -> None:
        if self.own_depth:
            self._own[self._context % len(self._own), feedback.action, np.arange(self.lanes)] += 1
        remembered = max(len(self._pooled[0]), len(self._own))
        self._context[:] = _following(self._context, feedback, self.cuts, self._base, remembered)

    def fit_to(self, calibration: Calibration) -> dict[str, Any]:
        if not calibration.batches:
            raise InputError(f"{self.name} counts people's choices, so it cannot be fitted to overall frequencies")
        cuts = self.cuts if "cuts" in self.given else payoff_cuts(calibration.batches, _LEVELS)
        actions = max(batch.seat.actions for batch in calibration.batches)
        learner, units = self.replace(cuts=cuts), calibration.units

        def counted(settings: Any, source: Calibration) -> Any:
            return settings.replace(table=_table(source.batches, cuts, actions, settings.depth, settings.smoothing))

        if len(units) > 1:
            halves = [calibration.of_units(units[first::2]) for first in (0, 1)]

            def loss(settings: Any) -> float:
                return sum(
                    halves[1 - each].by_unit(counted(settings, halves[each]), rough=True).sum() for each in (0, 1)
                )

            for choices in self._choices(_symbols(actions, cuts), actions):
                learner = self._best(learner, choices, loss)
        return dict(counted(learner, calibration).parameters)

    def _choices(self, base: int, actions: int) -> Iterator[list[dict[str, Any]]]:
        """The settings to try, in steps. Each step starts from the best of the one before."""
        deep = [depth for depth in range(1, _DEEPEST + 1) if depth == 1 or base**depth * actions <= _POOLED_CELLS]
        own = [depth for depth in (1, 2) if depth == 1 or base**depth * actions <= _PERSONAL_CELLS]
        yield [{"depth": depth} for depth in deep]
        yield [{"own_depth": depth, "trust": trust} for depth in own for trust in _TRUSTS]
        yield [{"smoothing": each} for each in _SMOOTHINGS]

    def _best(self, learner: Any, choices: Iterable[dict[str, Any]], loss: Callable[[Any], float]) -> Any:
        allowed = {tuple(item for item in each.items() if item[0] not in self.given): None for each in choices}
        candidates = [learner.replace(**dict(each)) for each in allowed]
        return min(candidates, key=loss) if len(candidates) > 1 else candidates[0]


class MemoryOne(CountTable):
    """Forecast from how often people chose each action after the same last action and payoff.

    In a 2x2 game whose payoffs differ, the last action and payoff reveal what both players did. This is then the
    memory-one strategy that fits all people best. It is a `CountTable` that looks back one round and treats everybody
    alike, and it means nothing until it is fitted.

    Parameters
    ----------
    depth, own_depth, trust
        These are held at 1, 0 and 20.
    smoothing, cuts, table
        See `CountTable`.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=30), "inertia(stay=0.9)", sessions=20)
    >>> evaluation.fit(data, "memory-one", intervals=False, workers=1).learner.table.shape
    (9, 2)
    """

    def __init__(self, **given: Any) -> None:
        super().__init__(**{"depth": 1, "own_depth": 0, "trust": 20, **given})


def _symbols(actions: int, cuts: Doubles) -> int:
    """One for each action and level of payoff, and 0 for a round before the match began."""
    return 1 + actions * (len(cuts) + 1)


def _following(context: Ints | Indices, seen: Any, cuts: Doubles, base: int, contexts: int) -> Indices:
    """A context is a number with a digit for each round. The latest round is the last digit."""
    symbol = 1 + seen.action * (len(cuts) + 1) + np.searchsorted(cuts, seen.payoff)
    return np.where(seen.match_over, 0, (context.astype(int) * base + symbol) % contexts)


def _table(batches: Sequence[Batch], cuts: Doubles, actions: int, depth: int, smoothing: float) -> Doubles:
    base = _symbols(actions, cuts)
    counts = np.zeros((base**depth, actions))
    for batch in batches:
        context = np.zeros(len(batch.unit), int)
        for step, (scored, seen) in enumerate(zip(batch.scored, batch.seen, strict=True)):
            np.add.at(counts, (context[scored], batch.action[step, scored]), 1)
            context = np.where(seen, _following(context, batch.feedback(step), cuts, base, len(counts)), context)
    table = np.full((1, actions), 1 / actions)
    for rounds in range(depth + 1):
        after = counts.reshape(-1, base**rounds, actions).sum(axis=0)
        shorter = np.tile(table, (len(after) // len(table), 1))
        table = (after + smoothing * shorter) / (after.sum(axis=1, keepdims=True) + smoothing)
    return table


@kernel
def _forecast(pooled: Floats, own: Floats, context: Ints, trust: Floats) -> Floats:
    forecast = np.empty(own.shape[1:], np.float32)
    for lane in range(context.size):
        everyones, mine = pooled[context[lane] % len(pooled)], own[context[lane] % len(own), :, lane]
        total = mine.sum() + trust[lane]
        for action in range(len(forecast)):
            forecast[action, lane] = (mine[action] + trust[lane] * everyones[action]) / total
    return forecast
