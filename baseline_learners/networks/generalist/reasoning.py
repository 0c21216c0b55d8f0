"""The generalist's reasoner: a rule of learning with few parameters, which reads the game and minds the others.

Its logit for an action has three parts: what the player thinks of it, what it gives the others, and habit. People
differ only in how they weigh these, so one state serves every kind of person.
"""

from typing import Any, NamedTuple

import numpy as np

from baseline_learners.core.similarity import sign, similarity
from baseline_learners.networks.generalist import outlook
from baseline_learners.networks.generalist.dispositions import values_at
from baseline_learners.networks.generalist.outlook import outlook_of, spread_per_deviation
from limited_info_envs.core.compiled import TINY, Doubles, Floats, Ints, Mask, helper, kernel, lane_array
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.core.packs import as_float, larger, packs, smaller, where
from limited_info_envs.games.seat import Seat

# Rows of `Thoughts.overall`.
DECISIONS, ROUND, LAST, HEADING, RISE, PAID, MEAN, SPREAD, SURPRISE, GAIN, REPLY = range(11)
MATCHES, TREATED, TRUST, DEBT, OPENING_TRUST = range(11, 16)
# Planes of `Thoughts.by_action`, and of `Thoughts.parts`.
TOTAL, WEIGHT, TRACE, OPENING = range(4)
THOUGHT, GIFT, HABIT = range(3)

_LEAST_SCALE = 1e-6
_KINDS = {
    "choice": ("precision", "growth", "experience", "span_share", "prior_weight", "prior_life", "direction"),
    "hopes": ("optimism", "resignation", "patience"),
    "learning": ("forgetting", "forgone_weight", "gain_weight", "window", "spill"),
    "social": ("care", "care_lost", "future", "future_learned", "horizon", "reach", "fairness", "leading", "turns"),
    "trusting": ("matching", "matching_with_future", "shortfall", "trust_rate", "opening_rate"),
    "habits": ("inertia", "habit", "habit_rate", "nearness", "climb", "reaction"),
}


class Thoughts(NamedTuple):
    overall: Floats
    """(row, lane)"""
    by_action: Floats
    """(plane, action, lane)"""
    parts: Floats
    """(part, action, lane): those of the next decision's logits."""


class Facts(NamedTuple):
    """What kernels need of the seat."""

    knows: bool
    in_a_row: bool
    zero: np.float32
    per_payoff: np.float32
    per_deviation: np.float32
    rounds_ahead: np.float32
    """With the same partners, as expected in the first round of a match."""
    per_decision: np.float32
    """By how many that number falls with each decision."""
    span: np.float32
    security: np.float32
    meanest: np.float32
    kindest: np.float32
    common_interest: np.float32
    sharing: np.float32


class Reasoning:
    """The reasoner in one seat. ``position`` is (parameter, lane), or (parameter, 1) if all lanes share it."""

    def __init__(self, seat: Seat, position: Doubles, lanes: int) -> None:
        self.seat, self.lanes, self.outlook = seat, lanes, (seen := outlook_of(seat))
        self.values = values = _in_seat(values_at(position), seat)
        self._settings = {
            kind: tuple(lane_array(self.lanes, fill=values[name]) for name in names) for kind, names in _KINDS.items()
        }
        first, second, crowd, worst = seen.by_action[: outlook.WORST + 1, :, None]
        expected = first + values["level_2"] * (second - first)
        expected += values["crowd"] * (crowd - first) + values["caution"] * (worst - first)
        felt = expected - (1 - values["gain_weight"]) * np.maximum(expected - seen.security, 0) * (
            seen.kindest > seen.meanest
        )
        salience = np.array([values[name] for name in ("middle", "ends", "round_numbers")])
        marks = landmarks(seat)
        priors = felt, marks.T @ salience, np.outer(marks[0], values["first_middle"])
        self._priors = lane_array((len(priors), seat.actions, self.lanes), fill=priors)
        self.facts = _facts_of(seat)
        self._sees_peers = (
            len(seat.others) > 1 and seat.knowledge is not None and seat.knowledge.games[0].role_count == 1
        )

    def blank(self) -> Thoughts:
        shapes = (OPENING_TRUST + 1,), (OPENING + 1, self.seat.actions), (HABIT + 1, self.seat.actions)
        thoughts = Thoughts(*(lane_array((*shape, self.lanes)) for shape in shapes))
        thoughts.overall[SPREAD], thoughts.overall[[TRUST, OPENING_TRUST]] = self.outlook.stakes, self.values["trust"]
        self._appraise(thoughts)
        return thoughts

    def take_in(self, thoughts: Thoughts, feedback: Feedback) -> None:
        overall, by_action, settings = thoughts.overall, thoughts.by_action, self._settings
        forgone = np.ascontiguousarray(feedback.forgone)
        _learn(self.facts, settings["learning"], overall, by_action, feedback.action, feedback.payoff, forgone)
        if self.outlook.kindest > self.outlook.meanest:
            if self._sees_peers and feedback.others.size:
                _judge_by_actions(self.outlook.by_action, overall, np.ascontiguousarray(feedback.others))
            else:
                _judge_by_payoffs(self.facts, self.outlook.by_action, overall, feedback.action, forgone)
            _trust(settings["trusting"], self.outlook.by_action, overall, feedback.action)
        _move_on(settings["habits"], settings["trusting"], overall, by_action, feedback.action, feedback.match_over)
        self._appraise(thoughts)

    def _appraise(self, thoughts: Thoughts) -> None:
        settings = tuple(self._settings[kind] for kind in ("choice", "hopes", "social", "trusting", "habits"))
        _appraise(self.facts, *settings, self.outlook.by_action, self._priors, *thoughts)


