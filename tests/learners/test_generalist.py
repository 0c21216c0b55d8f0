"""The generalist: its symmetries, its gradient, and which weights meet which people."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

import evaluation
import limited_info_envs as lie
from baseline_learners import Generalist, IndividualDifferences, Player, make_learner
from baseline_learners.core.settings import as_assumed, assuming
from baseline_learners.core.state import forecast_of
from baseline_learners.networks.generalist import memory, network, shipped, terms, training
from baseline_learners.networks.generalist.features import OF_ACTION
from baseline_learners.strategies import FixedMachine, Machine
from evaluation.scores.step import StepMSD
from limited_info_envs import Feedback, Seat
from limited_info_envs.core.streams import Streams
from limited_info_envs.lanes.policy import Task

LANES, ROUNDS, POSITION = 20, 90, shipped.shipped(None).position


def random_history(actions, seed=0):
    random = np.random.default_rng(seed)
    played = random.integers(actions, size=(ROUNDS, 2, LANES), dtype=np.int32)
    forgone = random.integers(9, size=(ROUNDS, actions, LANES)).astype(np.float32)
    return played[:, 0], forgone, played[:, 1:], random.random((ROUNDS, LANES)) < 0.1


def forecasts(seat, played, forgone, others, over):
    started, found = Generalist().start(seat, Streams(0, np.arange(LANES))), []
    for action, gains, rest, ended in zip(played, forgone, others, over, strict=True):
        found.append(forecast_of(started).copy())
        started.update(Feedback(action, gains[action, np.arange(LANES)], ended, gains, rest))
    return np.array(found)


def full_seat(actions, ordered=False, top=8.0):
    return Seat(actions, (0.0, top), ROUNDS, ordered, "full", (actions,))


@pytest.mark.parametrize(("ordered", "names"), [(False, [2, 0, 3, 1]), (True, [4, 3, 2, 1, 0])])
def test_renaming_actions_or_reversing_a_row_only_moves_the_forecast(ordered, names):
    names, seat = np.int32(names), full_seat(len(names), ordered)
    played, forgone, others, over = random_history(len(names))
    renamed = forecasts(seat, names[played], forgone[:, np.argsort(names)].copy(), names[others], over)
    assert renamed[:, names] == pytest.approx(forecasts(seat, played, forgone, others, over), abs=2e-4)


def test_a_record_without_the_richer_feedback_of_its_seat_favours_neither_end():
    started = Generalist().start(full_seat(5, True), Streams(0, np.arange(1)))
    started.update(Feedback(np.int32([2]), np.float32([3]), np.array([False])))
    assert forecast_of(started) == pytest.approx(forecast_of(started)[::-1], abs=1e-5)


def test_order_matters_only_where_the_seat_has_one():
    history = random_history(5)
    assert np.abs(forecasts(full_seat(5, True), *history) - forecasts(full_seat(5), *history)).max() > 0.05


@pytest.mark.parametrize("unit", [2.0**-20, 2.0**20])
def test_the_unit_of_payoffs_does_not_matter(unit):
    played, forgone, others, over = random_history(3)
    rescaled = forecasts(full_seat(3, top=8 * unit), played, forgone * np.float32(unit), others, over)
    assert rescaled == pytest.approx(forecasts(full_seat(3), played, forgone, others, over), abs=1e-6)


def test_votes_by_hand():
    """After actions 0 1 0 0 at one payoff, action 0 was followed by 0 (0 decisions back) and by 1 (2 back)."""
    kept, seat = memory.Memory.blank(2, 1), Seat(2, (0, 2), 10)
    for action in (0, 1, 0, 0):
        kept.take_in(Feedback(np.int32([action]), np.float32([1]), np.array([False])), seat)
    for_0, for_1 = 1, 0.98**2
    total = for_0 + for_1
    assert kept.by_action[0, memory.VOTES, 0] == pytest.approx((for_0 - total / 2) / (total + 0.7), abs=1e-6)
    assert kept.overall[memory.EVIDENCE, 0] == pytest.approx(total / (total + 3))
    assert kept.by_action[:, memory.TRIES, 0].tolist() == [3, 1]
    assert kept.by_action[:, memory.WAIT, 0].tolist() == [0, 2]
    assert kept.overall[memory.STREAK, 0] == 1


@pytest.mark.parametrize("cycle", [[0], [0, 1], [0, 0, 1, 1]])
def test_it_picks_up_a_persons_cycle(cycle):
    player, actions = Player("generalist", lie.battle_of_the_sexes(), "player_0"), cycle * 41
    for action in actions[:40]:
        player.observe(2 + action, {"action": action})
    assert player.probabilities()[actions[40]] > 0.6


@pytest.mark.parametrize("ordered", [False, True])
def test_the_gradient_is_torchs(ordered, monkeypatch):
    monkeypatch.setattr(training, "_DROPPED", 0)
    random, env = np.random.default_rng(0), lie.matrix_game(np.arange(9).reshape(3, 3), ordered=ordered, rounds=12)
    (batch,) = StepMSD.of(evaluation.simulate_choices(env, "inertia", 3)).batches
    examples = training.Examples.of(batch, batch.seat, POSITION, np.arange(7.0), batch.scored)
    weights, own = network.random_weights(random), random.normal(0, 0.2, terms.term_count(3)).astype(np.float32)
    found = training._gradient(weights, own, examples, np.arange(len(examples.chosen)), random)

    arrays = [*network.parts(weights, network.SHAPES), *network.parts(own, terms.term_shapes(3))]
    action, situation, first, pooled, output, direct, cues, biases, table = leaves = [
        torch.tensor(each, requires_grad=True) for each in arrays
    ]
    x, s, context, chosen = map(torch.tensor, examples)
    x = torch.nn.functional.pad(x, (0, OF_ACTION - x.shape[-1]))
    one = (x @ action.T + (s @ torch.hstack([situation, cues]).T)[:, None] + biases).relu()
    two = (one @ first.T + (one.mean(1) @ pooled[:, :-1].T + pooled[:, -1])[:, None]).relu()
    torch.nn.functional.cross_entropy(
        two @ output + x @ direct + table.T[context], chosen.long(), reduction="sum"
    ).backward()
    assert found == pytest.approx(torch.cat([each.grad.ravel() for each in leaves]).numpy(), abs=2e-3)


def test_training_meets_the_inputs_that_a_replay_does(simulated_table):
    """Also where payoffs are missing, and where the learner assumes another range than the game's."""
    env = lie.chicken(rounds=15)
    table = simulated_table(env, "reinforcement", runs=4)
    data = evaluation.read_choices(table.assign(payoff=table["payoff"].mask(table["round"] % 4 == 0)))
    networks = shipped.shipped(None).networks
    learner = assuming(Generalist(weights=networks, seats=np.empty((0, 9))), (-3, 9))
    (batch,) = StepMSD.of(data).batches
    assert not batch.seen.all()
    examples = training.Examples.of(batch, as_assumed(learner, batch.seat), POSITION, None, batch.scored)
    inputs = examples.features(np.arange(len(examples.chosen))), examples.context
    scores = [terms.SeatedNetwork(each.copy(), None, 2)(*inputs).scores for each in networks]
    chosen = np.mean([np.exp(each) / np.exp(each).sum(axis=0) for each in scores], axis=0)[
        examples.chosen, np.arange(len(examples.chosen))
    ]
    assert -np.log(chosen).mean() == pytest.approx(evaluation.score(data, learner)["log_loss"].mean(), abs=1e-4)


