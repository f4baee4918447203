"""From matches to the few measures of a comparison, and from those to its score."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from sigapp.arrays import Bools, Floats, Ints
from sigapp.engines.base import Tuning
from sigapp.engines.strokes.differences import (
    BLENDED,
    MOST_FORMS,
    SLIP,
    blend_shares,
    differences,
    for_the_judge,
    slips,
    votes,
)
from sigapp.engines.strokes.matching import Gallery, Matches
from sigapp.engines.strokes.network import Networks, Retinas

REFERENCE_SHARPNESS = 15.0
"""A signature need only be like some of the references, so the nearer ones count for more."""

# For the five measures, the writer's own level in four, the signature's length, and a constant.
_UNTUNED = np.array([-2.0, -4, -4, 0, 6, 1, 5, 2, 0, 0, 0.3])
# The measures go together, so a free fit could reward distance, and pass what it never met.
_SIGNS = [(None, 0)] * 4 + [(0, None)] * 5 + [(None, None)] * 2
_PULL_TO_UNTUNED = 0.02


@dataclass(frozen=True, eq=False)
class Reading:
    """One signature against some references, before the judge has seen it."""

    seen: Retinas
    partners: Ints  # retinas x forms, counted through the gallery
    differences: Floats  # a row for each retina
    lacking: float  # the distance of the references' strokes from these
    trait_cost: float

    def measures(self, weights: Floats) -> Floats:
        """The distance of the strokes from blends of the references', that of theirs from these,
        the cost of the traits, and the slip; with these weights for the retinas."""
        blended, slip = weights @ self.differences[:, [BLENDED, SLIP]]
        return np.array([blended, self.lacking, self.trait_cost, slip])


def read(seen: Retinas, gallery: Gallery, matches: Matches, among: Bools) -> Reading:
    partners = matches.partners[:, among]
    if partners.shape[1] > MOST_FORMS:
        nearest = np.argsort(matches.forward[:, among], axis=1, kind="stable")[:, :MOST_FORMS]
        partners = np.take_along_axis(partners, nearest, axis=1)
    offsets = gallery.descriptors.take(partners, axis=0) - seen.descriptors[:, None]
    slip = slips(seen.places, gallery.places.take(partners, axis=0))
    nearness = np.exp(-REFERENCE_SHARPNESS * matches.backward_means[among]).mean()
    return Reading(
        seen,
        partners,
        differences(np, offsets, blend_shares(offsets), slip),
        float(-np.log(nearness + 1e-30) / REFERENCE_SHARPNESS),
        float(_trait_costs(seen, gallery)[among].mean()),
    )


def judge(
    networks: Networks, reading: Reading, usual: Floats, overall: Floats
) -> tuple[Floats, Floats]:
    """Each retina's vote and its weight, given the writer's own differences at each retina."""
    seen = reading.seen
    shown = for_the_judge(np, reading.differences, usual, overall, seen.context, reading.partners)
    return votes(np, networks.judge(shown=shown), seen.weights)


def pair_distances(seen: Retinas, gallery: Gallery, matches: Matches) -> Floats:
    return matches.distances + _trait_costs(seen, gallery)


def _trait_costs(seen: Retinas, gallery: Gallery) -> Floats:
    laboured, variable = gallery.traits.T
    costs: Floats = (seen.traits[0] - laboured) + (seen.traits[1] + variable)
    return costs


def weights_of(tuning: Tuning) -> Floats:
    return np.asarray(tuning.get("weights", _UNTUNED))


def score(measures: Floats, tuning: Tuning) -> Floats:
    weights = weights_of(tuning)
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

    return {"weights": minimize(cost, _UNTUNED, jac=True, bounds=_SIGNS).x.round(4).tolist()}
