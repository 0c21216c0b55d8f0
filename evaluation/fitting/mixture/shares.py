"""The best shares of a mixture's types, given how likely each person's choices are under each type."""

import numpy as np

from limited_info_envs.core.compiled import Doubles, Indices, kernel

NOT_HELD = -1
_GAP, _MOST_STEPS = 5e-4, 20_000


@kernel
def best_shares(likelihoods: Doubles, weights: Doubles, held: Indices, held_share: Doubles) -> Doubles:
    """(case, type), by the EM algorithm, for ``likelihoods`` (case, person, type) and ``weights`` (case, person).

    In each case one type may be ``held`` at a share. The log-likelihood is concave in the shares, so its slopes bound
    what is left to gain.
    """
    cases, people, types = likelihoods.shape
    found, slopes = np.empty((cases, types)), np.empty(types)
    for case in range(cases):
        shares, fixed = found[case], held[case]
        free = 1.0 if fixed == NOT_HELD else 1 - held_share[case]
        shares[:] = free / max(types - (fixed != NOT_HELD), 1)
        if fixed != NOT_HELD:
            shares[fixed] = held_share[case]
        for _ in range(_MOST_STEPS):
            slopes[:] = 0
            for person in range(people):
                total = 1e-300
                for kind in range(types):
                    total += shares[kind] * likelihoods[case, person, kind]
                scale = weights[case, person] / total
                for kind in range(types):
                    slopes[kind] += scale * likelihoods[case, person, kind]
            mass, steepest = 0.0, 0.0
            for kind in range(types):
                if kind != fixed:
                    mass, steepest = mass + shares[kind] * slopes[kind], max(steepest, slopes[kind])
            if free * steepest - mass < _GAP:
                break
            for kind in range(types):
                if kind != fixed:
                    shares[kind] = max(shares[kind] * slopes[kind] * free / mass, 1e-100)
    return found