def landmarks(seat: Seat) -> Doubles:
    """(kind, action): how near the middle each action is, whether it is an end, and how round a number."""
    steps, actions = seat.actions - 1, np.arange(seat.actions)
    if not (seat.ordered and steps > 1):
        return np.zeros((3, seat.actions))
    strides = [each for each in (5, 10) if steps % each == 0 and steps >= 4 * each]
    roundness = sum((actions % each == 0 for each in strides), 0.5 * (2 * actions == steps))
    return np.array([-((2 * actions / steps - 1) ** 2), actions % steps == 0, roundness])


def _in_seat(values: dict[str, Doubles], seat: Seat) -> dict[str, Doubles]:
    """With those that depend on the seat worked out."""
    more, others = np.log(max(seat.actions / 2, 1)), seat.knowledge.players - 1 if seat.knowledge else 0
    is_blind, in_a_row = seat.feedback == "own" and not seat.knows_game, seat.ordered and seat.actions > 2
    kind, habits = "blind_" * is_blind, 1 + values["habit_with_more_actions"] * more
    searches = in_a_row and seat.feedback == "own"
    return values | {
        **{name: values[kind + name] for name in ("forgetting", "span_share", "precision_spread")},
        "precision": values[f"{kind}precision"] * np.exp(values[f"{kind}precision_with_more_actions"] * more),
        "prior_life": values["prior_life"] * (1e6 if seat.knows_game and seat.feedback == "own" else 1),
        "reach": max(others, 1) ** values["reach"],
        "inertia": values["inertia"] * habits,
        "habit": values["habit"] * habits,
        "window": 1 + values["window"] * (seat.actions - 1) * in_a_row,
        "nearness": values["nearness"] * in_a_row * more / max(seat.actions - 1, 1),
        "direction": values["direction"] * (in_a_row and not searches) * more / max(seat.actions - 1, 1),
        "climb": values["climb"] * searches,
        "reaction": values["reaction"] * is_blind,
    }


def _facts_of(seat: Seat) -> Facts:
    (low, high), seen = seat.payoff_range, outlook_of(seat)
    ahead, per_decision = seat.rounds / seat.pace - 1, 1
    if seat.continuation is not None and seat.continuation < 1:
        ahead, per_decision = min(seat.continuation / (1 - seat.continuation), ahead), 0
    numbers = max(ahead, 0) * (seat.new_partners != "each round"), per_decision, *seen[2:]
    in_a_row = bool(seat.ordered and seat.actions > 2)
    return Facts(
        seat.knows_game,
        in_a_row,
        *np.array([low, 1 / (high - low or 1), spread_per_deviation(seat.actions), *numbers], np.float32),
    )


@helper
def _on_scale(facts: Any, payoff: Any) -> Any:
    return (payoff - facts.zero) * facts.per_payoff


@helper
def _look_back(facts: Any, overall: Floats, played: Ints, forgone: Floats, lane: Any) -> Any:
    """Notes the nearest action that would have paid most, and gives the spread of the forgone payoffs."""
    mean, deviation, best = as_float(0.0), as_float(0.0), as_float(-np.inf)
    first, last = as_float(0.0), as_float(0.0)  # Two can be equally near.
    for action in range(len(forgone)):
        seen = _on_scale(facts, forgone[action, lane])
        appeal = seen - _LEAST_SCALE * as_float(abs(action - played[lane]))
        first, last = where(appeal > best, as_float(action), first), where(appeal >= best, as_float(action), last)
        mean, best = mean + seen / len(forgone), larger(best, appeal)
    for action in range(len(forgone)):
        deviation = deviation + abs(_on_scale(facts, forgone[action, lane]) - mean) / len(forgone)
    overall[REPLY, lane] = (first + last) / 2
    return deviation * facts.per_deviation