def test_pretraining_learns_a_habit_and_repeats_itself(monkeypatch):
    monkeypatch.setattr(training, "_PRETRAINING_STEPS", 80)
    data = evaluation.simulate_choices(lie.chicken(rounds=30), "inertia(stay=0.9)", 30)
    batches = StepMSD.of(data).batches
    weighted = [(training.Examples.of(each, each.seat, POSITION, None, each.scored), 1.0) for each in batches]
    one, other = (training.pretrained(weighted, np.random.default_rng(0)) for _ in range(2))
    assert np.array_equal(one, other)
    taught, truth = (
        StepMSD.of(data).evaluate([make_learner(each)], 0)["by_unit"].mean()
        for each in (Generalist(weights=[one], seats=np.empty((0, 9))), "inertia(stay=0.9)")
    )
    assert taught == pytest.approx(truth, abs=0.015)


def test_adapting_learns_what_only_this_game_shows():
    """Each role favours one action by its name, which the pretrained network cannot know."""
    env = lie.matrix_game([[1, 1], [1, 1]], [[2, 2], [2, 2]], rounds=3, feedback="full")
    data = evaluation.simulate_choices(env, [FixedMachine(Machine([each], [[0, 0]])) for each in (0, 1)], 40)
    board = evaluation.benchmark(
        data, ["generalist", "generalist(adapt=False)"], scores=["step_msd"], folds=2, workers=1
    )
    scores = board.table.set_index("learner")["step_msd"]
    assert scores["generalist"] < 0.01 < 0.5 / 3 < scores["generalist(adapt=False)"]
    assert evaluation.fit(data, "generalist(adapt=False)").identified == 0


