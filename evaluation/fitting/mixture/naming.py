"""Types that are the same learner could swap names without changing a mixture. Here they are given lasting ones."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from baseline_learners import Mixture
from baseline_learners.populations.mixture import share_of
from evaluation.fitting.estimates import Estimated
from evaluation.fitting.objective import Objective


def by_share(mixture: Mixture, found: Estimated) -> Estimated:
    """Of such types, the commonest comes first."""
    sources = dict[str, str]()
    for labels in _twins(mixture):
        shares = {label: found["values"][0, share_of(label)] for label in labels}
        sources |= zip(labels, sorted(labels, key=shares.__getitem__, reverse=True), strict=True)
    return _renamed(mixture, found, sources)


def as_in(mixture: Mixture, objective: Objective, found: Estimated, reference: Estimated) -> Estimated:
    """Each such type gets the name of the one in ``reference`` whose parameters are closest to its own."""
    sources, identified = dict[str, str](), dict(zip(reference["values"], reference["identified"], strict=True))
    for labels in _twins(mixture):
        distances = np.zeros((len(labels), len(labels)))
        for name in mixture.types[labels[0]].declared:
            slots = [(0, f"{label}.{name}") for label in labels]
            if all(slot in objective.ranges and slot in found["values"] for slot in slots):
                span = objective.ranges[slots[0]].even
                theirs, ours = (
                    span.position_of(np.array([each["values"][slot] for slot in slots])) for each in (reference, found)
                )
                distances += np.where([[identified[slot]] for slot in slots], (theirs[:, None] - ours) ** 2, 0)
        sources |= {labels[one]: labels[other] for one, other in zip(*linear_sum_assignment(distances), strict=True)}
    return _renamed(mixture, found, sources)


def _twins(mixture: Mixture) -> list[list[str]]:
    groups: dict[object, list[str]] = {}
    for label, member in mixture.types.items():
        groups.setdefault((type(member), repr(member), member.given), []).append(label)
    return [labels for labels in groups.values() if len(labels) > 1]


def _renamed(mixture: Mixture, found: Estimated, sources: dict[str, str]) -> Estimated:
    """Each type takes the estimates of its source."""
    if not sources or "people" not in found:
        return found
    slots, labels, order = list(found["values"]), list(mixture.types), []
    for _, key in slots:
        label, _, name = key.rpartition(".")
        order.append(slots.index((0, f"{sources[label]}.{name}" if label in sources else key)))
    posterior = found["people"]["posterior"][:, [labels.index(sources.get(label, label)) for label in labels]]
    return {
        **found,
        "values": {slot: found["values"][slots[place]] for slot, place in zip(slots, order, strict=True)},
        "identified": [found["identified"][place] for place in order],
        "spreads": found["spreads"][order],
        "people": {**found["people"], "posterior": posterior},
    }