@kernel
def _learn(
    facts: Any, learning: Any, overall: Floats, by_action: Floats, played: Ints, payoff: Floats, forgone: Floats
) -> None:
    forgetting, forgone_weight, gain_weight, window, spill = learning
    for lane in packs(played.size):
        paid, count, kept = _on_scale(facts, payoff[lane]), overall[DECISIONS, lane] + 1, 1 - forgetting[lane]
        gain = overall[GAIN, lane] = where(count > 1, paid - overall[MEAN, lane], 0.0)
        overall[MEAN, lane] += (paid - overall[MEAN, lane]) * larger(1 / count, 0.03)
        overall[SURPRISE, lane] += (abs(gain) - overall[SURPRISE, lane]) / larger(count - 1, 1.0)
        overall[RISE, lane] = where(count > 1, as_float(sign(paid - overall[PAID, lane])), 0.0)
        overall[PAID, lane], discount = paid, (1 - gain_weight[lane]) * (facts.kindest > facts.meanest)
        for action in range(by_action.shape[1]):
            seen, weight = paid, spill[lane] * similarity(action, played[lane], window[lane])
            if forgone.size:
                seen, weight = _on_scale(facts, forgone[action, lane]), forgone_weight[lane]
            weight = where(played[lane] == action, 1.0, weight)
            felt = seen - discount * larger(seen - facts.security, 0.0)
            by_action[TOTAL, action, lane] = kept * by_action[TOTAL, action, lane] + weight * felt + TINY
            by_action[WEIGHT, action, lane] = kept * by_action[WEIGHT, action, lane] + weight + TINY
        overall[REPLY, lane] = as_float(played[lane])  # A record may lack the forgone payoffs that the seat shows.
        if forgone.size or not facts.knows:
            spread = _look_back(facts, overall, played, forgone, lane) if forgone.size else abs(gain)
            rate = larger(1 / larger(count + (2 if facts.knows else -(not forgone.size)), 1.0), 0.1)
            overall[SPREAD, lane] += rate * (spread - overall[SPREAD, lane]) + TINY


@kernel
def _judge_by_actions(seen: Floats, overall: Floats, others: Ints) -> None:
    """How kind the others were, from 0 to 1, by what the same actions would be if they were the player's own."""
    for lane in range(others.shape[1]):
        total = 0.0
        for other in range(len(others)):
            total += seen[outlook.KINDNESS, others[other, lane]]
        overall[TREATED, lane] = total / len(others)


@kernel
def _judge_by_payoffs(facts: Any, seen: Floats, overall: Floats, played: Ints, forgone: Floats) -> None:
    """The same by what they let the player earn, or -1 if that tells nothing."""
    for lane in packs(played.size):
        earned, least, most = overall[PAID, lane], as_float(facts.meanest), as_float(facts.kindest)
        if forgone.size:
            earned = as_float(0.0)
            for action in range(len(forgone)):
                earned = earned + _on_scale(facts, forgone[action, lane]) / len(forgone)
        else:
            for action in range(seen.shape[1]):
                least = where(played[lane] == action, seen[outlook.WORST, action], least)
                most = where(played[lane] == action, seen[outlook.BEST, action], most)
        kindness = smaller(larger((earned - least) / larger(most - least, _LEAST_SCALE), 0.0), 1.0)
        overall[TREATED, lane] = where(most - least > _LEAST_SCALE, kindness, -1.0)


@kernel
def _trust(trusting: Any, seen: Floats, overall: Floats, played: Ints) -> None:
    trust_rate, opening_rate = trusting[3], trusting[4]
    for lane in packs(played.size):
        kindness, own = overall[TREATED, lane], 0.0
        for action in range(seen.shape[1]):
            own += as_float(played[lane] == action) * seen[outlook.KINDNESS, action]
        telling = as_float(kindness >= 0)
        opens = telling * as_float(overall[ROUND, lane] == 0)
        overall[DEBT, lane] = telling * (kindness - own)
        overall[TRUST, lane] += telling * trust_rate[lane] * (kindness - overall[TRUST, lane]) + TINY
        overall[OPENING_TRUST, lane] += opens * opening_rate[lane] * (kindness - overall[OPENING_TRUST, lane]) + TINY


