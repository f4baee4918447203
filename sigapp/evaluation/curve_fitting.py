"""Fits the curve from score to ratio, and holds it to what the writers can vouch for."""

from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.optimize import minimize

from sigapp.arrays import Floats, Ints
from sigapp.evaluation.metrics import cost_in_bits, roc
from sigapp.verdict.curve import Curve
from sigapp.verdict.scale import MAX_LOG10_LR, Band

MAX_FALSE_ACCEPTS = 0.01
MAX_FALSE_REJECTS = 0.015
MAX_RANDOM_ACCEPTS = 0.001

_AIM = 0.85  # the share of each limit that the fitted writers may use; new ones will differ
_CAUTION = 1.6  # the standard errors, counted in writers, by which a verdict's threshold recedes
_KINSHIP = 0.2  # how far one writer's errors go together, as a correlation
_TURN = 0.4  # the log10 ratio within which the curve changes slope
_SMALLEST_CAP = 0.05


@dataclass(frozen=True, eq=False)
class Scores:
    """The scores of one kind of signature."""

    values: Floats
    weights: Floats  # summing to 1
    writers: Ints

    def __neg__(self) -> Scores:
        return replace(self, values=-self.values)

    @property
    def spread(self) -> float:
        """The standard deviation of a normal with the same middle four fifths."""
        return max((self.quantile(0.9) - self.quantile(0.1)) / 2.56, 1e-6)

    @property
    def effective_writers(self) -> float:
        return float(1 / np.square(np.bincount(self.writers, self.weights)).sum())

    @property
    def effective_size(self) -> float:
        """As many independent signatures would tell as much."""
        samples = float(1 / np.square(self.weights).sum())
        return 1 / (_KINSHIP / self.effective_writers + (1 - _KINSHIP) / samples)

    def quantile(self, share: float) -> float:
        return float(np.quantile(self.values, share, weights=self.weights, method="inverted_cdf"))

    def rarely_reached(self, limit: float) -> float:
        """A score that no more than this share of new writers' signatures should reach."""
        # The spread is itself estimated from these writers, which costs two of them.
        standard_error = self.spread / float(np.sqrt(max(self.effective_writers - 2, 0.5)))
        return self.quantile(1 - _AIM * limit) + _CAUTION * standard_error


def fit_curve(
    genuine: Scores,
    skilled: Scores,
    random: Scores | None,
    reject: float,
    false_accepts: float | None = None,
) -> Curve:
    """The curve of least cost, flattened where the default band would let too many errors by.

    No score above `reject` accuses anyone.
    """
    curve = _cheapest(genuine, skilled, -_cap(-skilled, -genuine), _cap(genuine, skilled))
    accept = skilled.rarely_reached(min(false_accepts or 1, MAX_FALSE_ACCEPTS))
    if random:
        accept = max(accept, random.rarely_reached(MAX_RANDOM_ACCEPTS))
    curve = _flattened(curve, "rise", accept, Band().upper)
    if reject == -np.inf:
        return replace(curve, floor=max(curve.floor, 0.99 * Band().lower))
    return _flattened(curve, "fall", reject, Band().lower)


def _cap(supported: Scores, other: Scores) -> float:
    """The largest ratio of the two upper tails, had one more signature gone the wrong way."""
    tails = roc(supported.values, other.values, supported.weights, other.weights)
    ratio = np.max((1 - tails.false_rejects) / (tails.false_accepts + 1 / other.effective_size))
    return float(np.clip(np.log10(ratio), _SMALLEST_CAP, MAX_LOG10_LR))


def _cheapest(genuine: Scores, skilled: Scores, floor: float, ceiling: float) -> Curve:
    high, low = genuine.quantile(0.5), skilled.quantile(0.5)
    spread = float(np.hypot(genuine.spread, skilled.spread) / np.sqrt(2))
    # That of two normals, and the steepest allowed: a steeper one follows the chance overlap of
    # these writers, and makes much of the noise between two scans of one signature.
    usual_slope = max((high - low) / spread, 0.1) / spread / np.log(10)

    def curve_of(steps: Floats) -> Curve:
        rise, fall = (usual_slope * np.exp(steps[1:])).tolist()
        centre = (high + low) / 2 + spread * float(steps[0])
        return Curve(centre, rise, fall, _TURN / max(rise, fall), floor, ceiling)

    def cost(steps: Floats) -> float:
        curve = curve_of(steps)
        return float(
            genuine.weights @ cost_in_bits(curve(genuine.values))
            + skilled.weights @ cost_in_bits(-curve(skilled.values))
        )

    slopes = (-5.0, 0.0)
    return curve_of(minimize(cost, np.zeros(3), bounds=[(None, None), slopes, slopes]).x)


def _flattened(curve: Curve, slope: str, score: float, edge: float) -> Curve:
    """Lessen one slope until this score falls short of this edge of the band."""
    while curve(score) / edge >= 1:
        curve = replace(curve, **{slope: getattr(curve, slope) * 0.99})
    return curve
