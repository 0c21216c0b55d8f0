"""Learners, lists and settings as they are typed on the command line."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

from baseline_learners import Learner, make_learner
from baseline_learners.core.names import COMBINATIONS
from limited_info_envs.core.checks import InputError, listed, parse_call

_COMMA_BEFORE_SETTING = re.compile(r",(?=\s*\w+\s*=)")
_WINDOW = re.compile(r"(\d{1,9})\s*(?:\.\.|[-,])\s*(\d{1,9})")


def parse_learners(text: str) -> list[tuple[str, Learner]]:
    """Each learner of a comma-separated list, with its name as typed. A model built from others gets a short one."""
    typed = [(part, make_learner(part)) for part in outer_items(text)]
    names = [model.name for _, model in typed]
    return [
        (model.name if parse_call(part)[0] in COMBINATIONS and names.count(model.name) == 1 else part, model)
        for part, model in typed
    ]


def one_learner(text: str) -> tuple[str, Learner]:
    if len(models := parse_learners(text)) != 1:
        raise InputError(f"--learner takes one learner, and benchmark compares several; got {text!r}")
    return models[0]


def outer_items(text: str) -> list[str]:
    """The parts between the commas that lie outside all brackets."""
    depths = accumulate((letter in "([{") - (letter in ")]}") for letter in text)
    cuts = [-1, *(place for place, depth in enumerate(depths) if text[place] == "," and depth <= 0), len(text)]
    return [part for start, end in pairwise(cuts) if (part := text[start + 1 : end].strip())]


def parse_vary(texts: Sequence[str]) -> dict[str, list[str]] | None:
    found: dict[str, list[str]] = {}
    for name, equals, traits in (setting.partition("=") for setting in split_settings(texts)):
        if not (equals and parse_names(traits)):
            raise InputError(f"--vary takes pairs such as 'precision=treatment'; got {listed(texts)}")
        found.setdefault(name.strip(), []).extend(parse_names(traits))
    return found or None


def parse_pairs(option: str, example: str, texts: Sequence[str]) -> dict[str, str]:
    pairs = [setting.partition("=") for setting in split_settings(texts)]
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"{option} takes pairs such as '{example}'; got {listed(texts)}")
    return {name.strip(): value.strip() for name, _, value in pairs}


def parse_numbers(option: str, texts: Sequence[str]) -> list[Any]:
    try:
        return [int(each) if each.isdecimal() else float(each) for each in texts]
    except ValueError:
        raise InputError(f"{option} takes numbers with commas between them; got {listed(texts)}") from None


def parse_window(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (ends := _WINDOW.fullmatch(text.strip())):
        raise InputError(f"--window takes a first and a last round, as in 11..20; got {text!r}")
    return int(ends[1]), int(ends[2])


def parse_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def split_settings(texts: Sequence[str]) -> list[str]:
    return [setting for text in texts for setting in _COMMA_BEFORE_SETTING.split(text)]
