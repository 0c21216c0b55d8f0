"""The logit equilibrium of McKelvey and Palfrey (1995), traced along its principal branch as in Turocy (2005)."""

from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from limited_info_envs.core.checks import InputError, real_number
from limited_info_envs.core.compiled import Doubles, Mask
from limited_info_envs.solutions.pure import stage_of
from limited_info_envs.solutions.worth import Mixes, Worth

MAX_TRACED_ACTIONS = 2_500
HIGHEST = 1e7
"""The precision, per range of payoffs, at which the branch is taken to have ended."""
EXACT = 1e-10
"""A gain below this share of the range of payoffs is rounding."""
_FIRST_STEP, _GROWTH, _MOST_STEPS, _MOST_CORRECTIONS = 0.2, 1.6, 20_000, 7
_LARGEST_MOVE, _LARGEST_CORRECTION = 0.08, 0.004
"""In probability, for one step."""
_AT_A_FORK = 1e-5
_BISECTIONS = 40


def logit_equilibrium(game: object, precision: float) -> Mixes:
    """Find the logit equilibrium, the usual form of the quantal response equilibrium (QRE).

    Each player chooses an action with a probability proportional to ``exp(precision * expected payoff)``, given that
    the others do the same. A game may have several such equilibria. This is the first with that precision on the
    *principal branch*, the curve that starts from uniform play at precision 0. Where the curve forks, as it does if two
    actions mirror each other, it is followed straight on. In a game with one role, all players mix alike.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.
    precision
        The weight of one point of payoff. It is at least 0.

    Returns
    -------
    tuple of ndarray
        For each role, the probability of each action.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> row, column = lie.solutions.logit_equilibrium(lie.prisoners_dilemma(), precision=1)
    >>> row.round(3).tolist()
    [0.269, 0.731]
    """
    worth = Worth(stage_of(game))
    return worth.by_role(Branch(worth, real_number("precision", precision, 0)).exactly_at(precision))


def logit_solution(game: object) -> Mixes:
    """Find the Nash equilibrium that `logit_equilibrium` tends to as its precision grows.

    This is the rule by which the library picks one equilibrium. In a 2x2 coordination game it is the risk-dominant one.

    Parameters
    ----------
    game
        A `Game`, or an environment or design with one payoff type.

    Returns
    -------
    tuple of ndarray
        For each role, the probability of each action.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> (mix,) = lie.solutions.logit_solution(lie.volunteer(players=3))
    >>> mix.round(3).tolist()
    [0.5, 0.5]
    """
    worth = Worth(stage_of(game))
    return worth.by_role(Branch(worth).limit())


def indifferent_on(worth: Worth, used: Mask, start: Doubles) -> Doubles | None:
    """An equilibrium near ``start`` with only the ``used`` actions, if Newton's method finds one."""
    play, in_role = (
        worth.normalised(np.where(used, start, 0)),
        worth.role[used] == np.arange(len(worth.counts))[:, None],
    )
    centring = np.eye(used.sum()) - in_role.T @ (in_role / in_role.sum(axis=1, keepdims=True))
    for _ in range(30):
        values, slopes = worth(play)
        if np.abs(gaps := centring @ values[used] / worth.span).max() < 1e-15:
            break
        step = np.linalg.lstsq(centring @ slopes[np.ix_(used, used)] @ centring / worth.span, gaps, rcond=1e-12)[0]
        # No probability may fall by more than nine tenths at once.
        play[used] -= step / max((step / np.maximum(0.9 * play[used], 1e-300)).max(), 1)
        play = worth.normalised(play)
    return play if worth.regret(play) < EXACT and (play[used] > 1e-8).all() else None


class _Point(NamedTuple):
    place: Doubles
    """Each action's logit, and then the precision per range of payoffs."""
    heading: Doubles
    """The tangent, of length 1."""
    orientation: float
    """It changes sign at a fork, or after a jump to another curve."""


