from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import Hints, Inertia, ModifiedEWA, PayoffAssessment, Player, Reinforcement, Task, make_learner
from evaluation.scores.catalog import SCORES
from evaluation.scores.path import PathMSD


def pair(first, second, env, payoffs=None):
    """One pair's actions as a data set."""
    paid = env.game.payoffs([first, second]) if payoffs is None else payoffs
    rows = [
        (1, 1, role, role, t + 1, action, paid[role][t])
        for role, own in enumerate([first, second])
        for t, action in enumerate(own)
    ]
    return evaluation.read_choices(
        pd.DataFrame(rows, columns=["session", "group", "subject", "role", "round", "action", "payoff"]), env
    )


def test_step_scores_by_hand():
    # Inertia forecasts 1/2 twice, then 0.8 for three repeats and 0.2 for one switch.
    scores = evaluation.score(pair([0, 0, 1], [1, 1, 1], lie.chicken(rounds=3)), Inertia(stay=0.8)).iloc[0]
    assert scores["step_msd"] == pytest.approx((2 * 0.5 + 3 * 0.08 + 1.28) / 6)
    assert scores["log_loss"] == pytest.approx(-np.log([0.5, 0.5, 0.8, 0.8, 0.8, 0.2]).mean())


def test_chance_is_one_less_one_over_n():
    scores = evaluation.score(pair([3, 4], [5, 11], lie.serial_cost()), "random").iloc[0]
    assert scores.drop("path_rps").tolist() == pytest.approx([11 / 12, 11 / 12, np.log(12)])


def test_msd_against_frequencies_follows_its_formula():
    data = evaluation.load_dataset("selten_chmura", "game 1")
    people, model = np.array([[0.079, 0.921], [0.69, 0.31]]), np.array([[0.2, 0.8], [0.5, 0.5]])
    scorer, floor = PathMSD.of(data), 1 - (people**2).sum(axis=1).mean()
    assert scorer.references()["floor"].item() == pytest.approx(floor)
    assert scorer.deviations([model[None, None]]).item() == pytest.approx(
        ((model - people) ** 2).sum(axis=1).mean() + floor
    )


@pytest.mark.parametrize(
    "learner", [Reinforcement(window=3), ModifiedEWA(delta=0.5), PayoffAssessment(noise=40), Inertia()], ids=str
)
@pytest.mark.parametrize("pace", [(1, 1), (1, 5)])
def test_replay_forecasts_what_the_live_player_did(learner, pace):
    env = lie.serial_cost(rounds=40, pace=pace)
    players = {agent: Player(learner, env, agent, seed=1) for agent in env.possible_agents}
    infos, forecasts, actions, paid = env.reset(seed=0)[1], [], [], []
    while env.agents:
        chosen = {agent: player.act() for agent, player in players.items()}
        forecasts += [players[agent].probabilities()[chosen[agent]] for agent in chosen if infos[agent]["can_act"]]
        _, rewards, _, _, infos = env.step(chosen)
        for agent, player in players.items():
            player.observe(rewards[agent], infos[agent])
        actions.append(list(chosen.values()))
        paid.append(list(rewards.values()))
    assert len(forecasts) == 40 + 40 // pace[1]
    for payoffs in (np.transpose(paid), None):  # A slow player's payoffs logged as sums, or round by round.
        replayed = evaluation.score(pair(*np.transpose(actions), env, payoffs), learner)["log_loss"].item()
        assert replayed == pytest.approx(-np.log(forecasts).mean(), rel=1e-5)


def test_a_missing_payoff_is_skipped_and_a_zero_is_learnt():
    env, learner = lie.chicken(rounds=2), PayoffAssessment(rate=1, noise=1, initial=5)
    missing, zero = (
        evaluation.score(pair([0, 0], [0, 0], env, [[first, 3]] * 2), learner)["step_msd"].item()
        for first in (np.nan, 0)
    )
    assert (missing, zero) == pytest.approx((0.5, (0.5 + 2) / 2))


def test_a_choice_that_the_learner_rules_out_has_a_finite_cost():
    scores = evaluation.score(pair([0, 1], [0, 1], lie.chicken(rounds=2)), Inertia(stay=1))
    assert scores["log_loss"].item() == pytest.approx(-np.log([0.5, 1e-6]).mean())


def test_histories_of_unequal_length_score_as_they_do_alone(simulated_table):
    env, learner = lie.serial_cost(rounds=70), Reinforcement(precision=0.02)
    table = simulated_table(env, learner, runs=4)
    table = table[table["round"] <= np.array([1, 40, 45, 70])[table["session"]]]
    alone = [evaluation.score(evaluation.read_choices(rows, env), learner) for _, rows in table.groupby("session")]
    pd.testing.assert_frame_equal(evaluation.score(evaluation.read_choices(table, env), learner), pd.concat(alone))


