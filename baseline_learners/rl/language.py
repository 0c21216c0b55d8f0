"""A language model as a subject."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

import numpy as np

from baseline_learners.core.hints import Hints
from baseline_learners.core.learner import Learner
from baseline_learners.core.settings import assuming
from baseline_learners.rl.outside import checked_rows
from limited_info_envs import Feedback, InputError, Seat
from limited_info_envs.core.checks import whole_number
from limited_info_envs.core.compiled import Floats, Mask
from limited_info_envs.core.stopping import raise_if_stopped
from limited_info_envs.core.streams import Streams
from limited_info_envs.faces.wording import MAX_HISTORY, MAX_TABLE_CELLS, Wording, labels_for
from limited_info_envs.lanes.policy import Task

Ask = Callable[[list[str], list[str]], Any]


def from_language_model(
    ask: Ask,
    *,
    logits: bool = False,
    batch: int = 32,
    shuffle: bool = True,
    history: int = 100,
    labels: Sequence[str] | None = None,
    name: str = "language-model",
) -> Learner:
    """Turn a language model into a learner that can play and be scored on people.

    Before each decision the model reads the prompt that `TextEnv` would show. The learner counts as expensive, so a
    benchmark asks it at most once for each decision. Players whose prompts are the same share an answer.

    Parameters
    ----------
    ask
        A function of a list of prompts and the list of labels. It returns an array (prompt, label) with the probability
        of each label as the reply to each prompt.
    logits
        Whether ``ask`` returns logarithms of probabilities, which then need not sum to one over the labels.
    batch
        The most prompts in one call.
    shuffle
        Whether to keep a liking for "A", or for the first option, from favouring an action. Each player then draws
        which letter stands for which action, and sees the others' play in the same letters. Numbers and your own
        ``labels`` keep their meaning, and each player draws whether they are listed forwards or backwards.
    history, labels
        As in `TextEnv`.
    name
        The learner's name on a leaderboard.

    Returns
    -------
    Learner
        A learner without parameters.

    Examples
    --------
    This stand-in for a model always replies "A". Since letters are shuffled, half of the players take each action.

    >>> import evaluation, limited_info_envs as lie
    >>> from baseline_learners import from_language_model
    >>> learner = from_language_model(lambda prompts, labels: [[1, 0]] * len(prompts))
    >>> evaluation.simulate(lie.chicken(rounds=1), learner, runs=2_000, workers=1).frequencies[0, 0].round(1).tolist()
    [0.5, 0.5]
    """
    if not callable(ask):
        raise InputError(f"ask must be a function of prompts and labels; got {ask!r:.80}")
    batch, history = whole_number("batch", batch, 1), whole_number("history", history, 0, MAX_HISTORY)
    return LanguageLearner(str(name), ask, logits, batch, shuffle, history, labels)


class LanguageLearner(Learner):
    """It keeps each lane's history in words."""

    reads = "full"
    hints = Hints(expensive=True)

    wordings: Mapping[Seat, Wording] = {}

    def __init__(
        self, name: str, ask: Ask, logits: bool, batch: int, shuffle: bool, history: int, labels: Sequence[str] | None
    ) -> None:
        super().__init__()
        vars(self)["name"], self.ask, self.logits, self.batch = name, ask, logits, batch
        self.shuffle, self.history, self.labels = shuffle, history, labels

    def __repr__(self) -> str:
        return f"from_language_model({self.name})"

    def bound_to(self, task: Task) -> Learner:
        if (design := task.design) is None:
            return self
        prepared = copy.copy(self)
        # A learner is not told its payoff type, so with types it can be shown no table.
        cells = MAX_TABLE_CELLS if len(design.games) == 1 else 0
        roles = [Wording.of(design, role, self.labels, cells) for role in range(design.game.role_count)]
        prepared.wordings = {each.seat: each for each in roles}
        if any(prepared.wordings[each.seat] != each for each in roles):
            advice = "give labels=" if len({each.labels for each in roles}) > 1 else "play it through TextEnv"
            raise InputError(f"{self.name} cannot tell apart two roles of {design.name} that differ; {advice}")
        return prepared

    def start(self, seat: Seat, streams: Streams) -> Self:
        """In the seat as it is, since a prompt never states a range of payoffs."""
        return Learner.start(assuming(self, None), seat, streams)

    def reset(self) -> None:
        seat = self.seat
        names = seat.labels or range(1, seat.actions + 1)
        self._wording = self.wordings.get(seat) or Wording(seat, labels_for(names, seat.ordered, self.labels))
        draws, are_letters = self.streams.uniform(seat.actions), not seat.ordered and self.labels is None
        if not self.shuffle:
            draws[:] = 0
        self._label_of = (draws if are_letters else np.zeros_like(draws)).argsort(axis=0, kind="stable")
        self._backwards = (draws[0] > 0.5) & (not are_letters)
        self._match, self._round = np.zeros(self.lanes, np.int32), np.zeros(self.lanes, np.int32)
        self._lines = np.full((self.history, self.lanes), "", object)
        self._answers = _Answers(self)

    def probabilities(self) -> Floats:
        answers = self._answers([self._prompt(lane) for lane in range(self.lanes)], self._wording.labels)
        return np.take_along_axis(answers.T, self._label_of, axis=0)

    def update(self, feedback: Feedback) -> None:
        self.update_where_seen(feedback, np.ones(self.lanes, np.bool_))

    def update_where_seen(self, feedback: Feedback, seen: Mask) -> None:
        """A decision whose payoff is missing is listed without one."""
        payoffs, forgone, others = np.where(seen, feedback.payoff, np.nan), feedback.forgone.T, feedback.others.T
        lines = [
            self._wording_of(lane).line(
                self._moment(lane),
                feedback.action[lane],
                float(payoffs[lane]),
                forgone[lane].tolist() if forgone.size else (),
                others[lane] if others.size else (),
            )
            for lane in range(self.lanes)
        ]
        self._lines = np.vstack([self._lines, np.array([lines], object)])[1:]
        self._match, self._round = (
            self._match + feedback.match_over,
            np.where(feedback.match_over, 0, self._round + self.seat.pace),
        )

    def _wording_of(self, lane: int) -> Wording:
        if self._backwards[lane]:
            return replace(self._wording, listing=tuple(reversed(range(self.seat.actions))))
        return self._wording.shuffled(self._label_of[:, lane].tolist())

    def _moment(self, lane: int) -> tuple[int, int]:
        return int(self._match[lane]), int(self._round[lane])

    def _prompt(self, lane: int) -> str:
        wording = self._wording_of(lane)
        return wording.prompt(_table_of(wording), self._lines[:, lane], wording.question(self._moment(lane)))


@lru_cache(64)
def _table_of(wording: Wording) -> tuple[str, ...]:
    """Every prompt repeats it, and a large group's has thousands of cells."""
    return tuple(wording.table())


class _Answers:
    """Gives an array (prompt, label). It keeps the latest answers, so that no decision is paid for twice."""

    def __init__(self, learner: LanguageLearner) -> None:
        self._ask, self._batch, self._name, self._logits = learner.ask, learner.batch, learner.name, learner.logits
        self._latest: dict[str, Any] = {}

    def __call__(self, prompts: list[str], labels: Sequence[str]) -> Floats:
        known = {prompt: self._latest.get(prompt) for prompt in prompts}
        new = [prompt for prompt, answer in known.items() if answer is None]
        for first in range(0, len(new), self._batch):
            raise_if_stopped()
            some = new[first : first + self._batch]
            output, shape = self._ask(some.copy(), list(labels)), (len(some), len(labels))
            known |= zip(some, checked_rows(output, shape, self._name, "(prompt, label)", self._logits), strict=True)
        self._latest = known
        return np.array([known[prompt] for prompt in prompts], np.float32)
