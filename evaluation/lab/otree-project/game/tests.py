"""Scripted bots, for ``otree test game``. They choose at random, and now and then let the time run out."""

import random
from collections.abc import Iterator
from typing import Any

from otree.api import Bot, Submission, SubmissionMustFail

from . import Choose, Finish, LastWait, Wait, Welcome, chosen_choices


class PlayerBot(Bot):
    def play_round(self) -> Iterator[Any]:
        if self.is_on(Welcome):
            yield Welcome
        yield from self.wait_on(Wait)
        if self.is_on(Choose):
            choices = chosen_choices(self.player)
            if self.round_number == 1:
                yield SubmissionMustFail(Choose, {"chosen": len(choices), "confirmed": True})
            if random.random() < 0.1:
                yield Submission(Choose, timeout_happened=True)
            else:
                yield Choose, {"chosen": random.choice(choices), "confirmed": True}
        yield from self.wait_on(LastWait)
        if self.is_on(Finish):
            yield Submission(Finish, check_html=False)

    def is_on(self, page: type) -> bool:
        return (self.participant._current_page_name, self.participant._round_number) == (
            page.__name__,
            self.round_number,
        )

    def wait_on(self, page: Any) -> Iterator[Any]:
        if self.is_on(page):
            while page.is_displayed(self.player):
                yield SubmissionMustFail(page, check_html=False)
            yield Submission(page, check_html=False)
