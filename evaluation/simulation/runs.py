"""Monte Carlo: learners play each other in many independent runs."""

from collections.abc import Sequence
from dataclasses import replace

from baseline_learners.core.learner import Learner
from baseline_learners.core.names import LearnerLike, as_list, make_learner
from evaluation.jobs.workers import worker_count
from evaluation.simulation.chunks import Plan, chunk_size
from evaluation.simulation.play import Rules
from evaluation.simulation.result import Simulation, carried_out, period_for
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import MAX_ROUNDS, checked_window, whole_number
from limited_info_envs.core.streams import resolve_seed
from limited_info_envs.lanes.lineup import Place, by_place
from limited_info_envs.lanes.policy import Task
from limited_info_envs.lanes.some_lanes import require_lanes

MAX_RUNS = 10**9
_TRIAL_ROUNDS = 1_000


def simulate(
    env: object,
    learner: LearnerLike | Sequence[LearnerLike],
    *,
    runs: int = 10_000,
    seed: int | None = 0,
    workers: int | None = None,
    trajectories: bool = False,
    window: tuple[int, int] | None = None,
    until_stable: int | None = None,
    keep_state: bool = False,
    period: int | None = None,
    chunk: int | None = None,
    progress: bool = False,
) -> Simulation:
    """Let learners play each other in many independent runs, and count their choices.

    Only counts and sums are kept by default, so memory grows neither with the runs nor with very long matches.

    Parameters
    ----------
    env
        An environment of this library, or its design.
    learner
        A learner or its short name, which every player then follows separately. A list gives one learner for each seat,
        or one for each agent. A learner's parameter may be an array with one number for each run.
    runs
        The number of episodes to play.
    seed
        The seed of all random draws. None draws a fresh seed.
    workers
        The number of cores to use, by default all. It does not change the result.
    trajectories
        Whether to keep every action and payoff as well. This needs 16 bytes for each decision, and a request that
        exceeds the available memory is refused before play starts.
    window
        The first and the last round of each match in which payoff, regret and the distance from equilibrium are
        measured, counted from 1. By default they cover all rounds.
    until_stable
        Stop each run once every player's greedy policy has stood for this many rounds. For a Q-learner with states that
        is its best action in every state. For other learners it is the likeliest action, which must also have stood for
        half of the run. The environment's rounds are the cap.
    keep_state
        Whether to keep the learners' state at the end of each run, to look at it or to play on.
    period
        How many rounds share one entry of the counts. By default it is 1 for matches of up to 100,000 rounds, and
        otherwise the power of ten that leaves at most 10,000 entries.
    chunk
        The number of runs that are played side by side. It does not change the result, and the default is chosen for
        speed.
    progress
        Whether to show a progress bar.

    Returns
    -------
    Simulation
        The ``frequencies`` of the actions, how well the learners did and, if asked for, trajectories and states.

    Examples
    --------
    Reinforcement learners in the Prisoner's Dilemma start at random, and most of them come to defect.

    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> result = evaluation.simulate(lie.prisoners_dilemma(), "reinforcement(precision=0.1)", runs=5_000, workers=1)
    >>> defecting = result.frequencies[:, 0, 1]
    >>> defecting[[0, -1]].round(1).tolist()
    [0.5, 0.8]
    """
    design, seed = design_of(env), resolve_seed(seed)
    runs = whole_number("runs", runs, 1, MAX_RUNS)
    learners = learners_by_seat(design, learner)
    for each in learners.values():
        require_lanes(each, runs)
    protocol = design.protocol
    if (until_stable is not None or keep_state) and (protocol.matches > 1 or protocol.continuation is not None):
        raise InputError("until_stable and keep_state need a single match, without a random ending")
    if until_stable is not None and whole_number("until_stable", until_stable, 1, MAX_ROUNDS) and max(design.pace) > 1:
        raise InputError("until_stable needs players who decide in every round; leave out pace")
    period = period_for(design) if period is None else whole_number("period", period, 1, MAX_ROUNDS)
    window = None if window is None else checked_window(window, design.protocol.rounds, design.pace)
    rules = Rules(design, seed, period, trajectories, window, until_stable=until_stable, keep_state=keep_state)
    chunk = (
        chunk_size(design, learners, runs, worker_count(workers)) if chunk is None else whole_number("chunk", chunk, 1)
    )
    if keep_state and protocol.rounds > _TRIAL_ROUNDS:  # A state that cannot be kept is refused before a long run.
        trial = replace(rules, design=design.with_protocol(rounds=max(design.pace) + 2), told=design)
        Plan(trial, learners, runs, 1).piece(range(1))
    return carried_out(Plan(rules, learners, runs, chunk), workers, "Simulating" if progress else "")


def learners_by_seat(design: Design, learners: LearnerLike | Sequence[LearnerLike]) -> dict[Place, Learner]:
    """Spread one learner, or one a seat, or one an agent, over the population."""
    return by_place(design, [make_learner(learner).bound_to(Task(design=design)) for learner in as_list(learners)])
