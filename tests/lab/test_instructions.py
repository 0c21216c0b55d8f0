"""Every sentence that a participant or a language model reads is checked against sessions that the engine plays."""

import itertools
import re
import statistics
from collections import Counter

import numpy as np
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.lab.schedules import schedules_of

LENGTHS = [{"rounds": 1}, {"rounds": 5}, *({"rounds": 6, "continuation": each} for each in (0, 0.9, 1))]
MEETINGS = [{}, {"groups": 3}, {"matches": 2}, {"groups": 3, "matches": 2}, {"groups": 3, "matching": "random"}]
EXTRAS = [{}, {"pace": (3, 1)}, {"action_error": 0.25}, {"payoff_noise": 2}, {"matching": "random"}]
PROTOCOLS = [
    length | meeting | EXTRAS[(first + second) % 5] | {"feedback": feedback}
    for (first, length), (second, meeting) in itertools.product(enumerate(LENGTHS), enumerate(MEETINGS))
    for feedback in ("own", "forgone", "full")
]


class Observed:
    """What happens to the first agent in many sessions."""

    def __init__(self, env):
        self.sessions = [each["rounds"] for each in schedules_of(env.design, 300, seed=0)]
        self.matches = [
            [*rounds] for each in self.sessions for _, rounds in itertools.groupby(each, lambda round_: round_["match"])
        ]
        self.lengths = np.array([len(each) for each in self.matches])
        text = lie.TextEnv(env)
        self.first = text.reset(seed=0)[0]["player_0"]
        self.opening = self.first.split("\n\n")[:3]
        prompt = self.first
        while "Your latest decisions" not in prompt:
            prompt = text.step(dict.fromkeys(text.agents, "A"))[0]["player_0"]
        self.line = prompt.split("Your latest decisions:\n")[1].splitlines()[0]

    def own(self, name, usual):
        return np.array([each.get(name, [usual])[0] for session in self.sessions for each in session])

    def regrouping(self):
        """The shares of rounds with new groups, within a match and at the start of one."""
        pairs = [pair for session in self.sessions for pair in itertools.pairwise(session)]
        changed = Counter((new["round"] == 1, new["groups"] != old["groups"]) for old, new in pairs)
        return [changed[first, True] / max(changed[first, True] + changed[first, False], 1) for first in (False, True)]

    def goes_on(self, percent, cap):
        went_on, could = (self.lengths - 1).sum(), self.lengths.clip(max=int(cap) - 1).sum()
        return self.lengths.max() == int(cap) and went_on / could == pytest.approx(float(percent) / 100, abs=0.03)

    def holds(self, pace):
        rounds = [(each, each is match[-1]) for match in self.matches for each in match]
        return all(
            each["decides"][0] == ((each["round"] - 1) % int(pace) == 0)
            and each["paid"][0] == (is_last or each["round"] % int(pace) == 0)
            for each, is_last in rounds
        )

    def is_told(self, listed):
        claimed = ["each option" in listed, "the others" in listed]
        return claimed == ["would have earned" in self.line, "The other" in self.line]

    def is_not_told(self, listed):
        return ["how points" in listed, "anybody else" in listed] == [
            "If you" not in self.first,
            "The other" not in self.line,
        ]