@kernel
def _move_on(habits: Any, trusting: Any, overall: Floats, by_action: Floats, played: Ints, over: Mask) -> None:
    """A new match brings back the trust and the habits of earlier first rounds."""
    habit_rate, opening_rate = habits[2], trusting[4]
    for lane in packs(played.size):
        opens, action = as_float(overall[ROUND, lane] == 0), as_float(played[lane])
        overall[HEADING, lane] = (1 - opens) * as_float(sign(action - overall[LAST, lane]))
        overall[LAST, lane], overall[ROUND, lane] = action, where(over[lane], 0.0, overall[ROUND, lane] + 1)
        overall[DECISIONS, lane] += 1
        overall[MATCHES, lane] += as_float(over[lane]) * opening_rate[lane] * (1 - overall[MATCHES, lane])
        overall[TRUST, lane] = where(over[lane], overall[OPENING_TRUST, lane], overall[TRUST, lane])
        for each in range(by_action.shape[1]):
            chosen, trace, opening = (
                as_float(action == each),
                by_action[TRACE, each, lane],
                by_action[OPENING, each, lane],
            )
            opening = by_action[OPENING, each, lane] = opening + opens * opening_rate[lane] * (chosen - opening) + TINY
            by_action[TRACE, each, lane] = where(
                over[lane], opening, trace + habit_rate[lane] * (chosen - trace) + TINY
            )


@kernel
def _appraise(
    facts: Any,
    choice: Any,
    hopes: Any,
    social: Any,
    trusting: Any,
    habits: Any,
    seen: Floats,
    priors: Floats,
    overall: Floats,
    by_action: Floats,
    parts: Floats,
) -> None:
    precision, growth, half_way, span_share, prior_weight, prior_life, direction = choice
    optimism, resignation, patience = hopes
    care, care_lost, future, future_learned, horizon, reach, fairness, leading, turns = social
    matching, matching_with_future, shortfall = trusting[:3]
    inertia, habit, _, nearness, climb, reaction = habits
    for lane in packs(overall.shape[1]):
        count, last, trust = overall[DECISIONS, lane], overall[LAST, lane], overall[TRUST, lane]
        experience, goes_on = count / (count + half_way[lane]), as_float(overall[ROUND, lane] > 0)
        span = as_float(facts.span) if facts.knows else 4 * overall[SURPRISE, lane]
        scale = larger(overall[SPREAD, lane] + span_share[lane] * span, _LEAST_SCALE)
        sharpness = precision[lane] * (1 + growth[lane] * experience) / scale
        prior = prior_weight[lane] * prior_life[lane] / (prior_life[lane] + count)
        hope = scale * (optimism[lane] * patience[lane] - resignation[lane] * count) / (patience[lane] + count)
        ahead = larger(facts.rounds_ahead - facts.per_decision * overall[ROUND, lane], 0.0)
        shadow = ahead / (ahead + horizon[lane])
        altruism, fresh = care[lane] * (1 - care_lost[lane] * experience), 1 / (1 + count / 3)
        lead = leading[lane] * shadow
        investing = future[lane] * shadow * trust * (1 + future_learned[lane] * (2 * overall[MATCHES, lane] - 1))
        owed = turns[lane] * shadow * goes_on * overall[DEBT, lane] * min(5 * facts.sharing, 1.0) * (1 + experience)
        pull = (matching[lane] + matching_with_future[lane] * shadow) * facts.common_interest
        aim, onward = trust - shortfall[lane], climb[lane] * overall[HEADING, lane] * overall[RISE, lane]
        stay = goes_on * (inertia[lane] + reaction[lane] * smaller(larger(overall[GAIN, lane] / scale, -2.0), 2.0))
        for action in range(parts.shape[1]):
            anchor = priors[0, action, lane] if facts.knows else overall[MEAN, lane] + hope
            value = (by_action[TOTAL, action, lane] + prior * anchor) / (by_action[WEIGHT, action, lane] + prior)
            gift = parts[GIFT, action, lane] = sharpness * reach[lane] * seen[outlook.GIFT, action]
            aims = (
                lead * seen[outlook.LEADING, action]
                + fairness[lane] * seen[outlook.COORDINATING, action]
                + investing * seen[outlook.COOPERATING, action]
            )
            parts[THOUGHT, action, lane] = (
                sharpness * (value - overall[MEAN, lane] + aims)
                + altruism * gift
                - goes_on * direction[lane] * abs(action - overall[REPLY, lane])
                + owed * seen[outlook.KINDNESS, action]
                - pull * abs(seen[outlook.KINDNESS, action] - aim)
            )
            parts[HABIT, action, lane] = (
                priors[1, action, lane]
                + fresh * priors[2, action, lane]
                + habit[lane] * by_action[TRACE, action, lane]
                + where(last == action, stay, onward * as_float(sign(action - last)))
                - goes_on * nearness[lane] * abs(action - last)
            )
