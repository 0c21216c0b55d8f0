"""A machine in a seat."""

import pickle
import warnings

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Player
from baseline_learners.strategies import MACHINES, FixedMachine, Machine, cutoff_machine

with warnings.catch_warnings(action="ignore"):
    import axelrod

AXELROD = {
    "cooperator": axelrod.Cooperator,
    "defector": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "suspicious-tit-for-tat": axelrod.SuspiciousTitForTat,
    "grim-trigger": axelrod.Grudger,
    "win-stay-lose-shift": axelrod.WinStayLoseShift,
    "win-shift-lose-stay": axelrod.WinShiftLoseStay,
    "alternator": axelrod.Alternator,
    "suspicious-alternator": axelrod.CyclerDC,
    "anti-tit-for-tat": axelrod.AntiTitForTat,
    "bully": axelrod.Bully,
    "opposite-grudger": axelrod.OppositeGrudger,
    "tit-for-two-tats": axelrod.TitFor2Tats,
    "two-tits-for-tat": axelrod.TwoTitsForTat,
}


def played(env, learners, runs=20):
    return evaluation.simulate(env, learners, runs=runs, workers=1, trajectories=True).actions


@pytest.mark.parametrize("feedback", ["full", "own"])
@pytest.mark.parametrize("name", MACHINES)
def test_machines_play_as_axelrods_strategies_do(name, feedback):
    actions = played(lie.prisoners_dilemma(rounds=30, feedback=feedback), [FixedMachine(name), "random"])
    for ours, others in actions.transpose(2, 1, 0):
        script = axelrod.MockPlayer([axelrod.Action(other) for other in others])
        assert ours.tolist() == [own.value for own, _ in axelrod.Match([AXELROD[name](), script], 30).play()]


def test_a_machine_starts_over_with_each_partner():
    env = lie.prisoners_dilemma(rounds=3, matches=2)
    assert played(env, [FixedMachine("grim-trigger"), FixedMachine("defector")])[:, 0, 0].tolist() == [0, 1, 1] * 2


@pytest.mark.parametrize(("watches", "summary"), [("highest", np.max), ("lowest", np.min), ("median", np.median)])
def test_in_a_group_it_moves_on_a_summary_of_the_others(watches, summary):
    machine = cutoff_machine("tit-for-tat", (6, 2), 3, 7)
    actions = played(lie.minimum_effort(feedback="full"), [FixedMachine(machine, watches=watches), *["random"] * 3])
    assert actions[:, 0, 0].tolist() == machine.respond(summary(actions[:, 1:, 0], axis=1).astype(int))


@pytest.mark.parametrize(
    ("game", "machine", "others"),
    [
        (lie.average_cost, FixedMachine(cutoff_machine("tit-for-tat", (3, 11), 6, 12)), 1),
        (lie.minimum_effort, FixedMachine(cutoff_machine("tit-for-tat", (6, 4), 3, 7), watches="lowest"), 3),
        (lie.median_game, FixedMachine(Machine([10, 60], [[1], [0]])), 4),
    ],
)
def test_its_own_payoff_tells_it_as_much_as_the_others_actions(game, machine, others):
    own, full = (played(game(feedback=level), [machine, *["random"] * others]) for level in ("own", "full"))
    assert np.array_equal(own, full)
    assert len(np.unique(own[:, 0])) == 2


def test_it_plays_in_an_env_step_loop_and_survives_pickling():
    env = lie.chicken(rounds=4)
    player, seen = Player(FixedMachine("tit-for-tat"), env, "player_1"), []
    env.reset(seed=0)
    for other in (1, 0, 1, 1):
        seen.append(player.act())
        _, rewards, _, _, infos = env.step({"player_0": other, "player_1": seen[-1]})
        player.observe(rewards["player_1"], infos["player_1"])
        player = pickle.loads(pickle.dumps(player))
    assert seen == [0, 1, 0, 1]


def test_its_errors_are_recovered_from_simulated_choices(simulated_table):
    env = lie.prisoners_dilemma(feedback="full")
    data = evaluation.read_choices(simulated_table(env, FixedMachine(error=0.2), runs=20), env)
    assert evaluation.fit(data, FixedMachine()).parameters["error"] == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (lie.market_entry(), 'feedback="full"'),
        (lie.prisoners_dilemma(payoff_noise=1), 'feedback="full"'),
        (lie.serial_cost(feedback="full"), r"everybody has two actions; cutoff_machine\(\)"),
    ],
)
def test_a_seat_in_which_it_would_be_blind_is_refused(env, message):
    with pytest.raises(lie.InputError, match=message):
        played(env, FixedMachine("tit-for-tat"))
