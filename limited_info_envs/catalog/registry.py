"""Games by name, here and in PettingZoo's and Gymnasium's registries."""

from typing import Any

import gymnasium
import pettingzoo
from gymnasium.vector import AutoresetMode
from pettingzoo.utils.env import AECEnv

from limited_info_envs.catalog.cost_sharing import average_cost, serial_cost
from limited_info_envs.catalog.market_entry import market_entry
from limited_info_envs.catalog.matrix import battle_of_the_sexes, chicken, matrix_game, prisoners_dilemma, stag_hunt
from limited_info_envs.catalog.median import median_game
from limited_info_envs.catalog.minimum_effort import minimum_effort
from limited_info_envs.core.checks import one_of, parse_call
from limited_info_envs.faces.factory import EnvironmentFactory
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.faces.single_agent import SingleAgentEnv
from limited_info_envs.faces.vector import SingleAgentVectorEnv

NAMESPACE = "limited_info"
GAMES: dict[str, EnvironmentFactory] = {}
_ROCK_PAPER_SCISSORS = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))


def register(factory: EnvironmentFactory, version: int = 0, **defaults: Any) -> EnvironmentFactory:
    """Add a game to `GAMES`, and to PettingZoo's and Gymnasium's registries as ``limited_info/NAME-vVERSION``."""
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
    """The environment of this name. Hyphens and underscores are interchangeable."""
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
    **arguments: Any,
) -> SingleAgentVectorEnv:
    return SingleAgentVectorEnv(make(game, **arguments), num_envs, opponents, agent, autoreset_mode=autoreset_mode)


for _factory in (serial_cost, average_cost, median_game, minimum_effort, market_entry):
    register(_factory)
for _factory in (prisoners_dilemma, battle_of_the_sexes, stag_hunt, chicken):
    register(_factory)
register(matrix_game, row_payoffs=_ROCK_PAPER_SCISSORS)
