"""What the generalist keeps of a player's history. It has a fixed size, and knows no action by its name.

Payoffs are kept on a scale that puts the seat's lowest at -1 and its highest at 1.
"""

from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.similarity import similarity
from baseline_learners.networks.inputs import centred
from limited_info_envs.core.compiled import TINY, Floats, Ints, Mask, helper, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import PACK, any_lane, as_float, larger, packs, smaller, where
from limited_info_envs.games.seat import Seat

WINDOW = 64
"""How many decisions back the player's present situation is compared with earlier ones."""
NEARLY_ZERO = 1e-7

# Rows of `Memory.overall`.
DECISIONS, ROUND, MATCHES, STREAK, STRIDE = range(5)
MEAN, SPREAD, RECENT, LOWEST, HIGHEST, LOWEST_FORGONE, HIGHEST_FORGONE = range(5, 12)
STAYS_LATELY, STAYS_OFTEN, STAYS_EVER, STAYS_AT_THIS_PAYOFF, STAYS_AT_THIS_RESULT = range(12, 17)
FOLLOWS_EVENTS, FOLLOWS_ACTIONS, FOLLOWS_VALUE, FOLLOWS_REPLY, FOLLOWS_OTHERS = range(17, 22)
SAW_FORGONE, SAW_OTHERS, EVIDENCE = range(22, 25)
# Rows of `Memory.by_action`.
PLAYED_LATELY, PLAYED_OFTEN, PLAYED_EVER, PLAYED_FIRST, TRIES, WAIT = range(6)
LAST_VALUE, MEAN_VALUE, NEARBY_PAYOFFS, NEARBY_TRIES, VALUE_HERE = range(6, 11)
LAST_FORGONE, MEAN_FORGONE, OTHERS_LAST, OTHERS_OFTEN, VOTES = range(11, 16)
# Planes of `Memory.past`, whose rows run back from the latest decision.
ACTION, PAYOFF, MATCH_WENT_ON, ALIKE_ACTIONS, ALIKE_EVENTS = range(5)

LIKENESSES = 5
"""Ways in which an earlier situation can be like the present one. Each has a row of `EVIDENCE` and of `VOTES`."""
_BY_EVENTS, _BY_ACTIONS = 3, 4
_SLOW, _MEDIUM, _QUICK, _FAST = (
    np.float32(rate) ** np.arange(WINDOW, dtype=np.float32) for rate in (0.98, 0.95, 0.93, 0.85)
)


class Memory(NamedTuple):
    overall: Floats
    """(row, lane)"""
    by_action: Floats
    """(action, row, lane)"""
    past: Floats
    """(plane, decisions back, lane)"""

    @classmethod
    def blank(cls, actions: int, lanes: int) -> "Memory":
        shapes = (EVIDENCE + LIKENESSES,), (actions, VOTES + LIKENESSES), (ALIKE_EVENTS + 1, WINDOW)
        return cls(*(lane_array((*shape, lanes)) for shape in shapes))

    def take_in(self, feedback: Feedback, seat: Seat) -> None:
        """Forgone payoffs and the others' actions count where ``feedback`` has them."""
        payoff = centred(feedback.payoff, seat)
        _note_what_was_followed(self.overall, self.by_action, feedback.action)
        _note_choice(self.overall, self.by_action, self.past, feedback.action, feedback.match_over)
        _note_payoff(self.overall, self.by_action, feedback.action, payoff)
        if feedback.forgone.size:
            _note_forgone(self.overall, self.by_action, centred(feedback.forgone, seat))
        if feedback.others.size and set(seat.others) == {seat.actions}:
            _note_others(self.overall, self.by_action, np.ascontiguousarray(feedback.others))
        _look_back(self.overall, self.by_action, self.past, feedback.action, payoff, feedback.match_over)


