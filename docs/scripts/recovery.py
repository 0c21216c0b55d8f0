"""Parameter and model recovery on simulated experiments of a lab's size: 30 pairs, 50 rounds of Chicken."""

import evaluation
import limited_info_envs as lie
from baseline_learners import Inertia, ModifiedEWA, PayoffAssessment, Reinforcement

ENV = lie.chicken(rounds=50)
TRUTHS = [
    Reinforcement(discount=0.7, precision=0.5),
    PayoffAssessment(rate=0.4, noise=4, initial=3),
    ModifiedEWA(delta=0.5, rho=0.6, precision=0.7, alpha=0.5, initial=3),
    Inertia(stay=0.8),
]


def recovered(truth, repeats=200):
    return evaluation.recover_parameters(ENV, truth, sessions=30, repeats=repeats, by="pooled")


if __name__ == "__main__":
    print(evaluation.recover_models(ENV, TRUTHS, sessions=30, repeats=20), flush=True)
    for truth in TRUTHS:
        print(f"\n{truth.name}\n{recovered(truth).round(3).to_string()}", flush=True)
