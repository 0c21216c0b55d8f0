import json
import os
import re
import secrets
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import pandas as pd
import pytest
import requests
from selenium import webdriver
from selenium.common import TimeoutException, WebDriverException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

import evaluation

QUIET = [
    "--headless",
    "--no-first-run",
    *(f"--disable-{each}" for each in ("gpu", "quic", "sync", "background-networking", "component-update")),
]


@pytest.fixture(scope="session")
def otree(program):
    """oTree's program, and an environment in which it finds itself and none of the user's own oTree settings."""
    path = program("otree", "LIMITED_INFO_OTREE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("OTREE_", "DATABASE_", "PYTHON"))}
    return path, {**kept, "PATH": f"{path.parent}{os.pathsep}{os.environ['PATH']}"}


class Server:
    """``otree prodserver`` with its default database, on this machine alone."""

    def __init__(self, otree, folder):
        self.otree, self.folder, self.process, self.key = otree, folder, None, secrets.token_hex()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address, self.log = f"http://127.0.0.1:{self.port}", folder / "server.log"

    def runs(self, env, **options):
        evaluation.write_otree(env, self.folder / "project", **options)
        self.start()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [self.otree[0], "prodserver", f"127.0.0.1:{self.port}"],
                cwd=self.folder / "project",
                env={**self.otree[1], "OTREE_REST_KEY": self.key, "OTREE_ADMIN_PASSWORD": self.key},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        for _ in range(600):
            with suppress(OSError):
                socket.create_connection(("127.0.0.1", self.port)).close()
                return
            time.sleep(0.1)

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = None

    def api(self, method, path, **fields):
        answer = requests.request(
            method, f"{self.address}/api/{path}", json=fields or None, headers={"otree-rest-key": self.key}
        )
        answer.raise_for_status()
        return answer

    def session(self, size, room=None, **config):
        """Each participant's link."""
        fields = {"session_config_name": "game", "num_participants": size, "modified_session_config_fields": config}
        self.code = self.api("POST", "sessions", **fields, room_name=room).json()["code"]
        return [f"{self.address}/InitializeParticipant/{each['code']}" for each in self.participants()]

    def participants(self):
        found = self.api("POST", f"get_session/{self.code}", session_vars=[]).json()["participants"]
        return sorted(found, key=lambda each: each["id_in_session"])

    def download(self, path="export_app?app=game"):
        (file := self.folder / "export.csv").write_bytes(self.api("GET", path).content)
        return file

    def column(self, name):
        """As (round, participant), in the rounds that were played."""
        rows = pd.read_csv(self.download()).dropna(subset="player.action")
        return rows.pivot(index="subsession.round_number", columns="participant.id_in_session", values=name).to_numpy()


@pytest.fixture
def server(otree, tmp_path):
    yield (made := Server(otree, tmp_path))
    if made.process is not None:
        made.kill()
    assert "database is locked" not in made.log.read_text()


class Subject:
    """A script in a real browser."""

    def __init__(self, driver):
        self.driver, self.received = driver, []

    def opens(self, link):
        self.driver.get(link)
        return self

    def text(self):
        return self.driver.execute_script("return document.readyState == 'complete' ? document.body.innerText : ''")

    def sees(self, pattern):
        wait = WebDriverWait(self.driver, 60, 0.1, ignored_exceptions=[WebDriverException])
        try:
            wait.until(lambda _: re.search(pattern, self.text()))
        except TimeoutException:
            pytest.fail(f"never saw {pattern!r}, only {self.text()!r}")
        self.received.append(self.driver.page_source)
        return self

    def types(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
        return self

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def clicks(self, *selectors):
        time.sleep(max(0.6 - self.driver.execute_script("return performance.now()") / 1000, 0))  # As a person would.
        for selector in selectors:
            self.driver.execute_script("arguments[0].scrollIntoView({behavior: 'instant'})", self.find(selector))
            self.find(selector).click()
        return self

    def selected(self):
        return self.driver.execute_script("return document.querySelector(':checked')?.labels[0].textContent")

    def photographed(self, name):
        if folder := os.environ.get("LIMITED_INFO_SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}.png")
        return self

    def socket_messages(self):
        events = [json.loads(each["message"])["message"] for each in self.driver.get_log("performance")]
        return [
            each["params"]["response"]["payloadData"]
            for each in events
            if each["method"] == "Network.webSocketFrameReceived"
        ]


@pytest.fixture
def browser(program):
    """Opens one, at a desk or on a phone."""

    def opened(phone=False):
        options = webdriver.ChromeOptions()
        options.binary_location = str(program("chromium", "LIMITED_INFO_CHROMIUM"))
        for flag in [*QUIET, "--window-size=1000,800", *["--no-sandbox"] * (os.geteuid() == 0)]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
        if phone:
            options.add_experimental_option("mobileEmulation", {"deviceMetrics": {"width": 360, "height": 700}})
        service = webdriver.ChromeService(str(program("chromedriver", "LIMITED_INFO_CHROMEDRIVER")))
        return Subject(stack.enter_context(webdriver.Chrome(options, service)))

    with ExitStack() as stack:
        yield opened
