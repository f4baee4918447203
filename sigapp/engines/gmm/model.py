"""A writer's profile: z-scores, the mixture over them, and the three layers of the decision."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.gmm.features import FEATURES, SHAPE_FEATURES
from sigapp.engines.gmm.mixture import Mixture, fit_mixture
from sigapp.engines.gmm.settings import Settings

_USUAL_SPREADS = np.array([feature.usual_spread for feature in FEATURES])
_LARGEST_SIZE_Z = 2.5  # so that a file which misstates its resolution cannot decide the matter


@dataclass(frozen=True, eq=False)
class Density:
    mean: Floats
    deviation: Floats
    mixture: Mixture

    def z_scores(self, values: Floats) -> Floats:
        return (values[..., : len(self.mean)] - self.mean) / self.deviation

    def log_likelihood(self, values: Floats) -> float:
        """Layer one."""
        z_scores = self.z_scores(values)
        sizes = z_scores[len(SHAPE_FEATURES) :]
        np.clip(sizes, -_LARGEST_SIZE_Z, _LARGEST_SIZE_Z, out=sizes)
        return float(self.mixture.log_likelihood(z_scores[None])[0])


def fit_density(samples: Floats, settings: Settings) -> Density:
    count, features = samples.shape
    mean = samples.mean(axis=0)
    usual = settings.usual_weight * _USUAL_SPREADS[:features] ** 2
    squares = ((samples - mean) ** 2).sum(axis=0)
    deviation = np.sqrt((squares + usual) / (count - 1 + settings.usual_weight))
    components = max(1, min(settings.components, count // settings.references_per_component))
    return Density(mean, deviation, fit_mixture((samples - mean) / deviation, components))


@dataclass(frozen=True, eq=False)
class Profile:
    density: Density
    reference_likelihoods: Floats  # each reference on a density fitted to the others

    def standing(self, log_likelihood: float) -> float:
        """The log-likelihood on one scale for all writers: 0 is typical, and lower is worse."""
        # Under a single Gaussian this is the mean squared z-score, whose expected value is 1.
        mean_square = -2 * log_likelihood / len(self.density.mean) - np.log(2 * np.pi)
        return float(np.arcsinh(1 - mean_square))

    def soft_score(self, log_likelihood: float) -> float:
        """Layer two: between 0 and 1."""
        return float(0.5 + 0.5 * np.tanh(self.standing(log_likelihood)))

    @property
    def threshold(self) -> float:
        """Layer three: the lowest soft score among the references."""
        return self.soft_score(float(self.reference_likelihoods.min()))


def fit_profile(samples: Floats, settings: Settings) -> Profile:
    own = [
        fit_density(np.delete(samples, index, axis=0), settings).log_likelihood(sample)
        for index, sample in enumerate(samples)
    ]
    return Profile(fit_density(samples, settings), np.array(own))


@dataclass(frozen=True, eq=False)
class GmmModel:
    samples: Floats  # references x features, on the model's scale
    outline: Floats  # the references' mean, for turning a questioned signature
    settings: Settings

    @cached_property
    def shape_profile(self) -> Profile:
        return fit_profile(self.samples[:, : len(SHAPE_FEATURES)], self.settings)

    @cached_property
    def sized_profile(self) -> Profile:
        return fit_profile(self.samples, self.settings)

    def profile_for(self, values: Floats) -> Profile:
        """Physical size counts only if it is known of every signature involved."""
        sized = np.isfinite(values).all() and np.isfinite(self.samples).all()
        return self.sized_profile if sized else self.shape_profile
