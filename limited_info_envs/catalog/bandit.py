"""The bandit whose arms pay a prize or nothing."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from limited_info_envs.core.checks import InputError, real_array
from limited_info_envs.core.compiled import Doubles
from limited_info_envs.faces.factory import environment
from limited_info_envs.games.game import Game

_MAX_ARMS = 16


@environment(rounds=30)
def bandit(probabilities: Sequence[float] = (0.75, 0.25), prize: float | Sequence[float] = 1) -> Game:
    """One player pulls one of several arms, and each pays a prize with a chance of its own.

    In each round nature decides for every arm separately whether it pays, so forgone payoffs are independent. The draw
    is the sum of ``2**arm`` over the arms that pay.

    Parameters
    ----------
    probabilities
        Each arm's chance of paying. There may be up to 16 arms.
    prize
        What an arm pays, or one such number for each arm. An arm that does not pay gives 0.

    Other Parameters
    ----------------
    rounds, continuation, matches, groups, matching, pace, feedback, knows_game, action_error, payoff_noise, memory
        See `Protocol`.
    types, render_mode : optional
        See `environment`.

    Returns
    -------
    LimitedInfoEnv
        The game's environment, which by default lasts 30 rounds.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> lie.bandit([0.75, 0.25], prize=10).game.table.tolist()
    [[7.5, 2.5]]
    """
    chances, prizes = real_array("probabilities", probabilities, 0, 1), real_array("prize", prize)
    if chances.ndim != 1 or not 1 <= len(chances) <= _MAX_ARMS:
        raise InputError(f"probabilities must list the chances of 1 to {_MAX_ARMS} arms; got {probabilities!r:.80}")
    if prizes.shape not in ((), chances.shape):
        raise InputError(f"prize must be one number, or one for each of {len(chances)} arms; got {prize!r:.80}")
    prizes = np.broadcast_to(prizes, chances.shape)
    draws, arms = np.arange(2 ** len(chances)), np.arange(len(chances))
    likelihood = np.where(_pays(arms[:, None], draws), chances[:, None], 1 - chances[:, None]).prod(axis=0)
    return Game(
        partial(_payoff, prizes),
        [[f"arm {arm}" for arm in arms]],
        chance=dict(zip(draws.tolist(), likelihood.tolist(), strict=True)),
        rule=_rule(chances, prizes),
    )


def _rule(chances: Doubles, prizes: Doubles) -> str:
    """It names no arm, since a prompt may list them in any order. The table of averages tells them apart."""
    kinds = sorted({*zip(prizes.tolist(), chances.tolist(), strict=True)})
    cases = (f"{prize:.10g} with a chance of {100 * chance:.6g}%" for prize, chance in kinds)
    return (
        f"Chance decides for each option and round whether it pays. An option pays {', or '.join(cases)}, and else 0."
    )


def _pays(arm: Any, draw: Any) -> Any:
    return (draw >> arm) & 1


def _payoff(prizes: Doubles, arm: Any, draw: Any) -> Any:
    return prizes[arm] * _pays(arm, draw)
