"""Finds the angles at which a signature lies best on a blurred map of the references."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats, kernel
from sigapp.engines.strokes.cues import DIRECTIONS, channels
from sigapp.engines.strokes.retinas import blurred_map, place_retinas
from sigapp.engines.strokes.tracing import RADIUS, Trace

_CELL = 9.0
_HALF = int(3 * RADIUS / _CELL)  # cells from the map's centre to its edge
_STEPS = 120
_PROBES = 128
_RIVAL = 0.88  # a peak this near the highest is worth a proper comparison
_UPRIGHT_RIVAL = 0.7  # and a lower one where the signature lies much as it was scanned
_MOST_CANDIDATES = 3


def outline(traces: Sequence[Trace]) -> Floats:
    """Where strokes of each direction tend to lie in signatures that share an orientation."""
    places = np.concatenate([trace.places for trace in traces]) / _CELL
    marks = np.concatenate([channels(trace) for trace in traces])
    inside = np.abs(places).max(axis=1) < _HALF - 2
    size = 2 * _HALF + 1
    blurred = blurred_map(places[inside] + _HALF, marks[inside], size, size)
    # The root keeps one dense knot of ink from outvoting the rest of the signature.
    return np.sqrt(np.abs(blurred[..., :DIRECTIONS] + blurred[..., DIRECTIONS : 2 * DIRECTIONS]))


def candidate_angles(trace: Trace, target: Floats) -> list[float]:
    """Turns, in radians and best first, that may bring `trace` onto the `outline` given."""
    chosen = place_retinas(trace, _PROBES)
    fit = _fit_by_angle(trace.places[chosen] / _CELL, trace.headings[chosen], target)
    before, after = np.roll(fit, 1), np.roll(fit, -1)
    upright = np.abs(np.fft.fftfreq(_STEPS)) < 1 / 16
    enough = fit.max() * np.where(upright, _UPRIGHT_RIVAL, _RIVAL)
    peaks = np.flatnonzero((fit > before) & (fit >= after) & (fit >= enough))
    peaks = peaks[np.argsort(-fit[peaks])][:_MOST_CANDIDATES]
    between = (before - after)[peaks] / (2 * (before + after - 2 * fit)[peaks])
    turns = ((peaks + between) / _STEPS + 0.5) % 1 - 0.5
    return [float(2 * np.pi * turn) for turn in turns] or [0.0]


@kernel
def _fit_by_angle(places: Floats, headings: Floats, target: Floats) -> Floats:
    fit = np.zeros(_STEPS)
    for step in range(_STEPS):
        angle = 2 * np.pi * step / _STEPS
        cos, sin = np.cos(angle), np.sin(angle)
        total = 0.0
        for index in range(len(places)):
            x = cos * places[index, 0] - sin * places[index, 1] + _HALF
            y = sin * places[index, 0] + cos * places[index, 1] + _HALF
            if not (0 <= x < 2 * _HALF and 0 <= y < 2 * _HALF):
                continue
            direction = (headings[index] + angle + 8 * np.pi) * (DIRECTIONS / np.pi)
            left, top, lower = np.uint32(x), np.uint32(y), np.uint32(direction)
            right, bottom = np.uint32(left + 1), np.uint32(top + 1)
            dx, dy, share = x - left, y - top, direction - lower
            for side in range(2):
                c = np.uint32(lower + side) % np.uint32(DIRECTIONS)
                above = (1 - dx) * target[top, left, c] + dx * target[top, right, c]
                below = (1 - dx) * target[bottom, left, c] + dx * target[bottom, right, c]
                total += (share if side else 1 - share) * ((1 - dy) * above + dy * below)
        fit[step] = total
    return fit
