"""How far a signature is turned, read from its path through the global model."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats, Ints
from sigapp.engines.radon_hmm.ring import align, even_ring
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import observe
from sigapp.engines.radon_hmm.zoning import global_retina
from sigapp.engines.trace import Trace


def observe_whole(trace: Trace, settings: Settings) -> Floats:
    return observe(global_retina(trace.fitted(settings.size), settings), settings)


def _directions(steps: int) -> np.ndarray:
    return np.exp(2j * np.pi * np.arange(steps) / steps)


def state_angles(paths: Sequence[Ints], states: int) -> Floats:
    """The mean angle, in radians, of the projections that each state was trained on."""
    totals = np.zeros(states, complex)
    for path in paths:
        np.add.at(totals, path, _directions(len(path)))
    return np.angle(totals)


def rotation_along(path: Ints, angles: Floats) -> float:
    """Degrees anticlockwise: how far the projections lie ahead of their states' own angles."""
    leads = _directions(len(path)) * np.exp(-1j * angles[path])
    return float(np.angle(leads.sum(), deg=True))


def reference_rotations(traces: Sequence[Trace], settings: Settings) -> Floats:
    """How far each reference is turned from the way in which most of them lie."""
    sequences = [observe_whole(trace, settings) for trace in traces]
    ring = even_ring(sequences, settings)
    angles = state_angles(ring.paths[:1], settings.states)
    return np.array(
        [
            rotation_along(align(own, ring.without(index, own), settings).path, angles)
            for index, own in enumerate(sequences)
        ]
    )
