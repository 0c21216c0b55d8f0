"""What the user said about how to read a source."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from evaluation.data.dataset import COLUMNS, DRAW, has_chance
from evaluation.data.files.columns import STANDARD
from evaluation.data.files.option_list import ReadingOptions
from limited_info_envs import Design, InputError, design_of
from limited_info_envs.core.checks import known_names, one_of, real_number, whole_number
from limited_info_envs.games.game import Label


@dataclass
class Reading(ReadingOptions):
    """The options of `read_choices`, checked."""

    games: Design | dict[str, Design] | None = field(init=False)
    named: dict[str, str] = field(init=False)
    """From standard names and covariates to the user's. An empty name stands for a column to ignore."""
    codes: dict[str, list[Label]] = field(init=False)
    """What stands for a missing value, in the columns for which the user said so."""

    def __post_init__(self) -> None:
        if isinstance(self.actions, str):
            one_of("actions", self.actions, ("auto", "positions", "labels", "separate"))
        else:
            self.actions = _listed("actions", self.actions)
        self.roles = None if self.roles is None else _listed("roles", self.roles)
        self.categories = [str(name) for name in _listed("categories", self.categories)]
        self.covariates = list(dict.fromkeys([*map(str, _listed("covariates", self.covariates)), *self.categories]))
        one_of("payoffs", self.payoffs, ("auto", "recorded", "computed"))
        one_of("decimal", self.decimal, (None, ".", ","))
        one_of("same_people", self.same_people, (None, True, False))
        for name in ("ordered", "match_case", "keep_practice"):
            one_of(name, getattr(self, name), (True, False))
        if self.step is not None:
            if not real_number("step", self.step, 0):
                raise InputError("step must be above 0; got 0")
            if self.actions not in ("auto", "labels") and isinstance(self.actions, str):
                raise InputError(f"step rounds amounts, so it cannot go with actions={self.actions!r}")
            self.ordered = self.ordered or self.game is None
        whole_number("unscored_rounds", self.unscored_rounds, 0)
        self.games = self._games()
        self.named, self.codes = self._named(), self._codes()

    @property
    def usual(self) -> dict[str, str]:
        """The columns that are read under their standard names. Without chance, "draw" may mean anything."""
        designs = self.games.values() if isinstance(self.games, dict) else filter(None, [self.games])
        return {name: name for name in STANDARD if name != DRAW or has_chance(designs)}

    def ignores(self, column: str) -> bool:
        return self.named.get(column) == ""

    def _games(self) -> Design | dict[str, Design] | None:
        if self.game is None:
            if self.payoffs == "computed":
                raise InputError("payoffs can be computed only from a game; give --game or game=")
            return None
        if self.actions == "separate":
            raise InputError("actions='separate' is for data without a game, as a game says who has which actions")
        if isinstance(self.game, Mapping):
            return {str(treatment): design_of(env) for treatment, env in self.game.items()}
        return design_of(self.game)

    def _named(self) -> dict[str, str]:
        columns = {} if self.columns is None else self.columns
        if not isinstance(columns, Mapping):
            raise InputError(f"columns must map standard names to yours, as in {{'action': 'Effort'}}; got {columns!r}")
        known_names("columns", columns, STANDARD)
        if columns.get(DRAW) and DRAW not in self.usual:
            raise InputError("a column of draws needs a game with chance; give it with --game or game=")
        if taken := [name for name in self.covariates if name in {*COLUMNS, *self.usual, ""}]:
            raise InputError(f"a covariate cannot be called {taken[0]!r}, which is the name of a standard column")
        named = {ours: "" if theirs is None else str(theirs) for ours, theirs in columns.items()}
        return named | {covariate_key(name): name for name in self.covariates}

    def _codes(self) -> dict[str, list[Label]]:
        if self.missing is None:
            return {}
        given = self.missing if isinstance(self.missing, Mapping) else {"action": self.missing}
        known_names("missing", given, ("action", "payoff", *self.covariates))
        return {
            covariate_key(name) if name in self.covariates else name: _listed("missing", codes)
            for name, codes in given.items()
        }


def covariate_key(name: str) -> str:
    """A covariate's column while it is being read, which no other can be mistaken for."""
    return f"the covariate {name}"


def _listed(option: str, given: object) -> list[Any]:
    """One name or number may stand for a list of one."""
    if isinstance(given, str | int | float):
        return [given]
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise InputError(f"{option} must be a list; got {given!r}")
    return list(given)
