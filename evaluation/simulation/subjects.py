"""Simulated subjects, in the same form as people."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from baseline_learners.core.names import LearnerLike
from evaluation.data.dataset import DRAW, MAX_ROWS, Dataset, in_standard_form
from evaluation.simulation.runs import learners_by_seat
from limited_info_envs import InputError, design_of
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Ints
from limited_info_envs.core.streams import Streams, resolve_seed
from limited_info_envs.games.design import Design
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.lineup import Lineup


def simulate_choices(
    env: object, learner: LearnerLike | Sequence[LearnerLike], sessions: int = 30, *, seed: int | None = 0
) -> Dataset:
    """Simulate an experiment, and return what a laboratory would have recorded.

    The result has the same form as people's data, so you can fit learners to it and score them on it. It may hold at
    most 20 million decisions.

    Parameters
    ----------
    env
        An environment of this library, or its design.
    learner
        A learner or its short name, which every subject then follows separately. A list gives one learner for each
        seat, or one for each agent.
    sessions
        The number of sessions. In each, new subjects play one episode of ``env``.
    seed
        The seed of all random draws. None draws a fresh seed.

    Returns
    -------
    Dataset
        The choices, in one treatment named "all". Each group is an independent unit if groups never mix, and
        otherwise each session is.

    Examples
    --------
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> evaluation.simulate_choices(lie.chicken(rounds=20), "reinforcement", sessions=5).describe()
    '200 decisions by 10 people in 5 independent pairs'
    """
    return simulated(design_of(env), learner, whole_number("sessions", sessions, 1, MAX_ROWS), resolve_seed(seed))


def simulated(
    design: Design, learner: LearnerLike | Sequence[LearnerLike], sessions: int, seed: int, lengths: Ints | None = None
) -> Dataset:
    """``lengths`` (match, session) take the place of random endings."""
    protocol, game, runs = design.protocol, design.game, np.arange(sessions)
    if (rows := round(sessions * len(design.agents) * protocol.expected_rounds)) > MAX_ROWS:
        raise InputError(f"{rows:,} decisions exceed the limit of {MAX_ROWS:,}; simulate() keeps only their counts")
    engine = Engine(design, Streams(seed, runs))
    lineup, clock = Lineup(engine, learners_by_seat(design, learner), seed, runs), engine.clock
    clock.lengths = lengths
    shape, steps = engine.seating.occupant.shape, []
    while not clock.finished.all():
        running, moment = ~clock.finished, (clock.match + 1, clock.round + 1)
        lineup.choose()
        engine.step()
        place = np.argsort(engine.seating.occupant, axis=0)
        record = *np.indices(shape), *moment, place, engine.actions.reshape(shape), engine.payoffs.reshape(shape)
        drawn = () if game.chance is None else (engine.drawn_numbers().reshape(shape),)
        steps.append([np.broadcast_to(each, shape)[:, running].ravel() for each in (*record, *drawn)])
        lineup.learn()

    player, session, match, round_, place, action, payoff, *draws = map(np.concatenate, zip(*steps, strict=True))
    seat, home = np.divmod(player, protocol.groups)
    mixing = protocol.groups > 1 and (protocol.matching == "random" or protocol.matches > 1)
    unit = session if mixing else session * protocol.groups + home
    choices = pd.DataFrame(
        {
            "treatment": pd.Categorical.from_codes(np.zeros_like(unit), pd.Index(["all"])),
            "unit": pd.Categorical.from_codes(unit, pd.Index(np.arange(unit.max() + 1).astype(str))),
            "session": session,
            "group": place % protocol.groups,
            "subject": home * game.players + seat,
            "role": seat % game.role_count,
            "match": match,
            "round": round_,
            "action": action,
            "payoff": payoff,
            **({DRAW: draws[0].astype(np.float64)} if draws else {}),
        }
    )
    return Dataset(
        name=f"simulated {design.name}",
        designs={"all": design},
        unit="session" if mixing else {1: "subject", 2: "pair"}.get(game.players, "group"),
        choices=in_standard_form(choices),
        notes=("These subjects are simulated, not people.",),
        knew_payoff_range=True,
    )