def test_a_fit_does_not_depend_on_workers_and_plays_other_games():
    data = evaluation.simulate_choices(lie.chicken(rounds=10), "inertia", 6)
    one, two = (evaluation.benchmark(data, ["generalist"], scores=["log_loss"], folds=2, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.units, two.units, check_exact=True)
    fitted = evaluation.fit(data, "generalist").learner
    assert evaluation.simulate(lie.serial_cost(rounds=3), fitted, runs=5).frequencies.sum(axis=-1) == pytest.approx(1)
    with pytest.raises(lie.InputError, match="weights and the seats of one fit"):
        evaluation.simulate(lie.chicken(), fitted.replace(weights=fitted.weights[:, 1:]), runs=5)


def test_richer_feedback_counts_only_where_people_had_it(simulated_table):
    table = simulated_table(lie.stag_hunt(rounds=12), "inertia", runs=6)

    def loss(rows, feedback):
        data = evaluation.read_choices(rows, lie.stag_hunt(rounds=12, feedback=feedback, knows_game=False))
        return StepMSD.of(data, "own", "full").evaluate([Generalist()], 0)["by_unit"].mean()

    assert len({loss(table, level) for level in ("own", "forgone", "full")}) == 3
    # Where half of the partners are missing, it goes by own payoffs and does not skip those decisions.
    gaps = table[(table["subject"] == 0) | (table["session"] < 3)]
    own_only = StepMSD.of(evaluation.read_choices(gaps, lie.stag_hunt(rounds=12, feedback="full", knows_game=False)))
    assert loss(gaps, "full") == own_only.evaluate([Generalist()], 0)["by_unit"].mean()


def test_an_env_step_loop_passes_on_richer_feedback():
    env = lie.stag_hunt(rounds=30, feedback="full")
    players = {agent: Player("generalist", env, agent, seed=3) for agent in env.possible_agents}
    env.reset(seed=3)
    paid = []
    while env.agents:
        _, rewards, _, _, infos = env.step({agent: player.act() for agent, player in players.items()})
        for agent, player in players.items():
            player.observe(rewards[agent], infos[agent])
        paid.append(list(rewards.values()))
    assert players["player_0"].learner._memory_overall[memory.SAW_OTHERS, 0] == 1
    assert paid == evaluation.simulate(env, "generalist", runs=5, seed=3, trajectories=True).payoffs[:, :, 0].tolist()


def test_every_study_that_it_was_trained_on_has_weights_of_its_own():
    assert {shipped.study_behind(name) for name in evaluation.DATASETS} == {*shipped.STUDIES[:-2]}
    assert shipped.study_behind("moulin_vial") == "chicken"
    sets = [shipped.shipped(each) for each in (None, *shipped.STUDIES)]
    assert len({each.networks.tobytes() for each in sets}) == len({each.position.tobytes() for each in sets}) == 23
    assert shipped.FILE.stat().st_size < 3e6


def test_no_route_scores_a_study_with_weights_that_saw_it(monkeypatch):
    """The subjects are simulated, and only marked as a study."""
    chicken, other = (
        replace(evaluation.simulate_choices(lie.chicken(rounds=4), "inertia", 4, seed=seed), name=name, study=name)
        for seed, name in enumerate(["moulin_vial", "inspection"])
    )
    asked = set()
    monkeypatch.setattr(training, "_FEWEST_STEPS", 2)
    monkeypatch.setattr(
        "baseline_learners.networks.generalist.learner.shipped",
        lambda left_out: asked.add(left_out) or shipped.shipped(left_out),
    )
    options = {"scores": ["log_loss"], "workers": 1}
    evaluation.score(chicken.select("all"), "generalist")
    evaluation.score(chicken, IndividualDifferences(Generalist(adapt=False), types=8))
    evaluation.fit(chicken, "generalist", workers=1)
    evaluation.benchmark(chicken, ["generalist"], calibration=other, **options)
    board = evaluation.benchmark(chicken, ["generalist"], folds=2, workers=1)
    assert asked == {"chicken"}
    assert "never saw chicken" in " ".join(board.notes)
    assert make_learner("anchored-rl").bound_to(Task(studies=("moulin_vial",))).left_out == "chicken"
    for leaky in (evaluation.fit(other, "generalist", workers=1).learner, "generalist(left_out=None)"):
        with pytest.raises(lie.InputError, match=r"pretrained on moulin_vial.*left_out='chicken'"):
            evaluation.score(chicken, leaky)


@pytest.mark.parametrize(
    ("name", "treatment", "fitted", "unseen"),
    [
        ("el_farol", "only score", 0.331, 0.473),
        ("minimum_effort", None, 0.651, 0.685),
        ("ordered_bandit", "pos", 0.279, None),
    ],
)
def test_it_beats_the_rivals_on_people(study, name, treatment, fitted, unseen):
    """The bounds are the count table's score, and that of the best of Chen and Khoroshilov's rules."""
    data = study(name, treatment)
    assert data.study == evaluation.DATASETS[name].load().study == name
    for learner, bound in {"generalist": fitted, "generalist(adapt=False)": unseen}.items():
        if bound:
            assert (
                evaluation.benchmark(data, [learner], scores=["step_msd"], folds=4, workers=1).table["step_msd"].item()
                < bound
            )


def test_playing_and_adapting_need_no_torch():
    program = (
        "import sys, evaluation as e, limited_info_envs as lie;"
        "e.fit(e.simulate_choices(lie.chicken(rounds=5), 'generalist', 3), 'generalist', workers=1);"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
