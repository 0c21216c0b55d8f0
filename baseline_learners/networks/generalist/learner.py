"""The generalist as a learner."""

from typing import Any, Self

import numpy as np

from baseline_learners.core.calibration import Batch, Calibration
from baseline_learners.core.choice.logit import logit_probabilities
from baseline_learners.core.choice.mixed import of_action
from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner, too_many_cells
from baseline_learners.core.parameters import array_parameter, option
from baseline_learners.core.settings import as_assumed
from baseline_learners.networks.generalist.dispositions import PRIORS
from baseline_learners.networks.generalist.features import OF_ACTION
from baseline_learners.networks.generalist.mind import Mind, State
from baseline_learners.networks.generalist.network import FIRST_FORMAT_SIZE, SIZE, from_first_format
from baseline_learners.networks.generalist.people import FLOOR
from baseline_learners.networks.generalist.shipped import STUDIES, leaving_out, shipped
from baseline_learners.networks.generalist.terms import SeatedNetwork, inputs_of, term_count
from baseline_learners.networks.generalist.training import MOST_EXAMPLES, Examples, adapted
from baseline_learners.networks.inputs import MOST_LEVELS, kind_of, payoff_cuts
from limited_info_envs.core.checks import MAX_PAYOFF
from limited_info_envs.core.compiled import Doubles, Floats, Ints, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import larger, packs, smaller
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.policy import Task

MOST_LANES = 1200
NETWORK_SHARE = 0.3
"""Of people who follow the networks and not the reasoner, until the networks are adapted."""


