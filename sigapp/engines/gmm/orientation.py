"""Turns a signature to lie like the references, which the paper takes for granted."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.pen_path import PenPath

_RINGS = np.linspace(0.3, 1.8, 6)  # in units of the ink's radius of gyration
_RING_WIDTH = 0.25
_HARMONICS = 16
_TURNS = np.fft.fftfreq(720) * 360  # in degrees, in the order that the inverse transform gives
_AS_IT_LIES = 0.15  # by how much a reference must agree better before it is turned far


def outline(trace: PenPath) -> Floats:
    """How the ink is spread round each of several rings, as Fourier coefficients."""
    places = trace.points[:, 0] - 1j * trace.points[:, 1]
    radii = np.abs(places)
    shares = trace.lengths / trace.lengths.sum()
    scaled = radii / max(float(np.sqrt(shares @ radii**2)), 1.0)
    rings = shares * np.exp(-0.5 * ((scaled - _RINGS[:, None]) / _RING_WIDTH) ** 2)
    directions = np.exp(-1j * np.angle(places))
    spectrum = (rings * _RINGS[:, None]) @ np.vander(directions, _HARMONICS, increasing=True)
    spectrum[:, 0] = 0
    spectrum /= max(float(np.linalg.norm(spectrum)), 1e-9)
    return np.stack([spectrum.real, spectrum.imag])


def _agreement(own: Floats, template: Floats) -> Floats:
    """The correlation at each of `_TURNS`."""
    products = ((own[0] + 1j * own[1]) * (template[0] - 1j * template[1])).sum(axis=0)
    return np.asarray(np.fft.irfft(products, len(_TURNS)) * len(_TURNS) / 2)


def likely_rotations(own: Floats, template: Floats) -> list[float]:
    """Degrees by which one outline lies anticlockwise of another; then the other way up."""
    agreement = _agreement(own, template)
    best = _TURNS[np.argmax(agreement)]
    opposite = np.cos(np.radians(_TURNS - best)) < 0
    return [float(best), float(_TURNS[opposite][np.argmax(agreement[opposite])])]


def reference_rotations(outlines: Sequence[Floats]) -> Floats:
    """How far each reference is turned from the way in which most of them lie."""
    total = np.sum(outlines, axis=0)
    typical = max(outlines, key=lambda own: float(_agreement(own, total - own).max()))
    favour = _AS_IT_LIES * (np.abs(_TURNS) < 45)
    turns = _TURNS[[np.argmax(_agreement(own, typical) + favour) for own in outlines]]
    from_each = (turns - turns[:, None] + 180) % 360 - 180
    return np.asarray(from_each[np.argmin(np.abs(from_each).sum(axis=1))])
