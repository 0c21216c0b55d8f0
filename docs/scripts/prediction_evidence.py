"""Rebuilds the tables and the figure of docs/evidence/prediction.md. Run prediction_errors.py first."""

import itertools
import re
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from leaderboard import markdown as table_text
from matplotlib.figure import Figure
from prediction_errors import ROWS, kinds_of, track_record
from prediction_rivals import candidates, left_out

import evaluation
from baseline_learners import Generalist
from baseline_learners.networks.generalist.shipped import study_behind
from evaluation.comparison.treatments import contrasts, counts_alike
from evaluation.prediction.likeness import nearest_study
from evaluation.prediction.studies import SCORED_GAMES
from evaluation.prediction.track_record import LEVEL, SET_ASIDE, TrackRecord
from evaluation.prediction.yardstick import distances
from evaluation.reproductions.chen_khoroshilov.implied import gaps
from evaluation.reproductions.chen_khoroshilov.study import TREATMENTS
from evaluation.scores.outcomes import unit_means

PAGE = Path(__file__).parents[1] / "evidence/prediction.md"
ALONE = ["newsvendor", "range_bandit"]
MODELS = ["generalist", "best rule", "QRE", "Nash", "uniform"]


def markdown(table: pd.DataFrame, words: int = 1) -> str:
    return table_text([*table.columns], table.astype(str).to_numpy().tolist(), words)


def with_intervals(rows: pd.DataFrame, record: TrackRecord) -> pd.DataFrame:
    """Each study's come from the other studies' errors alone."""
    kinds = kinds_of(rows)
    margin = rows["spread"] * [
        record.without(study).factor(kind) for study, kind in zip(rows["study"], kinds, strict=True)
    ]
    return rows.assign(
        low=(rows["value"] - margin).clip(lower=rows["lowest"]),
        high=(rows["value"] + margin).clip(upper=rows["highest"]),
    )


def by_study(rows: pd.DataFrame, values: pd.Series) -> float:
    """Studies count alike."""
    return values.groupby(rows["study"]).mean().mean()


def interval_score(low: pd.Series, high: pd.Series, observed: pd.Series) -> pd.Series:
    """That of Gneiting and Raftery (2007)."""
    return high - low + 2 / (1 - LEVEL) * ((low - observed).clip(lower=0) + (observed - high).clip(lower=0))


