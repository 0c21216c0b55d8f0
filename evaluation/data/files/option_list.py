"""The options for reading a file. `read_choices` and every command that reads data take theirs from here.

Nothing heavy is imported, so that the command's help stays quick.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

Name = str | int | float


def _option(default: Any, summary: str, metavar: str | None = None, *, flag: str | None = None) -> Any:
    """The ``summary`` is the command's help. A ``flag`` is typed without a value."""
    return field(default=default, metadata={"summary": summary, "metavar": metavar, "flag": flag})


@dataclass
class ReadingOptions:
    game: object = _option(
        None,
        "The game: a name such as 'chicken(rounds=20)', your own module:function, or a CSV file of payoff pairs. "
        "Repeat it as TREATMENT=GAME for a game a treatment. Without it there are only step scores.",
        "GAME",
    )
    _: KW_ONLY
    columns: Mapping[str, str | None] | None = _option(
        None, "Your names for columns, as in 'action=Effort, payoff=Profit'.", "NAMES"
    )
    actions: Literal["auto", "positions", "labels", "separate"] | Sequence[Name] = _option(
        "auto", "auto, positions (from 0), labels, separate, or all of them in order, as in 'C,D' or '0..100'."
    )
    ordered: bool = _option(False, "Without a game: neighbouring actions are alike.", flag="--ordered")
    step: float | None = _option(None, "Round amounts, such as bids, to multiples of this.")
    roles: Sequence[Name] | None = _option(None, "Your names for the roles in order, as in 'buyer,seller'.")
    payoffs: Literal["auto", "recorded", "computed"] = _option("auto", "auto, recorded, or computed (from the game).")
    covariates: Sequence[str] = _option((), "Further columns to keep: 'age,gender'.", "NAMES")
    categories: Sequence[str] = _option((), "Covariates whose numbers are codes for categories: 'site'.", "NAMES")
    missing: Sequence[Name] | Mapping[str, Sequence[Name]] | None = _option(
        None, "Codes for missed trials, as in '99', or for another column, as in 'payoff=-999'.", "CODES"
    )
    table: str | None = _option(None, "The sheet, oTree app or table to read, where a file has several.")
    treatment: str | None = _option(None, "Use this treatment alone.")
    unscored_rounds: int = _option(0, "First rounds that learners see but are not scored on.")
    keep_practice: bool = _option(False, "Read practice periods as the first rounds.", flag="--keep-practice")
    same_people: bool | None = _option(
        None, "Whether a subject in several treatments is one person.", flag="--same-people/--different-people"
    )
    match_case: bool = _option(False, "Keep apart names that differ only in letter case.", flag="--match-case")
    decimal: Literal[".", ","] | None = _option(None, "The mark for decimals, '.' or ','.", "MARK")
    encoding: str | None = _option(None, "Of text that is not Unicode or Western, as in 'cp1251'.")
