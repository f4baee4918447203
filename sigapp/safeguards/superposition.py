"""Lays one signature's strokes over another's as exactly as a shift, turn and stretch allow."""

import numpy as np

from sigapp.arrays import Floats, kernel

_DIRECTION_WEIGHT = 4.0  # so that a stroke is drawn to strokes that run its way
_ALONG_WEIGHT = 0.05  # sliding along a stroke is nearly free
_INDEX_BITS = 11
MOST_SAMPLES = 1 << _INDEX_BITS


@kernel
def gaps(moving: Floats, fixed: Floats, affine: Floats, offsets: Floats) -> None:
    """Fill `offsets` with each moved sample's gap across and along the nearest fixed stroke,
    and that stroke's direction. Samples are columns of x, y, cos and sin of the heading."""
    costs = np.empty(fixed.shape[1], np.float32)
    # Positive floats order like their bits, and a minimum over integers compiles to vector code.
    bits = costs.view(np.int32)
    xs, ys, cosines, sines = fixed[0], fixed[1], fixed[2], fixed[3]
    for index in range(moving.shape[1]):
        x0, y0, cos0, sin0 = moving[0, index], moving[1, index], moving[2, index], moving[3, index]
        x = np.float32(affine[0, 0] * x0 + affine[0, 1] * y0 + affine[0, 2])
        y = np.float32(affine[1, 0] * x0 + affine[1, 1] * y0 + affine[1, 2])
        cos = np.float32(2 * _DIRECTION_WEIGHT * (affine[0, 0] * cos0 + affine[0, 1] * sin0))
        sin = np.float32(2 * _DIRECTION_WEIGHT * (affine[1, 0] * cos0 + affine[1, 1] * sin0))
        for other in range(len(costs)):
            dx, dy, askew = x - xs[other], y - ys[other], cos * sines[other] - sin * cosines[other]
            costs[other] = dx * dx + dy * dy + askew * askew
        best = np.int32(0x7FFFFFFF)
        for other in range(len(costs)):
            best = min(best, np.int32(bits[other] & -MOST_SAMPLES | other))
        near = best & MOST_SAMPLES - 1
        dx, dy = xs[near] - x, ys[near] - y
        offsets[index, 0] = dy * cosines[near] - dx * sines[near]
        offsets[index, 1] = dx * cosines[near] + dy * sines[near]
        offsets[index, 2], offsets[index, 3] = cosines[near], sines[near]


@kernel
def superpose(
    moving: Floats, fixed: Floats, start: Floats, tolerances: Floats
) -> tuple[Floats, float]:
    """Iterate closest points from the affine map `start`, heeding gaps up to each tolerance in
    turn. Returns the map, and the mean gap across the strokes before the last step."""
    affine, offsets = start, np.empty((moving.shape[1], 4))
    for tolerance in tolerances:
        gaps(moving, fixed, affine, offsets)
        system = _normal_equations(moving, offsets, tolerance)
        affine = affine + np.linalg.solve(system[:, :6], system[:, 6]).copy().reshape(2, 3)
    return affine, float(np.minimum(np.abs(offsets[:, 0]), 3).mean())


@kernel
def _normal_equations(moving: Floats, offsets: Floats, tolerance: float) -> Floats:
    """For the step in the map's six terms that best closes the gaps; the right side comes last."""
    system, row = np.zeros((6, 7)), np.empty(6)
    for term in range(6):  # the damping holds a straight line, whose width says nothing, in shape
        system[term, term] = 0.01 if term % 3 == 2 else 100.0
    for index in range(len(offsets)):
        across, along, cos, sin = offsets[index]
        trust = 1 / (1 + (across * across + along * along / 4) / tolerance**2) ** 2
        x, y = moving[0, index], moving[1, index]
        for gap, u, v, weight in (
            (across, -sin, cos, trust),
            (along, cos, sin, trust * _ALONG_WEIGHT),
        ):
            row[0], row[1], row[2], row[3], row[4], row[5] = u * x, u * y, u, v * x, v * y, v
            for i in range(6):
                system[i, 6] += weight * row[i] * gap
                for j in range(6):
                    system[i, j] += weight * row[i] * row[j]
    return system
