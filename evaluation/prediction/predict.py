"""How people will play an experiment that has not been run."""

import os
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evaluation.comparison.recovery import seeds_of
from evaluation.data.dataset import Dataset
from evaluation.prediction.likeness import nearest_study
from evaluation.prediction.people import people_for
from evaluation.prediction.rehearsal import Estimates, Rehearsal, check_size, time_of
from evaluation.prediction.track_record import PILOTED, TrackRecord
from evaluation.results.prediction import DIFFERENCE_COLUMNS, Prediction
from evaluation.results.records import library_versions
from evaluation.results.summary import in_words
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import checked_window, whole_number
from limited_info_envs.core.streams import resolve_seed

_MOST_TREATMENTS = 50


def predict(
    designs: object,
    *,
    pilot: Dataset | None = None,
    window: tuple[int, int] | None = None,
    left_out: str | None = None,
    seed: int | None = 0,
) -> Prediction:
    """Predict how people will play, from the design alone.

    Simulated people, who follow the `Generalist`, play each treatment. An 80% interval is meant to hold what a
    treatment of about 50 people will show. It is as wide as was needed in the studies that were left out of training,
    and wider where a small change in the people would change the result much.

    Parameters
    ----------
    designs
        An environment or its design, or a dict with one for each treatment. Say in each what players are told, with
        ``knows_game`` and ``feedback``, since that matters much. A treatment may last up to 2,000 rounds.
    pilot
        Choices that your own subjects made, in any known game. The simulated people are moved towards them.
    window
        The first and the last round of each match over which outcomes are taken. By default it is all rounds.
    left_out
        A public study that must have no part in the people or in the intervals, to check a prediction against it.
    seed
        The seed of all random draws. None draws a fresh one.

    Returns
    -------
    Prediction
        The ``outcomes``, their ``differences`` from the first treatment, and the ``paths`` of play.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> found = evaluation.predict({"serial": lie.serial_cost(rounds=50), "average": lie.average_cost(rounds=50)})
    >>> print(found.differences.set_index("outcome").loc["equilibrium_share", "high"] < 0)
    True
    """
    named, seed = _named(designs), resolve_seed(seed)
    for name, design in named.items():
        check_size(name, design)
        window = None if window is None else checked_window(window, design.protocol.rounds, design.pace)
    first_seed, *seeds = seeds_of(seed, 1 + len(named))
    people, record = people_for(pilot, left_out, first_seed), TrackRecord.shipped().without(left_out)
    outcomes, paths, piloted = {}, {}, "" if pilot is None else PILOTED
    for (name, design), own in zip(named.items(), seeds, strict=True):
        rehearsal = Rehearsal.of(design, *people, own)
        outcomes[name] = rehearsal.outcomes(window)
        paths[name] = rehearsal.paths().interval(record.factor(f"paths{piloted}")).assign(time_unit=time_of(design))
    levels = {name: each.interval(record.factor(f"outcomes{piloted}")) for name, each in outcomes.items()}
    nearest = {name: nearest_study(design, record.designs) for name, design in named.items()}
    return Prediction(
        outcomes=pd.concat(levels, names=["treatment", "outcome"]).reset_index(),
        differences=_table(differences_of(outcomes, named), record.factor(f"differences{piloted}"), next(iter(named))),
        paths=pd.concat(paths, names=["treatment"]).reset_index(),
        designs={name: _in_words(design) for name, design in named.items()},
        unlike={
            name: f"The nearest, {study}, differs in {in_words(gaps)}."
            for name, (study, gaps) in nearest.items()
            if gaps
        },
        people=people.learner,
        pilot="" if pilot is None else f"{pilot.name}: {pilot.describe()}",
        window=window,
        studies=len(record.errors[f"outcomes{piloted}"]),
        seed=seed,
        versions=library_versions(),
    )


def differences_of(outcomes: Mapping[str, Estimates], designs: Mapping[str, Design]) -> dict[str, Estimates]:
    """Of each later treatment from the first. A share is not compared with an amount."""
    first, *later = outcomes
    is_share = {name: max(design.game.actions) == 2 for name, design in designs.items()}
    found = {}
    for name in later:
        own = outcomes[name]
        if is_share[name] != is_share[first]:
            own = own._replace(value=own.value.drop("mean_action", errors="ignore"))
        found[name] = own.less(outcomes[first])
    return found


def _table(differences: Mapping[str, Estimates], factor: float, baseline: str) -> pd.DataFrame:
    rows = [
        (outcome, name, baseline, *numbers)
        for name, each in differences.items()
        for outcome, *numbers in each.interval(factor).itertuples()
    ]
    return pd.DataFrame(rows, columns=DIFFERENCE_COLUMNS)


def _named(designs: Any) -> dict[str, Design]:
    if isinstance(designs, list | tuple | Dataset | str | os.PathLike):
        raise InputError(
            "predict takes a game, or a dict with one for each treatment, such as {'serial': lie.serial_cost(), "
            f"'average': lie.average_cost()}}; got a {type(designs).__name__}"
        )
    if not isinstance(designs, Mapping):
        return {design_of(designs).name: design_of(designs)}
    whole_number("the number of treatments", len(designs), 1, _MOST_TREATMENTS)
    named = {str(name): design_of(each) for name, each in designs.items()}
    if len(named) < len(designs):
        raise InputError(f"treatments need different names; got {[*designs]}")
    return named


def _in_words(design: Design) -> str:
    """What a reader must check, since a wrong default would change the prediction."""
    game, protocol = design.game, design.protocol
    length = f"{protocol.rounds:,} rounds"
    if protocol.continuation is not None:
        length = f"rounds that go on with probability {protocol.continuation:g}"
    matches = f"{protocol.matches:,} matches of " if protocol.matches > 1 else ""
    partners = {"never": "the same partners", "each round": "new partners each round"}.get(protocol.new_partners)
    company = (
        f"in groups of {game.players} with {partners or 'new partners each match'}" if game.players > 1 else "alone"
    )
    seen = {
        "own": "only their own payoff",
        "forgone": "what each action would have paid",
        "full": "everybody's actions",
    }
    told = "are told the game" if protocol.knows_game else "are not told the game"
    return f"{design.name}, played {company}, for {matches}{length}. Players {told}, and see {seen[protocol.feedback]}."
