"""Turns the matches that made the score into the evidence that people look at."""

import numpy as np

from sigapp.arrays import Floats, Ints, kernel
from sigapp.engines.strokes.differences import BLENDED, NEAREST
from sigapp.engines.strokes.evidence import Alignment
from sigapp.engines.strokes.matching import Matches
from sigapp.engines.strokes.model import StrokesModel
from sigapp.engines.strokes.network import Retinas
from sigapp.engines.strokes.scoring import Reading, pair_distances

_FULL_EXCESS = 0.5  # of distance over the writer's usual; genuine strokes seldom reach half of it
_LOCAL_SHARE = 0.5  # of the usual distance, that comes from the very place and not the whole


def mismatch(model: StrokesModel, reading: Reading) -> Floats:
    """At each questioned retina, how much further off it is than the writer's own are there."""
    usual = _usual(model, BLENDED)[reading.partners].mean(axis=1)
    return _graded(reading.differences[:, BLENDED] - usual)


def alignments(model: StrokesModel, seen: Retinas, matches: Matches) -> tuple[Alignment, ...]:
    gallery = model.gallery
    distances = pair_distances(seen, gallery, matches)
    # `usual` is against all the references together, which is closer than against any one.
    handicap = float(np.median(matches.backward_means) - matches.backward_means.min())
    missing = _graded(matches.backward - _usual(model, NEAREST) - handicap)
    affines = _fit_affines(
        seen.points, gallery.points, matches.partners, np.exp(-3 * matches.forward)
    )
    leads = np.bincount(matches.forward.argmin(axis=1), minlength=len(distances)) / len(seen.points)
    return tuple(
        Alignment(
            points=model.references[index].points,
            missing=missing[start:stop],
            partners=matches.partners[:, index] - start,
            affine=affines[index],
            distance=float(distances[index]),
            lead=float(leads[index]),
        )
        for index, (start, stop) in enumerate(
            zip(gallery.starts[:-1], gallery.starts[1:], strict=True)
        )
    )


def _usual(model: StrokesModel, column: int) -> Floats:
    usual = model.usual[:, column]
    return np.asarray(_LOCAL_SHARE * usual + (1 - _LOCAL_SHARE) * usual.mean())


def _graded(excess: Floats) -> Floats:
    return np.asarray(np.clip(excess / _FULL_EXCESS, 0, 1))


@kernel
def _fit_affines(points: Floats, targets: Floats, partners: Ints, closeness: Floats) -> Floats:
    """A 2 x 3 map for each reference, trusting close matches and then those that agree."""
    maps = np.zeros((partners.shape[1], 2, 3))
    for reference in range(len(maps)):
        fit, tolerance = maps[reference], np.inf
        for _ in range(2):
            # Weighted sums of products of (x, y, 1, target x, target y).
            sums = np.zeros((3, 5))
            for index in range(len(points)):
                x, y = np.float64(points[index, 0]), np.float64(points[index, 1])
                partner = partners[index, reference]
                u, v = np.float64(targets[partner, 0]), np.float64(targets[partner, 1])
                du = fit[0, 0] * x + fit[0, 1] * y + fit[0, 2] - u
                dv = fit[1, 0] * x + fit[1, 1] * y + fit[1, 2] - v
                trust = (closeness[index, reference] + 1e-6) / (1 + (du * du + dv * dv) / tolerance)
                terms = (x, y, 1.0, u, v)
                for row in range(3):
                    for column in range(5):
                        sums[row, column] += trust * terms[row] * terms[column]
            total = sums[2, 2]
            x, y = sums[2, 0] / total, sums[2, 1] / total
            xx, yy = sums[0, 0] / total - x * x + 1e-3, sums[1, 1] / total - y * y + 1e-3
            xy = sums[0, 1] / total - x * y
            for axis in range(2):
                mean = sums[2, 3 + axis] / total
                xt, yt = sums[0, 3 + axis] / total - x * mean, sums[1, 3 + axis] / total - y * mean
                fit[axis, 0] = (yy * xt - xy * yt) / (xx * yy - xy * xy)
                fit[axis, 1] = (xx * yt - xy * xt) / (xx * yy - xy * xy)
                fit[axis, 2] = mean - fit[axis, 0] * x - fit[axis, 1] * y
            tolerance = 0.01 * (xx + yy) + 1
    return maps