CLAIMS = {
    r"You will make one decision, .*": lambda seen: {*map(len, seen.sessions)} == {1},
    r"You will make a series of decisions": lambda seen: max(map(len, seen.sessions)) > 1,
    r"Each time, you choose one option and earn points": lambda seen: "earned" in seen.line,
    r"Your points may depend on .* other participants": lambda seen: len(seen.sessions[0][0]["groups"][0]) > 1,
    r"There are (\d+) participants in your .*": lambda seen, size: len(seen.sessions[0][0]["groups"][0]) == int(size),
    r"You are not told (.*)": Observed.is_not_told,
    r"After each decision you see (.*)": Observed.is_told,
    r"There are (\d+) matches": lambda seen, count: {each[-1]["match"] for each in seen.sessions} == {int(count)},
    r"A match lasts (\d+) rounds?": lambda seen, count: {*seen.lengths} == {int(count)},
    r"The task lasts (\d+) rounds?": lambda seen, count: {*map(len, seen.sessions)} == {int(count)},
    r"After each round, .* a chance of (\d+)%, except that it always ends after round (\d+)": Observed.goes_on,
    r"You stay in the same group throughout": lambda seen: seen.regrouping() == [0, 0],
    r"Groups are drawn anew for each match": lambda seen: seen.regrouping()[0] == 0 < seen.regrouping()[1],
    r"Groups are drawn anew for each round": lambda seen: seen.regrouping()[0] > 0.5 or seen.lengths.max() == 1,
    r"Your choice stands for (\d+) rounds, unless .* ends sooner, and you see their points as one sum": Observed.holds,
    r"You see the others' options for the last of those rounds only": lambda seen: seen.line.endswith("other chose A."),
    r"With a chance of (\d+)%, an option drawn at random is played in place of your choice": lambda seen, percent: (
        (seen.own("slips", -1) >= 0).mean() == pytest.approx(int(percent) / 100, abs=0.06)
    ),
    r"The same holds for everybody else": lambda seen: any(each[0]["slips"][-1] >= 0 for each in seen.sessions),
    r"Your points in each round also have a random part": lambda seen: seen.own("noise", 0).std() > 0,
    r"Your points .* random part, with a mean of 0 and a standard deviation of (\d+)": lambda seen, size: (
        [seen.own("noise", 0).mean(), seen.own("noise", 0).std()] == pytest.approx([0, int(size)], abs=0.3)
    ),
}


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=str)
def test_every_sentence_is_true_and_nothing_that_chance_does_is_left_out(protocol, tmp_path):
    env = lie.matrix_game(row_payoffs=[[1, 5], [6, 2]], column_payoffs=[[9, 7], [8, 11]], **protocol)
    seen = Observed(env)
    text = " ".join(seen.opening)
    for sentence in text.removesuffix(".").split(". "):
        ((check, found),) = [
            (check, found) for each, check in CLAIMS.items() if (found := re.fullmatch(each, sentence))
        ]
        assert check(seen, *found.groups()), sentence
    assert ("at random" in text) == (seen.own("slips", -1) >= 0).any()
    assert ("random part" in text) == seen.own("noise", 0).any()
    assert "stands for" in text or seen.own("decides", 1).all()
    evaluation.write_otree(env, tmp_path, schedules=1)
    assert all(each in (tmp_path / "game/instructions.html").read_text() for each in seen.opening)


def column_of(caption, own, others):
    """As a reader of the caption would work it out."""
    if "in a fixed order" in caption:
        return ", ".join(others)
    if counted := re.search(r"number of others whose option is (\w+)", caption):
        return others.count(counted[1])
    numbers = [*map(float, others)]
    if "sum of the others'" in caption:
        return sum(numbers)
    return (min if "the lowest option" in caption else statistics.median)([float(own), *numbers])


GROUPS = {
    "odd median": lambda: lie.median_game(players=5, feedback="full"),
    "even median": lambda: lie.median_game(players=4, feedback="full"),
    "minimum": lambda: lie.minimum_effort(players=6, feedback="full"),
    "sum": lambda: lie.public_goods(players=4, feedback="full"),
    "count": lambda: lie.market_entry(players=6, feedback="full"),
    "roles": lambda: lie.serial_cost(values=(16, 20, 23), feedback="full"),
}


@pytest.mark.parametrize("name", GROUPS)
def test_under_full_feedback_a_group_of_any_size_can_work_out_its_points(name):
    text, random = lie.TextEnv(GROUPS[name]()), np.random.default_rng(0)
    prompts, _ = text.reset(seed=0)
    for _ in range(5):
        offered = {
            agent: re.search(r"options are (.*)\. Which", each)[1].split(", ") for agent, each in prompts.items()
        }
        replies = {agent: str(random.choice(labels)) for agent, labels in offered.items()}
        prompts, rewards, *_ = text.step(replies)
        for agent, prompt in prompts.items():
            caption, head, *rows = re.search(r"Your points in one round.*?(?=\n\n)", prompt, re.S)[0].splitlines()
            others = re.findall(r"The others chose (.*)\.", prompt)[-1].split(", ")
            wanted, columns = column_of(caption, replies[agent], others), head.split(" | ")[1:]
            column = columns.index(wanted) if isinstance(wanted, str) else np.abs(np.double(columns) - wanted).argmin()
            cells = {label: own for label, *own in (row.split(" | ") for row in rows)}
            assert float(cells[replies[agent]][column]) == pytest.approx(rewards[agent], rel=1e-4, abs=1e-5)
