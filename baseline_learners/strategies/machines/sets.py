"""The sets of machines that learners choose among."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import permutations, product

from baseline_learners.strategies.machines.machine import Machine
from baseline_learners.strategies.machines.named import MachineLike, make_machine
from limited_info_envs.core.checks import MAX_ACTIONS, InputError, whole_number

Machines = tuple[Machine, ...]
MachinesLike = Sequence[MachineLike] | MachineLike
"""Machines, their names, or the name of one of the `SETS`."""

MAX_MACHINES = 4_000
MAX_SET_STATES = 12_000
_MAX_TABLES = 6_000
_CUTOFF_RULES = ("tit-for-tat", "grim-trigger")


def all_machines(states: int = 2, actions: int = 2, other_actions: int | None = None) -> Machines:
    """List every way to behave that takes at most this many states, each once.

    The defaults give the 26 machines of Ioannou and Romero (2014).

    Parameters
    ----------
    states
        The most states that a machine may have.
    actions
        The number of the machine's own actions.
    other_actions
        The number of the other player's actions. By default it equals ``actions``.

    Returns
    -------
    tuple of Machine
        The machines in their smallest form, with those of fewer states first.

    Examples
    --------
    >>> from baseline_learners.strategies import all_machines
    >>> len(all_machines())
    26
    >>> all_machines(states=1)
    (Machine([0], [[0, 0]]), Machine([1], [[0, 0]]))
    """
    return _all_machines(whole_number("states", states, 1, 16), *_action_counts(actions, other_actions))


def cutoff_machine(rule: MachineLike, actions: tuple[int, int], cutoff: int, other_actions: int) -> Machine:
    """Carry a machine for two actions over to a game with many ordered actions.

    The other's actions are split into those below ``cutoff`` and the rest. Those on the side on which one's own
    defection lies count as defection: high demands, or low efforts.

    Parameters
    ----------
    rule
        A machine for two actions a player, or its name.
    actions
        The two own actions that stand for cooperating and for defecting, in that order.
    cutoff
        The first of the other's actions that belongs to the upper part.
    other_actions
        The number of the other player's actions.

    Returns
    -------
    Machine
        A machine with the states of ``rule``.

    Examples
    --------
    >>> from baseline_learners.strategies import cutoff_machine
    >>> retaliate = cutoff_machine("tit-for-tat", actions=(3, 11), cutoff=6, other_actions=12)
    >>> retaliate.respond([5, 6, 2, 2])
    [3, 3, 11, 3]
    """
    rule, count = make_machine(rule), whole_number("other_actions", other_actions, 2, MAX_ACTIONS)
    cutoff = whole_number("cutoff", cutoff, 1, count - 1)
    if rule.inputs != 2 or max(rule.plays) > 1:
        raise InputError(f"the rule must be a machine for two actions a player; got {rule!r}")
    if not isinstance(actions, Sequence) or len(actions) != 2:
        raise InputError(f"actions must be the pair that stands for cooperating and defecting; got {actions!r}")
    plays = [whole_number("each of actions", action, 0) for action in actions]
    defects = [(other >= cutoff) == (plays[1] > plays[0]) for other in range(count)]
    return Machine([plays[action] for action in rule.plays], [[row[each] for each in defects] for row in rule.moves])


def cutoff_machines(actions: int, other_actions: int | None = None) -> Machines:
    """List each constant action, and Tit-for-Tat and Grim Trigger for each two actions and each cut-off.

    Parameters
    ----------
    actions
        The number of the machine's own actions.
    other_actions
        The number of the other player's actions. By default it equals ``actions``.

    Returns
    -------
    tuple of Machine
        The constant machines, followed by the others. More than 4,000 are refused.

    Examples
    --------
    >>> from baseline_learners.strategies import cutoff_machines
    >>> len(cutoff_machines(3))
    27
    """
    return _cutoff_machines(*_action_counts(actions, other_actions))


SETS: dict[str, Callable[[int, int], Machines]] = {
    "two-state": partial(all_machines, 2),
    "three-state": partial(all_machines, 3),
    "cut-off": cutoff_machines,
}
"""By name, functions of the numbers of own and other's actions."""


def listed_machines(machines: MachinesLike) -> Machines:
    """One machine or several, by name or as they are."""
    several = machines if isinstance(machines, Sequence) and not isinstance(machines, str) else [machines]
    whole_number("the number of machines", len(several), 1, MAX_MACHINES)
    found = tuple(map(make_machine, several))
    whole_number("the number of states in all machines", sum(machine.states for machine in found), 1, MAX_SET_STATES)
    return found


def machines_for(machines: MachinesLike, actions: int, other_actions: int) -> Machines:
    """The set of this name, or the machines listed, for a player with these numbers of own and other's actions."""
    if isinstance(machines, str) and machines in SETS:
        return SETS[machines](actions, other_actions)
    found = listed_machines(machines)
    for machine in found:
        if max(machine.plays) >= actions:
            raise InputError(f"{machine!r} plays action {max(machine.plays)}, but the last action is {actions - 1}")
        if machine.inputs != other_actions:
            raise InputError(
                f"{machine!r} has moves for {machine.inputs} actions, but the other player has {other_actions}; "
                "cutoff_machine() carries a two-action rule over to more"
            )
    return found


def _action_counts(actions: int, other_actions: int | None) -> tuple[int, int]:
    own = whole_number("actions", actions, 1, MAX_ACTIONS)
    return own, own if other_actions is None else whole_number("other_actions", other_actions, 1, MAX_ACTIONS)


@lru_cache(8)
def _all_machines(states: int, actions: int, inputs: int) -> Machines:
    if actions**states * states ** (states * inputs) > _MAX_TABLES:
        raise InputError(
            f"{states} states and {actions} against {inputs} actions make more than {_MAX_TABLES:,} tables to list; "
            'use the "cut-off" set or a list of your own'
        )
    rows = list(product(range(states), repeat=inputs))
    tables = product(product(range(actions), repeat=states), product(rows, repeat=states))
    found = {Machine(*table).minimised() for table in tables}
    return listed_machines(sorted(found, key=lambda machine: (machine.states, machine.plays, machine.moves)))


@lru_cache(8)
def _cutoff_machines(actions: int, inputs: int) -> Machines:
    count = actions + len(_CUTOFF_RULES) * actions * (actions - 1) * (inputs - 1)
    if count > MAX_MACHINES:
        raise InputError(
            f"there are {count:,} cut-off machines for {actions} against {inputs} actions, above the limit of "
            f"{MAX_MACHINES:,}; list those that matter with cutoff_machine()"
        )
    constants = [Machine([action], [[0] * inputs]) for action in range(actions)]
    settings = product(_CUTOFF_RULES, permutations(range(actions), 2), range(1, inputs))
    return (*constants, *(cutoff_machine(*setting, inputs) for setting in settings))
