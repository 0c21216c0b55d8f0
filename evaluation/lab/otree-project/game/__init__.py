"""A repeated game. Pages get only what `shown_to` lets through, so nothing else can reach a browser."""

import time
from typing import Any

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models

from . import rounds
from .referee import AGENTS, DESIGN, OPTIONS, SCHEDULES
from .schedules import deal_schedules, is_scheduled, last_round, scheduled, seat_of
from .screens import shown_to

doc = "A repeated game, written by limited-info-envs."


class C(BaseConstants):
    NAME_IN_URL = "task"
    # oTree asks for a multiple of this. The real groups, which may be smaller, are made in creating_session.
    PLAYERS_PER_GROUP = AGENTS if AGENTS > 1 else None
    NUM_ROUNDS = max(len(each["rounds"]) for each in SCHEDULES)


class Subsession(BaseSubsession):
    treatment = models.StringField()
    limited_info_design = models.LongStringField(doc="The design, packed. It lets the export be read without options.")


class Group(BaseGroup):
    pass


class Player(BasePlayer):
    schedule = models.IntegerField()
    role_number = models.IntegerField()
    payoff_type = models.IntegerField()
    match_number = models.IntegerField()
    match_round = models.IntegerField()
    chosen = models.IntegerField(blank=True, doc="What was selected. It is empty if nothing was, or a choice is held.")
    confirmed = models.BooleanField(blank=True, initial=False)
    action = models.IntegerField(doc="What was played, as a position from 0.")
    draw = models.FloatField(doc="What nature drew for the group, in a game with chance.")
    points = models.FloatField(doc="A slow player's come as one sum, in the last round of its hold.")
    timed_out = models.BooleanField(doc="Whether the software chose. Any gain is then not paid.")
    scored = models.BooleanField()
    arrived_at = models.FloatField(doc="In round 1, when the instructions were opened, in seconds since 1970.")
    ready_at = models.FloatField(doc="In round 1, when Start was pressed.")
    opened_at = models.FloatField(doc="When the round began.")
    seconds = models.IntegerField(doc="The time that was allowed, or 0 for no limit.")


def creating_session(subsession: Subsession) -> None:
    players, round_ = subsession.get_players(), subsession.round_number - 1
    if round_ == 0:
        deal_schedules(players)
    subsession.treatment = str(subsession.session.config["treatment"])
    subsession.limited_info_design = "".join(DESIGN["for_export"][round_ : round_ + 1])
    matrix = []
    for first in range(0, len(players), AGENTS):
        planned = SCHEDULES[players[first].participant.vars["schedule"]]["rounds"]
        groups = planned[min(round_, len(planned) - 1)]["groups"]
        matrix += [[players[first + agent] for agent in group] for group in groups]
    subsession.set_group_matrix(matrix)


def chosen_choices(player: Player) -> list[int]:
    return list(range(len(OPTIONS[seat_of(player)])))


class Welcome(Page):
    vars_for_template = staticmethod(shown_to)

    @staticmethod
    def is_displayed(player: Player) -> bool:
        if player.round_number > 1:
            return False
        player.arrived_at = player.field_maybe_none("arrived_at") or time.time()
        return not rounds.is_open(player)

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        player.ready_at = time.time()


class Wait(Page):
    """The browser keeps asking for it, and each request moves the group on if it can."""

    template_name = "game/Wait.html"

    @staticmethod
    def is_displayed(player: Player) -> bool:
        return is_scheduled(player) and not rounds.is_open(player)

    @staticmethod
    def error_message(player: Player, values: dict[str, Any]) -> str | None:
        return "Please wait." if Wait.is_displayed(player) else None


class Choose(Page):
    form_model, form_fields = "player", ("chosen", "confirmed")

    @staticmethod
    def is_displayed(player: Player) -> bool:
        return is_scheduled(player) and bool(scheduled(player, "decides", True)) and not rounds.is_done(player)

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Any]:
        return {**shown_to(player), "seconds_left": rounds.seconds_left(player)}

    @staticmethod
    def error_message(player: Player, values: dict[str, Any]) -> str | None:
        """The browser sends each selection at once, so that it counts if time runs out."""
        if rounds.is_played(player):
            return "This round is over. Please reload the page."
        player.chosen = values["chosen"]
        if values["confirmed"] and (values["chosen"] is not None or rounds.has_had_its_time(player)):
            return None
        return "Select an option, and confirm it."

    @staticmethod
    def before_next_page(player: Player, timeout_happened: bool) -> None:
        player.confirmed = True  # Also if the experimenter has moved this participant on.


class LastWait(Wait):
    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == C.NUM_ROUNDS and not rounds.play(player.in_round(last_round(player)))

    @staticmethod
    def error_message(player: Player, values: dict[str, Any]) -> str | None:
        return "Please wait." if LastWait.is_displayed(player) else None


class Finish(Page):
    @staticmethod
    def is_displayed(player: Player) -> bool:
        return player.round_number == C.NUM_ROUNDS

    @staticmethod
    def vars_for_template(player: Player) -> dict[str, Any]:
        rounds.set_status(player, "finished")
        more = player.session.config["app_sequence"][-1] != __name__
        shown = shown_to(player.in_round(last_round(player)))
        return {**shown, "money": player.participant.payoff_plus_participation_fee(), "more": more}


page_sequence = [Welcome, Wait, Choose, LastWait, Finish]
