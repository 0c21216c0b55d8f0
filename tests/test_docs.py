"""Every Python example in the manual runs, and in the release check so does each that a release showed.

One page shares its names.
"""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def code_in(text):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", text, re.S | re.M))


def examples():
    today = {str(page.relative_to(ROOT)): code_in(page.read_text()) for page in PAGES}
    yield from (pytest.param(code, id=page) for page, code in today.items() if code)
    seen = {"", *today.values()}  # A page that is as it was released runs once.
    for released in sorted((ROOT / "tests/released").glob("*/examples.md")):
        for page in released.read_text().split("\n## "):
            if (code := code_in(page)) not in seen:
                seen.add(code)
                yield pytest.param(code, id=f"{released.parent.name} {page.split()[0]}", marks=pytest.mark.release)


@pytest.mark.filterwarnings("ignore:.*Overriding environment")  # Two pages may register the same game.
@pytest.mark.parametrize("code", list(examples()))
def test_examples_run(code, study, tmp_path, monkeypatch):
    for name in re.findall(r'(?:load_dataset|study_files)\("(\w+)"', code):
        study(name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "example.py").write_text(code)
    runpy.run_path(str(tmp_path / "example.py"), run_name="__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
