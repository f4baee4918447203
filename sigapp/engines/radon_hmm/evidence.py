"""What the Radon-HMM engine saw. Retina 0 is the global one; the others follow row by row."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Bools, Floats, Ints
from sigapp.engines.pen_path import PenPath
from sigapp.engines.radon_hmm.ensemble import Ensemble, majority
from sigapp.engines.radon_hmm.model import RadonModel
from sigapp.engines.radon_hmm.sinogram import decimate, observe, radon, whole_turn
from sigapp.engines.radon_hmm.zoning import Retina, Zoning


@dataclass(frozen=True, eq=False)
class Sinograms:
    """The stages of one retina's observations. Each has a row for each angle."""

    retina: Retina
    raw: Floats  # half a turn
    decimated: Floats  # half a turn, without zeros and stretched
    final: Floats  # the whole turn, normalised


def sinograms(zoning: Zoning, number: int) -> Sinograms:
    """Too large to keep with every result, so made on request by the code that scored them."""
    retina, settings = zoning.retina(number), zoning.settings
    raw = radon(retina, settings)
    final = whole_turn(observe(retina, settings))
    return Sinograms(retina, raw, decimate(raw, retina.dimension), final)


@dataclass(frozen=True, eq=False)
class RadonEvidence:
    trace: PenPath  # the questioned signature as it lay on the page
    rotation: float  # degrees by which it lay anticlockwise of the references
    zoning: Zoning  # after turning it back
    paths: tuple[Ints, ...]  # each retina's Viterbi path
    z_scores: Floats  # lower is more like the references
    ensemble: Ensemble
    model: RadonModel

    @property
    def votes(self) -> Bools:
        """Whether each retina accepts. Only those of the ensemble's members count."""
        return self.z_scores < self.ensemble.thresholds

    @property
    def votes_for(self) -> int:
        return int(np.count_nonzero(self.votes[list(self.ensemble.members)]))

    @property
    def accepted(self) -> bool:
        """The paper's decision."""
        return self.votes_for >= majority(len(self.ensemble.members))

    @property
    def summary(self) -> str:
        size = len(self.ensemble.members)
        return f"{self.votes_for} of {size} voting retinas accept; {majority(size)} are needed."

    @property
    def reference_z_scores(self) -> Floats:
        """References x retinas."""
        return self.model.z_scores(self.model.dissimilarities)

    def state_means(self, number: int) -> Floats:
        """A row for each state; index it with the retina's path to get what the model expected."""
        return whole_turn(self.model.means[number])
