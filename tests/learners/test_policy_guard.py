"""Which policies and language models are taken, and what they are shown."""

import itertools
import re
from typing import NamedTuple

import numpy as np
import pytest
import torch

import evaluation
import limited_info_envs as lie
from baseline_learners import from_language_model, from_policy

ENV = lie.prisoners_dilemma(rounds=20)


def tilted(first):
    return np.column_stack([first, 1 - first])


def invalid_policies(seed):
    random, calls = np.random.default_rng(seed), itertools.count()
    return {
        "draws for each lane": lambda seen: np.eye(2)[random.integers(2, size=len(seen))],
        "draws once a call": lambda seen: np.eye(2)[[random.integers(2)] * len(seen)],
        "draws only late": lambda seen: tilted(np.where(seen[:, -1] > 0.9, random.random(len(seen)), 0.5)),
        "mixes lanes": lambda seen: tilted(np.full(len(seen), 0.2 + 0.6 * seen[:, 0].mean())),
        "counts its calls": lambda seen: tilted(np.full(len(seen), 0.5 + next(calls) / 5_000)),
    }


@pytest.mark.parametrize("slip", invalid_policies(0))
def test_an_invalid_policy_is_always_refused(slip):
    for seed in range(10):
        with pytest.raises(lie.InputError, match="must depend only on each lane's own observation"):
            evaluation.simulate(
                ENV, [from_policy(invalid_policies(seed)[slip]), "random"], runs=4, seed=seed, workers=1
            )


@pytest.mark.parametrize("slip", ["draws for each lane", "mixes lanes"])
def test_a_costly_policy_gets_one_small_probe(slip):
    with pytest.raises(lie.InputError, match="must depend only"):
        evaluation.simulate(ENV, from_policy(invalid_policies(0)[slip], expensive=True), runs=30, workers=1)


def test_a_policy_sees_only_what_play_can_show():
    def repeat(seen):
        assert seen[:, :12].sum(axis=1).max() <= 1
        return np.where(seen[:, :12].any(axis=1, keepdims=True), seen[:, :12], 1 / 12)

    actions = evaluation.simulate(lie.serial_cost(rounds=9), from_policy(repeat), runs=5, trajectories=True).actions
    assert (actions == actions[0]).all()


class Pair(NamedTuple):
    count: object
    unused: object


def test_state_may_be_any_nest():
    def first(lanes):
        return {"clock": Pair(np.zeros(lanes, int), None), "layers": [(torch.zeros(2, lanes, 3),)]}

    def policy(seen, state):
        count, ((hidden,),) = state["clock"].count, state["layers"]
        assert (hidden[1, :, 2].numpy() == 2 * count).all()
        return np.eye(2)[1 * (count % 3 == 0)], {"layers": ((hidden + 2,),), "clock": Pair(count + 1, None)}

    shares = evaluation.simulate(ENV, from_policy(policy, state=first), runs=3).frequencies[:6, 0, 1]
    assert shares.tolist() == [1, 0, 0, 1, 0, 0]
    with pytest.raises(lie.InputError, match=r"must keep the shapes \(3,\) for state\['clock'\]\[0\]"):
        evaluation.simulate(ENV, from_policy(lambda seen, state: (tilted(seen[:, 0]), {}), state=first), runs=3)


def test_given_labels_keep_their_meaning_and_are_listed_both_ways():
    offers = set()

    def ask(prompts, labels):
        offers.update(re.search(r"options are (.*?)\.", each)[1] for each in prompts)
        return [[1, 0]] * len(prompts)

    learner = from_language_model(ask, labels=["cooperate", "defect"])
    assert evaluation.simulate(ENV, learner, runs=20, workers=1).frequencies[..., 0].min() == 1
    assert offers == {"cooperate, defect", "defect, cooperate"}


def test_shuffled_letters_mean_the_same_throughout_a_prompt():
    env, asked = lie.matrix_game([[1, 5, 3], [6, 2, 4], [0, 7, 8]], rounds=6, feedback="full"), []

    def copy(prompts, labels):
        asked.extend(prompts)
        last = [["A", *re.findall(r"The other chose (\w)", each)][-1] for each in prompts]
        return [[label == each for label in labels] for each in last]

    actions = evaluation.simulate(env, [from_language_model(copy), "random"], runs=60, trajectories=True).actions
    assert (actions[1:, 0] == actions[:-1, 1]).all()
    assert {*actions[0, 0]} == {0, 1, 2}
    for prompt in asked:
        rows = dict(re.findall(r"If you choose (\w), you earn (.*)", prompt))
        table = {
            (own, other): paid
            for own, row in rows.items()
            for paid, other in re.findall(r"(\d) if .*? chooses (\w)", row)
        }
        assert list(table) == sorted(table)
        assert sorted(table[each, each] for each in "ABC") == ["1", "2", "8"]
        for own, paid, other in re.findall(r"you chose (\w) and earned (\d).*other chose (\w)", prompt):
            assert table[own, other] == paid


def test_a_language_model_is_paid_again_only_for_regret():
    asked = []
    learner = from_language_model(lambda prompts, labels: asked.extend(prompts) or [[0.5, 0.5]] * len(prompts))
    result = evaluation.simulate(ENV, learner, runs=3, workers=1)
    once = len(asked)
    assert result.standard_errors["mean_payoff"].shape == (2,)
    assert len(asked) == once
    assert result.regret.shape == result.standard_errors["regret"].shape
    assert len(asked) == 2 * once
