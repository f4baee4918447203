"""Turns a signature to lie like the references, which the paper takes for granted."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.trace import Trace

_RINGS = np.linspace(0.3, 1.8, 6)  # in units of the ink's radius of gyration
_RING_WIDTH = 0.25
_HARMONICS = 16
_STEPS = 720


def outline(trace: Trace) -> Floats:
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
    """The correlation at each of `_STEPS` turns."""
    products = ((own[0] + 1j * own[1]) * (template[0] - 1j * template[1])).sum(axis=0)
    return np.fft.irfft(products, _STEPS) * _STEPS / 2


def rotation_from(own: Floats, template: Floats) -> float:
    """Degrees by which one outline lies anticlockwise of another."""
    return float((np.argmax(_agreement(own, template)) * 360 / _STEPS + 180) % 360 - 180)


def reference_rotations(outlines: Sequence[Floats]) -> list[float]:
    total = np.sum(outlines, axis=0)
    return [rotation_from(own, (total - own) / (len(outlines) - 1)) for own in outlines]
