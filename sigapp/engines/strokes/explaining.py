"""Turns the matches that made the score into the evidence that people look at."""

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.evidence import Alignment
from sigapp.engines.strokes.matching import Matches
from sigapp.engines.strokes.model import StrokesModel
from sigapp.engines.strokes.network import Retinas
from sigapp.engines.strokes.scoring import STROKE_SHARPNESS, pair_distances, soft_minimum

_FULL_EXCESS = 0.5  # of distance over the writer's usual; genuine strokes seldom reach half of it
_LOCAL_SHARE = 0.5  # of the usual distance, that comes from the very place and not the whole


def mismatch(model: StrokesModel, matches: Matches) -> Floats:
    """At each questioned retina, how much further off it is than the writer's own are there."""
    usual = _usual(model)[matches.partners].mean(axis=1)
    return _graded(soft_minimum(matches.forward, STROKE_SHARPNESS) - usual)


def alignments(model: StrokesModel, seen: Retinas, matches: Matches) -> tuple[Alignment, ...]:
    gallery = model.gallery
    distances = pair_distances(seen, gallery, matches)
    # `usual` is against all the references together, which is closer than against any one.
    handicap = max(np.median(matches.backward_means) - matches.backward_means.min(), 0)
    missing = _graded(matches.backward - _usual(model) - handicap)
    affines = _fit_affines(seen.points, gallery.points[matches.partners.T], matches.forward.T)
    return tuple(
        Alignment(
            points=model.references[index].points,
            missing=missing[start:stop],
            partners=matches.partners[:, index] - start,
            affine=affines[index],
            distance=float(distances[index]),
        )
        for index, (start, stop) in enumerate(
            zip(gallery.starts[:-1], gallery.starts[1:], strict=True)
        )
    )


def _usual(model: StrokesModel) -> Floats:
    return _LOCAL_SHARE * model.usual + (1 - _LOCAL_SHARE) * model.usual.mean()


def _graded(excess: Floats) -> Floats:
    return np.clip(excess / _FULL_EXCESS, 0, 1)


def _fit_affines(points: Floats, targets: Floats, costs: Floats) -> Floats:
    """A 2 x 3 map for each reference, trusting close matches and then those that agree."""
    source = np.column_stack([points, np.ones(len(points))])
    tolerance = 0.01 * points.var(axis=0).sum() + 1
    damping = np.diag([1e-3, 1e-3, 1e-9])
    trust = closeness = np.exp(-3 * costs) + 1e-6
    for _ in range(2):
        weighted = source.T * trust[:, None]
        maps = np.linalg.solve(weighted @ source + damping, weighted @ targets + damping[:, :2])
        errors = source @ maps - targets
        trust = closeness / (1 + (errors[..., 0] ** 2 + errors[..., 1] ** 2) / tolerance)
    return maps.transpose(0, 2, 1)
