"""How well learners do, long runs, and tournaments."""

import json
import tracemalloc

import axelrod
import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import LEARNERS, JointQLearning, Player, Random, Reinforcement, from_policy, make_learner
from baseline_learners.strategies import FixedMachine
from evaluation.reproductions import calvano

AXELROD = {
    "cooperator": axelrod.Cooperator,
    "defector": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "grim-trigger": axelrod.Grudger,
    "win-stay-lose-shift": axelrod.WinStayLoseShift,
    "alternator": axelrod.Alternator,
    "tit-for-two-tats": axelrod.TitFor2Tats,
}
NOT_KEPT = ("i-saw", "individual-", "strategy-")
CLASSIC = [[3, 0], [5, 1]]


def test_measures_worked_by_hand():
    """Against C, D, C, D, tit for tat plays C, C, D, C for 3, 0, 5, 0. Always defecting would have paid 12."""
    result = evaluation.simulate(
        lie.matrix_game(CLASSIC, rounds=4), [FixedMachine(), FixedMachine("alternator")], runs=5
    )
    assert result.mean_payoff.tolist() == [8 / 4, 13 / 4]
    assert result.regret.tolist() == [(12 - 8) / 4, (16 - 13) / 4]
    assert result.equilibrium_distance == pytest.approx((3 / 4 * (12 - 6) + 1 / 2 * (16 - 9)) / 2 / 4)
    assert not any(np.any(each) for each in result.standard_errors.values())


@pytest.mark.parametrize("settings", [{"rounds": 9, "pace": (1, 2)}, {"continuation": 0.8, "groups": 2, "matches": 2}])
def test_measures_equal_those_of_the_trajectories_however_runs_are_cut(settings):
    env = lie.serial_cost(payoff_noise=3, **settings)
    whole, cut = (
        evaluation.simulate(env, "reinforcement", runs=200, seed=1, workers=w, trajectories=True, chunk=c)
        for w, c in [(1, 200), (2, 1)]
    )
    for name, error in whole.standard_errors.items():
        assert np.array_equal(getattr(whole, name), getattr(cut, name))
        assert np.array_equal(error, cut.standard_errors[name])
    totals, rounds = np.nansum(whole.payoffs, axis=0, dtype=float), (whole.actions[:, 0] >= 0).sum(axis=0)
    mean = totals.sum(axis=1) / rounds.sum()
    assert whole.mean_payoff == pytest.approx(mean, rel=1e-12)
    residuals = totals - mean[:, None] * rounds
    assert whole.standard_errors["mean_payoff"] == pytest.approx(
        residuals.std(axis=1, ddof=1) / rounds.mean() / 200**0.5
    )


def test_regret_equals_that_of_the_trajectories_and_tells_the_learner_nothing():
    env = lie.cournot(players=3, rounds=12)
    result = evaluation.simulate(env, "generalist(adapt=False)", runs=30, trajectories=True)
    fixed = [env.game.payoffs([np.full((12, 30), own), *result.actions.swapaxes(0, 1)[1:]])[0] for own in range(13)]
    assert result.regret[0] == pytest.approx(np.mean(fixed, axis=1).max(axis=0).mean() - result.mean_payoff[0])


def test_regret_is_refused_if_a_learner_no_longer_plays_as_it_did():
    mix = [0.5, 0.5]
    result = evaluation.simulate(lie.chicken(), from_policy(lambda seen: [mix] * len(seen)), runs=9)
    mix[:] = 0.9, 0.1
    with pytest.raises(lie.InputError, match="played differently"):
        result.regret  # noqa: B018