@helper
def relative(payoff: Any, overall: Floats, lane: Any) -> Any:
    """From -1 for the lowest that this player has had to 1 for the highest."""
    low, high = overall[LOWEST, lane], overall[HIGHEST, lane]
    return where(high - low > NEARLY_ZERO, (2 * payoff - low - high) / larger(high - low, NEARLY_ZERO), 0.0)


@helper
def best_of(by_action: Floats, row: int, lane: Any) -> Any:
    top = by_action[0, row, lane]
    for action in range(1, len(by_action)):
        top = larger(top, by_action[action, row, lane])
    return top


@helper
def _toward(old: Any, new: Any, rate: Any) -> Any:
    return old + rate * (new - old) + TINY


@kernel
def _note_what_was_followed(overall: Floats, by_action: Floats, played: Ints) -> None:
    """How well each simple guide has foretold this player's choices."""
    share = 1 / len(by_action)
    for lane in packs(played.size):
        events, actions, value, reply, others = 0.0, 0.0, 0.0, 0.0, 0.0
        best_forgone = best_of(by_action, LAST_FORGONE, lane)
        for action in range(len(by_action)):
            surprise = as_float(played[lane] == action) - share
            tried = by_action[action, TRIES, lane] > 0
            events += surprise * by_action[action, VOTES + _BY_EVENTS, lane]
            actions += surprise * by_action[action, VOTES + _BY_ACTIONS, lane]
            value += surprise * where(tried, relative(by_action[action, LAST_VALUE, lane], overall, lane), 0.0)
            reply += surprise * as_float(by_action[action, LAST_FORGONE, lane] >= best_forgone)
            others += surprise * by_action[action, OTHERS_LAST, lane]
        found = (2 * events, 2 * actions, 2 * value, 4 * reply * overall[SAW_FORGONE, lane], 4 * others)
        for row in range(len(found)):
            overall[FOLLOWS_EVENTS + row, lane] = _toward(overall[FOLLOWS_EVENTS + row, lane], found[row], 0.1)


@kernel
def _note_choice(overall: Floats, by_action: Floats, past: Floats, played: Ints, match_over: Mask) -> None:
    longest_move = max(len(by_action) - 1, 1)
    for lane in packs(played.size):
        count, opening = overall[DECISIONS, lane] + 1, as_float(overall[ROUND, lane] == 0)
        move, later = abs(as_float(played[lane]) - past[ACTION, 0, lane]), as_float(count > 1)
        stayed = where(move == 0, 1.0, -1.0)
        overall[STAYS_LATELY, lane] = _toward(overall[STAYS_LATELY, lane], stayed, 0.4 * later)
        overall[STAYS_OFTEN, lane] = _toward(overall[STAYS_OFTEN, lane], stayed, 0.12 * later)
        overall[STAYS_EVER, lane] = _toward(overall[STAYS_EVER, lane], stayed, larger(1 / count, 0.02) * later)
        overall[STRIDE, lane] = _toward(overall[STRIDE, lane], move * (3 / longest_move), 0.3 * later)
        overall[STREAK, lane] = where(move == 0, overall[STREAK, lane] + later, 0.0)
        overall[ROUND, lane] = where(match_over[lane], 0.0, overall[ROUND, lane] + 1)
        overall[DECISIONS, lane] = count
        overall[MATCHES, lane] = _toward(overall[MATCHES, lane], 1.0, 0.4 * opening)
        rates = (as_float(0.35), as_float(0.12), larger(1 / (count + 1), 0.02), 0.4 * opening)
        for action in range(len(by_action)):
            chosen = as_float(played[lane] == action)
            for row in range(len(rates)):
                by_action[action, row, lane] = _toward(by_action[action, row, lane], chosen, rates[row])
            by_action[action, TRIES, lane] += chosen
            by_action[action, WAIT, lane] = (by_action[action, WAIT, lane] + 1) * (1 - chosen)


