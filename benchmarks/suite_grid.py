"""Every game and family of learners through every interface, small and large, in millions of decisions a second."""

from collections.abc import Callable, Iterator
from functools import partial

import evaluation
import limited_info_envs as lie
from baseline_learners import Learner, Player, make_learner
from benchmarks.timing import best_seconds
from evaluation.scores.step import LogLoss

HEADER = (
    "game",
    "learner",
    "env.step",
    "vector, 16",
    "vector, 1,024",
    "simulate, 100",
    "simulate, 4,000",
    "replay, 10 groups",
    "replay, 500 groups",
    "fit to 10 groups, s",
)
ONE_OF_EACH_FAMILY = (
    "modified-ewa",
    "roth-erev",
    "trial-and-error",
    "q-learning",
    "self-tuning-ewa",
    "hill-climbing",
    "strategy-self-tuning-ewa",
    "a2c-scratch",
)
ROUNDS = 20
ARGUMENTS = {"matrix_game": {"row_payoffs": [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]}}


def loop(env: lie.LimitedInfoEnv, learner: Learner) -> Callable[[], None]:
    players = {agent: Player(learner, env, agent, seed=0) for agent in env.possible_agents}

    def play() -> None:
        env.reset()
        for player in players.values():
            player.reset()
        while env.agents:
            _, rewards, _, _, infos = env.step({agent: player.act() for agent, player in players.items()})
            for agent, player in players.items():
                player.observe(rewards[agent], infos[agent])

    return play


def vector(env: lie.LimitedInfoEnv, learner: Learner, copies: int) -> Callable[[], object]:
    envs = lie.SingleAgentVectorEnv(env, copies, learner, autoreset_mode="SameStep")
    envs.reset(seed=0)
    actions = envs.action_space.sample()
    return lambda: [envs.step(actions)[1] for _ in range(ROUNDS)]


def measure(env: lie.LimitedInfoEnv, learner: Learner) -> list[str]:
    data = {groups: evaluation.simulate_choices(env, "reinforcement", groups) for groups in (10, 500)}
    jobs = [(1, loop(env, learner))]
    jobs += [(copies, vector(env, learner, copies)) for copies in (16, 1024)]
    jobs += [(runs, partial(evaluation.simulate, env, learner, runs=runs, workers=1)) for runs in (100, 4000)]
    jobs += [
        (groups, partial(LogLoss.of(each, learner.needs).by_unit, [learner], 1, 0)) for groups, each in data.items()
    ]
    speeds = [groups * env.game.players * ROUNDS / best_seconds(job, repeats=1) / 1e6 for groups, job in jobs]
    fitting = best_seconds(partial(evaluation.fit, data[10], learner, by="pooled"), repeats=0)
    return [*(f"{speed:.2g}" if speed < 10 else f"{speed:.0f}" for speed in speeds), f"{fitting:.2g}"]


def cells() -> Iterator[tuple[str, ...]]:
    for game, make in lie.GAMES.items():
        for name in ONE_OF_EACH_FAMILY:
            learner = make_learner(name)
            env = make(**ARGUMENTS.get(game, {}), rounds=ROUNDS, feedback=learner.needs)
            too_slow = name == "a2c-scratch" and max(env.game.actions) > 100  # Its fit would take many minutes.
            if learner.objection(env.design.seat(0)) is None and not too_slow:
                yield game, name, *measure(env, learner)
