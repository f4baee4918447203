"""A diagonal Gaussian mixture that stays sound on a handful of samples.

The samples are z-scores, so a variance of 1 is that of the writer as a whole. Each component is
drawn towards that overall Gaussian, which keeps it from collapsing on a few samples.
"""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats

_PRIOR_SAMPLES = 4.0
_MOST_ITERATIONS = 50
_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    means: Floats  # components x features
    variances: Floats

    def log_joint(self, samples: Floats) -> Floats:
        """Samples x components: the log of the weight times the density."""
        squares = (samples[:, None] - self.means) ** 2 / self.variances
        log_densities = -0.5 * (squares + np.log(2 * np.pi * self.variances)).sum(axis=2)
        return np.asarray(np.log(self.weights) + log_densities)

    def log_likelihood(self, samples: Floats) -> Floats:
        return np.asarray(np.logaddexp.reduce(self.log_joint(samples), axis=1))


def _maximise(samples: Floats, responsibilities: Floats) -> Mixture:
    counts = responsibilities.sum(axis=0)[:, None]
    means = responsibilities.T @ samples / (counts + 1)
    squares = np.einsum("sc,scf->cf", responsibilities, (samples[:, None] - means) ** 2)
    overall = 1 - samples.var(axis=0)  # the part of the variance that these samples do not show
    variances = (squares + counts * np.maximum(overall, 0) + _PRIOR_SAMPLES) / (
        counts + _PRIOR_SAMPLES
    )
    weights = counts[:, 0] + 1
    return Mixture(weights / weights.sum(), means, variances)


def fit_mixture(samples: Floats, components: int) -> Mixture:
    """Expectation-maximisation, started from equal slices along the samples' main axis.

    The paper starts at random; a verdict should not change from one training to the next.
    """
    axis = np.linalg.svd(samples, full_matrices=False)[2][0]
    ranks = np.argsort(np.argsort(samples @ (axis * np.sign(axis.sum()))))
    responsibilities = np.eye(components)[ranks * components // len(samples)]
    for _ in range(_MOST_ITERATIONS):
        mixture = _maximise(samples, responsibilities)
        joint = mixture.log_joint(samples)
        previous = responsibilities
        responsibilities = np.exp(joint - np.logaddexp.reduce(joint, axis=1, keepdims=True))
        if np.abs(responsibilities - previous).max() < _TOLERANCE:
            break
    return mixture