def test_millions_of_rounds_need_no_more_memory_than_thousands():
    evaluation.simulate(lie.chicken(rounds=5_000), "random", runs=2, workers=1)
    tracemalloc.start()
    result = evaluation.simulate(lie.chicken(rounds=2_000_500), "random", runs=2, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20
    assert (result.period, result.counts.sum(axis=(0, 2, 3))[[0, -1]].tolist()) == (1_000, [4_000, 2_000])


@pytest.mark.parametrize("name", [name for name in LEARNERS if "steps" not in make_learner(name).declared])
def test_playing_on_equals_playing_longer(name):
    learner = make_learner(name)
    env = lie.chicken(rounds=30, groups=2, matching="random", payoff_noise=0.5, feedback=learner.needs)
    if learner.objection(env.design.seat(0)) or "strategy" in name or "machine" in name:
        env = lie.chicken(rounds=30, action_error=0.1, feedback="full")
    if name.startswith(NOT_KEPT):
        with pytest.raises(lie.InputError, match="cannot be kept"):
            evaluation.simulate(env.design.with_protocol(rounds=10**7), learner, runs=5, keep_state=True)
        return
    first = evaluation.simulate(env, learner, runs=5, workers=1, keep_state=True, chunk=2)
    whole = first.continued(14, trajectories=True, workers=1)
    parts = first.continued(6, workers=1).continued(8, trajectories=True, workers=1)
    assert np.array_equal(whole.actions[6:], parts.actions)
    if learner.hints.in_kernels:  # The others may plan by the length of the match.
        longer = evaluation.simulate(env.design.with_protocol(rounds=44), learner, runs=5, trajectories=True)
        assert np.array_equal(longer.payoffs[30:], whole.payoffs)


def test_each_run_stops_when_its_policy_has_stood_and_keeps_its_state_from_then():
    env, learner = lie.prisoners_dilemma(rounds=400, feedback="full"), JointQLearning(rate=0.5, epsilon=0.5)
    result = evaluation.simulate(env, learner, runs=20, seed=3, until_stable=25, keep_state=True, chunk=7)
    players = {agent: Player(learner, env, agent, seed=3) for agent in env.possible_agents}
    env.reset(seed=3)
    policies = []
    while len(policies) <= 25 or len({*policies[-26:]}) > 1:
        _, rewards, _, _, infos = env.step({agent: player.act() for agent, player in players.items()})
        for agent, player in players.items():
            player.observe(rewards[agent], infos[agent])
        tables = np.array([player.learner.table[..., 0] for player in players.values()])
        policies.append((tables == tables.max(axis=-1, keepdims=True)).tobytes())
    assert (result.rounds[0], result.converged[0]) == (len(policies), True)
    assert np.array_equal(result.final_state["player_1"]["table"][..., 0], tables[1])
    assert len({*result.rounds}) > 5
    assert result.counts.sum() == 2 * result.rounds.sum()


def test_random_play_never_converges_and_a_fixed_action_does_at_once():
    env = lie.chicken(rounds=50)
    assert not evaluation.simulate(env, Random(), runs=3, until_stable=5).converged.any()
    assert evaluation.simulate(env, FixedMachine("defector"), runs=3, until_stable=5).rounds.tolist() == [5] * 3
    assert evaluation.simulate(env, FixedMachine("defector"), runs=3, until_stable=50).converged.all()


def test_a_forced_deviation_is_punished_by_those_who_saw_it():
    calm = evaluation.simulate(
        lie.prisoners_dilemma(rounds=5), FixedMachine("grim-trigger"), runs=3, keep_state=True, chunk=2
    )
    after = calm.continued(4, forced={"player_1": [None, [0, 1, 0]]}, trajectories=True)
    assert after.actions[:, :, 1].tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert not after.actions[:, :, [0, 2]].any()
    assert after.regret[0] > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kept: kept.continued(3, forced={"player_0": [2]}), "from 0 to 1"),
        (lambda kept: kept.continued(3, forced={"player_0": 1}), "takes a list"),
        (lambda kept: kept.continued(3, forced={"firm": [1]}), "must be one of"),
        (lambda kept: kept.continued(3, "random"), "same kinds"),
        (lambda kept: evaluation.simulate(kept.design, "random", runs=2).continued(3), "keep_state=True"),
        (lambda kept: evaluation.simulate(lie.chicken(matches=2), "random", keep_state=True), "single match"),
    ],
)
def test_what_cannot_be_continued_is_refused(call, message):
    with pytest.raises(lie.InputError, match=message):
        call(evaluation.simulate(lie.chicken(rounds=3), Reinforcement(), runs=2, keep_state=True))


def test_joint_q_learning_worked_by_hand():
    """Payoffs 3, 0, 5, 1 scale to .6, 0, 1, .2. Against a uniform rival Q starts at .3 / .5 and .6 / .5."""
    learner = JointQLearning(rate=0.5, discount=0.5, epsilon=0.8, decay=np.log(2), first_values="uniform-rival")
    player = Player(learner, lie.matrix_game(CLASSIC, feedback="full"), "player_0")
    for own, other in [(1, 1), (1, 1), (1, 1), (1, 1), (1, 1)]:
        player.observe(1, {"action": own, "others": [other], "forgone": [0, 1]})
    # Each visit moves Q by half of .2 + Q / 2 - Q, so 1.2 falls to 1, .85, .7375 and .653125.
    assert player.learner.table[[0, 1, 4], :, 0] == pytest.approx(np.array([[0.6, 1], [0.6, 1.2], [0.6, 0.653125]]))
    assert player.probabilities() == pytest.approx([0.0125, 0.9875])


