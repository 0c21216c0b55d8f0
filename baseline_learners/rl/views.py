"""What a network sees when it plays as a learner: the environments' own observations, built from feedback records."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from baseline_learners.core.learner import Learner
from baseline_learners.core.state import forecast_of
from limited_info_envs.core.compiled import Doubles, Floats, Ints, Mask, kernel
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.games.seat import Seat
from limited_info_envs.lanes.observer import Layout


def first_view(layout: Layout, lanes: int) -> Floats:
    """(feature, lane)."""
    return np.repeat(layout.first()[:, None], lanes, axis=1)


def next_view(layout: Layout, view: Floats, feedback: Feedback, round_: Ints, due: bool = True) -> Floats:
    """What follows ``view`` before ``round_`` (lane,). Feedback that the layout has no place for is left out."""
    rows, lanes = view.T.copy(), round_.size
    forgone = np.zeros((1, 0 if layout.feedback == "own" else layout.actions, lanes), np.float32)
    if forgone.size:
        forgone[0, : len(feedback.forgone)] = feedback.forgone
    others = feedback.others if layout.feedback == "full" else np.empty((0, lanes), np.int32)
    action, payoff = feedback.action[None], feedback.payoff[None]
    layout.write(rows[None], (action, payoff, forgone, others[None], np.full((1, lanes), due), round_))
    return rows.T.copy()


def waiting_views(
    layout: Layout, pace: int, view: Floats, feedback: Feedback, round_: Ints
) -> Iterator[tuple[Floats, Mask]]:
    """What a slow player sees while it holds the action that it chose in ``round_``, and the lanes in which it does."""
    for held in range(1, pace):
        yield next_view(layout, view, feedback, round_ + held, False), round_ + held < (layout.horizon or np.inf)


def next_round(layout: Layout, pace: int, round_: Ints, match_over: Mask) -> Ints:
    """A match that outlasts the one of the layout stays at that one's last round."""
    return np.where(match_over, 0, np.minimum(round_ + pace, max(layout.horizon - 1, 1)))


def seat_objection(layout: Layout, actions: int, seat: Seat) -> str | None:
    """Why a network with this layout and so many ``actions`` does not fit a seat."""
    if seat.actions != actions:
        return f"was trained with {actions} actions; this seat has {seat.actions}"
    if layout.feedback == "full" and (
        len(seat.others) != layout.players - 1 or max(seat.others, default=0) > layout.actions
    ):
        return f"watches {layout.players - 1} others with up to {layout.actions} actions; got {seat.others}"
    return None


def anchor_seat(seat: Seat) -> Seat:
    """An anchor is told no more than the agent, in training and in play alike."""
    return replace(seat, feedback="own", others=(), payoff_table=None, knowledge=None)


def anchor_view(anchor: Learner) -> Floats:
    """The logarithms (action, lane) of a started learner's forecast."""
    logarithms: Floats = np.log(np.maximum(forecast_of(anchor), np.float32(1e-6)))
    return logarithms


def blank_moments(lanes: int) -> Doubles:
    """The count, mean and summed squared deviations of each lane's payoffs so far."""
    return np.zeros((3, lanes))


def next_novice_view(layout: Layout, view: Floats, feedback: Feedback, moments: Doubles) -> tuple[Floats, Floats]:
    """The next view of a player who knows neither the payoff scale nor the clock, and its payoff as it sees it.

    That is a standard score among its own payoffs so far, this one included. ``moments`` moves on.
    """
    score = _standard_scores(feedback.payoff, moments)
    seen = Feedback(feedback.action, score, feedback.match_over)
    return next_view(layout, view, seen, np.ones(score.size, np.int32)), score


@kernel
def _standard_scores(payoffs: Floats, moments: Doubles) -> Floats:
    scores = np.empty(payoffs.size, np.float32)
    for lane in range(payoffs.size):
        count, surprise = moments[0, lane] + 1, payoffs[lane] - moments[1, lane]
        deviation = surprise - surprise / count
        squares = moments[2, lane] + surprise * deviation
        moments[0, lane], moments[1, lane], moments[2, lane] = count, payoffs[lane] - deviation, squares
        scores[lane] = deviation / np.sqrt(squares / count) if squares > 0 else 0.0
    return scores
