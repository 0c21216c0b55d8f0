"""The scripts behind the manual's figures run here at a tiny size. Of the benchmarks, only the imports are checked."""

import ast
import importlib
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evaluation
import limited_info_envs as lie
from baseline_learners import PayoffAssessment

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted([*(ROOT / "docs/scripts").glob("*.py"), *(ROOT / "benchmarks").glob("*.py")])
PACKAGES = ("limited_info_envs", "baseline_learners", "evaluation")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: str(script.relative_to(ROOT)))
def test_what_a_script_takes_from_the_library_exists(script):
    for node in ast.walk(ast.parse(script.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(PACKAGES):
            names = [each.name for each in node.names]
            module = __import__(node.module, fromlist=names)
            assert [name for name in names if not hasattr(module, name)] == []


@pytest.fixture
def script(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "docs/scripts")
    monkeypatch.setattr(importlib.import_module("leaderboard_cells"), "CELLS", tmp_path)
    return importlib.import_module


@pytest.mark.release
class TestAtATinySize:
    def test_board_tests(self, script):
        module = script("board_tests")
        assert sum(module.alarms(case, 4, 0)[0] for case in module.ALARMS) <= 1
        assert module.power("two fitted rules", 20, 0) == (True, True)

    def test_intervals(self, script):
        module = script("intervals")
        assert re.fullmatch(
            r"[\d.]+%, [\d.]+, 0%", module.cell("reinforcement", module.truth("reinforcement"), 3, 4, 1)
        )

    @pytest.mark.parametrize("part", ["mixtures", "hierarchies"])
    def test_people_intervals(self, script, part):
        assert 1.0 in getattr(script("people_intervals"), part)(4, True, 20).values()

    def test_effects(self, script):
        module = script("people_intervals")
        assert sum(module.effects(4, True, 20).values()) <= 1
        assert module.stakes(2, ["noise"], 0)["noise, precision"] == 1

    def test_differing_intervals(self, script):
        cell = script("differing_intervals").cell("reinforcement, both differ, hierarchical", 8, 2, 1)
        assert float(cell.split(", ")[1]) == pytest.approx(0.7, abs=0.06)

    def test_path_fits(self, script):
        assert script("path_fits").gap_to_the_truth(0, pairs=200) < 0.001

    def test_recovery(self, script):
        module = script("recovery")
        assert module.recovered(module.TRUTHS[0], 2).loc["discount", "median"] == pytest.approx(0.7, abs=0.06)

    def test_hill_climbing(self, script, study):
        assert script("hill_climbing_cost_sharing").play("payoff-assessment", "serial", 50)["at equilibrium"] > 0.5
        module = script("hill_climbing_scores")
        first = dict(list(module.ingredients().items())[:2])
        plain, with_habit = module.scores(study("el_farol", "only score"), first)[list(first)]
        assert with_habit < plain

    def test_similarity_windows(self, script):
        people = "reinforcement(window=3, discount=0.8, precision=0.03)"
        data = evaluation.simulate_choices(lie.serial_cost(rounds=30), people, 12)
        before, after, *_ = script("similarity_windows").compared(data, "reinforcement")
        assert after < before

    def test_million_decisions(self, script):
        assert script("million_decisions").measured(5).startswith("1,000 decisions")

    def test_rl_agents(self, script):
        module = script("rl_agents")
        assert module.usual_demands("payoff-assessment").startswith("(4, 6)")
        early, overall = map(
            float, module.earnings(PayoffAssessment(rate=0.3, noise=0.06, initial=0.7), module.FAMILIES[0]).split("|")
        )
        assert early < overall

    def test_anchored_agents(self, script, study, monkeypatch):
        study("el_farol")
        module = script("anchored_agents")
        monkeypatch.setattr(module, "AGENTS", {"chance": "random"})
        assert module.row("el_farol")[-1].endswith("/ 0.500")

    def test_ioannou_romero_people(self, script, study):
        table = script("ioannou_romero_people").table_of(study("stag_hunt", "adults, stag hunt"), 4, 1)
        assert len(table.splitlines()) == 5

    def test_power(self, script):
        assert script("power").beats_every_rival(0)

    def test_treatment_tests(self, script):
        module = script("treatment_tests")
        assert module.cell("the same", "lock-in", 20, 40, 1).startswith(("0.0%", "2.5%", "5.0%", "7.5%", "10.0%"))
        assert module.paired_cell(0.3, 12, 10, 1).startswith("100")

    def test_search_stages(self, script):
        losses, _ = script("search_stages").losses_and_seconds(0).T
        assert losses[0] == pytest.approx(losses.min(), abs=0.1)

    def test_optimum(self, script, study):
        study("el_farol")
        assert script("optimum").gaps("el_farol", "reinforcement", True, 2).max() < 0.5

    def test_ioannou_romero_readings(self, script):
        module = script("ioannou_romero_readings")
        assert 0 <= float(module.cell("one-change", {"matches": 0}, next(iter(module.GAMES)), 10).strip("*")) <= 1

    def test_environment_pictures(self, script):
        assert len(script("environment_pictures").draw(lie.chicken(rounds=5)).axes) >= 2

    def test_train_generalist(self, script):
        module, random = script("train_generalist"), np.random.default_rng(0)
        position = module.tuned(module.PRIOR, module.evidence_in("selten_chmura")[:1], 2, 0).mean
        for batches in (module.rule_followers(random), module.reasoners(position, random)):
            assert sum(weight for _, weight in module.sampled(batches, 3, random)) == pytest.approx(3)

    def test_prediction_errors(self, script, study):
        """The shipped track record is that of the shipped weights."""
        study("minimum_effort")
        module = script("prediction_errors")
        rows = module.rows_of("minimum_effort", None).reset_index(drop=True)
        ratios = ((rows["observed"] - rows["value"]).abs() / rows["spread"])[rows["kind"] == "outcomes"]
        stored = module.TrackRecord.shipped().errors["outcomes"]["minimum_effort"]
        assert ratios.median() == pytest.approx(np.median(stored), abs=0.15)

    def test_prediction_rivals(self, script, study, monkeypatch):
        """Nobody contributes in the equilibrium, so its distance is the mean contribution."""
        monkeypatch.setattr(module := script("prediction_rivals"), "SETTINGS", 4)
        given = study("public_goods").choices["action"].mean() / 20
        assert module.candidates("public_goods", "all")["Nash"].item() == pytest.approx(given, abs=1e-3)

    def test_prediction_evidence(self, script):
        low, high, observed = (pd.Series(each) for each in ([0, 0], [1, 1], [0.5, 1.25]))
        assert script("prediction_evidence").interval_score(low, high, observed).tolist() == pytest.approx([1, 3.5])

    def test_study_marks(self, script, study):
        assert len(script("study_marks").marks_of(study("el_farol").choices)) > 46

    @pytest.mark.parametrize("row", ["generalist", "inertia", "hill-climbing", "individual-reinforcement"])
    def test_a_cell_of_the_leaderboard_is_as_the_page_shows_it(self, script, study, row):
        study("el_farol")
        found = np.mean(script("leaderboard_cells").cell("el_farol", row, 1)["units"]["value"])
        tables = (ROOT / "docs/leaderboard.md").read_text().split("\n\n")
        (table,) = [each for each in tables if re.match(r"\| learner .*el.farol", each)][:1]
        head, *lines = (line.split(" | ") for line in table.splitlines())
        (column,) = [place for place, name in enumerate(head) if "farol" in name]
        (cells,) = [each for each in lines if each[0] == f"| {script('leaderboard').label(row)}"]
        assert float(re.search(r"\d?\.\d+", cells[column])[0]) == pytest.approx(found, abs=0.0006)
