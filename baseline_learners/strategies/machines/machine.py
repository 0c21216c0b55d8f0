"""A strategy for a repeated game, as a Moore machine."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from limited_info_envs.core.checks import MAX_ACTIONS, InputError, whole_number

MAX_STATES = 1_000


@dataclass(frozen=True, init=False, repr=False)
class Machine:
    """A strategy for a repeated game with a finite number of states.

    In state s it plays ``plays[s]``. If the other player then plays b, it moves to state ``moves[s][b]``. It starts in
    state 0. Machines are equal if their tables are, and they behave alike if their `minimised` forms are equal.

    Parameters
    ----------
    plays
        The action of each state, counted from 0. There may be up to 1,000 states.
    moves
        A row for each state, which holds the next state for each of the other player's actions.

    Examples
    --------
    >>> from baseline_learners.strategies import Machine
    >>> tit_for_tat = Machine(plays=[0, 1], moves=[[0, 1], [0, 1]])
    >>> tit_for_tat.respond([0, 1, 1, 0])
    [0, 0, 1, 1]
    """

    plays: tuple[int, ...]
    moves: tuple[tuple[int, ...], ...]

    def __init__(self, plays: Iterable[int], moves: Iterable[Iterable[int]]) -> None:
        try:
            actions = tuple(whole_number("each action in plays", each, 0, MAX_ACTIONS - 1) for each in plays)
            last = whole_number("the number of states", len(actions), 1, MAX_STATES) - 1
            rows = tuple(tuple(whole_number("each state in moves", each, 0, last) for each in row) for row in moves)
        except TypeError:
            raise InputError(
                f"a machine takes a list of actions and a list of lists of states; got {plays!r} and {moves!r}"
            ) from None
        if len(rows) != len(actions) or len(set(map(len, rows))) != 1 or not rows[0]:
            raise InputError(
                f"moves needs a row for each of {len(actions)} states, each with one state for each of the other's "
                f"actions; got {moves!r}"
            )
        vars(self).update(plays=actions, moves=rows)

    def __repr__(self) -> str:
        return f"Machine({list(self.plays)}, {[list(row) for row in self.moves]})"

    @property
    def states(self) -> int:
        """How many states the machine has."""
        return len(self.plays)

    @property
    def inputs(self) -> int:
        """How many actions the other player has."""
        return len(self.moves[0])

    @property
    def code(self) -> str:
        """Each state's action as a letter, and its moves: Tit-for-Tat is ``A(0,1) B(0,1)``."""
        states = zip(self.plays, self.moves, strict=True)
        return " ".join(f"{letter(action)}({','.join(map(str, row))})" for action, row in states)

    def respond(self, others: Iterable[int]) -> list[int]:
        """Play against a fixed sequence of actions.

        Parameters
        ----------
        others
            The other player's action in each round.

        Returns
        -------
        list of int
            The machine's action in each of those rounds.
        """
        state, actions = 0, []
        for other in others:
            actions.append(self.plays[state])
            state = self.moves[state][whole_number("the other's action", other, 0, self.inputs - 1)]
        return actions

    def minimised(self) -> "Machine":
        """The smallest machine that behaves alike, with states numbered in the order in which they can be reached."""
        kinds = _alike_states(self.plays, self.moves)
        reached, number = [0], {kinds[0]: 0}
        for state in reached:
            for target in self.moves[state]:
                if kinds[target] not in number:
                    number[kinds[target]] = len(reached)
                    reached.append(target)
        moves = [[number[kinds[target]] for target in self.moves[state]] for state in reached]
        return Machine([self.plays[state] for state in reached], moves)


def letter(action: int) -> str:
    """A for the first action, B for the second; past Z, the action's number."""
    return ascii_uppercase[action] if action < len(ascii_uppercase) else str(action)


def _alike_states(plays: Sequence[int], moves: Sequence[Sequence[int]]) -> Sequence[int]:
    """A number for each state, shared by those that no input tells apart (Moore's partition refinement)."""
    kinds = plays
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        signatures = [(kind, *(kinds[target] for target in row)) for kind, row in zip(kinds, moves, strict=True)]
        finer = [numbers.setdefault(signature, len(numbers)) for signature in signatures]
        if len(numbers) == len(set(kinds)):
            return finer
        kinds = finer
