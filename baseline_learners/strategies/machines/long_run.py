"""What machines earn against each other in the long run: the limit of their mean payoff a round."""

import numpy as np

from baseline_learners.strategies.machines.sets import MachinesLike, machines_for
from baseline_learners.strategies.machines.tables import Tables, tables_of
from limited_info_envs import InputError, design_of
from limited_info_envs.core.checks import real_number
from limited_info_envs.core.compiled import Doubles, Ints, kernel

MAX_CHAIN_WORK = 10**10
"""Under errors: the sum, over pairs of machines, of the cube of their joint states."""

_START_OVER = 1e-200


def long_run_payoffs(
    env: object,
    rows: MachinesLike = "two-state",
    columns: MachinesLike | None = None,
    *,
    error: float | None = None,
) -> Doubles:
    """Compute exactly what machines earn against each other in the long run, as a mean payoff a round.

    Parameters
    ----------
    env
        An environment with two players, each of one payoff type, who act in every round.
    rows
        The first player's machines: a machine, a list of machines or their names, or the name of a set.
    columns
        The second player's machines. By default they are the same as the first player's.
    error
        The probability that an action is replaced by a uniform draw. By default it is the environment's
        ``action_error``. A machine moves on what the other really played.

    Returns
    -------
    ndarray
        The payoffs, as (player, row's machine, column's machine).

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> from baseline_learners.strategies import long_run_payoffs
    >>> print(long_run_payoffs(lie.prisoners_dilemma(), ["cooperator", "defector", "tit-for-tat"])[0])
    [[3. 1. 3.]
     [4. 2. 2.]
     [3. 2. 3.]]
    """
    design = design_of(env)
    game = design.game
    if game.players != 2 or len(design.games) > 1 or max(design.pace) > 1:
        raise InputError(f"long-run payoffs need two players of one type who act every round; {design.name} differs")
    error = design.protocol.action_error if error is None else real_number("error", error, 0, 1)
    first = tables_of(machines_for(rows, *game.actions))
    second = tables_of(machines_for(rows if columns is None else columns, *game.actions[::-1]))
    if not error:
        return np.array([cycle_payoffs(first, second, second.starts, np.array(table)) for table in game.table])
    work = np.prod([(np.diff(each.bounds).astype(float) ** 3).sum() for each in (first, second)])
    if work > MAX_CHAIN_WORK:
        raise InputError(f"under errors these machines take {work:.2g} steps, above the limit of {MAX_CHAIN_WORK:.2g}")
    payoffs: Doubles = _chain_payoffs(first, second, np.array(game.table), error)
    return payoffs


@kernel
def cycle_payoffs(own: Tables, other: Tables, other_starts: Ints, table: Doubles) -> Doubles:
    """(own machine, other's first state). Without errors play enters a cycle, which Brent's method finds."""
    payoffs = np.empty((own.bounds.size - 1, other_starts.size))
    for machine in range(len(payoffs)):
        for start in range(other_starts.size):
            mine, theirs = own.bounds[machine], other_starts[start]
            mark, total, length, patience = (mine, theirs), 0.0, 0, 1
            while True:
                action, reply = own.plays[mine], other.plays[theirs]
                mine, theirs = own.moves[mine, reply], other.moves[theirs, action]
                total, length = total + table[action, reply], length + 1
                if (mine, theirs) == mark:
                    break
                if length == patience:
                    mark, total, length, patience = (mine, theirs), 0.0, 0, 2 * patience
            payoffs[machine, start] = total / length
    return payoffs


@kernel
def _chain_payoffs(first: Tables, second: Tables, tables: Doubles, error: float) -> Doubles:
    """Under errors the pair of states is a Markov chain, which may be periodic and may have several closed classes."""
    _, actions, replies = tables.shape
    payoffs = np.zeros((2, first.bounds.size - 1, second.bounds.size - 1))
    for row in range(payoffs.shape[1]):
        for column in range(payoffs.shape[2]):
            top, left = first.bounds[row], second.bounds[column]
            width = second.bounds[column + 1] - left
            size = (first.bounds[row + 1] - top) * width
            chain, earned = np.zeros((size, size)), np.zeros((2, size))
            for pair in range(size):
                mine, theirs = top + pair // width, left + pair % width
                for action in range(actions):
                    for reply in range(replies):
                        chance = (1 - error) * (action == first.plays[mine]) + error / actions
                        chance *= (1 - error) * (reply == second.plays[theirs]) + error / replies
                        target = (first.moves[mine, reply] - top) * width + second.moves[theirs, action] - left
                        chain[pair, target] += chance
                        for player in range(2):
                            earned[player, pair] += chance * tables[player, action, reply]
            shares = _long_run_shares(chain)
            for pair in range(size):
                for player in range(2):
                    payoffs[player, row, column] += shares[pair] * earned[player, pair]
    return payoffs


@kernel
def _long_run_shares(chain: Doubles) -> Doubles:
    """The share of time in each state, from state 0, by Grassmann, Taksar and Heyman's elimination.

    It only adds, multiplies and divides positive numbers, so rare errors cost no accuracy. A negligible chance of
    starting over gives every chain one closed class.
    """
    size = len(chain)
    for state in range(size):
        chain[state, 0] += _START_OVER
    for last in range(size - 1, 0, -1):
        leaving = chain[last, :last].sum()
        for state in range(last):
            chain[state, last] /= leaving
            for target in range(last):
                chain[state, target] += chain[state, last] * chain[last, target]
    shares = np.zeros(size)
    shares[0] = 1
    for state in range(1, size):
        for source in range(state):
            shares[state] += shares[source] * chain[source, state]
    total: float = shares.sum()
    return shares / total
