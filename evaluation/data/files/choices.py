"""A user's own decisions, checked and put in standard form."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any, Concatenate, ParamSpec

from evaluation.data.dataset import Dataset
from evaluation.data.files.meaning.interpretation import interpret
from evaluation.data.files.meaning.own_designs import with_own_designs
from evaluation.data.files.option_list import ReadingOptions
from evaluation.data.files.options import Reading
from evaluation.data.files.sources import Source, read_source
from limited_info_envs import InputError
from limited_info_envs.core.checks import known_names

Options = ParamSpec("Options")


def _taking(
    options: Callable[Options, ReadingOptions],
) -> Callable[[Callable[..., Dataset]], Callable[Concatenate[Source, Options], Dataset]]:
    """Shows editors and type checkers the ``options`` that follow a function's first parameter."""

    def sign(function: Callable[..., Dataset]) -> Callable[..., Dataset]:
        own = inspect.signature(function)
        parameters = [own.parameters["source"], *inspect.signature(options).parameters.values()]
        vars(function)["__signature__"] = own.replace(parameters=parameters)
        return function

    return sign


@_taking(ReadingOptions)
def read_choices(source: Source, game: object = None, **options: Any) -> Dataset:
    """Read your own experiment's decisions from files or from a pandas table.

    The usual table has one row for each decision, with the columns ``subject``, ``round`` and ``action``. A game of
    several players also needs ``group``, ``partner`` or ``partner_action``, and one whose roles differ needs ``role``.
    Without a game, ``payoff`` is needed, or ``gain`` and ``loss``. The columns ``session``, ``treatment``, ``episode``
    (a fresh start), ``match`` (a new partner), ``draw`` (of nature) and ``scored`` are optional. Wide tables, a file
    for each person and rows without a round are read too. Where the data could be read in two ways, the error names
    the option to use.

    Parameters
    ----------
    source
        A file, a list of files or a pandas table. A file may be delimited text, an export of oTree or z-Tree, or in
        the format of Excel, Stata, SPSS, R, MATLAB or Parquet. Files without a subject column count as one person
        each, and others without a session column as one session each.
    game
        The environment that people played, such as ``limited_info_envs.chicken()``, or its design, or a dictionary
        with one for each treatment. Without it, the data can be given step scores only, unless they come from the
        project that `write_otree` made, whose export brings its game.
    **options
        The other parameters below, by name.

    Other Parameters
    ----------------
    columns : dict
        Your names for the standard columns, as in ``{"action": "Effort"}``. None in place of a name ignores that
        column. An export of oTree or z-Tree needs at least the action's name.
    actions : str or list
        How the file writes actions: as "positions" from 0, as the game's "labels" (such as demands), or in your own
        words, which you list in the order of the game's actions. With "auto", the recorded payoffs decide between
        positions and labels. Without a game, the list says which actions were on offer. They are otherwise those that
        anyone chose or, with "separate", those chosen in each treatment and role.
    step : float
        Round actions that are amounts, such as bids, to the nearest multiple of this. A note says how far they moved.
        Without a game, every multiple from the lowest to the highest is then taken to be on offer, in order.
    roles : list
        Your names for the roles, in the game's order. By default roles are numbered from 0 or from 1.
    payoffs : str
        Whether to use the payoffs "recorded" in the file, or those "computed" from the game. With "auto", the recorded
        ones are used if there are any.
    table : str
        The sheet, oTree app, z-Tree table, R data frame or MATLAB struct to read, where the file has several.
    treatment : str
        The one treatment to read. By default all are read.
    unscored_rounds : int
        The number of rounds at the start of each person's episode that learners see but are not scored on.
    ordered : bool
        Without a game, whether neighbouring actions are alike, as prices are and numbered arms are not.
    covariates : list of str
        Further columns to keep in the data set's ``choices``, such as ``["age"]``.
    categories : list of str
        Covariates whose numbers are only codes, such as ``["site"]``. A categorical column of pandas and a factor of R
        need not be named here.
    missing : list or dict
        The codes that stand for a missed trial in place of an action, such as ``[99]``. A dictionary gives codes for
        "action", "payoff" or a covariate. An empty list says that a column has none. By default, a value that looks
        like a code is refused, or dropped with a note where that is plain.
    decimal : str
        The mark for decimals, "." or ",". The other then marks thousands. By default each column shows which it is.
    encoding : str
        The encoding of a text file that is neither Unicode nor Western European, such as "cp1251".
    same_people : bool
        Whether a subject who occurs in several treatments is one person, or the numbers start again in each. By
        default it is one person within a session, and without sessions you are asked.
    match_case : bool
        Whether names of treatments, sessions and subjects that differ only in letter case are different.
    keep_practice : bool
        Whether to read practice periods, which z-Tree numbers up to 0, as the first rounds. By default they are
        dropped.

    Returns
    -------
    Dataset
        The decisions in standard form. Its ``notes`` say what was dropped or assumed.

    Raises
    ------
    InputError
        If a column is missing, if a row is a duplicate or holds an impossible value, or if the data could be read in
        two ways. The message names the column or the line.

    Examples
    --------
    >>> import pandas as pd
    >>> import evaluation
    >>> import limited_info_envs as lie
    >>> table = pd.DataFrame({"subject": [1, 2, 1, 2], "group": 1, "round": [1, 1, 2, 2], "Move": list("CDDD")})
    >>> data = evaluation.read_choices(table, lie.prisoners_dilemma(), columns={"action": "Move"}, actions=["C", "D"])
    >>> data.choices[["subject", "round", "action", "payoff"]]
      subject  round  action  payoff
    0       1      1       0     1.0
    1       1      2       1     2.0
    2       2      1       1     4.0
    3       2      2       1     2.0
    >>> data.notes
    ('Payoffs were computed from prisoners_dilemma.',)
    """
    known_names("read_choices", options, [each.name for each in fields(ReadingOptions)])
    reading = Reading(game, **options)
    name, extract = read_source(source, reading)
    try:
        data = interpret(name, *with_own_designs(extract, reading))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return data if reading.treatment is None else data.select(reading.treatment)
