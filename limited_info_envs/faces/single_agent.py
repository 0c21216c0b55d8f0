"""One seat as a Gymnasium environment."""

from collections.abc import Sequence
from operator import index
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete

from limited_info_envs.core.checks import InputError
from limited_info_envs.core.compiled import Floats
from limited_info_envs.faces.actions import NOT_RUNNING, wrong_action
from limited_info_envs.faces.opponents import Opponent, seat_opponents
from limited_info_envs.faces.rendering import RENDER_FPS, RENDER_MODES
from limited_info_envs.faces.session import Info, Session
from limited_info_envs.games.design import design_of


class SingleAgentEnv(gymnasium.Env[Any, Any]):
    """One agent of a game as a Gymnasium environment, with built-in opponents in the other seats.

    Observations, rewards and infos are those that the agent gets in ``env``. Opponents start afresh in each episode.

    Parameters
    ----------
    env
        An environment of this library, or its `Design`. Only its design and render mode are used.
    opponents
        A learner or its name, `Recorded` people, a fixed action, or ``None`` for random play. A list gives one opponent
        for each seat or one for each agent; your own agent never uses its entry.
    agent
        The name of the agent that you play.

    Examples
    --------
    Defect (1) against an opponent who always cooperates (0).

    >>> import limited_info_envs as lie
    >>> env = lie.SingleAgentEnv(lie.prisoners_dilemma(), opponents=0)
    >>> observation, info = env.reset(seed=0)
    >>> observation, reward, terminated, truncated, info = env.step(1)
    >>> reward
    4.0
    """

    def __init__(self, env: object, opponents: Opponent | Sequence[Opponent] = None, agent: str = "player_0") -> None:
        self.design, self.agent = design_of(env), agent
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": RENDER_FPS}
        self.render_mode = getattr(env, "render_mode", None)
        self._place = self.design.place_of(agent)
        self._count = self.design.game.actions[self._place[0]]
        seated = seat_opponents(self.design, opponents, agent)
        self.session = Session(self.design, 1, self.render_mode, seated, self.design.place_of(agent))
        self.observation_space, self.action_space = self.session.observer.space(), Discrete(self._count)
        self._running = False

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, Info]:
        """Start a new episode, in which the opponents have forgotten everything.

        Parameters
        ----------
        seed
            Fixes all later random draws, including those of the opponents.
        options
            Accepted for Gymnasium's sake, and ignored.

        Returns
        -------
        observation : ndarray
            Your first observation.
        info : dict
            Your info, as in `LimitedInfoEnv.reset`.
        """
        self.session.reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        self._running = True
        return self.session.observer.observations[self._place].copy(), self.session.info(
            *self._place, False, first=True
        )

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, Info]:
        """Play one round against the opponents.

        Parameters
        ----------
        action
            Your action. It is ignored while you are a slow player who is holding an earlier one.

        Returns
        -------
        tuple
            Your observation, reward, termination, truncation and info, as in `LimitedInfoEnv.step`.
        """
        session, engine, place = self.session, self.session.engine, self._place
        if not self._running:
            raise InputError(NOT_RUNNING)
        try:
            chosen = index(action) if engine.due[place] else 0
        except TypeError:
            chosen = -1
        if not 0 <= chosen < self._count:
            raise wrong_action(self.agent, self._count, repr(action))
        session.own_choices[0] = chosen

        match_ended = session.step()

        info, truncated = session.info(*place, engine.due.item(place), match_ended), False
        if match_ended:
            self._running, truncated = not engine.clock.finished[0], bool(engine.clock.truncated[0])
        terminated = not (self._running or truncated)
        return session.observer.observations[place].copy(), engine.payoffs.item(place), terminated, truncated, info

    def render(self) -> Any:
        """The recent rounds as text or as an RGB array. In the ``"human"`` mode this returns ``None``."""
        return self.session.render()[0]
