"""What the default fit, hierarchies and path fits recover, where people differ. For docs/evidence/statistics.md.

python docs/scripts/differing_intervals.py [--repeats N] [--workers N] [CASE ...]
"""

import argparse

from case_tables import parse_options, print_table

import evaluation
import limited_info_envs as lie
from baseline_learners import EWA, Hierarchy, NoiseLevels, Reinforcement

SESSION = {"groups": 5, "matching": "random"}
CHICKEN, DILEMMA = lie.chicken(rounds=30, **SESSION), lie.prisoners_dilemma(rounds=20, **SESSION)
CYCLE = lie.matrix_game(
    [[(0, 0), (3, 1), (1, 4)], [(1, 3), (0, 0), (4, 1)], [(4, 1), (1, 4), (0, 0)]],
    rounds=40,
    feedback="forgone",
    **SESSION,
)
UNITS = (4, 8, 20)
RULE = Reinforcement(discount=0.7, precision=0.5)
ALIKE = EWA(phi=0.9, rho=0.9, delta=0.8, experience=1, precision=1.5)
NOISY = NoiseLevels(EWA(experience=1), phi=0.9, rho=0.9, delta=0.8, precision=1.5, precision_spread=1)
DIFFERENT = Hierarchy("reinforcement", discount=0.7, discount_spread=0.15, precision=0.5, precision_spread=0.7)
# The game, the people, and how they are fitted.
CASES = {
    "EWA, precision differs, default": (CYCLE, NOISY, {"by": "noise", "hold": "experience"}),
    "EWA, precision differs, pooled": (CYCLE, NOISY, {"by": "pooled", "hold": "experience"}),
    "EWA, all alike, default": (CYCLE, ALIKE, {"hold": "experience"}),
    "EWA, all alike, pooled": (CYCLE, ALIKE, {"by": "pooled", "hold": "experience"}),
    "reinforcement, all alike, default": (CHICKEN, RULE, {}),
    "reinforcement, all alike, pooled": (CHICKEN, RULE, {"by": "pooled"}),
    "reinforcement, both differ, default": (CHICKEN, DIFFERENT, {"by": "noise"}),
    "reinforcement, both differ, hierarchical": (CHICKEN, DIFFERENT, {}),
    "reinforcement, all alike, path MSD": (DILEMMA, RULE.replace(precision=0.3), {"score": "path_msd"}),
}


def cell(case, sessions, repeats, workers):
    """The lowest coverage among the parameters, and the median estimate and width for EWA's delta or the discount."""
    env, people, options = CASES[case]
    found = evaluation.recover_parameters(
        env, people, sessions=sessions, repeats=repeats, seed=sessions, workers=workers, **options
    )
    main = found.loc["delta" if "delta" in found.index else "discount"]
    return f"{found['coverage'].min():.1%}, {main['median']:.2f}, {main['width']:.3f}"


if __name__ == "__main__":
    given = parse_options(argparse.ArgumentParser(description=__doc__), repeats=200)
    print_table(given.cases or CASES, UNITS, lambda case: [cell(case, n, given.repeats, given.workers) for n in UNITS])
