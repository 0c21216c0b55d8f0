"""A game as a PettingZoo parallel environment whose observations and actions are text."""

import string
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gymnasium.spaces import Text
from pettingzoo.utils.env import ParallelEnv

from limited_info_envs.core.checks import InputError, listed, one_of, whole_number
from limited_info_envs.faces.actions import NOT_RUNNING
from limited_info_envs.faces.parallel import LimitedInfoEnv
from limited_info_envs.faces.replies import Options
from limited_info_envs.faces.session import Info
from limited_info_envs.faces.wording import MAX_HISTORY, Labels, Wording
from limited_info_envs.games.design import design_of

_LONGEST = 2**31 - 1


class Replies(Text):
    """Text whose samples are valid replies."""

    def __init__(self, labels: Labels) -> None:
        super().__init__(max(map(len, labels)), charset="".join(sorted({*"".join(labels)})))
        self.labels = labels

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.labels[self.np_random.integers(len(self.labels))]

    def contains(self, x: Any) -> bool:
        return x in self.labels


class TextEnv(ParallelEnv[str, str, str]):
    """Any game in words, as a PettingZoo parallel environment.

    An observation is a whole prompt: neutral instructions, the player's latest decisions, and a question. It tells no
    more than the protocol allows. An action is a reply that names one of the player's `labels`.

    Parameters
    ----------
    env
        An environment of this library, or its design.
    history
        How many of a player's latest decisions a prompt lists, up to 10,000.
    labels
        What the actions are called. By default they are letters or, where actions lie in a row, their numbers.
    parse
        Your own reader of replies, a function of a reply and the player's labels. It returns a label, or ``None`` if
        the reply names none. By default a reply must choose one option in plain words, and mention no other.

    Examples
    --------
    >>> import limited_info_envs as lie
    >>> env = lie.TextEnv(lie.chicken(rounds=10))
    >>> prompts, infos = env.reset(seed=0)
    >>> prompts, rewards, terminations, truncations, infos = env.step({"player_0": "B", "player_1": "I choose A."})
    >>> print(*prompts["player_0"].splitlines()[-3::2], sep="\\n")
    Round 1: you chose B and earned 4.
    Round 2. The options are A, B. Which do you choose? Reply with the option alone.
    """

    def __init__(
        self,
        env: object,
        history: int = 100,
        labels: Sequence[str] | None = None,
        parse: Callable[[str, Labels], str | None] | None = None,
    ) -> None:
        if not (parse is None or callable(parse)):
            raise InputError(f"parse must be a function of a reply and the labels; got {parse!r:.80}")
        self.design, self.render_mode, self._parse = design_of(env), None, parse
        self._env, self._history = LimitedInfoEnv(self.design), whole_number("history", history, 0, MAX_HISTORY)
        self.metadata = {"name": f"{self.design.name}_text_v0", "render_modes": []}
        self.possible_agents, self.agents = self._env.possible_agents, []
        seats = [Wording.of(self.design, seat, labels) for seat in range(self.design.game.players)]
        self._wordings = dict(zip(self.possible_agents, seats * self.design.protocol.groups, strict=True))
        self.labels = {agent: wording.labels for agent, wording in self._wordings.items()}
        """For each agent, the name of each action."""
        self._options = {own: Options(own) for own in {*self.labels.values()}}
        letters = "".join(sorted({*string.printable, *"".join(labels or ())}))
        self.observation_spaces = dict.fromkeys(self.possible_agents, Text(_LONGEST, charset=letters))
        self.action_spaces = {agent: Replies(own) for agent, own in self.labels.items()}

    def observation_space(self, agent: str) -> Any:
        """The space of an agent's prompts."""
        return self.observation_spaces[one_of("the agent", agent, self.possible_agents)]

    def action_space(self, agent: str) -> Any:
        """The space of an agent's labels."""
        return self.action_spaces[one_of("the agent", agent, self.possible_agents)]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, str], dict[str, Info]]:
        """Start a new episode, and return each agent's prompt and info. The arguments are those of `LimitedInfoEnv`."""
        _, infos = self._env.reset(seed, options)
        self.agents, self._moment = self._env.agents, (0, 0)
        self._lines = {agent: deque[str](maxlen=self._history) for agent in self.agents}
        self._deciding = dict.fromkeys(self.agents, self._moment)
        self._openings = {agent: self._opening(agent, info) for agent, info in infos.items()}
        return {agent: self._prompt(agent) for agent in infos}, infos

    def step(self, actions: dict[str, str]) -> tuple[dict[str, str], Any, Any, Any, dict[str, Info]]:
        """Play one round with each agent's reply, and return what `LimitedInfoEnv` does, with prompts as observations.

        A reply that names no action raises an `InputError`, and nothing is played, so you can ask again. A slow player
        who is holding an action needs no reply.
        """
        if not self.agents:
            raise InputError(NOT_RUNNING)
        if not isinstance(actions, Mapping) or not actions.keys() <= self.labels.keys():
            raise InputError(
                f"actions must be a dict from agents ({listed(self.agents)}) to replies; got {actions!r:.200}"
            )
        due = [agent for agent, since in self._deciding.items() if since == self._moment]
        _, rewards, terminated, truncated, infos = self._env.step(
            {agent: self._action_of(actions.get(agent), agent) for agent in due}
        )
        self.agents, (match, round_) = self._env.agents, self._moment
        self._moment = (match + 1, 0) if infos[self.possible_agents[0]]["match_over"] else (match, round_ + 1)
        for agent, info in infos.items():
            if info["action"] >= 0:
                seen = info["action"], rewards[agent], info.get("forgone", ()), info.get("others", ()), info.get("draw")
                self._lines[agent].append(self._wordings[agent].line(self._deciding[agent], *seen))
                self._deciding[agent] = self._moment
        return {agent: self._prompt(agent) for agent in infos}, rewards, terminated, truncated, infos

    def _action_of(self, reply: object, agent: str) -> int:
        labels, text = self.labels[agent], reply
        if isinstance(reply, str) and self._parse is not None:
            text = self._parse(reply, labels)
            if text is not None and text not in labels:
                raise InputError(f"parse must return one of {listed(labels)}, or None; got {text!r:.200}")
        action = self._options[labels].named_in(text) if isinstance(text, str) else None
        if action is None:
            raise InputError(f"the reply of {agent} must be one of {listed(labels)}; got {reply!r:.200}")
        return action

    def _opening(self, agent: str, info: Info) -> list[str]:
        own_type = info.get("type", 0)
        told = [f"You are a participant of type {own_type + 1}."] if "type" in info else []
        return [*told, *self._wordings[agent].table(own_type)]

    def _prompt(self, agent: str) -> str:
        wording = self._wordings[agent]
        closing = wording.question(self._moment) if self.agents else "The task is over."
        if self._deciding[agent] != self._moment:
            closing = "Your last choice still stands, so there is nothing to decide in this round."
        return wording.prompt(self._openings[agent], self._lines[agent], closing)