def test_market_benchmarks_are_the_published_ones_and_true_optima():
    found = lie.bertrand_benchmarks()
    assert [found["nash_price"], found["monopoly_price"]] == pytest.approx([1.4729, 1.9250], abs=1e-4)
    settings = {"players": 3, "quality": 5, "outside": 1, "cost": 2, "mu": 0.05}
    found, steps = lie.bertrand_benchmarks(**settings), np.array([-1e-3, 0, 1e-3])
    game = lie.bertrand(prices=[*(found["nash_price"] + steps), *(found["monopoly_price"] + steps)], **settings).game
    assert lie.solutions.pure_equilibria(game)[0] == (1, 1, 1)
    assert lie.solutions.efficient_outcomes(game) == [(4, 4, 4)]
    assert (3, 3, 3) in lie.solutions.pure_equilibria(lie.cournot(players=3))


def test_the_pricing_study_finds_collusion_only_where_firms_can_react(tmp_path):
    result = calvano.reproduce(32, other_runs=32, speed=20, workers=1)
    table = result.table.set_index("case")
    assert table.loc["both prices", "gain"] > table.loc["own price alone", "gain"] + 0.25
    assert table.loc["both prices", "rival_change"] < -0.02
    assert table.loc["own price alone", "rival_change"] == 0
    assert len(pd.read_csv(calvano.save(result, tmp_path)[2])) == 128


def axelrod_payoffs(**settings):
    tournament = axelrod.Tournament([each() for each in AXELROD.values()], turns=30, seed=0, **settings)
    return np.array(tournament.play(progress_bar=False).payoff_matrix)


@pytest.mark.filterwarnings("ignore")  # Axelrod's own use of Dask.
def test_a_tournament_pays_what_axelrods_does():
    ours = evaluation.tournament(lie.matrix_game(CLASSIC, rounds=30), list(AXELROD), runs=3)
    assert ours.payoffs.to_numpy() == pytest.approx(axelrod_payoffs(repetitions=1), abs=1e-12)
    assert (ours.table["low"] == ours.table["high"]).all()
    # Axelrod's noise flips an action. An error here draws one of the two, so it takes twice as much.
    noisy = evaluation.tournament(lie.matrix_game(CLASSIC, rounds=30, action_error=0.2, feedback="full"), list(AXELROD))
    assert noisy.payoffs.to_numpy() == pytest.approx(axelrod_payoffs(repetitions=100, noise=0.1), abs=0.2)


def test_a_pairing_depends_neither_on_the_field_nor_on_workers():
    env = lie.serial_cost(rounds=15, groups=2)
    few = evaluation.tournament(env, ["inertia", "reinforcement"], runs=40, workers=1)
    more = evaluation.tournament(env, ["reinforcement", "random", "inertia"], runs=40, workers=2)
    assert few.payoffs.equals(more.payoffs.loc[few.payoffs.index, few.payoffs.columns])
    assert len(few.by_role) == 8


@pytest.mark.parametrize(
    "env", [lie.cournot(players=3, units=2, rounds=5), lie.cournot(units=2, rounds=5, groups=2), lie.chicken(rounds=5)]
)
def test_intervals_of_a_tournament_cover_the_truth(env):
    truth, learners = env.game.table.mean(), {"a": Random(), "b": Random()}
    results = [evaluation.tournament(env, learners, runs=20, seed=seed, workers=1) for seed in range(60)]
    for name in ("table", "ranking"):
        rows = pd.concat([getattr(each, name) for each in results])
        assert 0.88 < ((rows["low"] < truth) & (truth < rows["high"])).mean() < 1


def test_one_learner_meets_a_group_of_the_other():
    learners = {
        "giver": from_policy(lambda seen: [[0, 1]] * len(seen)),
        "keeper": from_policy(lambda seen: [[1, 0]] * len(seen)),
    }
    payoffs = evaluation.tournament(lie.public_goods(endowment=1), learners, runs=2).payoffs
    assert payoffs.to_numpy() == pytest.approx(np.array([[1.6, 0.4], [2.2, 1]]))


def test_the_tournament_command_writes_its_files(command, tmp_path):
    done = command("tournament", "chicken(rounds=9)", "--learners", "tft,random", "--runs", 5, "--out", "out", "--json")
    assert [row["learner"] for row in json.loads(done.stdout)["table"]] == ["tft", "tft", "random", "random"]
    assert (tmp_path / "out/tournament.png").stat().st_size > 5_000
