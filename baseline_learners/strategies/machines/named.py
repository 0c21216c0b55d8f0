"""The well-known machines. Action 0 cooperates and action 1 defects."""

from baseline_learners.strategies.machines.machine import Machine
from limited_info_envs.core.checks import InputError, one_of

MACHINES = {
    "cooperator": Machine([0], [[0, 0]]),
    "defector": Machine([1], [[0, 0]]),
    "tit-for-tat": Machine([0, 1], [[0, 1], [0, 1]]),
    "suspicious-tit-for-tat": Machine([1, 0], [[1, 0], [1, 0]]),
    "grim-trigger": Machine([0, 1], [[0, 1], [1, 1]]),
    "win-stay-lose-shift": Machine([0, 1], [[0, 1], [1, 0]]),
    "win-shift-lose-stay": Machine([1, 0], [[1, 0], [0, 1]]),
    "alternator": Machine([0, 1], [[1, 1], [0, 0]]),
    "suspicious-alternator": Machine([1, 0], [[1, 1], [0, 0]]),
    "anti-tit-for-tat": Machine([0, 1], [[1, 0], [1, 0]]),
    "bully": Machine([1, 0], [[0, 1], [0, 1]]),
    "opposite-grudger": Machine([1, 0], [[1, 0], [1, 1]]),
    "tit-for-two-tats": Machine([0, 0, 1], [[0, 1], [0, 2], [0, 2]]),
    "two-tits-for-tat": Machine([0, 1, 1], [[0, 1], [2, 1], [0, 1]]),
}
"""The well-known machines by name. Action 0 cooperates and action 1 defects."""
_NAMES = {machine: name for name, machine in MACHINES.items()}
_ALIASES = {
    **dict.fromkeys(["grudger", "grim"], "grim-trigger"),
    **dict.fromkeys(["pavlov", "wsls"], "win-stay-lose-shift"),
    "tft": "tit-for-tat",
    "always-defect": "defector",
    "always-cooperate": "cooperator",
}

MachineLike = Machine | str


def make_machine(machine: MachineLike) -> Machine:
    """Look up a well-known machine by its name.

    Parameters
    ----------
    machine
        A name in `MACHINES`, in any case, or one of the aliases ``"grudger"``, ``"grim"``, ``"pavlov"``, ``"wsls"``,
        ``"tft"``, ``"always-defect"`` and ``"always-cooperate"``. A `Machine` is returned as it is.

    Returns
    -------
    Machine
        The machine.

    Examples
    --------
    >>> from baseline_learners.strategies import make_machine
    >>> make_machine("grim-trigger")
    Machine([0, 1], [[0, 1], [1, 1]])
    """
    if isinstance(machine, Machine):
        return machine
    if not isinstance(machine, str):
        raise InputError(f"expected a Machine or a name such as 'tit-for-tat'; got {machine!r}")
    name = spelled(machine)
    return MACHINES[one_of("the machine", name if name in MACHINES else machine, MACHINES)]


def is_named(machine: Machine) -> bool:
    """Whether it was looked up by its name, and so means cooperation by 0. One that was written out means action 0."""
    return any(machine is each for each in MACHINES.values())


def spelled(name: str) -> str:
    plain = "-".join(name.lower().replace("_", " ").split())
    return _ALIASES.get(plain, plain)


def name_of(machine: Machine) -> str:
    """Find the name of the well-known machine that behaves like this one.

    Parameters
    ----------
    machine
        Any machine.

    Returns
    -------
    str
        The name in `MACHINES`, or the machine's code if none of them behaves alike.

    Examples
    --------
    >>> from baseline_learners.strategies import Machine, name_of
    >>> name_of(Machine([0, 1], [[0, 1], [1, 1]]))
    'grim-trigger'
    >>> name_of(Machine([0, 1], [[0, 1], [0, 0]]))
    'A(0,1) B(0,0)'
    """
    return _NAMES.get(machine.minimised(), machine.code)
