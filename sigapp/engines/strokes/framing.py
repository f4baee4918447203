"""Brings signatures into one frame: the same angle, position and size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.matching import Gallery, Matches
from sigapp.engines.strokes.network import Networks, Retinas
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.tracing import RADIUS, Trace

_OFF_FRAME = 0.11 * RADIUS  # a correction that moves the strokes less is not worth another look
_CORRECTIONS = 3
_TOLERANCES = (30.0, 15.0, 8.0)


@dataclass(frozen=True, eq=False)
class Fit:
    angle: float
    trace: Trace  # as it lies on the gallery
    seen: Retinas
    matches: Matches

    @property
    def distance(self) -> float:
        return float(self.matches.distances.mean())


def _tried(networks: Networks, trace: Trace, angle: float, gallery: Gallery) -> Fit:
    seen = networks.look(trace)
    return Fit(angle, trace, seen, gallery.match(seen))


def best_fit(networks: Networks, trace: Trace, angles: Sequence[float], gallery: Gallery) -> Fit:
    """The signature at whichever of the angles brings it closest to the gallery."""
    fits = (_tried(networks, trace.turned(angle), angle, gallery) for angle in angles)
    return min(fits, key=lambda fit: fit.distance)


def reframed(networks: Networks, fit: Fit, gallery: Gallery) -> Fit:
    """With position and size taken from the strokes that match, which extra ink cannot shift."""
    for _ in range(_CORRECTIONS):
        scale, shift = _frame_of_matches(fit, gallery)
        if np.hypot((scale - 1) * RADIUS, np.hypot(*shift)) < _OFF_FRAME:
            break
        moved = _tried(networks, fit.trace.moved(scale, shift), fit.angle, gallery)
        if moved.distance >= fit.distance:
            break
        fit = moved
    return fit


def _frame_of_matches(fit: Fit, gallery: Gallery) -> tuple[float, Floats]:
    partners = fit.matches.partners
    here = np.repeat(fit.seen.places.view(np.complex64), partners.shape[1])
    there = gallery.places.view(np.complex64)[partners.ravel(), 0]
    trust = closeness = np.exp(-6 * fit.matches.forward.ravel())
    for tolerance in _TOLERANCES:
        weights = trust / trust.sum()
        centres = weights @ here, weights @ there
        # The ratio of the spreads: a regression would shrink every loose match towards the centre.
        own, theirs = (
            weights @ np.abs(z - c) ** 2 for z, c in zip((here, there), centres, strict=True)
        )
        scale = float(np.clip(np.sqrt(theirs / (own + 1e-6)), 0.5, 2))
        shift = centres[1] - scale * centres[0]
        trust = closeness / (1 + np.abs(scale * here + shift - there) ** 2 / tolerance**2)
    return scale, np.array([shift.real, shift.imag], np.float32)


def shared_frame(networks: Networks, traces: Sequence[Trace]) -> list[Trace]:
    """The signatures turned to lie alike, the way that most of them lay already."""
    if len(traces) == 1:
        return list(traces)
    outlines = np.array([outline([trace]).ravel() for trace in traces])
    outlines /= np.linalg.norm(outlines, axis=1, keepdims=True) + 1e-9
    anchor = traces[int(np.argmax((outlines @ outlines.sum(axis=0)).round(4)))]
    target, gallery = outline([anchor]), Gallery([networks.look(anchor)])

    def rough_angle(trace: Trace) -> float:
        angles = candidate_angles(trace, target)
        return best_fit(networks, trace, angles, gallery).angle if len(angles) > 1 else angles[0]

    rough = np.array([rough_angle(trace) for trace in traces])
    # Of two, the middle would be an angle at which neither lay.
    rough -= np.median(rough) if len(traces) % 2 else np.median([0, *rough])
    turned = [trace.turned(angle) for trace, angle in zip(traces, rough, strict=True)]
    # A questioned signature is turned onto all the references, so each of them must be too.
    target = outline(turned)
    nudges = [min(candidate_angles(trace, target), key=abs) for trace in turned]
    return [t.turned(a) if abs(a) < 0.3 else t for t, a in zip(turned, nudges, strict=True)]
