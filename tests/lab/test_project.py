"""The oTree project, played by oTree's own bots. They are scripts, not people."""

import json
import runpy
import subprocess

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from evaluation.data import designs
from limited_info_envs.core.streams import Streams

TYPES = [{}, {"row_payoffs": [[0, 1, 2], [2, 1, 0]]}]
TABLES = {"row_payoffs": [[1, 5, 3], [6, 2, 4]], "column_payoffs": [[9, 7, 12], [8, 11, -10]]}
PLAYED = {
    "median": lie.median_game(players=4, rounds=4),
    "slow and rematched": lie.serial_cost(rounds=7, pace=(1, 3), groups=3, matching="random", feedback="forgone"),
    "contest": lie.contest("all-pay", players=3, step=50, rounds=6, groups=2, matching="random", feedback="full"),
    "newsvendor": lie.newsvendor(demand={10: 0.2, 20: 0.5, 40: 0.3}, step=10, rounds=6, feedback="full"),
    "everything at random": lie.matrix_game(
        **TABLES,
        continuation=0.6,
        matches=3,
        groups=2,
        pace=(2, 1),
        payoff_noise=1,
        action_error=0.3,
        types=TYPES,
        feedback="full",
    ),
}
SCHEDULES = 5


@pytest.fixture(scope="module", params=PLAYED)
def played(request, otree, tmp_path_factory):
    """Two sets of bots in one session."""
    env, folder = PLAYED[request.param], tmp_path_factory.mktemp("project")
    evaluation.write_otree(env, folder, seed=7, schedules=SCHEDULES)
    arguments = "test", "game", str(2 * len(env.possible_agents)), "--export", "export"
    done = subprocess.run([otree[0], *arguments], cwd=folder, env=otree[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return env, folder / "export"


def as_if_not_bots(path, **saving):
    """The reader drops bots. Clearing their mark lets the tests read them."""
    table = pd.read_csv(path, dtype=str).assign(**{"participant._is_bot": "0"})
    table.to_csv(changed := path.with_name(f"unmarked_{path.name}"), index=False, **saving)
    return changed


def test_the_export_pays_what_the_engine_does(played):
    env, export = played
    rows, agents = pd.read_csv(export / "game.csv").dropna(subset="player.action"), len(env.possible_agents)
    assert rows["player.schedule"].nunique() == 2
    for schedule, own in rows.groupby("player.schedule"):
        actions, points = (
            own.pivot(
                index="subsession.round_number", columns="participant.id_in_session", values=f"player.{name}"
            ).to_numpy()
            for name in ("action", "points")
        )
        batch = lie.BatchedEnv(env, SCHEDULES)
        batch.reset(seed=7)
        for number, (action, paid) in enumerate(zip(actions, points, strict=True), start=1):
            _, rewards, ended, *_ = batch.step(np.broadcast_to(action.astype(int), (SCHEDULES, agents)))
            assert rewards[int(schedule)] == pytest.approx(paid, rel=1e-5, abs=1e-5)
            assert ended[int(schedule)].all() == (number == len(actions))
        assert own.groupby("participant.id_in_session")["participant.payoff"].first().to_numpy() == pytest.approx(
            points.sum(axis=0).clip(min=0), abs=1e-5
        )


def test_either_export_is_read_without_options(played):
    env, export = played
    with pytest.raises(lie.InputError, match=r"\d+ bot"):
        evaluation.read_choices(export / "game.csv")
    long, wide = (
        evaluation.read_choices(as_if_not_bots(export / name, sep=";")) for name in ("game.csv", "all_apps_wide.csv")
    )
    pd.testing.assert_frame_equal(long.choices, wide.choices)
    assert designs.as_data(long.designs[env.design.name]) == designs.as_data(env.design)
    assert long.payoff_disagreements.empty
    assert (~long.choices["scored"]).sum() == pd.read_csv(export / "game.csv")["player.timed_out"].sum()
    assert evaluation.score(long, "reinforcement").notna().all(axis=None)


def test_sessions_of_different_designs_are_kept_apart_and_a_lost_design_is_named(tmp_path):
    def session(name, env, design=None):
        text = design or designs.packed(designs.as_data(env.design))
        columns = {
            "participant.code": [f"{name}1", f"{name}2"],
            "player.id_in_group": [1, 2],
            "player.role_number": [0, 1],
        }
        same = {"session.code": name, "group.id_in_subsession": 1, "player.match_number": 1, "player.match_round": 1}
        same |= {
            "player.action": 0,
            "player.scored": 1,
            "player.points": env.game.payoffs([0, 0])[0],
            "subsession.treatment": "t",
        }
        return pd.DataFrame(columns | same | {"subsession.limited_info_design": f"part0_{text}"})

    first, second = session("a", lie.chicken()), session("b", lie.stag_hunt(feedback="full"))
    first.to_csv(tmp_path / "a.csv"), second.to_csv(tmp_path / "b.csv")
    data = evaluation.read_choices([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert sorted(data.treatments) == ["t, design 1", "t, design 2"]
    assert [data.designs[each].name for each in data.choices.sort_values("session")["treatment"]] == ["chicken"] * 2 + [
        "stag_hunt"
    ] * 2
    with pytest.raises(lie.InputError, match="session b has lost its design"):
        evaluation.read_choices(pd.concat([first, second.assign(**{"subsession.limited_info_design": ""})]))
    cut = session("a", lie.chicken(), designs.packed(designs.as_data(lie.chicken().design))[:-16])
    with pytest.raises(lie.InputError, match="damaged"):
        evaluation.read_choices(cut)
    assert evaluation.read_choices(cut, lie.chicken()).treatments == ["t"]


@pytest.mark.parametrize("name", lie.GAMES)
def test_every_game_exports_at_its_defaults_and_the_referee_pays_as_it_does(name, tmp_path):
    env = lie.make(name, **(TABLES if name == "matrix_game" else {}))
    evaluation.write_otree(env, tmp_path, schedules=2)
    referee = runpy.run_path(str(tmp_path / "game/referee.py"))
    profiles = np.random.default_rng(0).integers(env.game.actions, size=(50, env.game.players))
    draws, numbers = np.zeros(50, np.int32), [None] * 50
    if env.game.chance is not None:
        env.game.chance.draw(Streams(0, np.arange(50)).state, draws)
        numbers = env.game.chance.numbers_of(draws).tolist()
    cases = list(zip(profiles.tolist(), numbers, strict=True))
    paid = [[referee["payoff"](0, seat, *each) for each in cases] for seat in range(env.game.players)]
    back = designs.unpacked("".join(each.partition("_")[2] for each in referee["DESIGN"]["for_export"]))
    assert paid == env.game.payoffs_at(profiles.T, draws).tolist() == back.game.payoffs_at(profiles.T, draws).tolist()
    assert back.role_seats() == env.design.role_seats()
    assert max(map(len, referee["DESIGN"]["for_export"])) < 32_767
    assert name.split("_")[0] not in (tmp_path / "game/instructions.html").read_text()


def test_a_design_in_the_first_format_still_opens():
    stored = {"format_version": 1, "name": "low", "labels": [[1, 2]] * 3, "symmetric": True, "ordered": True}
    stored |= {"summary": {"ranks": [0]}, "payoffs": [[[5, 0], [3, 8]]], "protocol": {"rounds": 4, "pace": [2]}}
    design = designs.from_data(stored)
    assert (design.game.payoffs([1, 0, 1]).tolist(), design.pace) == ([3, 5, 3], (2, 2, 2))


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (lie.serial_cost(values=range(200, 206)), "17,915,904 payoffs"),
        (lie.bertrand(players=500), r"about 10\^591 payoffs"),
        (lie.chicken(rounds=5_000), "5,000 rounds"),
        (lie.chicken(rounds=2_000, groups=50), "ask for fewer"),
    ],
)
def test_what_is_too_large_is_refused_with_its_size(env, message, tmp_path):
    with pytest.raises(lie.InputError, match=message):
        evaluation.write_otree(env, tmp_path / "project")
    assert not (tmp_path / "project").exists()


def test_the_command_overwrites_only_its_own_files(command, tmp_path):
    (tmp_path / "mine.csv").write_text(',L,R\nU,"3,3","0,5"\nD,"5,0","1,1"\n')
    evaluation.write_otree(lie.stag_hunt(), project := tmp_path / "lab")
    assert command("otree", "mine.csv(rounds=3)", "--out", "lab", "--timeout", 0).returncode == 0
    assert json.loads((project / "session.json").read_text())["timeout_seconds"] == 0
    (project / "game/instructions.html").write_text("mine")
    before = {path: path.read_bytes() for path in project.rglob("*.*")}
    with pytest.raises(lie.InputError, match=r"instructions\.html"):
        evaluation.write_otree(lie.chicken(), project)
    assert before == {path: path.read_bytes() for path in project.rglob("*.*")}


def test_each_copy_draws_secrets_of_its_own(tmp_path, monkeypatch):
    for name in ("OTREE_ADMIN_PASSWORD", "OTREE_SECRET_KEY"):
        monkeypatch.delenv(name, raising=False)
    found = []
    for folder in "aab":
        evaluation.write_otree(lie.chicken(), tmp_path / folder, schedules=1)
        settings = runpy.run_path(str(tmp_path / folder / "settings.py"))
        found.append({settings["ADMIN_PASSWORD"], settings["SECRET_KEY"]})
    assert found[0] == found[1]
    assert len(found[0] | found[2]) == 4
