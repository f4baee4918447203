"""A writer's model: one ring for each retina, and what the references scored on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.pen_path import PenPath
from sigapp.engines.radon_hmm.ring import Ring, align, train_ring
from sigapp.engines.radon_hmm.rotation import state_angles, straighten
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import observe
from sigapp.engines.radon_hmm.zoning import GLOBAL, zone
from sigapp.progress import Progress, in_parallel

_LEAST_SIGMA = 1e-3  # for a retina that is empty in every reference


@dataclass(frozen=True, eq=False)
class RadonModel:
    means: tuple[Floats, ...]  # each retina's state means, folded
    angles: Floats  # the angle that each state of the global ring stands for, in radians
    dissimilarities: Floats  # references x retinas
    mu: Floats
    sigma: Floats

    def z_scores(self, dissimilarities: Floats) -> Floats:
        return (dissimilarities - self.mu) / self.sigma


def statistics(dissimilarities: Floats, settings: Settings) -> tuple[Floats, Floats]:
    """Each retina's mu and sigma. A few samples say little, so both lean on what is usual."""
    own = dissimilarities.mean(axis=0)
    dimensions = np.full(settings.retinas, 2 * settings.radius)
    dimensions[GLOBAL] = settings.size
    mu = own + settings.level_share * (settings.usual_level * dimensions - own)
    squares = ((dissimilarities - own) ** 2).sum(axis=0)
    usual = settings.spread_weight * (settings.usual_spread * mu) ** 2
    variance = (squares + usual) / (len(dissimilarities) - 1 + settings.spread_weight)
    return mu, np.maximum(np.sqrt(variance), _LEAST_SIGMA)


def train_model(traces: Sequence[PenPath], settings: Settings, progress: Progress) -> RadonModel:
    if settings.correct_rotation:
        traces = straighten(traces, settings)
    zonings = [zone(trace, settings) for trace in traces]

    def train_retina(number: int) -> tuple[Ring, list[float]]:
        sequences = [observe(zoning.retina(number), settings) for zoning in zonings]
        ring = train_ring(sequences, settings)
        own = []
        for index, observations in enumerate(sequences):
            means = ring.without(index, observations) if settings.leave_one_out else ring.means
            own.append(align(observations, means, settings).dissimilarity)
        return ring, own

    retinas = range(settings.retinas)
    trained = list(in_parallel(train_retina, retinas, "Training the retinas", progress))
    rings = [ring for ring, _ in trained]
    dissimilarities = np.array([own for _, own in trained]).T
    return RadonModel(
        tuple(ring.means for ring in rings),
        state_angles(rings[GLOBAL]),
        dissimilarities,
        *statistics(dissimilarities, settings),
    )