def test_unscored_rounds_teach_but_never_count():
    table = pair([0, 0, 1], [1, 1, 1], lie.chicken(rounds=3)).choices
    data = evaluation.read_choices(table, lie.chicken(rounds=3), unscored_rounds=1)
    scores = evaluation.score(data, Inertia(stay=0.8)).iloc[0]
    assert scores["step_msd"] == pytest.approx((3 * 0.08 + 1.28) / 4)
    assert scores["log_loss"] == pytest.approx(-np.log([0.8, 0.8, 0.8, 0.2]).mean())
    assert np.isnan(PathMSD.of(data).targets[0].observed()[0]).all()


@pytest.mark.parametrize(("name", "chance"), [("step_msd", 11 / 12), ("log_loss", np.log(12))])
def test_the_reference_for_chance(name, chance):
    assert SCORES[name].of(pair([3, 4], [5, 11], lie.serial_cost())).references()["chance"] == pytest.approx([chance])


class Overdrawn(Inertia):
    hints = Hints(check=False)

    def probabilities(self):
        return self.per_action([[1.5], [-0.5]])


def test_a_forecast_below_zero_is_refused_even_if_it_sums_to_one():
    with pytest.raises(lie.InputError, match="at least 0"):
        evaluation.fit(pair([0, 0], [0, 0], lie.chicken(rounds=2)), Overdrawn(stay=0.5))


def test_a_learner_that_ignores_payoffs_still_learns_from_a_round_without_one():
    data = pair([0, 0], [0, 0], lie.chicken(rounds=2), [[np.nan, 3]] * 2)
    assert evaluation.score(data, Inertia(stay=0.8))["log_loss"].item() == pytest.approx(-np.log([0.5, 0.8]).mean())


def test_replay_shows_each_seat_the_others_action_its_own_forgone_payoffs_and_each_matchs_end():
    env = lie.matrix_game([[1, 2], [3, 4]], [[5, 6], [7, 8]], rounds=2, feedback="full")
    table = pair([0, 1], [1, 1], env).choices
    data = evaluation.read_choices(pd.concat([table, table.assign(match=2)]), env)
    row, column = SCORES["log_loss"].of(data, "full").batches
    assert (row.others[:2, 0, 0].tolist(), column.others[:2, 0, 0].tolist()) == ([1, 1], [0, 1])
    assert (row.forgone[0, :, 0].tolist(), column.forgone[0, :, 0].tolist()) == ([2, 4], [5, 6])
    assert row.match_over[:, 0].tolist() == [False, True, False, True]


def test_the_path_rps_gives_credit_for_a_near_miss():
    """Nash orders 2 for sure. Orders of 2, 3 and 0 are then missed by 0, 1 and 2 of the 4 steps."""
    env = lie.newsvendor(demand={2: 0.9, 4: 0.1}, rounds=1)
    table = pd.DataFrame({"subject": [1, 2, 3], "round": 1, "action": [2, 3, 0], "draw": 2})
    data = evaluation.read_choices(table, env)
    found = evaluation.score(data, "nash")
    assert found["path_rps"].tolist() == pytest.approx([0, 0.25, 0.5])
    assert found["path_msd"].tolist() == pytest.approx([0, 2, 2])
    by_hand = [np.mean((np.arange(1, 5) / 5 - (np.arange(4) >= order)) ** 2) for order in (2, 3, 0)]
    assert evaluation.score(data, "random")["path_rps"].tolist() == pytest.approx(by_hand)


def test_a_fit_to_the_path_rps_recovers_the_truth():
    data = evaluation.simulate_choices(lie.contest(step=10, rounds=10), "qre(precision=0.1)", 200)
    assert evaluation.fit(data, "qre", score="path_rps", workers=1).parameters["precision"] == pytest.approx(
        0.1, rel=0.1
    )


def test_few_simulated_groups_do_not_raise_a_path_score():
    data = evaluation.simulate_choices(lie.newsvendor(rounds=20), "random", 20)
    score, uniform = (
        replace(PathMSD.of(data), groups=64),
        make_learner("qre(precision=0)").bound_to(Task(design=data.designs["all"])),
    )
    found = [score.evaluate([uniform], seed)["by_unit"].mean() for seed in range(20)]
    assert np.mean(found) == pytest.approx(100 / 101, abs=0.001)
