"""Games by name, here and in PettingZoo's and Gymnasium's registries."""

from typing import Any

import gymnasium
import pettingzoo
from gymnasium.vector import AutoresetMode
from pettingzoo.utils.env import AECEnv

from limited_info_envs.catalog.bandit import bandit
from limited_info_envs.catalog.contest import contest
from limited_info_envs.catalog.cost_sharing import average_cost, serial_cost
from limited_info_envs.catalog.market_entry import market_entry
from limited_info_envs.catalog.markets import bertrand, cournot
from limited_info_envs.catalog.matrix import battle_of_the_sexes, chicken, matrix_game, prisoners_dilemma, stag_hunt
from limited_info_envs.catalog.median import median_game
from limited_info_envs.catalog.minimum_effort import minimum_effort
from limited_info_envs.catalog.newsvendor import newsvendor
from limited_info_envs.catalog.public_goods import public_goods
from limited_info_envs.catalog.volunteer import volunteer
from limited_info_envs.core.checks import one_of, parse_call
from limited_info_envs.faces.factory import EnvironmentFactory
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.faces.single_agent import SingleAgentEnv
from limited_info_envs.faces.vector import SingleAgentVectorEnv

NAMESPACE = "limited_info"
GAMES: dict[str, EnvironmentFactory] = {}
"""The function that makes each game's environment, by the name of the game. `register` adds to it."""
_ROCK_PAPER_SCISSORS = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))


def register(factory: EnvironmentFactory, version: int = 0, **defaults: Any) -> EnvironmentFactory:
    """Add a game to `GAMES`, and to the registries of PettingZoo and Gymnasium.

    The game can then be made by its name with `make`, or by the id ``limited_info/NAME-vVERSION``.

    Parameters
    ----------
    factory
        A function that was decorated with `environment`. Its name becomes the name of the game.
    version
        The version number in the id.
    **defaults
        Arguments that the id passes to the game unless the caller gives others. `make` does not use them.

    Returns
    -------
    EnvironmentFactory
        ``factory`` itself, so that ``register`` can serve as a decorator.

    Examples
    --------
    >>> import gymnasium
    >>> import limited_info_envs as lie
    >>> @lie.register
    ... @lie.environment(rounds=10)
    ... def match_the_mean():
    ...     return lie.Game(lambda guess: -abs(guess - guess.mean(axis=0)), [range(5)] * 3, symmetric=True)
    >>> gymnasium.make("limited_info/match_the_mean-v0").action_space
    Discrete(5)
    """
    name = factory.__name__
    GAMES[name] = factory
    versioned, arguments = f"{NAMESPACE}/{name}-v{version}", {"game": name, **defaults}
    pettingzoo.register("parallel", versioned, f"{__name__}:make", kwargs=arguments)
    pettingzoo.register("aec", versioned, f"{__name__}:make_aec", kwargs=arguments)
    gymnasium.register(
        versioned, f"{__name__}:make_single_agent", vector_entry_point=f"{__name__}:make_vector", kwargs=arguments
    )
    return factory


def make(game: str, **arguments: Any) -> LimitedInfoEnv:
    """Make the environment of a game from its name.

    Parameters
    ----------
    game
        A name in `GAMES`, alone or with settings, as in ``"chicken(rounds=7)"``. Letter case does not matter, and
        hyphens may stand for underscores. The values of settings are Python literals or bare words; nothing is run.
    **arguments
        The game's arguments and protocol settings. They take precedence over those in ``game``.

    Returns
    -------
    LimitedInfoEnv
        A new PettingZoo parallel environment.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> env = lie.make("chicken(rounds=7)", feedback="full")
    >>> env.protocol.rounds, env.protocol.feedback
    (7, 'full')
    """
    name, settings = parse_call(str(game))
    spelled = name.lower().replace("-", "_")
    return GAMES[one_of("the game", spelled if spelled in GAMES else name, GAMES)](**settings | arguments)


def make_aec(game: str, **arguments: Any) -> AECEnv[str, Any, Any]:
    return make(game, **arguments).as_aec()


def make_single_agent(game: str, opponents: Any = None, agent: str = "player_0", **arguments: Any) -> SingleAgentEnv:
    return SingleAgentEnv(make(game, **arguments), opponents, agent)


def make_vector(
    game: str,
    num_envs: int,
    opponents: Any = None,
    agent: str = "player_0",
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    max_episode_steps: int | None = None,
    **arguments: Any,
) -> SingleAgentVectorEnv:
    return SingleAgentVectorEnv(
        make(game, **arguments),
        num_envs,
        opponents,
        agent,
        autoreset_mode=autoreset_mode,
        max_episode_steps=max_episode_steps,
    )


for _factory in (serial_cost, average_cost, median_game, minimum_effort, market_entry, public_goods, bertrand, cournot):
    register(_factory)
for _factory in (prisoners_dilemma, battle_of_the_sexes, stag_hunt, chicken):
    register(_factory)
for _factory in (contest, volunteer, newsvendor, bandit):
    register(_factory)
register(matrix_game, row_payoffs=_ROCK_PAPER_SCISSORS)
