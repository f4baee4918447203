"""Recognises a signature that is a copy or a tracing of another: no hand repeats itself exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sigapp.arrays import Floats, Ints
from sigapp.engines.base import once_per_ink
from sigapp.engines.strokes.tracing import RADIUS, trace
from sigapp.imaging.ink import Ink
from sigapp.safeguards.superposition import gaps, superpose

# Gaps are mean distances between superposed strokes, in 64ths of the signature's radius.
COPY_GAP = 0.5
"""Closer than this, two signatures come from one act of writing."""
_FAR = 3.0  # a stroke further off than this is simply absent
_HOPELESS = 1.35  # after the rough alignment

_MOST_SAMPLES = 600
_ROUGH_SAMPLES = 64
_ROUGH, _FINE = np.array([8.0, 6, 4, 3, 2]), np.array([2.0, 1.5, 1.5, 1, 1, 1])
_RINGS, _HARMONICS = np.array([0.3, 0.6, 0.9, 1.2, 1.6]), np.arange(9)
_ANGLES = np.linspace(-np.pi, np.pi, 240, endpoint=False)
_TURNS = np.exp(1j * np.outer(_ANGLES, _HARMONICS)).astype(np.complex64)
_SHORTLIST, _FURTHEST_KEY = 8, 0.25
_NEAREST = 3


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """The bare path of the strokes: a few kilobytes, from which the signature can be redrawn."""

    samples: Floats  # rows of x, y and heading, in half precision

    @classmethod
    def from_bytes(cls, data: bytes) -> Fingerprint:
        return cls(np.frombuffer(data, "<f2").reshape(-1, 3))

    def to_bytes(self) -> bytes:
        return self.samples.tobytes()

    @cached_property
    def key(self) -> Floats:
        """A summary that no shift, turn or rescaling changes; copies have nearby keys."""
        key: Floats = np.abs(self._spectrum).ravel().astype(np.float32)
        return key

    @cached_property
    def _path(self) -> Floats:
        x, y, heading = self.samples.T.astype(np.float32)
        return np.stack([x, y, np.cos(heading), np.sin(heading)])

    @cached_property
    def _rough_path(self) -> Floats:
        return np.ascontiguousarray(_spread(self._path.T, _ROUGH_SAMPLES).T)

    @cached_property
    def _spectrum(self) -> NDArray[np.complex64]:
        """Angular harmonics, ring by ring, of the ink and of its slant against the radius."""
        x, y, heading = self.samples.T.astype(np.float32)
        bearing, distance = np.arctan2(y, x), np.hypot(x, y) / RADIUS
        rings = np.exp(-(((distance - _RINGS[:, None]) / 0.25) ** 2))
        slant = 2 * (heading - bearing)
        weights = np.concatenate([rings, rings * np.cos(slant), rings * np.sin(slant)])
        waves = np.vander(np.exp(1j * bearing), len(_HARMONICS), increasing=True)
        return np.asarray(weights @ waves / len(x), np.complex64)


@once_per_ink
def fingerprint(ink: Ink) -> Fingerprint:
    path = trace(ink)
    rows = np.column_stack([path.places, path.headings])
    return Fingerprint(_spread(rows, _MOST_SAMPLES).astype("<f2"))


def _spread(rows: Floats, most: int) -> Floats:
    return rows.take(np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int), axis=0)


def gap(first: Fingerprint, second: Fingerprint) -> float:
    """How far apart the strokes lie when superposed. Plainly different ones get a large value."""
    agreement = (_TURNS @ (first._spectrum * second._spectrum.conj()).sum(axis=0)).real
    angle = _ANGLES[agreement.argmax()]
    cos, sin = np.cos(angle), np.sin(angle)
    start = np.array([[cos, -sin, 0], [sin, cos, 0]])
    affine, rough = superpose(first._rough_path, second._path, start, _ROUGH)
    if rough > _HOPELESS:
        return _FAR
    affine, _ = superpose(first._rough_path, second._path, affine, _FINE)
    affine, _ = superpose(first._path, second._path, affine, _FINE[-2:])
    inverse = np.linalg.pinv(np.vstack([affine, [0, 0, 1]]))[:2]
    return (_mean_gap(first, second, affine) + _mean_gap(second, first, inverse)) / 2


def _mean_gap(moving: Fingerprint, fixed: Fingerprint, affine: Floats) -> float:
    offsets = np.empty((len(moving.samples), 4))
    gaps(moving._path, fixed._path, np.ascontiguousarray(affine), offsets)
    # A gap along the stroke counts only beyond the spacing of the samples.
    distances = np.hypot(offsets[:, 0], np.maximum(np.abs(offsets[:, 1]) - 2, 0))
    return float(np.minimum(distances, _FAR).mean())


def is_copy(first: Fingerprint, second: Fingerprint) -> bool:
    return gap(first, second) < COPY_GAP


def shortlist(key: Floats, keys: Floats) -> Ints:
    """The few rows of `keys` whose signatures are worth superposing, likeliest first."""
    squares = _squared_distances(key, np.reshape(keys, (-1, len(key))))
    near = np.flatnonzero(squares < _FURTHEST_KEY**2)
    return near[np.argsort(squares[near])[:_SHORTLIST]]


def nearest_gaps(one: Fingerprint, others: Sequence[Fingerprint]) -> list[tuple[float, int]]:
    """The gap and the index of each of the likeliest originals among `others`, closest first."""
    squares = _squared_distances(one.key, np.array([other.key for other in others]))
    return sorted((gap(one, others[index]), int(index)) for index in np.argsort(squares)[:_NEAREST])


def _squared_distances(key: Floats, keys: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", keys, keys) - 2 * (keys @ key) + key @ key)
