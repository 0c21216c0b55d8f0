"""A leaderboard in plain sentences: its answer, and its method."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from evaluation.results.records import BoardRecord
from evaluation.results.statistics import FEWEST_TESTED, SIGNIFICANCE
from evaluation.scores.catalog import TITLES
from evaluation.scores.playback import MADE_ELSEWHERE

_HIGHER, _MOST_NAMED = {True: "a higher", False: "a lower"}, 3
_SCORES = {
    "path_msd": "the path MSD, which is the mean squared deviation of choices from the model's shares in self-play",
    "path_rps": "the path RPS, which is the ranked probability score of the model's shares in self-play",
    "step_msd": "the step MSD, which is the mean squared error of forecasts from each person's own history",
    "log_loss": "the log loss of forecasts from each person's own history",
}


def answer(board: BoardRecord) -> list[str]:
    """Which model predicts best, if the data can tell, by how much, and which others could."""
    score, table = board.ranked_by, board.table
    first, chance = table.iloc[0], board.chance[score]
    leader, value = first["learner"], f"{first[score]:.3f}, which is {_against(first[score], chance)}"
    doubt = _doubt_about_chance(board)
    if len(table) == 1:
        return [f"The held-out {TITLES[score]} of {leader} is {value}.", *doubt]
    _, *rivals = board.could_be_best(score)
    if rivals or doubt:
        sentences = [*doubt, f"The lowest held-out {TITLES[score]} is that of {leader}: {value}."]
    else:
        sentences = [f"The model that predicts best is {leader}. Its held-out {TITLES[score]} is {value}."]
    closest = board.tests[(board.tests["score"] == score) & (board.tests["better"] == leader)].iloc[0]
    interval = f" (95% interval {closest['low']:z.3f} to {closest['high']:z.3f})" if _is_tested(board) else ""
    sentences.append(f"Next comes {closest['worse']}, whose score is higher by {closest['difference']:.3f}{interval}.")
    if not _is_tested(board):
        sentences.append(
            f"A test needs {FEWEST_TESTED} held-out units, so these data cannot say whether that order is luck."
        )
    elif rivals:
        sentences.append(f"The data cannot tell whether the best model is {in_words([leader, *rivals], 'or')}.")
    else:
        sentences.append("At the 5% level, every other model is ruled out as the best.")
    for other in board.scores:
        if leader in board.by_unit(other) and leader not in (contenders := board.could_be_best(other)):
            sentences.append(f"On {TITLES[other]}, however, {leader} is ruled out and {contenders[0]} scores lowest.")
    return sentences


def treatment_answer(found: pd.DataFrame) -> str:
    """What the result of `compare_treatments` shows, if it has any rows."""
    if found.empty:
        return ""
    baseline, significant = repr(found["baseline"].iloc[0]), found[found["p_holm"] <= SIGNIFICANCE]
    if found["p"].isna().all():
        return f"There are too few independent units to test whether any treatment differs from {baseline}."
    if significant.empty:
        return f"No treatment is shown to differ from {baseline} in behaviour, at the 5% level."
    clauses = []
    for name, rows in significant.groupby("treatment", sort=False):
        moves = zip(rows["outcome"].str.replace("_", " "), rows["difference"], strict=True)
        clauses.append(f"{name!r} has {in_words([f'{_HIGHER[gap > 0]} {outcome}' for outcome, gap in moves])}")
    if (more := len(clauses) - _MOST_NAMED) > 1:
        clauses[_MOST_NAMED:] = [f"{more} more treatments differ"]
    return f"Compared with {baseline}, {'; '.join(clauses)}."


def methods(board: BoardRecord) -> str:
    """A paragraph for a paper. Each sentence stands only if the board shows that it was done."""
    models = [name + _cited(board.sources.get(name, "")) for name in board.table["learner"]]
    source = f" from {board.citation}" if board.citation else ""
    sentences = [
        f"We scored {in_words(models)} on {board.description}{source}.",
        *_estimation(board),
        *(note for note in board.notes if note.endswith(MADE_ELSEWHERE)),
        f"We report {in_words([_SCORES[score] for score in board.scores], 'and', '; ')}.",
    ]
    if (units := len(board.by_unit(board.ranked_by))) > 1:
        sentences.append(f"Each score is a mean over {units:,} independent units.")
    if len(models) > 1 and _is_tested(board):
        sentences += _comparison(board)
    if board.treatments["p"].notna().any():
        pairing = ", paired where units met both," if board.treatments["paired_units"].any() else ","
        sentences.append(
            f"Treatments were compared by two-sided t tests with unequal variances on each unit's mean{pairing} with "
            "Holm's correction for all outcomes and treatments."
        )
    version = board.versions.get("limited-info-envs", "")
    return " ".join([*sentences, f"The computations used limited-info-envs {version} with seed {board.seed}."])


def _estimation(board: BoardRecord) -> list[str]:
    if not board.fitted:
        return ["No parameter was estimated."]
    whose = "The free parameters" + ("" if len(board.fitted) == len(board.table) else f" of {in_words(board.fitted)}")
    how_often = "anew in each fold" if board.folds["fold"].nunique() > 1 else "once"
    return [f"{whose} were estimated {how_often}, without the choices that were then scored ({board.method})."]


def _comparison(board: BoardRecord) -> list[str]:
    sentences = ["Models were compared by two-sided paired t tests over those units."]
    if (board.fits["simulation_error"] > 0).any():
        sentences.append("For a path score, the standard error also holds the noise of simulation.")
    if board.fitted and board.folds["fold"].nunique() > 1:
        sentences.append(
            "Since folds share units, a difference also had to be significant against a standard error of "
            "d / sqrt(2k), where the models differ by d in optimism (held-out less in-sample score) and by k in "
            "their number of parameters."
        )
    if len(board.table) > 2:
        sentences.append(
            "Pairwise p-values have Holm's (1979) correction for all pairs on a score. A model was ruled out as the "
            "best if one with a lower score beat it at the 5% level, with Bonferroni's correction for all such models."
        )
    return sentences


def _is_tested(board: BoardRecord) -> bool:
    return len(board.by_unit(board.ranked_by)) >= FEWEST_TESTED


def _against(value: float, chance: float) -> str:
    if math.isclose(value, chance, rel_tol=0.005, abs_tol=1e-9):
        return "about that of chance"
    return f"{abs(1 - value / chance):.0%} {'below' if value < chance else 'above'} chance"


def _doubt_about_chance(board: BoardRecord) -> list[str]:
    score = board.ranked_by
    highest = np.fmax(board.table[f"{score}_high"], board.table[score])
    if (highest < board.chance[score] * (1 - 1e-6)).any():
        return []
    return [f"{'It is not' if len(board.table) == 1 else 'No model is'} shown to predict better than chance."]


def in_words(names: Sequence[str], last: str = "and", between: str = ", ") -> str:
    closing = " " if between == ", " else between
    return f"{between.join(names[:-1])}{closing}{last} {names[-1]}" if len(names) > 1 else names[0]


def _cited(source: str) -> str:
    plain = source.replace("(", "").replace(")", "").replace("this library", "limited-info-envs")
    return plain and f" ({plain})"
