"""The full picture, for centralised critics.

For each agent in turn: its latest action (one-hot); its latest reward and the payoff that it is still owed, each
encoded as in observations; how far it is through a hold; the group that it last sat in, as a share of all groups; and
its payoff type (one-hot, if there are several). Then the share of the match's rounds, and of the matches, played.
"""

import numpy as np
from gymnasium.spaces import Box

from limited_info_envs.core.compiled import Floats
from limited_info_envs.lanes.engine import Engine
from limited_info_envs.lanes.observer import PAYOFF_SCALES, Layout


def state_space(engine: Engine) -> Box:
    design = engine.design
    per_agent = max(design.game.actions) + 2 * len(PAYOFF_SCALES) + 2 + Layout.of(design).types
    return Box(-1, 1, (len(design.agents) * per_agent + 2,), np.float32)


def full_state(engine: Engine) -> Floats:
    """(lane, feature)."""
    design, clock, holding = engine.design, engine.clock, engine.holding
    begun = engine.columns((clock.round > 0) | (clock.match > 0))[:, None]
    places = np.argsort(engine.seating.occupant, axis=0).reshape(engine.actions.shape)
    parts = [
        begun * (engine.actions[..., None] == np.arange(max(design.game.actions))),
        *(
            begun * each[..., None] / (np.abs(each[..., None]) + PAYOFF_SCALES)
            for each in (engine.payoffs, holding.owed[0])
        ),
        (holding.held / np.array(design.pace)[:, None])[..., None],
        (places % engine.groups / engine.groups)[..., None],
        engine.types[..., None] == np.arange(Layout.of(design).types),
    ]
    by_lane = engine.by_agent(np.concatenate(parts, axis=-1)).swapaxes(0, 1).reshape(engine.lanes, -1)
    progress = clock.round / design.protocol.rounds, np.minimum(clock.match / design.protocol.matches, 1)
    return np.column_stack([by_lane, *progress]).astype(np.float32)
