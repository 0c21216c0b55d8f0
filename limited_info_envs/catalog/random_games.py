"""A new game for each copy and episode."""

import dataclasses
from typing import Any

from limited_info_envs.core.checks import MAX_ACTIONS, known_names, one_of, whole_number
from limited_info_envs.faces.batched import BatchedEnv
from limited_info_envs.games.design import Design
from limited_info_envs.games.protocol import Protocol, default_rounds
from limited_info_envs.games.random_game import RandomGame

_MAX_PLAYERS, _ROUNDS = 100, 50


def random_games(
    actions: int = 3,
    copies: int = 1024,
    *,
    players: int = 2,
    ordered: bool = False,
    symmetric: bool = False,
    **protocol: Any,
) -> BatchedEnv:
    """Make a batched environment in which each copy gets a new, hidden game for every episode.

    A player earns ``(1 - w) * own(a) + w * joint(a, b)``, where a is its action and b stands for the others' actions.
    Nature draws ``w`` and every value of ``own`` and ``joint`` uniformly between 0 and 1. So games range from bandits,
    where ``w`` is near 0, to those in which everything depends on the others, and all payoffs lie between 0 and 1.

    If actions are ordered, b is the mean of the others' actions, and values are drawn only at evenly spaced knots, with
    straight lines between them. The knots are between a fifth and the whole of the range apart. Otherwise b is how many
    of the others take each action.

    The environment's design can be given to `SingleAgentVectorEnv`, to ``evaluation.simulate`` and so on, where each
    run then has its own game.

    Parameters
    ----------
    actions
        How many each player has.
    copies
        The number of copies that are played side by side.
    players
        The size of a group, at most 100. A single player has only ``own``.
    ordered
        Whether neighbouring actions pay alike.
    symmetric
        Whether all players have the same payoffs. Otherwise each player's are drawn separately.
    **protocol
        Settings of `Protocol`. A match lasts 50 rounds by default, and players never know the game.

    Returns
    -------
    BatchedEnv
        The environment. Its `BatchedEnv.game_of` gives the game that a copy is playing.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> batch = lie.random_games(actions=3, copies=8)
    >>> observations, infos = batch.reset(seed=0)
    >>> observations, rewards, terminated, truncated, infos = batch.step([[2, 0]] * 8)
    >>> rewards[5].tolist() == batch.game_of(5).payoffs([2, 0]).tolist()
    True
    """
    known_names("random_games", protocol, [each.name for each in dataclasses.fields(Protocol)])
    game = RandomGame(
        whole_number("actions", actions, 1, MAX_ACTIONS),
        whole_number("players", players, 1, _MAX_PLAYERS),
        bool(one_of("symmetric", symmetric, (True, False))),
        bool(one_of("ordered", ordered, (True, False))),
    )
    usual: dict[str, Any] = {"rounds": default_rounds(_ROUNDS, protocol.get("continuation")), "knows_game": False}
    design = Design("random_games", (game,), Protocol(**usual | protocol))
    return BatchedEnv(design, whole_number("copies", copies, 1))
