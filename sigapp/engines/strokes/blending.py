"""A writer's stroke may lie anywhere between the forms that it takes in the references."""

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.solving import solve

CAUTION = 0.3
"""How much each form's own distance counts, lest remote ones be blended to fit anything."""


@kernel
def blend(asking: Floats, forms: Floats, partners: Ints) -> tuple[Floats, Floats]:
    """From each descriptor to the best blend of its partners among `forms`: the distance, and
    each partner's share. The shares sum to 1."""
    count, size = partners.shape[1], asking.shape[1]
    offsets = np.empty((count, size), np.float32)
    system = np.ones((count, count + 1, len(asking)), np.float32)
    for index in range(len(asking)):
        own = asking[index]
        for one in range(count):
            form, offset = forms[partners[index, one]], offsets[one]
            for axis in range(size):
                offset[axis] = form[axis] - own[axis]
            for other in range(one + 1):
                product, earlier = np.float32(0), offsets[other]
                for axis in range(size):
                    product += offset[axis] * earlier[axis]
                system[one, other, index] = system[other, one, index] = product
            system[one, one, index] = (1 + CAUTION) * system[one, one, index] + 1e-3
    shares, distances = solve(system), np.empty(len(asking), np.float32)
    for index in range(len(asking)):
        total = shares[index].sum()
        distances[index] = np.sqrt(1 / total)
        for one in range(count):
            shares[index, one] /= total
    return distances, shares
