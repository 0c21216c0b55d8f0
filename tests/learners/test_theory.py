"""The models that do not learn."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

import evaluation
import limited_info_envs as lie
from baseline_learners import QRE, ImpulseBalance, LevelK, Mixture, Nash, Player, Task
from evaluation.scores.path import PathMSD

# The roles have the same actions and range of payoffs, so only the design tells them apart.
PENNIES = lie.matrix_game([[9, 0], [0, 1]], [[0, 9], [3, 0]], rounds=30)


def mix(learner, env, agent="player_0"):
    return Player(learner, env, agent).probabilities()


def test_nash_and_impulse_balance_follow_their_closed_forms_in_selten_and_chmuras_games():
    for design in evaluation.load_dataset("selten_chmura").designs.values():
        row, column = design.game.own_table(0), design.game.own_table(1)
        felt = [np.minimum(own, (own + own.min(axis=1).max()) / 2) for own in (row, column)]
        ratios = [[(own[0, 0] - own[1, 0]) / (own[1, 1] - own[0, 1]) for own in each] for each in ((row, column), felt)]
        (c, d), (felt_c, felt_d) = ratios
        assert [mix(Nash(), design, agent)[0] for agent in design.agents[:2]] == pytest.approx(
            [1 / (1 + d), 1 / (1 + c)]
        )
        # Up is pulled towards Down by Right, and Left towards Right by Up.
        up, left = 1 / (1 + np.sqrt(felt_d / felt_c)), 1 / (1 + np.sqrt(felt_c * felt_d))
        assert [mix(ImpulseBalance(), design, agent)[0] for agent in design.agents[:2]] == pytest.approx([up, left])


def test_impulses_follow_natures_draw():
    """Above the sure 0, payoffs count half. The risky arm is then 2 ahead a quarter of the time, and else 1 behind."""
    game = lie.Game(lambda a, d: a * d, [[0, 1]], chance={4: 0.25, -1: 0.75})
    assert mix(ImpulseBalance(), lie.Design("bet", (game,), lie.Protocol(rounds=2))) == pytest.approx([0.6, 0.4])


def test_levels_worked_by_hand():
    """Aiming at half of the other's number, the levels choose anything, 2, 1 and then 0 or 1."""
    game = lie.Game(lambda a: -((a - a[::-1] / 2) ** 2), [range(9)] * 2, symmetric=True)
    levels = LevelK.solve(lie.solutions.worth.Worth(game))
    assert levels[:, 1:4].T.tolist() == [[0, 0, 1, *[0] * 6], [0, 1, *[0] * 7], [0.5, 0.5, *[0] * 7]]
    found = mix(LevelK(mean_level=1), lie.Design("guess", (game,), lie.Protocol(rounds=2)))
    assert found[[2, 8]] == pytest.approx([np.exp(-1) * (1 + 1 / 9), np.exp(-1) / 9], rel=1e-4)


def test_a_fit_recovers_the_precision_and_gives_each_role_its_own_mix():
    data = evaluation.simulate_choices(PENNIES, QRE(precision=0.8), 300)
    fitted = evaluation.fit(data, "qre", workers=1)
    assert fitted.parameters == pytest.approx({"precision": 0.8}, rel=0.1)
    stated = evaluation.forecasts(data, QRE(precision=0.8)).groupby(data.choices["role"])["p_0"].agg(["min", "max"])
    exact = [each[0] for each in lie.solutions.logit_equilibrium(PENNIES, 0.8)]
    assert stated.to_numpy() == pytest.approx(np.transpose([exact, exact]), abs=1e-4)
    assert evaluation.simulate(PENNIES, fitted.learner, runs=2_000).frequencies.mean(axis=0)[:, 0] == pytest.approx(
        exact, abs=0.02
    )


def test_it_follows_people_who_change_roles_also_inside_a_population():
    data = evaluation.simulate_choices(PENNIES, "random", 5)
    swapped = data.choices.assign(subject=(data.choices["subject"] + data.choices["round"]) % 2)
    data = replace(data, choices=swapped.sort_values(["session", "subject", "round"], ignore_index=True))
    for learner in (Nash(error=0), Mixture([Nash(error=0), Nash(error=0)])):
        stated = evaluation.forecasts(data, learner)["p_0"]
        assert stated.to_numpy() == pytest.approx(np.where(data.choices["role"] == 0, 0.25, 0.1), abs=1e-6)


def test_theories_stand_on_a_board_and_the_equilibrium_is_in_its_paths(tmp_path):
    data = evaluation.simulate_choices(lie.volunteer(3), "nash(error=0.2)", 30)
    board = evaluation.benchmark(data, ["nash", "qre", "level-k", "impulse-balance", "inertia"], folds=2, workers=1)
    assert board.table[["path_msd", "step_msd", "log_loss"]].notna().all(axis=None)
    assert board.paths.query("source == 'Nash equilibrium'")["value"].tolist() == pytest.approx([0.5] * 20)
    assert "Nash equilibrium" in [line.get_gid() for line in evaluation.plot_paths(board, ax=Figure().subplots()).lines]


def test_without_a_design_it_needs_a_seat_that_knows_the_game(study):
    board = evaluation.benchmark(study("volatile_bandit", "ts"), ["qre", "random"], workers=1)
    assert board.left_out == {"qre": "qre works from the game, which is not known here"}
    assert evaluation.fit(study("patent_race"), "qre", workers=1).value < np.log(5) - 0.01


def test_its_path_is_worked_out_and_equals_its_simulated_play():
    env = lie.matrix_game([[9, 0, 3], [0, 1, 4]], [[0, 9, 2], [3, 0, 1]], rounds=6, action_error=0.3, pace=(1, 2))
    data = evaluation.simulate_choices(env, "random", 5)
    stated = PathMSD.of(data).evaluate([QRE().bound_to(Task(design=env.design))], 0)
    assert stated["simulation_error"] == pytest.approx(0, abs=1e-12)
    assert stated["forecasts"]["all"] == pytest.approx(
        evaluation.simulate(env, QRE(), runs=40_000).frequencies, abs=0.01
    )
