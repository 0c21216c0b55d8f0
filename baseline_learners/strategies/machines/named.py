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
_NAMES = {machine: name for name, machine in MACHINES.items()}
_ALIASES = {"grudger": "grim-trigger", "pavlov": "win-stay-lose-shift"}

MachineLike = Machine | str


def make_machine(machine: MachineLike) -> Machine:
    """A machine from its name, or the machine itself."""
    if isinstance(machine, Machine):
        return machine
    if not isinstance(machine, str):
        raise InputError(f"expected a Machine or a name such as 'tit-for-tat'; got {machine!r}")
    spelled = "-".join(machine.lower().replace("_", " ").split())
    spelled = _ALIASES.get(spelled, spelled)
    return MACHINES[one_of("the machine", spelled if spelled in MACHINES else machine, MACHINES)]


def name_of(machine: Machine) -> str:
    """The name of the well-known machine that behaves alike, or else the machine's code."""
    return _NAMES.get(machine.minimised(), machine.code)
