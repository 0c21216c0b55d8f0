"""A conformance checker for your own environments, to be called from a test.

It plays whole episodes and compares them with each other, which PettingZoo's own tests do not.
"""

import copy
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from limited_info_envs.core.checks import ConformanceError, require
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.games.game import Game

__all__ = ["ConformanceError", "check_env"]

Script = Callable[[int, int, int], int]
"""The action for a round, an agent's number and its count of actions."""

_ALTERNATIVES = 6


class _Round(NamedTuple):
    """What each agent was told. Round 0 is the reset."""

    observations: dict[str, Any]
    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    infos: dict[str, Any]


@dataclass(frozen=True)
class _RandomScript:
    """The same actions for the same arguments, except that all but ``steady`` change with ``variant``."""

    variant: int = 0
    steady: int | None = None
    unchanged_rounds: int = 0

    def __call__(self, round_: int, agent: int, count: int) -> int:
        variant = 0 if agent == self.steady or round_ <= self.unchanged_rounds else self.variant
        return random.Random(f"{variant} {round_} {agent}").randrange(count)


def check_env(make: Callable[[], Any], rounds: int = 200) -> None:
    """Check that a parallel environment keeps the promises that the library relies on.

    Observations must be float32, lie in bounded spaces, and never be changed afterwards. A seed must fix the whole
    episode, whatever came before it and whatever the global random state. A pickled copy must continue alike. Under
    own feedback, the others' actions may reach a player through its payoff alone. Wrappers are checked together with
    what they wrap.

    Parameters
    ----------
    make
        A function without arguments that returns a new PettingZoo parallel environment with discrete actions.
    rounds
        The most rounds that are played in each episode of the check.

    Raises
    ------
    ConformanceError
        If a promise is broken. The message names the fault.

    Examples
    --------
    The check returns silently when it finds no fault.

    >>> import limited_info_envs as lie
    >>> from limited_info_envs.testing import check_env
    >>> check_env(lambda: lie.chicken(rounds=5, payoff_noise=0.1))
    """
    env = make()
    scripts: list[Script] = [_RandomScript(), lambda *_: 0, lambda _, __, count: count - 1]
    scripts += [lambda round_, agent, count: (round_ + agent) % 2 * (count - 1)]
    for script in scripts:
        _check_episode(env, _play(env, script, rounds))
    _check_repeatable(make, env, rounds)
    _check_pickling(make(), rounds)
    ours = isinstance(env.unwrapped, LimitedInfoEnv)
    if not ours or env.unwrapped.protocol.feedback == "own":
        _check_no_leak(env, min(rounds, 30))
        if ours:
            _check_no_leak(_with_flat_payoffs(make()), min(rounds, 30))


@contextmanager
def global_random_state(seed: int) -> Iterator[None]:
    """Seed Python's and NumPy's global generators, and require that nothing draws from them."""
    legacy: Any = np.random.mtrand._rand
    saved = random.getstate(), legacy.get_state()
    random.seed(seed)
    legacy.seed(seed)
    before = cloudpickle.dumps((random.getstate(), legacy.get_state()))
    try:
        yield
        after = cloudpickle.dumps((random.getstate(), legacy.get_state()))
    finally:
        random.setstate(saved[0])
        legacy.set_state(saved[1])
    require(before == after, "an unseeded draw: the global random state was used; draw from a seeded generator")


def _play(env: Any, script: Script, rounds: int, seed: int = 0) -> list[_Round]:
    observations, infos = env.reset(seed=seed)
    return _play_on(env, script, 1, rounds, _Round(observations, {}, {}, {}, infos))


def _play_on(env: Any, script: Script, first: int, last: int, *earlier: _Round) -> list[_Round]:
    returned, copies = list(earlier), copy.deepcopy(list(earlier))
    numbers = {agent: number for number, agent in enumerate(env.possible_agents)}
    for round_ in range(first, last + 1):
        if not env.agents:
            break
        actions = {agent: script(round_, numbers[agent], int(env.action_space(agent).n)) for agent in env.agents}
        returned.append(_Round(*env.step(actions)))
        copies.append(copy.deepcopy(returned[-1]))
    changed = _first_difference(returned, copies)
    require(changed is None, f"what round {changed} returned was changed by a later step; return new arrays")
    return copies


def _first_difference(one: list[_Round], other: list[_Round]) -> int | None:
    for round_, (first, second) in enumerate(zip(one, other, strict=False)):
        if cloudpickle.dumps(first) != cloudpickle.dumps(second) and not data_equivalence(first, second, exact=True):
            return round_
    return None if len(one) == len(other) else min(len(one), len(other))


def _check_episode(env: Any, episode: list[_Round]) -> None:
    for round_, told in enumerate(episode):
        for agent, observation in told.observations.items():
            space, where = env.observation_space(agent), f"{agent}'s observation in round {round_}"
            require(getattr(observation, "dtype", None) == np.float32, f"{where} is not a float32 array")
            require(space.is_bounded(), f"the space of {where} is not bounded")
            require(space.contains(observation), f"{where} is out of bounds: {observation} is not in {space}")
        for agent, reward in told.rewards.items():
            require(np.isfinite(reward), f"{agent}'s reward in round {round_} is {reward}")
            ended_twice = told.terminations[agent] and told.truncations[agent]
            require(not ended_twice, f"round {round_} both terminates and truncates {agent}")


def _check_repeatable(make: Callable[[], Any], used: Any, rounds: int) -> None:
    episodes = []
    for global_seed, env in enumerate([make(), make(), used]):
        with global_random_state(global_seed):
            episodes.append(_play(env, _RandomScript(), rounds))
    differs = _first_difference(episodes[0], episodes[1])
    require(differs is None, f"an unseeded draw: equal seeds and actions give different results in round {differs}")
    differs = _first_difference(episodes[0], episodes[2])
    require(differs is None, f"state survives a reset: a used environment differs from a new one in round {differs}")


def _check_pickling(env: Any, rounds: int) -> None:
    _play(env, _RandomScript(), 2)
    twins = env, cloudpickle.loads(cloudpickle.dumps(env))
    differs = _first_difference(*(_play_on(each, _RandomScript(), 3, rounds) for each in twins))
    require(differs is None, "a copy pickled in mid-episode does not continue as the original does")


def _check_no_leak(env: Any, rounds: int) -> None:
    """While a player's own payoffs stay as they were, so must all else that it is told."""
    original = _play(env, _RandomScript(), rounds)
    for number, agent in list(enumerate(env.possible_agents))[:4]:
        for variant in range(1, _ALTERNATIVES + 1):
            script = _RandomScript(
                variant, number, unchanged_rounds=(variant - 1) * (len(original) - 1) // _ALTERNATIVES
            )
            for round_, pair in enumerate(zip(original, _play(env, script, rounds), strict=False)):
                if pair[0].rewards.get(agent) != pair[1].rewards.get(agent):
                    break
                for part in ("observations", "infos"):
                    one, other = (getattr(told, part).get(agent) for told in pair)
                    same = data_equivalence(one, other, exact=True)
                    require(same, f"a leak: in round {round_}, {agent}'s {part} show what the others did")


def _with_flat_payoffs(env: Any) -> Any:
    """Where payoffs never vary, nothing that a player is told may depend on the others at all."""
    core: LimitedInfoEnv = env.unwrapped
    flat = Game(np.zeros_like, core.game.labels, symmetric=core.game.role_count == 1, ordered=core.game.ordered)
    LimitedInfoEnv.__init__(core, replace(core.design, games=(flat,) * len(core.design.games)))
    return env
