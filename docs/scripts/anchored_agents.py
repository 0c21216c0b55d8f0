"""Remakes the table of docs/evidence/learners.md: what agents earn, and how far they are from people."""

import re

import numpy as np
from leaderboard_cells import ROOT, study

import evaluation
from baseline_learners import make_learner
from limited_info_envs.lanes.policy import Task

PAGE = ROOT / "docs/evidence/learners.md"
RUNS = 400
GAMES = [
    *("chicken", "moulin_vial", "el_farol", "minimum_effort", "long_dilemma", "indefinite_dilemma"),
    *("battle_of_the_exes", "inspection", "stag_hunt", "public_goods"),
]
AGENTS = {
    "`generalist`, unadapted": "generalist(adapt=False)",
    **{f"anchoring {each}": f"anchored-rl(anchoring={each}, seeds=1)" for each in (1, 0.3, 0.03)},
    "`ppo`": "ppo(seeds=1)",
}


def row(name: str) -> list[str]:
    data = study(name)
    (design,), cells = data.designs.values(), []
    partner = evaluation.fit(data, "generalist", intervals=False, workers=1).learner
    for agent in (make_learner(each).bound_to(Task(studies=(name,))) for each in AGENTS.values()):
        earned, ready = [], agent.bound_to(Task(design=design))
        for seat in range(design.game.players)[:2]:
            seats = [ready if place == seat else partner for place in range(design.game.players)]
            payoffs = evaluation.simulate(design, seats, runs=RUNS, seed=0, workers=1, trajectories=True).payoffs
            earned.append(np.nanmean(payoffs[:, seat :: design.game.players]))
        error = evaluation.score(data, agent)["step_msd"].mean()
        cells.append(f"{np.mean(earned):.3g} / {error:.3f}")
    return [f"`{name}`", f"{data.choices['payoff'].mean():.3g}", *cells]


if __name__ == "__main__":
    lines = [["data set", "people", *AGENTS], ["---", *["--:"] * (1 + len(AGENTS))]]
    for name in GAMES:
        lines.append(row(name))
        print(lines[-1], flush=True)
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    PAGE.write_text(re.sub(r"\| data set \|.*?\n\n", table + "\n\n", PAGE.read_text(), count=1, flags=re.S))
