"""State diagrams."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from baseline_learners.strategies.machines.machine import Machine, letter
from baseline_learners.strategies.machines.named import name_of
from baseline_learners.strategies.machines.sets import MachinesLike, listed_machines
from limited_info_envs.core.checks import InputError, whole_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_DIAGRAMS = 200
MAX_DRAWN_STATES = 24
_RADIUS, _BEND = 0.36, 0.3
_LINE: dict[str, Any] = {"color": "black", "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}


def draw_machines(machines: MachinesLike, labels: Sequence[str] | None = None, columns: int = 6) -> "Figure":
    """Draw a state diagram for each machine.

    A circle shows what a state plays, and an arrow shows the other's actions that lead along it. The first state is
    shaded.

    Parameters
    ----------
    machines
        A machine, or a list of up to 200 machines or their names. Each may have up to 24 states.
    labels
        The names of the actions. By default they are A, B and so on.
    columns
        The number of diagrams in a row.

    Returns
    -------
    matplotlib.figure.Figure
        The figure. Call its ``savefig`` to write it to a file.

    Examples
    --------
    >>> from baseline_learners.strategies import draw_machines
    >>> figure = draw_machines(["tit-for-tat", "grim-trigger"], labels=["C", "D"])
    >>> [axes.get_title() for axes in figure.axes]
    ['tit-for-tat', 'grim-trigger']
    """
    from matplotlib.figure import Figure  # Slow to load, and play does without it.

    listed = listed_machines(machines)
    whole_number("the number of diagrams", len(listed), 1, MAX_DIAGRAMS)
    states = whole_number("the states of a diagram", max(each.states for each in listed), 1, MAX_DRAWN_STATES)
    actions = max(max(each.inputs, max(each.plays) + 1) for each in listed)
    names = [letter(action) for action in range(actions)] if labels is None else [str(label) for label in labels]
    if len(names) < actions:
        raise InputError(f"labels must name {actions} actions; got {labels!r}")
    columns = min(whole_number("columns", columns, 1), len(listed))
    rows, ring = math.ceil(len(listed) / columns), max(0.8, states / 3.2)
    width, height = ring + 1.25, 0.75 if states <= 2 else ring + 1.25
    figure = Figure(figsize=(1.1 * width * columns, (1.1 * height + 0.35) * rows), layout="constrained")
    for position, machine in enumerate(listed, start=1):
        axes = figure.add_subplot(rows, columns, position, xlim=(-width, width), ylim=(-height, height), aspect=1)
        axes.set_axis_off()
        axes.set_title(name_of(machine) if machine.states * machine.inputs <= 9 else f"machine {position}", size=10)
        _draw(axes, machine, names, ring)
    return figure


def _draw(axes: "Axes", machine: Machine, names: Sequence[str], ring: float) -> None:
    """Points are complex numbers. States lie on a ring, clockwise from the left."""
    from matplotlib.patches import Circle, FancyArrowPatch

    def write(point: complex, text: str, size: int) -> None:
        axes.text(point.real, point.imag, text, size=size, ha="center", va="center", parse_math=False)

    outward = -np.exp(-2j * np.pi * np.arange(machine.states) / machine.states)
    centres = ring * outward if machine.states > 1 else np.zeros_like(outward)
    for state, (centre, row) in enumerate(zip(centres, machine.moves, strict=True)):
        axes.add_patch(Circle((centre.real, centre.imag), _RADIUS, ec="black", fc="white" if state else "0.85"))
        write(centre, names[machine.plays[state]], 11)
        for target in sorted(set(row)):
            loop = target == state
            heading = outward[state] if loop else (centres[target] - centre) / abs(centres[target] - centre)
            turn = np.exp(0.6j)
            tail = centre + _RADIUS * heading * turn ** (-1 if loop else 1)
            head = centre + _RADIUS * heading * turn if loop else centres[target] - _RADIUS * heading / turn
            bend = 2.0 if loop else -_BEND
            ends = (tail.real, tail.imag), (head.real, head.imag)
            style = f"arc3,rad={bend}"
            axes.add_patch(FancyArrowPatch(*ends, connectionstyle=style, arrowstyle="-|>", mutation_scale=9, **_LINE))
            apex = (tail + head) / 2 - 0.5j * bend * (head - tail)
            inputs = [other for other, each in enumerate(row) if each == target]
            write(apex + (0.3 * heading if loop else 0.17j * heading), _spans(inputs, names), 8)


def _spans(inputs: list[int], names: Sequence[str]) -> str:
    if len(inputs) > 2 and inputs[-1] - inputs[0] == len(inputs) - 1:
        return f"{names[inputs[0]]}-{names[inputs[-1]]}"
    return ",".join(names[other] for other in inputs)