@kernel
def _note_payoff(overall: Floats, by_action: Floats, played: Ints, payoff: Floats) -> None:
    reach = max(len(by_action) / 3, 2.0)
    for lane in packs(played.size):
        paid, first, even = payoff[lane], overall[DECISIONS, lane] == 1, 1 / overall[DECISIONS, lane]
        surprise = where(first, 0.0, abs(paid - overall[MEAN, lane]))
        overall[SPREAD, lane] = _toward(overall[SPREAD, lane], surprise, larger(even, 0.03))
        overall[MEAN, lane] = _toward(overall[MEAN, lane], paid, larger(even, 0.03))
        overall[RECENT, lane] = _toward(overall[RECENT, lane], paid, larger(even, 0.3))
        overall[LOWEST, lane] = where(first, paid, smaller(overall[LOWEST, lane], paid))
        overall[HIGHEST, lane] = where(first, paid, larger(overall[HIGHEST, lane], paid))
        for action in range(len(by_action)):
            chosen, near = as_float(played[lane] == action), similarity(action, played[lane], reach)
            own = 1 / larger(by_action[action, TRIES, lane], 1.0)
            for row, rate in ((LAST_VALUE, 0.7), (MEAN_VALUE, 0.15)):
                by_action[action, row, lane] = _toward(by_action[action, row, lane], paid, chosen * larger(own, rate))
            by_action[action, NEARBY_PAYOFFS, lane] = 0.9 * by_action[action, NEARBY_PAYOFFS, lane] + near * paid + TINY
            by_action[action, NEARBY_TRIES, lane] = 0.9 * by_action[action, NEARBY_TRIES, lane] + near + TINY


@kernel
def _note_forgone(overall: Floats, by_action: Floats, forgone: Floats) -> None:
    for lane in packs(forgone.shape[1]):
        seen = overall[SAW_FORGONE, lane] > 0
        low = where(seen, overall[LOWEST_FORGONE, lane], forgone[0, lane])
        high = where(seen, overall[HIGHEST_FORGONE, lane], forgone[0, lane])
        rate = larger(1 / overall[DECISIONS, lane], 0.2)
        for action in range(len(by_action)):
            gain = by_action[action, LAST_FORGONE, lane] = forgone[action, lane]
            by_action[action, MEAN_FORGONE, lane] = _toward(by_action[action, MEAN_FORGONE, lane], gain, rate)
            low, high = smaller(low, gain), larger(high, gain)
        overall[LOWEST_FORGONE, lane], overall[HIGHEST_FORGONE, lane], overall[SAW_FORGONE, lane] = low, high, 1.0


@kernel
def _note_others(overall: Floats, by_action: Floats, others: Ints) -> None:
    for lane in packs(others.shape[1]):
        overall[SAW_OTHERS, lane] = 1.0
        for action in range(len(by_action)):
            share = 0.0
            for other in range(len(others)):
                share += as_float(others[other, lane] == action) / len(others)
            by_action[action, OTHERS_LAST, lane] = share
            by_action[action, OTHERS_OFTEN, lane] = _toward(by_action[action, OTHERS_OFTEN, lane], share, 0.25)


