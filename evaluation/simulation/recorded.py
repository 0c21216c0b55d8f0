"""Real people as opponents."""

from evaluation.data.dataset import HISTORY, MOMENT, Dataset, checked_dataset
from evaluation.data.meetings import starts_decision
from limited_info_envs import InputError, Recorded
from limited_info_envs.core.checks import one_of


def recorded_people(data: Dataset, *, role: int | None = None) -> Recorded:
    """Make an opponent that plays back the choices of real people.

    In each episode the opponent draws one person's history and replays it. It cannot react to its partner, and it
    repeats its last action if the history runs out.

    Parameters
    ----------
    data
        The people's choices. A data set that holds only overall frequencies is refused.
    role
        The role, counted from 0, whose people are drawn. By default people of any role are drawn.

    Returns
    -------
    Recorded
        An opponent for the ``opponents`` of a single-agent environment.

    Examples
    --------
    This person cooperated once and then defected, so an agent that always cooperates earns 3 and then 1.

    >>> import pandas as pd
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> table = pd.DataFrame({"subject": 1, "round": [1, 2], "action": [0, 1], "payoff": [3, 4]})
    >>> person = evaluation.recorded_people(evaluation.read_choices(table))
    >>> env = lie.SingleAgentEnv(lie.prisoners_dilemma(), opponents=person)
    >>> observation, info = env.reset(seed=0)
    >>> [env.step(0)[1] for _ in range(3)]
    [3.0, 1.0, 1.0]
    """
    choices = checked_dataset(data).choices.sort_values([*HISTORY, *MOMENT])
    if choices.empty:
        raise InputError(f"{data.name} holds only overall frequencies, and no person's choices")
    if role is not None:
        choices = choices[choices["role"] == one_of("role", role, sorted(choices["role"].unique().tolist()))]
    histories = []
    for treatment, rows in choices.groupby("treatment", observed=True):
        decisions = rows[starts_decision(rows, data.designs.get(str(treatment)))]
        histories += [own.tolist() for _, own in decisions.groupby(HISTORY, observed=True)["action"]]
    return Recorded(histories)
