"""Whether a design resembles any of the studies that the generalist learned from."""

from collections.abc import Mapping, Sequence

import numpy as np

from baseline_learners.networks.generalist.outlook import outlook_of
from limited_info_envs import Design

Traits = dict[str, list[float]]
"""Numbers by respect, on scales on which designs that are still alike differ by at most 1."""

_SIZE_FACTOR, _ACTIONS_FACTOR, _LENGTH_FACTOR, _PAYOFF_SHARE = 2.0, 3.0, 3.0, 0.3
_KIND = 2.0
"""A difference in kind."""


def traits_of(design: Design) -> Traits:
    game, protocol, seen = design.game, design.protocol, outlook_of(design.seat(0))
    structure = seen.stakes, seen.kindest - seen.meanest, seen.common_interest, seen.sharing
    traits = {
        "the size of its groups": [np.log(game.players) / np.log(_SIZE_FACTOR), _KIND * (game.players > 1)],
        "its actions": [
            np.log(max(game.actions)) / np.log(_ACTIONS_FACTOR),
            _KIND * (game.ordered or max(game.actions) < 3),
        ],
        "its length": [np.log(protocol.expected_rounds) / np.log(_LENGTH_FACTOR)],
        "what players know": [_KIND * bool(protocol.knows_game)],
        "the shape of its payoffs": [each / (seen.span or 1) / _PAYOFF_SHARE for each in structure],
    }
    return {name: [round(float(each), 3) for each in numbers] for name, numbers in traits.items()}


def nearest_study(design: Design, studies: Mapping[str, Sequence[Traits]]) -> tuple[str, list[str]]:
    """Its name, and the respects in which even its nearest treatment is unlike this design."""
    own = traits_of(design)
    gaps = [
        (study, {name: float(np.abs(np.subtract(own[name], other[name])).max()) for name in own})
        for study, designs in studies.items()
        for other in designs
    ]
    study, least = min(gaps, key=lambda each: (sum(gap > 1.01 for gap in each[1].values()), sum(each[1].values())))
    return study, [name for name, gap in least.items() if gap > 1.01]
