"""A protocol in sentences. Each must be true of every session, since economics journals bar deception."""

from collections.abc import Iterator

from limited_info_envs.games.protocol import Protocol
from limited_info_envs.games.seat import Seat


def longest_match(protocol: Protocol) -> int:
    return 1 if protocol.continuation == 0 else protocol.rounds


def known_length(protocol: Protocol) -> int | None:
    """The rounds of every match, unless chance decides them."""
    longest = longest_match(protocol)
    return longest if protocol.continuation in (None, 1) or longest == 1 else None


def protocol_sentences(protocol: Protocol, seat: Seat, is_alone: bool) -> Iterator[str]:
    whole = "a match" if protocol.matches > 1 else "the task"
    if protocol.matches > 1:
        yield f"There are {protocol.matches:,} matches."
    if (length := known_length(protocol)) is not None:
        yield f"{whole.capitalize()} lasts {length:,} round{'s' if length > 1 else ''}."
    else:
        yield (
            f"After each round, {whole} goes on with a chance of {_percent(protocol.continuation or 0)}, except that "
            f"it always ends after round {protocol.rounds:,}."
        )
    if seat.new_partners != "never":
        yield f"Groups are drawn anew for {seat.new_partners}."
    elif not is_alone:
        yield "You stay in the same group throughout."
    if seat.pace > 1:
        yield (
            f"Your choice stands for {seat.pace:,} rounds, unless {whole} ends sooner, and you see their points as one "
            "sum."
        )
        if seat.others:
            yield "You see the others' options for the last of those rounds only."
    if protocol.action_error:
        yield (
            f"With a chance of {_percent(protocol.action_error)}, an option drawn at random is played in place of your "
            f"choice.{'' if is_alone else ' The same holds for everybody else.'}"
        )
    if protocol.payoff_noise:
        size = f", with a mean of 0 and a standard deviation of {protocol.payoff_noise:.10g}"
        yield f"Your points in each round also have a random part{size if seat.knows_game else ''}."


def _percent(chance: float) -> str:
    return f"{100 * chance:.10g}%"
