"""A recurrent network that is trained from nothing on the calibration units."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from baseline_learners.core.calibration import Batch, Calibration
from baseline_learners.core.choice.logit import logit_probabilities
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.parameters import array_parameter, count_parameter
from baseline_learners.networks.inputs import MOST_LEVELS, kind_of, payoff_cuts
from baseline_learners.networks.layers import LINEAR, dense_layer, in_blocks, in_gates, lstm_layer
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import TINY, Doubles, Floats
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat

_OTHER_INPUTS, _TALLIES = 7 + MOST_LEVELS, 5
_RATE = 0.2


class RecurrentNetwork(Learner):
    """Forecast with small LSTMs that were trained on the calibration units and on nothing else.

    This is a statistical rival for rules of learning, and it comes from no paper. It means nothing until it is fitted,
    which needs the ``torch`` extra. A fitted one plays without torch.

    After each decision a network sees the action, its payoff and, where people saw them, the others' mean action. It
    also sees the round, the kind of seat, and how often the player has lately repeated itself and played each action.
    Each network is trained on all but a fifth of the calibration histories, which decides when it stops. The forecast
    is the mean of the networks.

    Parameters
    ----------
    units : int, default 16
        The size of each network's memory.
    networks : int, default 5
        How many networks are trained.
    scale, cuts, seats, gates, outputs : array
        What fitting found: the mean and spread of payoffs, the cuts between their levels, the kinds of seat, and each
        network's two layers.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=20), "inertia(stay=0.9)", sessions=20)
    >>> evaluation.fit(data, "recurrent-network(networks=1)", intervals=False, workers=1).value < 0.4
    True
    """

    reads = "full"
    hints = Hints(one_estimate=True)

    units: int = count_parameter(16, 1, 256)
    networks: int = count_parameter(5, 1, 100)
    scale: Doubles = array_parameter([0, 1])
    cuts: Doubles = array_parameter()
    seats: Doubles = array_parameter()
    gates: Doubles = array_parameter()
    outputs: Doubles = array_parameter()

    def objection(self, seat: Seat) -> str | None:
        """Why it cannot take this seat, or ``None`` if it can."""
        if not self.gates.size:
            missing = 'needs torch; in a checkout of limited-info-envs, run: pip install ".[torch]"'
            return missing if find_spec("torch") is None else too_many_cells(2 * seat.actions**2)
        width = self.outputs.shape[1] if self.outputs.ndim == self.gates.ndim == 3 else 0
        shapes = [(self.networks, rows, self._inputs(width) + self.units + 1) for rows in (4 * self.units, width)]
        if [self.gates.shape, self.outputs.shape] != shapes or self.scale.shape != (2,) or self.cuts.ndim != 1:
            return "needs the arrays and the sizes of one fit"
        return f"was fitted to {width} actions, and cannot play {seat.actions}" if seat.actions > width else None

    def reset(self) -> None:
        """Clear the networks' memories."""
        layers = zip(self.gates.astype(np.float32), self.outputs.astype(np.float32), strict=False)
        self._layers = [(in_gates(gates), in_blocks(outputs)) for gates, outputs in layers]
        self._memory = np.zeros((len(self._layers), 2, self.units, self.lanes), np.float32)
        self._tallies = _blank_tallies(self.outputs.shape[1] if self._layers else 0, self.lanes)
        self._think(None)

    def probabilities(self) -> Floats:
        """The mean of the networks' forecasts."""
        return self._forecast

    def update(self, feedback: Feedback) -> None:
        """Show the networks the decision."""
        self._think(feedback)

    def fit_to(self, calibration: Calibration) -> dict[str, Any]:
        """Train the networks for log loss, whichever score is asked for."""
        if self.gates.size:
            return {}
        if not (batches := calibration.batches):
            raise InputError(f"{self.name} learns from people's choices, so it cannot be fitted to overall frequencies")
        from baseline_learners.networks.recurrent_training import trained

        payoffs = np.concatenate([batch.payoff[batch.scored & batch.seen] for batch in batches]).astype(float)
        found = {
            "scale": np.array([payoffs.mean(), payoffs.std() or 1] if payoffs.size else [0, 1]),
            "cuts": payoff_cuts(batches, MOST_LEVELS),
            "seats": np.unique([kind_of(batch.seat) for batch in batches]),
        }
        reader, width = self.replace(**found), max(batch.seat.actions for batch in batches)
        inputs = [reader._sequence(batch, width) for batch in batches]
        gates, outputs = trained(batches, inputs, width, self.units, self.networks, calibration.seed)
        return found | {"gates": gates, "outputs": outputs}

    def _inputs(self, width: int) -> int:
        return 4 * width + _OTHER_INPUTS + self.seats.size

    def _think(self, feedback: Feedback | None) -> None:
        actions, forecasts = self.seat.actions, []
        if not self._layers:
            self._forecast = self.per_action(1 / actions)
            return
        seen = self._seen(feedback, self.seat, self.outputs.shape[1], self._tallies)
        for (gates, outputs), (hidden, cell) in zip(self._layers, self._memory, strict=True):
            lstm_layer(gates, seen, hidden, cell)
            scores = dense_layer(outputs, np.concatenate([seen, hidden]), LINEAR)[:actions]
            forecasts.append(logit_probabilities(scores, np.ones(self.lanes, np.float32)))
        self._forecast = np.sum(forecasts, axis=0) / len(forecasts)

    def _seen(self, feedback: Feedback | None, seat: Seat, width: int, tallies: Floats) -> Floats:
        """The inputs (feature, lane) that follow ``feedback``. The ``tallies`` move on."""
        seen = np.zeros((self._inputs(width), tallies.shape[1]), np.float32)
        played, paid, habit, usual, levels, rest, seats = np.split(seen, np.cumsum([*[width] * 4, MOST_LEVELS, 7]))
        seats[:] = (self.seats == kind_of(seat))[:, None]
        if feedback is None:
            rest[:2] = 1
            return seen
        round_, count, mean, stays, last = tallies[:_TALLIES]
        payoff = np.clip((feedback.payoff - self.scale[0]) / self.scale[1], -4, 4)
        played[:] = np.arange(width)[:, None] == feedback.action
        stays += _RATE * (count > 0) * (np.where(feedback.action == last, 1, -1) - stays)
        round_[:], last[:] = np.where(feedback.match_over, 0, round_ + 1), feedback.action
        count += 1
        mean += (payoff - mean) / count
        tallies[_TALLIES:] += _RATE * (played - tallies[_TALLIES:]) + TINY
        paid[:], habit[:], usual[:] = played * (payoff - mean), played * stays, tallies[_TALLIES:].round(6)
        levels[:] = np.arange(MOST_LEVELS)[:, None] == np.searchsorted(self.cuts, feedback.payoff)
        rest[1:5] = feedback.match_over, np.log1p(round_) / 3, payoff, payoff - mean
        if feedback.others.size and seat.others:
            rest[5] = _place(feedback.others, max(seat.others)).mean(axis=0)
            rest[6] = rest[5] * _place(feedback.action, seat.actions)
        return seen

    def _sequence(self, batch: Batch, width: int) -> Floats:
        """The inputs (decision, history, feature) before each decision. Missing feedback leaves them as they were."""
        tallies = _blank_tallies(width, len(batch.unit))
        inputs = [self._seen(None, batch.seat, width, tallies)]
        for step, seen in enumerate(batch.seen[:-1]):
            before = tallies.copy()
            inputs.append(np.where(seen, self._seen(batch.feedback(step), batch.seat, width, tallies), inputs[-1]))
            np.copyto(tallies, before, where=~seen)
        return np.stack(inputs).swapaxes(1, 2).copy()


def _blank_tallies(width: int, lanes: int) -> Floats:
    """The round, the count and the mean of payoffs, the rate of staying, the last action, and each action's share."""
    return np.zeros((_TALLIES + width, lanes), np.float32)


def _place(actions: Any, count: int) -> Any:
    """From -1 for the first action to 1 for the last."""
    return 2 * actions / max(count - 1, 1) - 1