class Branch:
    """The principal branch, up to a precision per point of payoff."""

    def __init__(self, worth: Worth, up_to: float = np.inf) -> None:
        if (size := len(worth.role)) > MAX_TRACED_ACTIONS:
            raise InputError(f"a logit equilibrium takes at most {MAX_TRACED_ACTIONS:,} actions in all; got {size:,}")
        self.worth, self._onward = worth, np.eye(size + 1)[-1]
        with threadpool_limits(1):  # These systems are too small to share.
            points = self._traced(min(up_to * worth.span, HIGHEST))
        self._places, self._headings = (np.array(each).T for each in [*zip(*points, strict=True)][:2])
        self._reached = np.maximum.accumulate(self._places[-1])

    def at(self, precisions: Doubles) -> Doubles:
        """(entry of a play, precision), interpolated between the points that were traced."""
        return self._play(self._between_points(precisions))

    def exactly_at(self, precision: float) -> Doubles:
        guess = self._between_points(np.array([precision]))[:, 0]
        found = self._corrected(guess, self._onward)
        return self._play(guess if found is None else found.place)

    def limit(self) -> Doubles:
        earlier, last = self.at(np.array([HIGHEST / 100, HIGHEST]) / self.worth.span).T
        exact = indifferent_on(self.worth, (last > earlier / 1.5) & (last > 1e-8), last)
        return last if exact is None or np.abs(exact - last).max() > 1e-2 else exact

    def _traced(self, end: float) -> list[_Point]:
        start, step = self._corrected(np.zeros(len(self._onward)), self._onward), _FIRST_STEP
        points = [start] if start else []
        for _ in range(_MOST_STEPS):
            here = points[-1]
            if here.place[-1] > end:
                return points
            guess = here.place + step * here.heading
            found = self._corrected(guess, here.heading)
            is_tiny = step < _AT_A_FORK * (1 + here.place[-1])
            if found and self._is_near(here, guess, found) and (found.orientation == here.orientation or is_tiny):
                points.append(found)
                step *= _GROWTH
            elif step < _AT_A_FORK**2:
                break
            else:
                step /= 2
        raise InputError(
            f"the logit equilibria could not be followed beyond precision {here.place[-1] / self.worth.span:g}"
        )

    def _is_near(self, here: _Point, guess: Doubles, found: _Point) -> bool:
        before, guessed, after = map(self._play, (here.place, guess, found.place))
        moved, corrected = (
            np.add.reduceat(np.abs(after - each), self.worth.starts).max() / 2 for each in (before, guessed)
        )
        return bool(moved < _LARGEST_MOVE and corrected < _LARGEST_CORRECTION and found.heading @ here.heading > 0.98)

    def _corrected(self, guess: Doubles, heading: Doubles) -> _Point | None:
        """The point of the curve that lies from ``guess`` at a right angle to ``heading``, by Newton's method."""
        place = guess
        for _ in range(_MOST_CORRECTIONS):
            gaps, slopes = self._equations(place)
            system = np.vstack([slopes, heading])
            try:
                step, tangent = np.linalg.solve(system, np.column_stack([np.append(gaps, 0), self._onward])).T
            except np.linalg.LinAlgError:
                return None
            if np.abs(gaps).max() < 1e-11 + 1e-13 * place[-1]:
                return _Point(place, tangent / np.linalg.norm(tangent), np.linalg.slogdet(system).sign)
            if not np.isfinite(place := place - step).all():
                return None
        return None

    def _equations(self, place: Doubles) -> tuple[Doubles, Doubles]:
        """Each logit less the precision times its action's lead over the role's mean payoff, and the slopes of that.

        With that mean, the logits of likely actions stay small, and so do their rounding errors.
        """
        worth, play = self.worth, self._play(place)
        values, slopes = (each / worth.span for each in worth(play))
        role_mean = (worth.role == np.arange(len(worth.counts))[:, None]) * play
        leads = values - (role_mean @ values)[worth.role]
        in_logits = (slopes - (slopes @ role_mean.T)[:, worth.role]) * play
        in_logits -= (role_mean @ in_logits + role_mean * leads)[worth.role]
        return place[:-1] - place[-1] * leads, np.column_stack([np.eye(len(play)) - place[-1] * in_logits, -leads])

    def _play(self, place: Doubles) -> Doubles:
        # The floor keeps products from becoming subnormal, which is very slow.
        return self.worth.normalised(np.exp(-np.minimum(self.worth.below_best(place[:-1]), 200)))

    def _between_points(self, precisions: Doubles) -> Doubles:
        """Where the cubic through two points and their tangents first has each precision."""
        wanted = np.minimum(precisions * self.worth.span, min(self._reached[-1], HIGHEST))
        first = np.maximum(np.searchsorted(self._reached, wanted), 1) - 1
        start, move = self._places[:, first], self._places[:, first + 1] - self._places[:, first]
        leaving, arriving = (self._headings[:, each] * np.linalg.norm(move, axis=0) for each in (first, first + 1))
        terms = np.array([start, leaving, 3 * move - 2 * leaving - arriving, leaving + arriving - 2 * move])
        share = np.zeros(len(wanted))
        for half in 0.5 ** np.arange(1, _BISECTIONS):
            share += half * (np.polynomial.polynomial.polyval(share + half, terms[:, -1], tensor=False) <= wanted)
        places: Doubles = np.polynomial.polynomial.polyval(share, terms, tensor=False)
        return places
