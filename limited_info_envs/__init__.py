"""Repeated games in which a player sees only its own action and payoff."""

from limited_info_envs import solutions
from limited_info_envs.catalog.bandit import bandit
from limited_info_envs.catalog.contest import contest
from limited_info_envs.catalog.cost_sharing import average_cost, serial_cost
from limited_info_envs.catalog.market_entry import market_entry
from limited_info_envs.catalog.markets import bertrand, bertrand_benchmarks, cournot
from limited_info_envs.catalog.matrix import battle_of_the_sexes, chicken, matrix_game, prisoners_dilemma, stag_hunt
from limited_info_envs.catalog.median import median_game
from limited_info_envs.catalog.minimum_effort import minimum_effort
from limited_info_envs.catalog.newsvendor import newsvendor
from limited_info_envs.catalog.public_goods import public_goods
from limited_info_envs.catalog.queue import QueueCost
from limited_info_envs.catalog.random_games import random_games
from limited_info_envs.catalog.registry import GAMES, make, register
from limited_info_envs.catalog.volunteer import volunteer
from limited_info_envs.core.checks import InputError
from limited_info_envs.core.feedback import Feedback
from limited_info_envs.faces.batched import BatchedEnv
from limited_info_envs.faces.factory import environment
from limited_info_envs.faces.opponents import Recorded
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.faces.single_agent import SingleAgentEnv
from limited_info_envs.faces.text import TextEnv
from limited_info_envs.faces.vector import SingleAgentVectorEnv
from limited_info_envs.games.design import Design, design_of
from limited_info_envs.games.game import Game
from limited_info_envs.games.protocol import Protocol
from limited_info_envs.games.seat import Knowledge, Seat

__all__ = [
    "GAMES",
    "BatchedEnv",
    "Design",
    "Feedback",
    "Game",
    "InputError",
    "Knowledge",
    "LimitedInfoEnv",
    "Protocol",
    "QueueCost",
    "Recorded",
    "Seat",
    "SingleAgentEnv",
    "SingleAgentVectorEnv",
    "TextEnv",
    "average_cost",
    "bandit",
    "battle_of_the_sexes",
    "bertrand",
    "bertrand_benchmarks",
    "chicken",
    "contest",
    "cournot",
    "design_of",
    "environment",
    "make",
    "market_entry",
    "matrix_game",
    "median_game",
    "minimum_effort",
    "newsvendor",
    "prisoners_dilemma",
    "public_goods",
    "random_games",
    "register",
    "serial_cost",
    "solutions",
    "stag_hunt",
    "volunteer",
]
