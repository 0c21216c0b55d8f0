"""Games with a draw of nature, and games that are drawn."""

import pickle

import numpy as np
import pytest
from scipy import stats

import evaluation
import limited_info_envs as lie
from limited_info_envs.core.streams import Streams
from limited_info_envs.games.chance import Chance


def lottery(bids, ticket):
    first_wins = ticket * bids.sum(axis=0) <= 60 * bids[0]
    return 10 * np.array([first_wins, ~first_wins]) - bids


@lie.environment(rounds=10)
def own_lottery():
    return lie.Game(lottery, [[1, 2, 3]] * 2, symmetric=True, ordered=True, chance=range(1, 61), draw_name="ticket")


GAMES = {
    "own": own_lottery,
    "lottery": lambda **more: lie.contest(players=3, step=25, **more),
    "all-pay": lambda **more: lie.contest("all-pay", players=4, step=50, **more),
    "newsvendor": lambda **more: lie.newsvendor(demand={5: 0.1, 10: 0.6, 20: 0.3}, step=5, salvage=1, **more),
    "bandit": lambda **more: lie.bandit([0.9, 0.5, 0.05], prize=[1, 2, 30], **more),
}
every_game = pytest.mark.parametrize("make", GAMES.values(), ids=GAMES)


def one_round(env, actions, copies=40_000, seed=0):
    batch = lie.BatchedEnv(env, copies)
    batch.reset(seed=seed)
    _, rewards, _, _, infos = batch.step(np.broadcast_to(actions, (copies, len(actions))))
    return rewards, infos


@every_game
def test_payoffs_average_to_the_expected_ones_and_stay_in_range(make):
    env, random = make(), np.random.default_rng(0)
    for profile in [np.zeros(env.game.players, int), *random.integers(env.game.actions, size=(6, env.game.players))]:
        rewards, _ = one_round(env, profile)
        errors = rewards.std(axis=0) / 200
        assert (np.abs(rewards.mean(axis=0, dtype=float) - env.game.payoffs(profile)) <= 4 * errors + 1e-5).all()
        assert env.game.payoff_ranges[0][0] <= rewards.min() <= rewards.max() <= env.game.payoff_ranges[0][1]


@every_game
def test_a_forgone_payoff_is_what_that_action_earns_under_the_same_seed(make):
    env = make(feedback="forgone", groups=2, matching="random")
    played = np.arange(len(env.possible_agents)) % env.game.actions[0]
    forgone = one_round(env, played, 500)[1]["forgone"]
    for agent in range(len(played)):
        for action in range(env.game.actions[0]):
            changed = np.where(np.arange(len(played)) == agent, action, played)
            assert np.array_equal(one_round(env, changed, 500)[0][:, agent], forgone[:, agent, action])


@pytest.mark.parametrize("kind", ["lottery", "all-pay"])
def test_a_contest_has_exactly_one_winner(kind):
    env = lie.contest(kind, players=5)
    for bids in ([0] * 5, [100] * 5, [0, 7, 0, 99, 99], [1, 0, 0, 0, 0]):
        prizes = one_round(env, bids, 5_000)[0] - 100 + bids
        assert {*prizes.ravel()} == {0, 100}
        assert (prizes.sum(axis=1) == 100).all()


def test_rounds_worked_by_hand():
    assert lie.contest("all-pay", players=3).game.payoffs([40, 40, 10]).tolist() == [110, 110, 90]
    assert lie.contest(players=4).game.payoffs([0, 0, 0, 0]).tolist() == [125] * 4
    game = lie.newsvendor(price=12, cost=3, salvage=1, shortage_cost=2).game
    assert game.payoffs_at(np.array([[60, 60]]), np.array([39, 79])).tolist() == [[480 - 180 + 20, 720 - 180 - 40]]


def test_a_bandits_arms_pay_independently():
    forgone = one_round(lie.bandit([0.75, 0.25, 0.5], feedback="forgone"), [0])[1]["forgone"][:, 0]
    assert np.corrcoef(forgone.T) == pytest.approx(np.eye(3), abs=0.02)


@pytest.mark.parametrize("values", [7, 300])
def test_draws_have_their_probabilities(values):
    chances = np.random.default_rng(0).dirichlet(np.full(values, 3))
    chance, draws = Chance.of(dict(enumerate(chances))), np.empty(400_000, np.int32)
    chance.draw(Streams(1, np.arange(100_000)).state, draws)
    assert stats.chisquare(np.bincount(draws, minlength=values), chances * len(draws)).pvalue > 0.001


def test_a_named_draw_is_shown_only_under_full_feedback_and_is_the_groups_own():
    rewards, infos = one_round(own_lottery(feedback="full", groups=3, matching="random"), [0] * 6, 300)
    assert ((infos["draw"][:, :, None] == infos["draw"][:, None]).sum(axis=2) >= 2).all()
    assert len(np.unique(infos["draw"])) == 60
    rewards, infos = one_round(lie.newsvendor(feedback="full"), [100], 300)
    assert np.array_equal(rewards, 12 * infos["draw"] - 300)
    assert "draw" not in one_round(lie.newsvendor(feedback="forgone"), [100], 3)[1]
    text = lie.TextEnv(lie.newsvendor(demand=[7], feedback="full"))
    text.reset()
    assert "The demand was 7." in text.step({"player_0": "3"})[0]["player_0"]


