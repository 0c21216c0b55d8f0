"""One lane's recent rounds as text or as a picture. This is the experimenter's view: no agent is shown it."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from limited_info_envs.core.compiled import Floats, Ints
from limited_info_envs.games.design import Design

RENDER_MODES = ["ansi", "rgb_array", "human"]
RENDER_FPS = 10
Frame = str | NDArray[np.uint8] | None

_ROUNDS_DRAWN = 200
_ROUNDS_LISTED = 10
_AGENTS_SHOWN = 10
_COLUMN = 22


class _Round(NamedTuple):
    number: int
    actions: list[int]
    rewards: list[float]


class Renderer:
    """``ansi`` gives a table, ``rgb_array`` a plot, and ``human`` prints each round as it is played."""

    def __init__(self, design: Design, mode: str) -> None:
        self._design, self._mode = design, mode
        self._agents = design.agents[:_AGENTS_SHOWN]
        self._rounds: deque[_Round] = deque(maxlen=_ROUNDS_DRAWN)

    def reset(self) -> None:
        self._rounds.clear()
        if self._mode == "human":
            print(self._heading())

    def record(self, actions: Ints, rewards: Floats) -> None:
        """Both by agent."""
        number = self._rounds[-1].number + 1 if self._rounds else 1
        self._rounds.append(_Round(number, actions[:_AGENTS_SHOWN].tolist(), rewards[:_AGENTS_SHOWN].tolist()))
        if self._mode == "human":
            print(self._line(self._rounds[-1]))

    def render(self) -> Frame:
        if self._mode == "ansi":
            return "\n".join([self._heading(), *map(self._line, list(self._rounds)[-_ROUNDS_LISTED:])])
        return self._picture() if self._mode == "rgb_array" else None

    def _labels(self, agent: int) -> tuple[Any, ...]:
        return self._design.game.labels[agent % self._design.game.players]

    def _heading(self) -> str:
        return (
            f"{self._design.name}: action -> reward\nround  "
            + "".join(name.ljust(_COLUMN) for name in self._agents).rstrip()
        )

    def _line(self, played: _Round) -> str:
        outcomes = enumerate(zip(played.actions, played.rewards, strict=True))
        cells = (
            f"{self._labels(agent)[action]} -> {reward:.6g} ".ljust(_COLUMN) for agent, (action, reward) in outcomes
        )
        return f"{played.number:5}  {''.join(cells).rstrip()}"

    def _picture(self) -> NDArray[np.uint8]:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        figure = Figure(figsize=(6.4, 4), dpi=100)
        above, below = figure.subplots(
            2, sharex=True, gridspec_kw={"left": 0.15, "right": 0.8, "top": 0.91, "bottom": 0.12}
        )
        numbers = [played.number for played in self._rounds]
        for agent, name in enumerate(self._agents):
            style: dict[str, Any] = {"marker": ".", "linewidth": 0.8, "alpha": 0.8, "label": name}
            above.plot(numbers, [played.actions[agent] for played in self._rounds], **style)
            below.plot(numbers, [played.rewards[agent] for played in self._rounds], **style)
        game = self._design.game
        count, first = max(game.actions), numbers[0] if numbers else 1
        ticks = range(0, count, -(-count // 6))
        names = [str(game.labels[0][tick] if len(set(game.labels)) == 1 else tick) for tick in ticks]
        above.set_yticks(ticks, names, parse_math=False)
        above.set(title=self._design.name, ylabel="action", ylim=(-0.5, count - 0.5))
        shown = min(self._design.protocol.rounds * self._design.protocol.matches, _ROUNDS_DRAWN)
        below.set(xlabel="round", ylabel="reward", xlim=(first - 1, first + shown))
        figure.legend(handles=above.lines, loc="center right", frameon=False)
        canvas: Any = FigureCanvasAgg(figure)
        canvas.draw()
        return np.array(np.asarray(canvas.buffer_rgba())[..., :3])