def spread_of_others(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """The middle 80% of what the other studies showed for the same outcome."""
    ends = pd.DataFrame(np.nan, rows.index, [0, 1])
    for (study, outcome), own in rows.groupby(["study", "outcome"]):
        others = rows[(rows["study"] != study) & (rows["outcome"] == outcome)]
        weights = 1 / others.groupby("study")["observed"].transform("size")
        ends.loc[own.index] = np.quantile(others["observed"], [0.1, 0.9], weights=weights, method="inverted_cdf")
    return ends[0], ends[1]


def on_unit_scale(rows: pd.DataFrame) -> pd.DataFrame:
    """A difference keeps its 0, and can run from -1 to 1."""
    is_difference = rows["kind"] == "differences"
    zero, unit = rows["lowest"] * ~is_difference, (rows["highest"] - rows["lowest"]) / (1 + is_difference)
    return rows.assign(**{name: (rows[name] - zero) / unit for name in ("value", "low", "high", "observed")})


def interval_table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = on_unit_scale(rows).fillna({"outcome": "path"})
    plain, levels = rows[rows["pilot"] == ""], rows[(rows["pilot"] == "") & (rows["kind"] == "outcomes")]
    cases = {
        "all outcomes": levels,
        **{f"`{name}`": each for name, each in levels.groupby("outcome", sort=False)},
        "outcomes of the three set aside": levels[levels["study"].isin(SET_ASIDE)],
        "outcomes of designs like another study": levels[~levels["unlike"]],
        "outcomes of designs unlike all others": levels[levels["unlike"]],
        "differences": plain[plain["kind"] == "differences"],
        "paths": plain[plain["kind"] == "paths"],
        "outcomes, with a pilot": rows[(rows["pilot"] != "") & (rows["kind"] == "outcomes")],
    }
    groups = rows.groupby(["kind", rows["pilot"] == ""])
    rival = pd.concat(interval_score(*spread_of_others(each), each["observed"]) for _, each in groups)
    lines = []
    for name, each in cases.items():
        low, high, seen = each["low"], each["high"], each["observed"]
        numbers = high - low, interval_score(low, high, seen), rival[each.index]
        covered = by_study(each, seen.between(low - 1e-9, high + 1e-9))
        lines.append(
            [name, each["study"].nunique(), f"{covered:.0%}", *(f"{by_study(each, own):.3f}" for own in numbers)]
        )
    return pd.DataFrame(
        lines, columns=["numbers", "studies", "covered", "width", "interval score", "that of the spread"]
    )


def sign_table(outcomes: pd.DataFrame) -> pd.DataFrame:
    """Over all pairs of a data set's treatments, and all outcomes, in which people differed at the 5% level."""
    lines = []
    for name, rows in outcomes.groupby("data", sort=False):
        data, value = evaluation.load_dataset(name), rows.set_index(["treatment", "outcome"])["value"]
        means = {each: unit_means(data, each).rename(index=str) for each in data.designs}
        for first, second in itertools.combinations(means, 2):
            for test in (
                contrasts({each: means[each] for each in (first, second)}, first).query("p <= 0.05").itertuples()
            ):
                if test.outcome != "mean_action" or counts_alike(data, first, second):
                    gap = value[second, test.outcome] - value[first, test.outcome]
                    lines.append([study_behind(name), gap * test.difference > 0])
    found = pd.DataFrame(lines, columns=["study", "right"]).groupby("study", sort=False)["right"].agg(["size", "mean"])
    table = [[f"`{study}`", int(size), f"{mean:.0%}"] for study, (size, mean) in found.iterrows()]
    table.append(["all, with studies counting alike", found["size"].sum(), f"{found['mean'].mean():.0%}"])
    return pd.DataFrame(table, columns=["study", "significant differences", "sign predicted"])


def pilot_table(rows: pd.DataFrame) -> pd.DataFrame:
    apart = rows[rows["kind"] == "distance"]
    both = apart[apart["pilot"] != ""].merge(apart[apart["pilot"] == ""], on=["study", "data", "treatment"])
    found = both.groupby("study", sort=False)[["value_y", "value_x"]].mean().rename(index="`{}`".format)
    found.loc["mean"] = found.mean()
    return found.map("{:.3f}".format).reset_index().set_axis(["study", "without a pilot", "with one"], axis=1)


def distance_table(workers: int) -> pd.DataFrame:
    """By study, data set and treatment. Rivals are fitted to the games, and not to the studies of one player."""
    sets = {name: data for name in evaluation.DATASETS if (data := evaluation.load_dataset(name)).designs}
    keys = [
        (study_behind(name), name, each) for name, data in sets.items() if name not in ALONE for each in data.designs
    ]
    rivals = joblib.Parallel(workers)(joblib.delayed(candidates)(*key[1:]) for key in keys)
    table = left_out(pd.DataFrame(rivals, pd.MultiIndex.from_tuples(keys, names=["study", "data", "treatment"])))
    ours = {name: distances(sets[name], Generalist(left_out=study_behind(name))) for name in table.index.unique("data")}
    return table.assign(generalist=[ours[name][each] for _, name, each in table.index])[MODELS]


def marked(table: pd.DataFrame) -> pd.DataFrame:
    text = table.map("{:.3f}".format)
    return text.mask(table.eq(table.min(axis=1), axis=0), "**" + text + "**")


def study_table(apart: pd.DataFrame) -> pd.DataFrame:
    table = apart.groupby(level="study", sort=False).mean()
    shaping, aside = table.drop(SET_ASIDE), table.loc[SET_ASIDE]
    means = {
        "mean of these ten": shaping.mean(),
        "mean of the three": aside.mean(),
        "mean of all thirteen": table.mean(),
    }
    first, *rest = (each.to_frame(name).T for name, each in means.items())
    parts = shaping.rename(index="`{}`".format), first, aside.rename(index="`{}` (set aside)".format), *rest
    return marked(pd.concat(parts)).reset_index(names="study")


def treatment_table(apart: pd.DataFrame, outcomes: pd.DataFrame) -> pd.DataFrame:
    means = outcomes[outcomes["outcome"] == "mean_action"].set_index(["study", "data", "treatment"])
    shown = pd.DataFrame(
        {
            "people": means["observed"].map("{:.2f}".format),
            "predicted": means.apply("{0[value]:.2f} ({0[low]:.2f} to {0[high]:.2f})".format, axis=1),
        }
    )
    table = shown.reindex(apart.index.union(shown.index, sort=False)).join(marked(apart)).fillna("")
    return (
        table.droplevel("study").rename(index="`{}`".format, level="data").reset_index(names=["data set", "treatment"])
    )


def score_table() -> pd.DataFrame:
    found = {
        "generalist, study never seen": pd.concat(
            gaps(Generalist(left_out=each), own) for each, own in SCORED_GAMES.items()
        ),
        "generalist, shipped weights": gaps(Generalist()),
        "hill climbing": gaps("hill-climbing"),
        "uniform play": gaps("random"),
    }
    table = pd.DataFrame({name: each.groupby("game", sort=False)["gap"].mean() for name, each in found.items()}).T
    return (
        table.assign(all=[each["gap"].mean() for each in found.values()]).map("{:.3f}".format).reset_index(names="play")
    )


def mechanism_table() -> pd.DataFrame:
    lines = {}
    for each in (each for each in TREATMENTS if each.game != "median"):
        protocol = each.env.protocol
        name = ("fixed pairs" if protocol.groups == 1 else "random matching") + ", asynchronous" * (
            max(each.env.design.pace) > 1
        )
        means = unit_means(evaluation.simulate_choices(each.env, "generalist", 600 // protocol.groups), "all").mean()
        for outcome in ("equilibrium_share", "efficiency"):
            lines.setdefault(f"{outcome.replace('_', ' ')}, {each.game}", {})[name] = f"{means[outcome]:.2f}"
    return pd.DataFrame(lines).sort_index(axis=1, ascending=False).reset_index(names="treatment")


def draw(paths: pd.DataFrame) -> Figure:
    """The first role's first measure in each treatment."""
    treatments = on_unit_scale(paths).groupby(["data", "treatment"], sort=False)
    figure = Figure((13, 1.55 * -(-treatments.ngroups // 8)), layout="constrained")
    for place, ((name, treatment), rows) in enumerate(treatments, start=1):
        rows = rows[(rows["role"] == 0) & (rows["measure"] == rows["measure"].iloc[0])]
        ax = figure.add_subplot(-(-treatments.ngroups // 8), 8, place)
        ax.fill_between(rows["time"], rows["low"], rows["high"], color="C0", alpha=0.2, linewidth=0)
        ax.plot(rows["time"], rows["value"], color="C0")
        ax.plot(rows["time"], rows["observed"], color="black", linewidth=0.9)
        ax.set(ylim=(0, 1), yticks=[], xticks=[])
        ax.set_title(f"{name}\n{treatment}", fontsize=6.5, pad=2)
    return figure


def read_rows() -> pd.DataFrame:
    rows = pd.read_csv(ROWS, low_memory=False).fillna({"pilot": ""})
    record, estimated = track_record(rows), rows["kind"] != "distance"
    unlike = {
        (name, treatment): bool(nearest_study(design, record.without(study_behind(name)).designs)[1])
        for name in rows["data"].unique()
        for treatment, design in evaluation.load_dataset(name).designs.items()
    }
    rows = rows.assign(unlike=[unlike[each] for each in zip(rows["data"], rows["treatment"], strict=True)])
    return pd.concat([with_intervals(rows[estimated], record), rows[~estimated]])


if __name__ == "__main__":
    every, by_treatment = read_rows(), distance_table(2)
    unaided = dict(iter(every[every["pilot"] == ""].groupby("kind")))
    tables = iter(
        [
            markdown(study_table(by_treatment)),
            markdown(interval_table(every[every["kind"] != "distance"])),
            markdown(sign_table(unaided["outcomes"])),
            markdown(pilot_table(every)),
            markdown(score_table()),
            markdown(mechanism_table()),
            markdown(treatment_table(by_treatment, unaided["outcomes"]), 2),
        ]
    )
    PAGE.write_text(re.sub(r"^\|.*(\n\|.*)*", lambda _: next(tables), PAGE.read_text(), flags=re.M))
    draw(unaided["paths"]).savefig(PAGE.with_suffix(".png"), dpi=90)
