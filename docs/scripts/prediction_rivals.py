"""Other ways to predict a study, none of which sees it: uniform play, theory, and rules that were fitted elsewhere."""

import numpy as np
import pandas as pd
from scipy.stats import qmc

import evaluation
from baseline_learners import make_learner
from baseline_learners.core.parameters import Scale
from baseline_learners.core.settings import search_ranges
from evaluation.prediction.moments import of_play
from evaluation.prediction.yardstick import distance_in
from limited_info_envs.solutions import logit_equilibrium, logit_solution

RULES = ["reinforcement", "modified-ewa", "payoff-assessment", "roth-erev", "q-learning", "hill-climbing"]
"""Those that need only own payoffs, and so can play every treatment."""
SETTINGS, PLAYERS = 256, 96
PRECISIONS = 2.0 ** np.arange(0, 8)
"""Of the logit equilibrium, per range of payoffs."""


def of_rule(data: evaluation.Dataset, treatment: str, rule: str) -> np.ndarray:
    """The distance at each setting. A setting is a place in the ranges of search, which follow the game's payoffs."""
    design, learner = data.designs[treatment], make_learner(rule)
    ranges = search_ranges(learner, Scale.of(design.role_seats()))
    names = list(search_ranges(learner, Scale(0, 1, 21, True)))
    places = dict(zip(names, qmc.Sobol(len(names), rng=0).random(SETTINGS).T, strict=True))
    setting = np.arange(SETTINGS).repeat(-(-PLAYERS // len(design.agents)))
    learner = learner.replace(**{name: span.even.at(places[name])[setting] for name, span in ranges.items()})
    return distance_in(data, treatment, of_play(design, learner, setting, 0).counts)


def of_mixes(data: evaluation.Dataset, treatment: str, mixes: list[np.ndarray]) -> float:
    actions = max(map(len, mixes))
    by_role = np.array([np.pad(mix, (0, actions - len(mix))) for mix in mixes])
    return float(distance_in(data, treatment, np.array([by_role] * 4)))


def candidates(name: str, treatment: str) -> pd.Series:
    """The distance of each model at each of its settings."""
    design = (data := evaluation.load_dataset(name)).designs[treatment]
    game, span = design.game, np.ptp(design.game.payoff_ranges)
    found = {
        "uniform": [of_mixes(data, treatment, [np.ones(each) for each in game.actions[: game.role_count]])],
        "Nash": [of_mixes(data, treatment, logit_solution(design))],
        "QRE": [of_mixes(data, treatment, logit_equilibrium(design, each / span)) for each in PRECISIONS],
        "best rule": np.concatenate([of_rule(data, treatment, rule) for rule in RULES]),
    }
    return pd.concat({model: pd.Series(each) for model, each in found.items()}, names=["model", "setting"])


def left_out(table: pd.DataFrame) -> pd.DataFrame:
    """From `candidates` as rows by ``study``: each model at the setting that is best in the other studies."""
    by_study, parts = table.groupby(level="study").mean(), []
    for study, rows in table.groupby(level="study", sort=False):
        best = by_study.drop(study).mean().groupby(level="model", sort=False).idxmin()
        parts.append(rows[list(best)].droplevel("setting", axis=1))
    return pd.concat(parts)
