"""Scripted players go through a real server in Chromium."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import requests
from selenium.webdriver import ActionChains, Keys

import evaluation
import limited_info_envs as lie

ERASE = [Keys.BACKSPACE] * 5


@pytest.mark.release
def test_a_reload_a_double_click_and_timeouts_end_in_an_export_that_is_scored(server, browser):
    # Odd values, so that no payoff could turn up in a page by chance.
    server.runs(env := lie.serial_cost(rounds=4, values=(16.137, 20.173)), money_per_point=0.1)
    subjects = desk, phone = browser(), browser(phone=True)
    for subject, link in zip(subjects, server.session(2, timeout_seconds=8), strict=True):
        subject.opens(link)
    desk.sees("8 seconds for each decision").photographed("welcome").clicks("button")
    desk.sees("Please wait").photographed("waiting")
    phone.sees("Instructions").clicks("button")

    desk.sees("Round 1 of 4").types(Keys.ENTER, "13", Keys.ENTER).sees("13 is not an option")
    assert desk.selected() is None
    desk.types(*ERASE, "12").sees("You have selected 12").driver.execute_async_script("sending.then(arguments[0])")
    desk.driver.refresh()
    assert desk.sees("Round 1").selected() == "12"
    desk.types("4", Keys.ENTER)
    phone.sees("Round 1").clicks("label[for=option-5]")
    ActionChains(phone.driver).click(phone.find("#confirm")).pause(0.15).click().perform()

    desk.sees("Round 2 of").types("5")  # It does not confirm, and the phone does not even select.
    phone.sees("Round 3 of").sees("time ran out").photographed("phone")
    assert phone.driver.execute_script("return document.documentElement.scrollWidth") <= 360
    assert phone.find(".latest").location["y"] < phone.find(".options").location["y"]
    phone.clicks("label[for=option-6]", "#confirm")
    desk.sees("Round 3 of").types("2").photographed("desk").sees("Time left: 0:01").types(*ERASE, "3", Keys.ENTER)

    assert desk.sees("Round 4 of").selected() is None
    desk.types("1", Keys.ENTER)
    phone.sees("Round 4 of").clicks("label[for=option-1]", "#confirm")

    actions, scored = [[3, 4, 2, 0], [5, 5, 6, 1]], np.array([[1, 1, 1, 1], [1, 0, 1, 1]], bool)
    earned = env.game.payoffs(actions)
    assert (earned > 0).all()
    for seat, subject in enumerate(subjects):
        subject.sees(rf"you receive \${0.1 * earned[seat] @ scored[seat]:.2f}").photographed(f"finish{seat}")
        assert server.participants()[seat]["code"] in subject.text()
        assert subject.socket_messages() == []
        shown = {float(each) for each in re.findall(r"-?\d+\.\d{2,}(?![\w.])", " ".join(subject.received))}
        assert shown & {*env.game.table.round(3).ravel()} == {*earned[seat].round(3)}
        assert "others played" not in " ".join(subject.received)
    assert [each["status"] for each in server.participants()] == ["finished", "finished, missed 1"]
    for private in ("ExportIndex", "static/design.json", "static/game/design.json", "static/game/schedules.json"):
        answer = requests.get(f"{server.address}/{private}", allow_redirects=False)
        assert answer.status_code == 404 or "login" in answer.headers["location"]

    data = evaluation.read_choices(server.download())
    rows = data.choices.sort_values(["role", "round"])
    assert rows["action"].tolist() == [*actions[0], *actions[1]]
    assert rows["payoff"].to_numpy() == pytest.approx(earned.ravel())
    assert rows["scored"].tolist() == scored.ravel().tolist()
    board = evaluation.benchmark(data, ["random", "inertia"], hold_out="rounds", workers=1)
    assert board.table[board.scores].notna().all(axis=None)


def without_a_browser(link, action):
    """Makes the requests that a browser would."""
    page, end = requests.get(link), time.monotonic() + 150
    while "Finish" not in page.url and time.monotonic() < end:
        page.raise_for_status()
        if "Wait" in page.url:
            time.sleep(0.6)
            page = requests.get(page.url)
        else:
            page = requests.post(page.url, {"chosen": action, "confirmed": "True"})
    return page.url


@pytest.mark.release
def test_a_group_of_24_goes_on_without_those_who_leave(server, browser):
    server.runs(lie.median_game(players=24, rounds=5), money_per_point=1)
    desk, closed = browser(), browser(phone=True)
    first, second, third, *rest = server.session(24, timeout_seconds=8, reading_seconds=4)
    desk.opens(first), closed.opens(second)
    with ThreadPoolExecutor(len(rest)) as pool:
        others = pool.map(without_a_browser, rest, range(20, 100))
        desk.clicks("button"), closed.clicks("button")
        requests.get(third)  # It leaves on the instructions page.
        closed.sees("Round 1 of 5").sees("run from 0 to 1 in steps of 0.01").photographed("long list")
        closed.clicks("#typed").types(".5", Keys.ENTER)
        for number, typed in enumerate(["0.0", "0,3", "1.00", " .07", "0.10"], start=1):
            desk.sees(f"Round {number} of").types(typed, Keys.ENTER)
            if number == 1:
                closed.sees("Round 2 of").opens("about:blank")
        desk.sees("The task is over")
        assert all("Finish" in each for each in others)

    assert server.column("player.action")[:, :2].T.tolist() == [[0, 30, 100, 7, 10], [50] * 5]
    assert server.column("player.seconds")[:, :3].T.tolist() == [[8] * 5, [8, 8, 8, 3, 3], [8, 8, 3, 3, 3]]
    people, points = server.participants(), server.column("player.points")
    statuses = [each["status"] for each in people]
    assert statuses == ["finished", "dropped out, missed 4", "dropped out, missed 5", *["finished"] * 21]
    assert (points[:, :2] > 0).any(axis=0).all()
    paid = np.where(server.column("player.timed_out"), points.clip(max=0), points).sum(axis=0).clip(min=0)
    assert [each["payoff_in_real_world_currency"] for each in people] == pytest.approx(paid, abs=0.006)


def test_a_reused_tab_shows_nothing_of_the_participant_before(server, browser):
    server.runs(lie.stag_hunt(rounds=2), timeout=0)
    subjects = browser(), browser()
    for option in (1, 0):
        server.session(2, room="lab")
        for number, subject in enumerate(subjects):
            subject.opens(f"{server.address}/room/lab?participant_label=desk{number}&welcome_page_ok=1")
            subject.sees("Instructions").clicks("button")
        for number in (1, 2):
            for subject in subjects:
                subject.sees(f"Round {number} of").clicks("#confirm").sees("Select an option first")
                assert (subject.selected(), subject.find("#typed").get_property("value")) == (None, "")
                subject.clicks(f"label[for=option-{option}]", "#confirm")
        for subject in subjects:
            assert subject.sees("The task is over").driver.execute_script("return sessionStorage.length") == 0
    assert pd.read_csv(server.download())["player.action"].tolist() == [1] * 4 + [0] * 4


def test_a_session_that_is_refused_leaves_the_download_whole(server, browser):
    server.runs(lie.chicken(rounds=3, groups=2, matching="random"), schedules=2)
    admin = browser().opens(f"{server.address}/create_session").sees("Password")
    admin.clicks("[name=username]").types("admin", Keys.TAB, server.key, Keys.ENTER).sees("Logout")
    for size, answer in ((6, "valid number|multiple of the group size"), (12, "Too few schedules"), (4, "Monitor")):
        admin.opens(f"{server.address}/create_session").sees("Must be a multiple of 4")
        admin.clicks("[name=num_participants]").types(str(size), Keys.ENTER).sees(answer)
    assert len(server.api("GET", "sessions").json()) == 1
    assert len(pd.read_csv(server.download("export_wide"))) == 4


@pytest.mark.release
def test_chance_pace_and_types_are_paid_as_the_engine_does_across_a_restart(server, browser):
    tables = {"row_payoffs": [[1, 5, 3], [6, 2, 4]], "column_payoffs": [[9, 7, 12], [8, 11, 10]]}
    chance = {"continuation": 0.7, "rounds": 3, "matches": 2, "payoff_noise": 1, "action_error": 0.4}
    types = [{"row_payoffs": [[20, 21, 22], [23, 24, 25]]}, {}]
    env = lie.matrix_game(**tables, **chance, pace=(2, 1), types=types, feedback="full")
    server.runs(env, seed=8, schedules=1, timeout=30)
    subjects = browser(), browser(phone=True)
    for seat, (subject, link) in enumerate(zip(subjects, server.session(2), strict=True)):
        subject.opens(link).sees("always ends after round 3").photographed(f"instructions{seat}").clicks("button")
    subjects[0].sees("Match 1, round 1").clicks("label[for=option-1]", "#confirm")
    subjects[1].sees("Match 1, round 1").clicks("label[for=option-2]")
    server.kill()
    subjects[1].clicks("#confirm").sees("no connection")
    server.start()

    def plays(seat):
        subject, answered = subjects[seat], "Match 1, round 1"
        while "The task is over" not in subject.sees(rf"\A\s*(?!{answered})(Match|The task is over)").text():
            answered = subject.find("h2").text
            assert ("Match 2 begins" in subject.text()) == (answered == "Match 2, round 1")
            subject.photographed(f"{answered}, seat {seat}").clicks(f"label[for=option-{seat + 1}]", "#confirm")

    with ThreadPoolExecutor() as pool:
        list(pool.map(plays, (0, 1)))

    batch = lie.BatchedEnv(env, 1)
    batch.reset(seed=8)
    for points in server.column("player.points"):
        _, rewards, ended, capped, _ = batch.step(np.array([[1, 2]]))
        assert rewards[0] == pytest.approx(points, abs=1e-4)
    assert (ended | capped).all()
    assert len(actions := server.column("player.action")) == 5
    assert (actions != [1, 2]).any()
    assert [each["status"] for each in server.participants()] == ["finished"] * 2
    for subject, own_type in zip(subjects, server.column("player.payoff_type")[0], strict=True):
        assert f"of type {own_type + 1:.0f}" in subject.received[0]
    assert all("<td>24</td>" in each.received[0] for each in subjects)  # Both know the game, and so every type's table.
    assert evaluation.read_choices(server.download()).payoff_disagreements.empty
