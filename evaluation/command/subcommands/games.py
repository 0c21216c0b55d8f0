"""``limited-info games``."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from limited_info_envs import Game

_MOST_SHOWN = 8


def games(
    game: Annotated[str | None, Argument(help="A game to solve, such as 'median_game(omega=3.85)'.")] = None,
) -> None:
    """List the games, or show one game's equilibria and efficient outcomes."""
    import inspect

    import limited_info_envs as lie

    if game is None:
        for name, factory in lie.GAMES.items():
            print(f"{name:21}{(inspect.getdoc(factory) or ' ').splitlines()[0].replace('``', '')}")
        return

    from evaluation.command.own_games import parse_game

    design = parse_game(game)
    for number, stage in enumerate(design.games):
        kind = f", if all are of type {number}" if len(design.games) > 1 else ""
        print(f"{design.name}: {stage.players} players, {design.protocol.rounds} rounds{kind}")
        print(*_solution(stage), sep="\n")


def _solution(game: "Game") -> Iterator[str]:
    from limited_info_envs import solutions
    from limited_info_envs.games.game import shown

    listed = solutions.can_list(game)
    yield from _outcomes(
        game, "Pure equilibria" if listed else "Symmetric pure equilibria", solutions.pure_equilibria(game)
    )
    yield from _mixed(game)
    yield from _outcomes(game, "Efficient" if listed else "Most efficient found", solutions.efficient_outcomes(game))
    if game.players == 2:
        for leader in (0, 1):
            yield from _outcomes(
                game, f"Stackelberg, player_{leader} leading", solutions.stackelberg_outcomes(game, leader)
            )
        for title, survivors in (
            ("dominance", solutions.undominated_actions),
            ("overwhelming", solutions.unoverwhelmed_actions),
        ):
            yield f"Left by iterated {title}"
            for seat, actions in enumerate(survivors(game)):
                yield f"  player_{seat}: {', '.join(shown(game.labels[seat][action]) for action in actions)}"


def _mixed(game: "Game") -> Iterator[str]:
    from limited_info_envs import InputError, solutions
    from limited_info_envs.games.game import shown

    try:
        mixes = solutions.logit_solution(game)
    except InputError as error:
        yield f"No logit solution: {error}"
        return
    yield "Logit solution, the equilibrium that QRE tends to"
    for role, mix in enumerate(mixes):
        used = [f"{shown(game.labels[role][action])}: {share:.3g}" for action, share in enumerate(mix) if share > 1e-6]
        used = used if len(used) <= _MOST_SHOWN else [*used[: _MOST_SHOWN - 1], "...", used[-1]]
        yield f"  {f'player_{role}' if len(mixes) > 1 else 'everybody'} plays {', '.join(used)}"


def _outcomes(game: "Game", title: str, profiles: Sequence[tuple[int, ...]]) -> Iterator[str]:
    from limited_info_envs.games.game import shown

    yield title if profiles else f"{title}: none"
    for profile in profiles[:_MOST_SHOWN]:
        played = ", ".join(shown(labels[action]) for labels, action in zip(game.labels, profile, strict=True))
        yield f"  ({played}) pays ({', '.join(f'{payoff:.6g}' for payoff in game.payoffs(profile))})"
    if len(profiles) > _MOST_SHOWN:
        yield f"  and {len(profiles) - _MOST_SHOWN:,} more"
