"""Turns a function that describes a game into one that makes its environment under any protocol."""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from limited_info_envs.core.checks import InputError, known_names
from limited_info_envs.core.feedback import FeedbackLevel
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.games.design import Design
from limited_info_envs.games.game import Game
from limited_info_envs.games.protocol import Matching, Protocol, default_rounds

_PROTOCOL_SETTINGS = inspect.signature(Protocol).parameters


class EnvironmentFactory(typing.Protocol):
    """Takes the game's own arguments and the settings of `Protocol`.

    ``types`` lists payoff types, each as changes to the game's arguments. Every player draws one, privately, for an
    episode.
    """

    __name__: str

    def __call__(
        self,
        *game_arguments: Any,
        rounds: int = ...,
        continuation: float | None = None,
        matches: int = 1,
        groups: int = 1,
        matching: Matching = "fixed",
        pace: Sequence[int] = (),
        feedback: FeedbackLevel = "own",
        knows_game: bool | None = None,
        action_error: float = 0.0,
        payoff_noise: float = 0.0,
        memory: int = 1,
        types: Sequence[Mapping[str, Any]] = (),
        render_mode: str | None = None,
        **game_keywords: Any,
    ) -> LimitedInfoEnv: ...


def environment(rounds: int) -> Callable[[Callable[..., Game]], EnvironmentFactory]:
    """Turn a function that returns a `Game` into one that makes the game's environment.

    The decorated function takes its own arguments, every setting of `Protocol`, and two more. ``types`` lists payoff
    types, each as a dict of changes to the game's arguments; every player privately draws one type for an episode.
    ``render_mode`` is that of `LimitedInfoEnv`.

    Parameters
    ----------
    rounds
        The default length of a match.

    Returns
    -------
    Callable
        The decorator.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> @lie.environment(rounds=10)
    ... def public_good(players=4):
    ...     return lie.Game(lambda given: 5 - given + 1.6 * given.mean(axis=0), [range(6)] * players, symmetric=True)
    >>> env = public_good(players=3, groups=2)
    >>> len(env.possible_agents), env.protocol.rounds
    (6, 10)
    """

    def decorate(describe: Callable[..., Game]) -> EnvironmentFactory:
        signature = _with_settings(inspect.signature(describe), rounds)

        @functools.wraps(describe)
        def make(*arguments: Any, types: Any = (), render_mode: str | None = None, **keywords: Any) -> LimitedInfoEnv:
            known_names(describe.__name__, keywords, signature.parameters)
            settings = {name: keywords.pop(name) for name in _PROTOCOL_SETTINGS if name in keywords}
            settings.setdefault("rounds", default_rounds(rounds, settings.get("continuation")))
            if not isinstance(types, Sequence) or not all(isinstance(changes, Mapping) for changes in types):
                raise InputError(f"types must be a list of dicts, each changing the game's arguments; got {types!r}")
            games = tuple(_describe(describe, arguments, keywords, changes) for changes in types or [{}])
            return LimitedInfoEnv(Design(describe.__name__, games, Protocol(**settings)), render_mode)

        make.__signature__ = signature  # type: ignore[attr-defined]
        return typing.cast(EnvironmentFactory, make)

    return decorate


def _describe(
    describe: Callable[..., Game], arguments: Sequence[Any], keywords: Mapping[str, Any], changes: Mapping[str, Any]
) -> Game:
    signature = inspect.signature(describe)
    known_names(f"a type of {describe.__name__}", changes, signature.parameters)
    try:
        call = signature.bind_partial(*arguments, **keywords)
        call.arguments.update(changes)
        signature.bind(*call.args, **call.kwargs)
    except TypeError as error:
        raise InputError(f"{describe.__name__} takes {', '.join(signature.parameters)}: {error}") from None
    return describe(*call.args, **call.kwargs)


def _with_settings(game: inspect.Signature, rounds: int) -> inspect.Signature:
    """The signature that ``help`` and notebooks show."""
    shared = inspect.signature(EnvironmentFactory.__call__).parameters.values()
    settings = [each for each in shared if each.kind is each.KEYWORD_ONLY]
    settings = [each.replace(default=rounds) if each.name == "rounds" else each for each in settings]
    return game.replace(parameters=[*game.parameters.values(), *settings], return_annotation=LimitedInfoEnv)
