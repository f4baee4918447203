"""From matches to the few measures of a comparison, and from those to its score."""

import numpy as np
lazy from scipy.optimize import minimize

from sigapp.arrays import Bools, Floats
from sigapp.engines.base import Tuning
from sigapp.engines.strokes.blending import blend
from sigapp.engines.strokes.matching import Gallery, Matches
from sigapp.engines.strokes.network import Retinas

# A stroke need only be like some of the references, so the nearer ones count for more.
STROKE_SHARPNESS = 6.0
REFERENCE_SHARPNESS = 15.0

_MOST_FORMS = 12  # of a stroke that are blended, so that cost stays linear in the references
_NEIGHBOUR_GAP = 12.0  # retinas further apart than this are on different strokes
_WORST_SLIP = 8.0

# For the measures, the references' own, and a constant. Tuning starts from these.
_UNTUNED = np.array([-11.5, -9.0, -20.0, -6.0, 10.0, 5.5, 9.0, 1.5, 5.5])
_PULL_TO_UNTUNED = 0.02


def soft_minimum(distances: Floats, sharpness: float) -> Floats:
    """Over the last axis: between the mean and the least, and no smaller for having more."""
    least: Floats = -np.log(np.exp(-sharpness * distances).mean(axis=-1) + 1e-30) / sharpness
    return least


def pair_distances(seen: Retinas, gallery: Gallery, matches: Matches) -> Floats:
    return matches.distances + _trait_costs(seen, gallery)


def _trait_costs(seen: Retinas, gallery: Gallery) -> Floats:
    laboured, variable = gallery.traits.T
    costs: Floats = (seen.traits[0] - laboured) + (seen.traits[1] + variable)
    return costs


def measure(seen: Retinas, gallery: Gallery, matches: Matches, among: Bools) -> Floats:
    """Against the references chosen by `among`: the distance of the strokes from blends of theirs,
    that of their strokes from these, the cost of the traits, and the slip."""
    nearest = np.argsort(matches.forward[:, among], axis=1)[:, :_MOST_FORMS]
    partners = np.take_along_axis(matches.partners[:, among], nearest, axis=1)
    trust = np.exp(-REFERENCE_SHARPNESS * matches.distances[among]) + 1e-30
    return np.array([
        seen.weights @ blend(seen.descriptors, gallery.descriptors, partners)[0],
        soft_minimum(matches.backward_means[among], REFERENCE_SHARPNESS),
        _trait_costs(seen, gallery)[among].mean(),
        _slips(seen, gallery, matches)[among] @ trust / trust.sum(),
    ])  # fmt: skip


def _slips(seen: Retinas, gallery: Gallery, matches: Matches) -> Floats:
    """From 0 to 1 for each reference: how far neighbouring retinas' matches drift apart."""
    here, there = seen.places.view(np.complex64), gallery.places.view(np.complex64)[:, 0]
    shifts = there[matches.partners] - here
    neighbours = (np.abs(here[2:] - here[:-2])[:, 0] < _NEIGHBOUR_GAP) + np.float32(1e-6)
    slips = np.minimum(np.abs(shifts[2:] - shifts[:-2]) / _WORST_SLIP, 1)
    return np.asarray(neighbours @ slips / neighbours.sum())


def score(measures: Floats, tuning: Tuning) -> Floats:
    weights = np.asarray(tuning.get("weights", _UNTUNED))
    return np.asarray(measures @ weights[:-1] + weights[-1])


def tune(measures: Floats, genuine: Bools) -> Tuning:
    """Logistic regression in log10 odds, held near the untuned weights when data are few."""
    terms = np.column_stack([measures, np.ones(len(measures))]) * np.log(10)
    counts = np.where(genuine, genuine.sum(), (~genuine).sum())
    shares = len(genuine) / (2 * counts)
    pull = _PULL_TO_UNTUNED * np.append(np.full(measures.shape[1], 10.0), 0.01)

    def cost(weights: Floats) -> tuple[float, Floats]:
        against = np.where(genuine, -1, 1)
        margins, moved = against * (terms @ weights), weights - _UNTUNED
        slopes = shares * against * (1 + np.tanh(margins / 2)) / 2
        total = shares @ np.logaddexp(0, margins) + pull @ moved**2 / 2
        return float(total), slopes @ terms + pull * moved

    return {"weights": minimize(cost, _UNTUNED, jac=True).x.round(4).tolist()}
