"""Real people as opponents."""

from evaluation.data.dataset import HISTORY, MOMENT, Dataset, checked_dataset
from evaluation.data.meetings import starts_decision
from limited_info_envs import InputError, Recorded
from limited_info_envs.core.checks import one_of


def recorded_people(data: Dataset, role: int | None = None) -> Recorded:
    """An opponent that plays back the choices of a person from ``data``, in this ``role`` or in any."""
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
