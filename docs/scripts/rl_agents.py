"""What the built-in RL agents learn, seed by seed: the tables in docs/learners/rl.md. No human data are used."""

import numpy as np

import evaluation
import limited_info_envs as lie
from baseline_learners import Learner, PayoffAssessment, rl
from baseline_learners.rl.family import Family
from limited_info_envs.core.streams import Streams

SEEDS, PLAYERS = range(3), 10_000
FAMILIES = Family(2, ordered=False), Family(8, ordered=True)


def usual_demands(learner: Learner) -> str:
    """Each player's most frequent demand in serial cost sharing, and the share of decisions that are these."""
    shares = evaluation.simulate(lie.serial_cost(), learner, runs=500).frequencies.mean(axis=0)
    return f"{tuple((shares.argmax(axis=1) + 1).tolist())}, {shares.max(axis=1).mean():.0%}"


def earnings(learner: Learner, family: Family) -> str:
    """The mean payoff of self-play in new games of the family, over the first ten rounds and over all."""
    random, players = np.random.default_rng(12345), np.arange(PLAYERS)
    tables, noise = family.draw(random, PLAYERS)
    seat = lie.Seat(family.actions, (tables.min(), tables.max()), family.rounds, family.ordered)
    started, actions, means = learner.start(seat, Streams(0, players)), np.zeros(PLAYERS, np.int32), []
    for _ in range(family.rounds):
        started.choose(actions)
        payoffs = tables[players, actions, actions[players ^ 1]] + noise * random.normal(size=PLAYERS)
        started.update(lie.Feedback(actions, payoffs.astype(np.float32), np.zeros(PLAYERS, np.bool_)))
        means.append(payoffs.mean())
    return f"{np.mean(means[:10]):.2f} | {np.mean(means):.2f}"


if __name__ == "__main__":
    for frozen in rl.FrozenPPO, rl.FrozenA2C, rl.FrozenDQN, rl.FrozenRecurrentPPO:
        print(f"| `{frozen.name}` |", *(f"{usual_demands(frozen(seed=seed, seeds=1))} |" for seed in SEEDS), flush=True)
    print()
    for learner in (
        *(rl.MetaTrained(seed=seed, seeds=1) for seed in SEEDS),
        *(rl.ScratchPPO(), rl.ScratchA2C(), rl.ScratchDQN()),
        PayoffAssessment(rate=0.3, noise=0.3, initial=1),
    ):
        print(f"| `{learner.label}` |", *(f"{earnings(learner, family)} |" for family in FAMILIES), flush=True)