@pytest.mark.parametrize(
    "env", [*(make(rounds=30) for make in GAMES.values()), lie.random_games(4, 1, ordered=True, rounds=30)]
)
def test_compiled_rounds_equal_those_in_python_whatever_the_chunks(env):
    learner = "reinforcement(precision=0.05)"
    compiled = evaluation.simulate(env, learner, runs=70, seed=2, workers=1)
    copy = pickle.loads(pickle.dumps(env.design)) if env.design.name != "own_lottery" else env
    in_python = evaluation.simulate(copy, learner, runs=70, seed=2, trajectories=True, chunk=16, workers=2)
    assert env.design.game.pays_in_kernels(forgone=True)
    assert np.array_equal(compiled.counts, in_python.counts)


def test_a_game_too_large_for_a_table_is_paid_by_its_function():
    game = lie.Game(lambda a, d: a * d - a.mean(axis=0), [range(30)] * 6, symmetric=True, chance={-1: 0.25, 3: 0.75})
    rewards, infos = one_round(lie.Design("large", (game,), lie.Protocol(rounds=2, feedback="forgone")), [6] * 6, 400)
    assert not game.is_small
    assert ({*rewards.ravel()}, game.payoffs([6] * 6)[0]) == ({-12, 12}, 6)
    assert np.array_equal(infos["forgone"][..., 6], rewards)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: lie.Game(lambda a: a, [[0, 1]], chance=[1, 2]), r"two arguments: payoff\(actions, draw\)"),
        (lambda: lie.Game(lambda a, d: a * d, [[0, 1]], chance={1: 0.5, 2: 0.4}), "sum to 1; got 0.9"),
        (lambda: lie.Game(lambda a, d: a * d, [[0, 1]], chance=["up", "down"]), "must be numbers"),
        (lambda: lie.Game(lambda a, d: a * d, [[0, 1]], chance=range(10**12)), "65,536 values"),
        (lambda: lie.Game(lambda a, d: a * d, [[0, 1]], chance=0.5), "list of numbers"),
        (lambda: lie.Game(lambda a, d: a * d.mean(), [[0, 1]], chance=range(5)), "depend on the other cases"),
        (lambda: lie.Game(lottery, [[1, 2, 3]] * 2, symmetric=True, chance=range(1, 8)), "declared symmetric"),
        (lambda: lie.bandit([0.5, 0.2], types=[{}, {"probabilities": [0.2, 0.5]}]), "different draws of nature"),
        (lambda: lie.bandit([0.5] * 17), "1 to 16 arms"),
        (lambda: lie.contest(step=7), "multiple of step"),
        (lambda: lie.newsvendor(step=0), "step must be above 0"),
        (lambda: lie.random_games(knows_game=True), "cannot be told"),
        (lambda: lie.solutions.pure_equilibria(lie.random_games()), "game_of"),
        (lambda: evaluation.simulate(lie.random_games(), "nash", runs=2), "one stage game"),
    ],
)
def test_a_slip_is_named(attempt, message):
    with pytest.raises(lie.InputError, match=message):
        attempt()


def tables_of(batch):
    return np.array([batch.game_of(copy).table for copy in range(batch.num_envs)])


@pytest.mark.parametrize("settings", [{}, {"ordered": True}, {"players": 3, "symmetric": True}, {"players": 1}])
def test_each_copy_and_episode_has_its_own_game_and_is_paid_by_it(settings):
    batch = lie.random_games(5, 20, rounds=3, feedback="forgone", **settings)
    batch.reset(seed=4)
    first, random = tables_of(batch), np.random.default_rng(0)
    for _ in range(3):
        assert np.array_equal(tables_of(batch), first)
        actions = random.integers(5, size=(20, len(batch.agents)))
        _, rewards, _, _, infos = batch.step(actions)
        assert rewards.tolist() == [table[:, *own].tolist() for table, own in zip(first, actions, strict=True)]
        assert infos["forgone"][0, 0].tolist() == first[0, 0][:, *actions[0, 1:]].tolist()
    assert len(np.unique([first, tables_of(batch)], axis=None)) > 0.1 * first.size
    assert len({each.tobytes() for each in (*first, *tables_of(batch))}) == 40
    batch.reset(seed=4)
    assert np.array_equal(tables_of(batch), first)
    batch.reset(options={"reset_mask": np.arange(20) < 5})
    assert [np.array_equal(*pair) for pair in zip(tables_of(batch), first, strict=True)] == [False] * 5 + [True] * 15


def test_random_games_follow_their_formula():
    batch = lie.random_games(12, 2_000)
    batch.reset(seed=0)
    tables = tables_of(batch)
    # (1 - w) own + w joint, with all three uniform, has variance 1/18, of which own actions explain half.
    assert (tables.mean(), tables.var()) == pytest.approx((0.5, 1 / 18), rel=0.02)
    cells = np.array([tables[:, 0, 0, 0], tables[:, 0, 0, 1], tables[:, 0, 1, 0], tables[:, 1, 0, 0]])
    assert np.corrcoef(cells)[0] == pytest.approx([1, 0.5, 0, 0], abs=0.06)
    batch = lie.random_games(12, 300, ordered=True, symmetric=True)
    batch.reset(seed=0)
    tables = tables_of(batch)
    assert np.abs(np.diff(tables, axis=2)).max() <= 1 / (0.2 * 11)
    assert np.array_equal(tables[:, 0], tables[:, 1].swapaxes(1, 2))


def test_one_seat_can_train_in_random_games():
    envs = lie.SingleAgentVectorEnv(lie.random_games(rounds=5), 4, opponents=2)
    envs.reset(seed=0)
    assert envs.step([1] * 4)[1].tolist() == [envs.game_of(copy).payoffs([1, 2])[0] for copy in range(4)]
