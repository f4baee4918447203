"""The retinas that vote, their thresholds, and the vote as a continuous score."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.base import Tuning
from sigapp.engines.radon_hmm.settings import Settings


def majority(size: int) -> int:
    """The votes needed to accept: at least half."""
    return (size + 1) // 2


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Each retina accepts below its own tau; a table gives those that belong to each rho."""

    members: tuple[int, ...]
    rho: float  # the selected one, which is among `rhos`
    rhos: Floats  # rising
    taus: Floats  # retinas x rhos, rising strictly

    @classmethod
    def from_tuning(cls, tuning: Tuning, settings: Settings) -> Ensemble:
        """Without a tuning every retina votes at one tau, and rho is tau itself."""
        if tuning:
            rhos, taus = np.array(tuning["rhos"]), np.array(tuning["taus"])
            return cls(tuple(tuning["members"]), tuning["rho"], rhos, taus)
        rhos = settings.threshold + np.arange(2.0)
        taus = np.tile(rhos, (settings.retinas, 1))
        return cls(tuple(range(settings.retinas)), settings.threshold, rhos, taus)

    def to_tuning(self) -> Tuning:
        tables = {"rhos": self.rhos.tolist(), "taus": self.taus.tolist()}
        return {"members": list(self.members), "rho": self.rho, **tables}

    @property
    def thresholds(self) -> Floats:
        """Every retina's tau at the selected rho."""
        return self.taus[:, int(np.searchsorted(self.rhos, self.rho))]

    def score(self, z_scores: Floats) -> Floats:
        """By how much rho could fall before the vote is lost: positive just when it accepts."""
        rhos = np.array([self._rho(member, z_scores[:, member]) for member in self.members])
        return np.asarray(self.rho - np.sort(rhos, axis=0)[majority(len(self.members)) - 1])

    def _rho(self, retina: int, z_scores: Floats) -> Floats:
        """The table continues in a straight line at both ends, so that scores never tie."""
        taus, rhos = self.taus[retina], self.rhos
        beyond = z_scores - np.minimum(np.maximum(z_scores, taus[0]), taus[-1])
        slope = (rhos[-1] - rhos[0]) / (taus[-1] - taus[0])
        return np.asarray(np.interp(z_scores, taus, rhos) + slope * beyond)
