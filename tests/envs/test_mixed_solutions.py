"""Mixed and logit equilibria, against peers and worked examples."""

import itertools

import nashpy
import numpy as np
import pytest
import quantecon.game_theory as qe
from scipy import special

import limited_info_envs as lie
from limited_info_envs import solutions
from limited_info_envs.games.aggregate import AggregateGame
from limited_info_envs.games.summaries import Ranked
from limited_info_envs.solutions.crowds import pair_table_of
from limited_info_envs.solutions.logit import Branch
from limited_info_envs.solutions.worth import Worth

RANDOM = np.random.default_rng(0)


def as_set(equilibria):
    return {tuple((np.concatenate(each).round(6) + 0.0).tolist()) for each in equilibria}


@pytest.mark.parametrize("seed", range(12))
def test_mixed_equilibria_agree_with_quantecon_and_nashpy(seed):
    random = np.random.default_rng(seed)
    tables = random.normal(size=(2, *random.integers(2, 6, 2)))
    ours = as_set(solutions.mixed_equilibria(lie.matrix_game(*tables)))
    assert ours == as_set(qe.support_enumeration(qe.NormalFormGame(np.moveaxis(tables, 0, -1))))
    assert ours == as_set(nashpy.Game(*tables).vertex_enumeration())
    assert as_set([solutions.logit_solution(lie.matrix_game(*tables))]) <= ours


def test_a_continuum_is_listed_by_its_corners():
    """Against the top row the columns tie, and it stays the best reply while the left one has at least a third."""
    found = as_set(solutions.mixed_equilibria(lie.matrix_game([[2, 0], [0, 1]], [[1, 1], [0, 2]])))
    assert found == {(1, 0, 1, 0), (1, 0, 0.333333, 0.666667), (0, 1, 0, 1)}


@pytest.mark.parametrize("players", [2, 3, 6, 12, 500])
def test_the_volunteers_equilibrium_is_diekmanns(players):
    waits = 0.25 ** (1 / (players - 1))
    ((mix,),) = solutions.mixed_equilibria(lie.volunteer(players))
    assert mix == pytest.approx([waits, 1 - waits], abs=1e-9)
    assert solutions.logit_solution(lie.volunteer(players))[0] == pytest.approx(mix, abs=1e-9)


def test_contests_have_their_textbook_equilibria():
    assert solutions.logit_solution(lie.contest(players=5))[0][16] == 1
    (mix,) = solutions.logit_solution(lie.contest("all-pay"))
    assert mix.cumsum() == pytest.approx(np.arange(101) / 100, abs=0.011)
    (mix,) = solutions.logit_solution(lie.contest("all-pay", players=3))
    assert (mix.cumsum() - mix / 2)[5:] == pytest.approx(np.sqrt(np.arange(5, 101) / 100), abs=0.01)


def test_a_groups_mixed_equilibria_include_the_unstable_ones():
    """High effort pays if all three others give it with a chance of a half."""
    found = as_set(solutions.mixed_equilibria(lie.minimum_effort(levels=2)))
    assert found == {(1, 0), (0, 1), (round(1 - 0.5 ** (1 / 3), 6), round(0.5 ** (1 / 3), 6))}
    assert (0.206299, 0, 0.793701) in as_set(solutions.mixed_equilibria(lie.minimum_effort(levels=3)))


@pytest.mark.parametrize(("stag_alone", "chosen"), [(0, 1), (2.5, 0)])
def test_the_logit_solution_is_risk_dominant(stag_alone, chosen):
    row, column = solutions.logit_solution(lie.stag_hunt(((4, stag_alone), (3, 3))))
    assert row[chosen] == column[chosen] == 1


@pytest.mark.parametrize(
    ("precision", "expected"),
    [
        (0.5, [0.291815, 0.358183, 0.350002, 0.372454, 0.401642, 0.225905]),
        (4, [0.470533, 0.526149, 0.003318, 0.650105, 0.337988, 0.011907]),
    ],
)
def test_the_logit_equilibrium_is_that_of_gambit_17(precision, expected):
    env = lie.matrix_game([[3, 0, 2], [1, 4, 0], [0, 2, 5]], [[1, 4, 0], [3, 0, 2], [2, 3, 1]])
    assert np.concatenate(solutions.logit_equilibrium(env, precision)) == pytest.approx(expected, abs=1e-6)


GROUPS = {
    "sum": lie.public_goods(endowment=4).game,
    "minimum": lie.minimum_effort(levels=5).game,
    "lottery": lie.contest(players=4, step=20).game,
    "all-pay": lie.contest("all-pay", players=4, step=20).game,
    "odd median": AggregateGame(RANDOM.random((5, 5)), Ranked((2,), 5), range(5), 5, True),
    "even median": AggregateGame(RANDOM.random((5, 9)), Ranked((2, 3), 5), range(5), 6, True),
    "own sum": lie.Game(lambda a: a * (9 - a.sum(axis=0)), [range(4)] * 4, symmetric=True),
    "own": lie.Game(lambda a: a * a.max(axis=0) - a**2 * a.std(axis=0), [range(4)] * 4, symmetric=True),
}


@pytest.mark.parametrize("game", GROUPS.values(), ids=GROUPS)
def test_shortcuts_for_groups_equal_the_sum_over_all_profiles(game):
    for mix in (*RANDOM.dirichlet(np.ones(game.actions[0]), 3), np.eye(game.actions[0])[0]):
        table = game.table[0]
        while table.ndim > 2:
            table = table @ mix
        assert pair_table_of(game)(mix) == pytest.approx(table, abs=1e-9)


@pytest.mark.parametrize(
    "game", [*GROUPS.values(), lie.serial_cost(values=(16, 20, 12), demands=range(1, 6)).game, lie.newsvendor().game]
)
def test_each_role_plays_the_logit_of_what_it_expects(game):
    precision = 20 / np.ptp(game.payoff_ranges)
    mixes = solutions.logit_equilibrium(game, precision)
    for role, mix in enumerate(mixes):
        table = game.own_table(role)
        for seat in reversed([each for each in range(game.players) if each != role]):
            table = table @ mixes[game.roles[seat]]
        assert mix == pytest.approx(special.softmax(precision * table), abs=1e-9)


def test_interpolation_is_close_to_the_exact_branch_and_symmetry_survives_forks():
    for table in np.random.default_rng(1).integers(10, size=(25, 3, 3)):
        branch = Branch(Worth(lie.matrix_game(table, table.T).game))
        precisions = np.geomspace(0.01, 1000, 15)
        plays = branch.at(precisions)
        assert plays == pytest.approx(np.transpose([*map(branch.exactly_at, precisions)]), abs=2e-4)
        assert plays[:3] == pytest.approx(plays[3:], abs=1e-4)


def test_every_small_game_of_ties_has_a_logit_solution():
    for cells in itertools.islice(itertools.product(range(3), repeat=8), 0, None, 41):
        worth = Worth(lie.matrix_game(*np.reshape(cells, (2, 2, 2))).game)
        assert worth.regret(Branch(worth).limit()) < 1e-5


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: solutions.logit_equilibrium(lie.chicken(), -1), "precision must be .* at least 0"),
        (lambda: solutions.mixed_equilibria(lie.chicken(types=[{}, {}])), "several payoff types"),
        (lambda: solutions.logit_solution(lie.Game(lambda a: a * 1.0, [range(50)] * 9, symmetric=True)), "too large"),
        (lambda: solutions.logit_solution(lie.Game(lambda a: a * 1.0, [range(50)] * 9)), "declared symmetric"),
    ],
)
def test_what_cannot_be_solved_is_refused(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()
