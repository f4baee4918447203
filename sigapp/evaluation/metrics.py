"""Error rates and costs. Higher scores are more genuine, and a score at a threshold is accepted."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import isotonic_regression

from sigapp.arrays import Floats, Ints

_RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Roc:
    """The errors at each distinct score as a threshold, and at one above them all."""

    thresholds: Floats
    false_accepts: Floats  # falling from 1 to 0
    false_rejects: Floats  # rising from 0 to 1

    @property
    def equal_error_rate(self) -> float:
        """Where the two rates cross, on the line between the thresholds on either side."""
        return float(np.interp(0, self.false_rejects - self.false_accepts, self.false_rejects))

    @property
    def equal_error_threshold(self) -> float:
        closest = np.argmin(np.abs(self.false_rejects - self.false_accepts))
        return float(self.thresholds[closest])


class _Ranking:
    """Two sets of scores sorted once, to be weighed in many ways."""

    def __init__(self, genuine: Floats, forged: Floats) -> None:
        self.levels, ranks = np.unique(np.concatenate([genuine, forged]), return_inverse=True)
        self._genuine, self._forged = ranks[: len(genuine)], ranks[len(genuine) :]

    def shares(
        self, genuine_weights: Floats | None = None, forged_weights: Floats | None = None
    ) -> tuple[Floats, Floats]:
        """The share of each set at each level."""
        genuine = np.bincount(self._genuine, genuine_weights, len(self.levels))
        forged = np.bincount(self._forged, forged_weights, len(self.levels))
        return genuine / genuine.sum(), forged / forged.sum()

    def roc(self, genuine: Floats, forged: Floats) -> Roc:
        thresholds = np.append(self.levels, np.nextafter(self.levels[-1], np.inf))
        accepted = np.append(np.cumsum(forged[::-1])[::-1], 0)
        return Roc(thresholds, accepted, np.append(0, np.cumsum(genuine)))

    def pooled(self) -> tuple[Floats, Floats]:
        """The shares after merging neighbouring levels until the genuine ones' part only rises."""
        genuine, forged = self.shares()
        both = genuine + forged
        starts = isotonic_regression(genuine / both, weights=both).blocks[:-1]
        return np.add.reduceat(genuine, starts), np.add.reduceat(forged, starts)


def roc(
    genuine: Floats,
    forged: Floats,
    genuine_weights: Floats | None = None,
    forged_weights: Floats | None = None,
) -> Roc:
    ranking = _Ranking(genuine, forged)
    return ranking.roc(*ranking.shares(genuine_weights, forged_weights))


def equal_error_rate(genuine: Floats, forged: Floats) -> float:
    return roc(genuine, forged).equal_error_rate


def convex_hull_eer(genuine: Floats, forged: Floats) -> float:
    """The equal error rate of the ROC's convex hull, which is never above the plain one."""
    ranking = _Ranking(genuine, forged)
    return ranking.roc(*ranking.pooled()).equal_error_rate


def resampled_eers(
    genuine: Floats,
    forged: Floats,
    genuine_writers: Ints,
    forged_writers: Ints,
    rng: np.random.Generator,
) -> Floats:
    """The bootstrap over whole writers, since one writer's errors come together."""
    ranking = _Ranking(genuine, forged)
    writers = int(max(genuine_writers.max(), forged_writers.max())) + 1
    rates: list[float] = []
    while len(rates) < _RESAMPLES:
        times = np.bincount(rng.integers(writers, size=writers), minlength=writers).astype(float)
        weights = times[genuine_writers], times[forged_writers]
        if weights[0].any() and weights[1].any():
            rates.append(ranking.roc(*ranking.shares(*weights)).equal_error_rate)
    return np.array(rates)


def cost_in_bits(log10_lrs: Floats) -> Floats:
    """What each ratio costs if the signature is genuine; negate the ratios of forgeries."""
    return np.asarray(np.logaddexp(0, -np.log(10) * log10_lrs) / np.log(2))


def cllr(genuine: Floats, forged: Floats) -> float:
    """The cost of log10 ratios: 0 for perfect ones, 1 for ones that say nothing."""
    return float(cost_in_bits(genuine).mean() + cost_in_bits(-forged).mean()) / 2


def min_cllr(genuine: Floats, forged: Floats) -> float:
    """The cost left after the best rising map from these very scores to ratios."""
    shares = _Ranking(genuine, forged).pooled()
    both = shares[0] + shares[1]
    return float(sum(s[s > 0] @ np.log2(both[s > 0] / s[s > 0]) for s in shares)) / 2
