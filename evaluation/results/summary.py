"""A leaderboard in plain sentences: its answer, and its method."""

from collections.abc import Sequence

from evaluation.results.records import BoardRecord
from evaluation.results.statistics import FEWEST_TESTED
from evaluation.scores.catalog import TITLES
from evaluation.scores.playback import MADE_ELSEWHERE

_SCORES = {
    "path_msd": "the path MSD, which is the mean squared deviation of choices from the model's shares in self-play",
    "step_msd": "the step MSD, which is the mean squared error of forecasts from each person's own history",
    "log_loss": "the log loss of forecasts from each person's own history",
}


def answer(board: BoardRecord) -> list[str]:
    """Which model predicts best, by how much, and what the data cannot tell apart."""
    score, table = board.ranked_by, board.table
    chance = board.chance[score]
    best, value = table["learner"].iloc[0], table[score].iloc[0]
    against = f"{abs(1 - value / chance):.0%} {'below' if value < chance else 'above'} chance" if chance else "chance"
    if len(table) == 1:
        return [f"The held-out {TITLES[score]} of {best} is {value:.3f}, which is {against}."]
    sentences = [
        f"The model that predicts best is {best}. Its held-out {TITLES[score]} is {value:.3f}, which is {against}."
    ]
    tests = board.tests[(board.tests["score"] == score) & (board.tests["better"] == best)]
    closest, tested = tests.iloc[0], len(board.by_unit(score)) >= FEWEST_TESTED
    interval = f" (95% interval {closest['low']:z.3f} to {closest['high']:z.3f})" if tested else ""
    sentences.append(f"Next comes {closest['worse']}, whose score is higher by {closest['difference']:.3f}{interval}.")
    beaten, open_ = (tests.loc[tests["significant"] == each, "worse"].tolist() for each in (True, False))
    if not tested:
        sentences.append(
            f"A test needs {FEWEST_TESTED} held-out units, so these data cannot say whether that order is luck."
        )
    elif open_:
        sentences += [f"At the 5% level, {best} is significantly better than {in_words(beaten)}."] if beaten else []
        sentences.append(f"The data cannot tell {best} from {in_words(open_, 'or')}.")
    else:
        sentences.append(f"At the 5% level, {best} is significantly better than every other model.")
    leaders = {each: table.set_index("learner")[each].idxmin() for each in board.scores}
    return sentences + [
        f"On {TITLES[each]}, {name} has the lowest score." for each, name in leaders.items() if name != best
    ]


def methods(board: BoardRecord) -> str:
    """A paragraph for a paper."""
    models = [name + _cited(board.sources.get(name, "")) for name in board.table["learner"]]
    source = f" from {board.citation}" if board.citation else ""
    sentences = [
        f"We scored {in_words(models)} on {board.description}{source}.",
        f"All scores are out of sample ({board.method}).",
        f"We report {in_words([_SCORES[score] for score in board.scores], 'and', '; ')}.",
        *(note for note in board.notes if note.endswith(MADE_ELSEWHERE)),
        "Free parameters were estimated anew in each fold, and each score is a mean over independent units.",
    ]
    if len(models) > 1 and len(board.by_unit(board.ranked_by)) >= FEWEST_TESTED:
        sentences.append(
            "Models were compared by two-sided paired t tests over those units, with a standard error that allows for "
            "simulation noise and for the overlap between folds, and with Holm's (1979) correction for all "
            "pairs on a score."
        )
    version = board.versions.get("limited-info-envs", "")
    return " ".join([*sentences, f"The computations used limited-info-envs {version} with seed {board.seed}."])


def in_words(names: Sequence[str], last: str = "and", between: str = ", ") -> str:
    closing = " " if between == ", " else between
    return f"{between.join(names[:-1])}{closing}{last} {names[-1]}" if len(names) > 1 else names[0]


def _cited(source: str) -> str:
    plain = source.replace("(", "").replace(")", "").replace("this library", "limited-info-envs")
    return plain and f" ({plain})"
