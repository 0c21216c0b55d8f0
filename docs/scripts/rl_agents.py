"""What the built-in RL agents learn, seed by seed: the tables in docs/learners/rl.md. No human data are used."""

import evaluation
import limited_info_envs as lie
from baseline_learners import Learner, PayoffAssessment, rl

SEEDS, PLAYERS = range(3), 10_000
FAMILIES = {"actions": 2}, {"actions": 8, "ordered": True}


def usual_demands(learner: Learner) -> str:
    """Each player's most frequent demand in serial cost sharing, and the share of decisions that are these."""
    shares = evaluation.simulate(lie.serial_cost(), learner, runs=500).frequencies.mean(axis=0)
    return f"{tuple((shares.argmax(axis=1) + 1).tolist())}, {shares.max(axis=1).mean():.0%}"


def earnings(learner: Learner, family: dict) -> str:
    """The mean payoff of self-play in new random games, over the first ten rounds and over all."""
    games = lie.random_games(copies=1, payoff_noise=0.05, **family)
    payoffs = evaluation.simulate(games, learner, runs=PLAYERS // 2, trajectories=True).payoffs
    return f"{payoffs[:10].mean():.3f} | {payoffs.mean():.3f}"


if __name__ == "__main__":
    for frozen in rl.FrozenPPO, rl.FrozenA2C, rl.FrozenDQN, rl.FrozenRecurrentPPO:
        print(f"| `{frozen.name}` |", *(f"{usual_demands(frozen(seed=seed, seeds=1))} |" for seed in SEEDS), flush=True)
    print()
    for learner in (
        *(rl.MetaTrained(seed=seed, seeds=1) for seed in SEEDS),
        *(rl.ScratchPPO(), rl.ScratchA2C(), rl.ScratchDQN()),
        PayoffAssessment(rate=0.3, noise=0.06, initial=0.7),
    ):
        print(f"| `{learner.label}` |", *(f"{earnings(learner, family)} |" for family in FAMILIES), flush=True)
