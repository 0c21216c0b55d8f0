"""The records as users get them, able to print and save themselves."""

import os
from pathlib import Path

from evaluation.results import console, files, fit_files, text
from evaluation.results.records import BoardRecord, FitRecord


class Fit(FitRecord):
    """The result of `fit` or `fit_mixture`. Printing it shows the estimates.

    Parameters
    ----------
    learners
        The fitted learners, ready to simulate: one for all, one for each role or one for each person.
    estimates
        A row for each ``group`` and ``parameter``, with its ``value``, its ``standard_error`` and a 95% interval from
        ``low`` to ``high``. It also says whether the value is ``at_bound`` of its range, and whether it is
        ``identified``. One that is not has neither a standard error nor an interval.
    score
        The name of the score that was minimised.
    value
        That score in sample, as the mean over independent units.
    searches
        For each ``group``, how many independent ``starts`` the search made and how many ``reached`` the estimate.
    identified
        How many parameters the data identify. The two criteria count these.
    decisions
        How many decisions were scored.
    log_likelihood
        The sum over all decisions. Like the criteria, it is NaN unless the score is log loss.
    aic, bic
        Akaike's and the Bayesian information criterion.
    notes
        What a reader should know about the data and the learner.
    data, model, seed
        The name of the data, that of the learner with the parameters that it was given, and the seed.
    people
        For a hierarchy, each person's shrunken ``value`` of each ``parameter``, with a 95% interval. For a mixture,
        each person's posterior probability of each type. People are named by ``session`` and ``subject``.
    tests
        With ``vary``, each ``effect`` of a ``level`` against its ``baseline``, or of one more unit of a number, with
        its interval, ``p`` and Holm's ``p_holm``. Its ``scale`` is a difference, or the logarithm of a ratio.
    shares
        For a mixture, each ``type`` with its ``share``, ``standard_error`` and 95% interval.
    types
        The table of `choose_types`, if the command ``mixture`` was given ``--choose``.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=50), "inertia(stay=0.8)", sessions=30)
    >>> fitted = evaluation.fit(data, "inertia", workers=1)
    >>> round(fitted.learner.stay, 1), fitted.identified, fitted.decisions
    (0.8, 1, 3000)
    """

    def __repr__(self) -> str:
        return console.as_text(text.fit_parts(self))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the tables, and JSON that `load_result` opens. Files from elsewhere are never overwritten."""
        return fit_files.save(self, Path(folder))


class Leaderboard(BoardRecord):
    """The result of `benchmark`: held-out scores, and what follows from them. Printing it shows a summary.

    Start with ``table``, ``contenders`` and ``differences``. Lower is better throughout.

    Parameters
    ----------
    data, description, citation
        The name of the data, their size in words, and their source.
    method
        What was held out, in words.
    notes
        What a reader should know about the data and the learners.
    seed
        The seed of the folds, the searches and the simulations.
    units
        The held-out ``value`` of each ``score``, by ``learner`` and ``unit``, with the ``fold`` that held it out.
    folds
        Each ``fold`` with each ``unit`` that it holds out.
    fits
        By ``learner``, ``score`` and ``fold``: the search's ``starts`` and how many ``reached`` the estimate, the
        ``simulation_error`` of the score, the number of ``identified`` parameters, and for the reported fit its score
        ``in_sample``.
    parameters
        The estimates by ``learner``, ``score`` and ``fold``, with the columns of `Fit`'s. The fit to all units belongs
        to no fold, so its ``fold`` is missing. No held-out score uses it.
    references
        Chance for each score, and the floor of each path score.
    paths
        People's mean play in each round beside each learner's held-out simulation. People's rows have a 95% interval.
        The source ``Nash equilibrium`` is the `logit_solution`. The roles of a symmetric game are pooled, as role 0.
        Learners are as fitted to the path RPS, if the board has it.
    criteria
        For each learner's reported fit by maximum likelihood: its identified ``parameters``, the ``decisions``, the
        ``log_likelihood``, ``aic`` and ``bic``.
    outcomes
        The means of `measure_outcomes` by treatment, for people and for each learner with those parameters.
    checks
        The result of `predictive_checks` for each learner with those parameters.
    first_round
        The result of `first_round_test`.
    treatments
        The result of `compare_treatments`. It is empty if there is nothing to compare.
    oddities
        Sentences on what looked odd in the data.
    left_out
        Why each learner that was named but not scored could not take part.
    sources
        Where each learner was published.
    resamples
        The number of bootstrap resamples, if any.
    versions
        The versions of this library and of those that it computes with.
    command
        What was typed, if the result came from the command line.

    Examples
    --------
    >>> import evaluation, limited_info_envs as lie
    >>> data = evaluation.simulate_choices(lie.chicken(rounds=20), "inertia", sessions=6)
    >>> board = evaluation.benchmark(data, ["random", "inertia"], scores=["log_loss"], workers=1)
    >>> board.tests[["better", "worse", "significant"]].values.tolist()
    [['inertia', 'random', True]]
    """

    def __repr__(self) -> str:
        return console.as_text(text.board_parts(self))

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write a report page, tables, figures and JSON. Files from elsewhere are never overwritten."""
        return files.save(self, Path(folder))