@kernel
def _look_back(overall: Floats, by_action: Floats, past: Floats, played: Ints, payoff: Floats, over: Mask) -> None:
    """Add the decision to ``past``. Each earlier one votes for the action that followed it, the more the more alike.

    Two decisions that both ended a match are alike, as is the start of play, since a new match follows each.
    """
    ballots, whole = np.empty((WINDOW, LIKENESSES + 1, PACK), np.float32), next(packs(PACK))
    for lane in packs(played.size):
        action, paid, goes_on = as_float(played[lane]), payoff[lane], as_float(~over[lane])
        count, mean = overall[DECISIONS, lane], overall[MEAN, lane]
        sharpness = 4 / larger(overall[HIGHEST, lane] - overall[LOWEST, lane], NEARLY_ZERO)
        next_action, next_paid, next_went_on = action, paid, goes_on
        stays_paid, seen_paid, stays_result, seen_result, depth = 0.0, 1.0, 0.0, 1.0, 0
        while depth < WINDOW and any_lane(count > depth):
            then, then_paid, went_on = (
                past[ACTION, depth, lane],
                past[PAYOFF, depth, lane],
                past[MATCH_WENT_ON, depth, lane],
            )
            past[ACTION, depth, lane], past[PAYOFF, depth, lane] = next_action, next_paid
            past[MATCH_WENT_ON, depth, lane] = next_went_on
            within, between = goes_on * went_on, where(count > depth, (1 - goes_on) * (1 - went_on), 0.0)
            same_action = where(then == action, within, 0.0) + between
            same_payoff = larger(1 - abs(then_paid - paid) * sharpness, 0.0) * within + between
            same = same_action * same_payoff
            # The lengths of the runs of decisions, up to this one, that repeat those of so many decisions before.
            actions = past[ALIKE_ACTIONS, depth, lane] = same_action * (
                1 + smaller(past[ALIKE_ACTIONS, depth, lane], 5.0)
            )
            events = past[ALIKE_EVENTS, depth, lane] = same * (1 + smaller(past[ALIKE_EVENTS, depth, lane], 5.0))
            ballots[depth, 0, whole] = same * _SLOW[depth]
            ballots[depth, 1, whole] = same * _FAST[depth]
            ballots[depth, 2, whole] = smaller(larger(events - 1, 0.0), 1.0) * _SLOW[depth]
            ballots[depth, _BY_EVENTS, whole] = events * events * events * (_SLOW[depth] / 20)
            ballots[depth, _BY_ACTIONS, whole] = actions * actions * actions * (_QUICK[depth] / 20)
            ballots[depth, LIKENESSES, whole] = same * _SLOW[depth] * (next_paid - paid)

            stayed = where(next_action == then, 1.0, -1.0)
            by_payoff = where(count > depth + 1, same_payoff * _SLOW[depth], 0.0)
            by_result = where((then_paid >= mean) ^ (paid >= mean), 0.0, within * _MEDIUM[depth])
            stays_paid, seen_paid = stays_paid + by_payoff * stayed, seen_paid + by_payoff
            stays_result, seen_result = stays_result + by_result * stayed, seen_result + by_result
            next_action, next_paid, next_went_on, depth = then, then_paid, went_on, depth + 1
        overall[STAYS_AT_THIS_PAYOFF, lane] = stays_paid / seen_paid
        overall[STAYS_AT_THIS_RESULT, lane] = stays_result / seen_result
        _count_votes(overall, by_action, past, ballots, depth, lane)


@helper
def _count_votes(overall: Floats, by_action: Floats, past: Floats, ballots: Floats, depth: int, lane: Any) -> None:
    whole = next(packs(PACK))
    for action in range(len(by_action)):
        a, b, c, d, e, gain = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for back in range(depth):
            followed = as_float(past[ACTION, back, lane] == action)
            a, b = a + followed * ballots[back, 0, whole], b + followed * ballots[back, 1, whole]
            c, d = c + followed * ballots[back, 2, whole], d + followed * ballots[back, 3, whole]
            e, gain = e + followed * ballots[back, 4, whole], gain + followed * ballots[back, LIKENESSES, whole]
        votes = (a, b, c, d, e)
        for way in range(LIKENESSES):
            by_action[action, VOTES + way, lane] = votes[way]
        payoff_here = past[PAYOFF, 0, lane] + gain / larger(a, NEARLY_ZERO)
        by_action[action, VALUE_HERE, lane] = relative(payoff_here, overall, lane) * a / (a + 0.5)
    for way in range(LIKENESSES):
        total = 0.0
        for action in range(len(by_action)):
            total += by_action[action, VOTES + way, lane]
        overall[EVIDENCE + way, lane] = total / (total + 3)
        for action in range(len(by_action)):
            lead = by_action[action, VOTES + way, lane] - total / len(by_action)
            by_action[action, VOTES + way, lane] = lead / (total + 0.7)