class Generalist(Learner):
    """A model of people that was trained on 22 studies, and so can forecast and play a new game.

    Some people follow a reasoner, which reads the game where the seat knows it. The others follow two small networks,
    which see the player's history and the reasoner's forecast. It needs only own payoffs, but reads forgone payoffs and
    the others' actions where the seat shows them. It is this library's own, and it is not a theory of learning.

    Fitting adapts it to the data. That moves the weights a little, and adds terms that know the game's actions and
    payoffs by name. On one of the public data sets it starts from weights that never saw that study.

    Parameters
    ----------
    adapt : bool, default True
        Whether fitting adapts it. If not, nothing is fitted.
    left_out : str, optional
        A public data set that the weights must not have seen. Scoring on one sets this for you.
    weights, seats : array
        What adapting found. ``seats`` has a row for each kind of seat, with its number, its count of actions and the
        cuts between levels of payoff. ``weights`` has a row for each network, which ends in the terms of those seats.
    reasoner : array
        The reasoner's parameters, in place of the shipped ones. Adapting keeps those that it used, and a pilot in
        ``evaluation.predict`` moves them.

    Examples
    --------
    After a good payoff and then a poor one, it expects a person to go back to the first action.

    >>> import limited_info_envs as lie
    >>> from baseline_learners import Generalist, Player
    >>> player = Player(Generalist(), lie.chicken(), "player_0")
    >>> player.observe(4, {"action": 1})
    >>> player.observe(0, {"action": 0})
    >>> print(player.probabilities().argmax())
    1
    """

    reads = "full"

    adapt: bool = option(True, False)
    left_out: str | None = option(None, *STUDIES)
    weights: Doubles = array_parameter()
    seats: Doubles = array_parameter()
    reasoner: Doubles = array_parameter()

    @property
    def hints(self) -> Hints:
        """Its note says what it was trained on."""
        others = f"{len(STUDIES) - 1} other studies, with weights that never saw {self.left_out}"
        note = f"{self.name}: pretrained on {others if self.left_out else f'all {len(STUDIES)} public studies'}."
        return Hints(notes=[note], source="this library", one_estimate=True, most_lanes=MOST_LANES, slowness=200)

    def bound_to(self, task: Task) -> Self:
        """A copy whose weights never saw the task's studies. One that was adapted from other weights is refused."""
        return leaving_out(self, task.studies, bool(self.weights.size or self.reasoner.size))

    def objection(self, seat: Seat) -> str | None:
        """Why it cannot take this seat, or ``None`` if it can."""
        if self.weights.size or self.seats.size:
            described = self.seats.ndim == self.weights.ndim == 2 and self.seats.shape[1] == 1 + MOST_LEVELS
            if not described or self._ends()[-1] - self.weights.shape[1] not in (0, SIZE - FIRST_FORMAT_SIZE):
                return "needs the weights and the seats of one fit"
        if self.reasoner.shape not in ((0,), (len(PRIORS),)):
            return f"needs a reasoner of {len(PRIORS)} numbers"
        return too_many_cells(seat.actions * OF_ACTION)

    def reset(self) -> None:
        """Forget the history, and pick the terms for this kind of seat if there are any."""
        weights = self._all_weights()
        terms: Any = [None] * len(weights)
        self._cuts: tuple[float, ...] | None = None
        for (kind, actions, *cuts), start, end in zip(self.seats, self._ends(), self._ends()[1:], strict=False):
            if (kind, actions) == (kind_of(self.seat), self.seat.actions):
                terms, self._cuts = weights[:, start:end], tuple(cuts)
        self._networks = [
            SeatedNetwork(each[:SIZE], own, self.seat.actions) for each, own in zip(weights, terms, strict=True)
        ]
        self._mind, self._precision = Mind(self.seat, self.position, self.lanes), lane_array(self.lanes, fill=1)
        vars(self).update(self._mind.blank().arrays())
        self._of_networks, self._forecast = (lane_array((self.seat.actions, self.lanes)) for _ in range(2))
        self._share = lane_array(self.lanes, fill=1 if self.weights.size else NETWORK_SHARE)
        self._look_ahead()

    def probabilities(self) -> Floats:
        """The forecasts of the networks and of the reasoner, weighted by how well each has foretold this player."""
        return self._forecast

    def update(self, feedback: Feedback) -> None:
        """Add the decision to the summary of the history."""
        if not self.weights.size:
            _reweigh(self._of_networks, self._forecast, feedback.action, self._share)
        self._mind.take_in(State.of(vars(self)), feedback)
        self._look_ahead()

    def fit_to(self, calibration: Calibration) -> dict[str, Any]:
        """Adapt to the calibration units by gradient descent on their log loss, whichever score is asked for."""
        if not self.adapt or self.weights.size or not calibration.batches:
            return {}
        random, by_kind = np.random.default_rng(calibration.seed), dict[int, list[Batch]]()
        share = MOST_EXAMPLES / sum(batch.scored.sum() * batch.seat.actions for batch in calibration.batches)
        for batch in calibration.batches:
            by_kind.setdefault(kind_of(batch.seat), []).append(batch)
        seats, examples = [], []
        for kind, batches in by_kind.items():
            cuts = np.append(payoff_cuts(batches, MOST_LEVELS), [MAX_PAYOFF] * MOST_LEVELS)[: MOST_LEVELS - 1]
            wanted = [batch.scored & (random.random(batch.scored.shape) < share) for batch in batches]
            found = [
                Examples.of(each, as_assumed(self, each.seat), self.position, cuts, some)
                for each, some in zip(batches, wanted, strict=True)
            ]
            if len((joined := Examples.joined(found)).chosen):
                seats.append([kind, joined.actions, *cuts])
                examples.append(joined)
        return {
            "weights": np.array([adapted(each, examples, random) for each in shipped(self.left_out).networks]),
            "seats": np.array(seats),
            "reasoner": self.position,
        }

    @property
    def position(self) -> Doubles:
        """The reasoner's parameters: those that were given, or else the shipped ones."""
        return self.reasoner if self.reasoner.size else shipped(self.left_out).position

    def _all_weights(self) -> Floats:
        given: Floats = (self.weights if self.weights.size else shipped(self.left_out).networks).astype(np.float32)
        if given.shape[1] != self._ends()[-1]:
            given = np.array([*map(from_first_format, given)])
        return given

    def _look_ahead(self) -> None:
        state = State.of(vars(self))
        inputs = inputs_of(self._mind, state, None if self._cuts is None else np.array(self._cuts))
        total: Any = sum(logit_probabilities(each(*inputs).scores, self._precision) for each in self._networks)
        self._of_networks[:] = total / len(self._networks)
        self._forecast[:] = state.guess.forecast + self._share * (self._of_networks - state.guess.forecast)

    def _ends(self) -> list[int]:
        """Where, in a row of ``weights``, the network and then each kind of seat's terms end."""
        return np.cumsum([SIZE, *(term_count(int(actions)) for _, actions, *_ in self.seats)]).tolist()  # type: ignore[no-any-return]


@kernel
def _reweigh(of_networks: Floats, forecast: Floats, played: Ints, share: Floats) -> None:
    """Bayes' rule for the chance that the player follows the networks."""
    for lane in packs(played.size):
        own, whole = of_action(of_networks, played[lane], lane), of_action(forecast, played[lane], lane)
        share[lane] = smaller(larger(share[lane] * (own + FLOOR) / (whole + FLOOR), 1e-6), 1 - 1e-6)
