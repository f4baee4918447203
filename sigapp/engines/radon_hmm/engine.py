"""Engine `radon-hmm`."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np

from sigapp.arrays import Arrays, Bools, Floats
from sigapp.engines.base import Comparison, Engine, Tuning, in_fixed_order
from sigapp.engines.pen_path import PenPath, pen_path
from sigapp.engines.radon_hmm.ensemble import Ensemble
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.engines.radon_hmm.model import RadonModel, statistics, train_model
from sigapp.engines.radon_hmm.ring import align
from sigapp.engines.radon_hmm.rotation import likely_turns
from sigapp.engines.radon_hmm.selection import generate
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.sinogram import observe
from sigapp.engines.radon_hmm.zoning import GLOBAL, zone
from sigapp.errors import InputError
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent

_REVISION = 3


class RadonHmmEngine(Engine[RadonModel]):
    """Its measures are the retinas' z-scores, and its tuning is the selected ensemble."""

    name = "radon-hmm"
    min_references = 3

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.version = f"{_REVISION}-{crc32(repr(settings).encode()):08x}"

    def train(self, references: Sequence[Ink], progress: Progress = silent) -> RadonModel:
        if len(references) < self.min_references:
            raise InputError(f"Engine {self.name} needs {self.min_references} references or more.")
        return train_model(
            [pen_path(ink) for ink in in_fixed_order(references)], self.settings, progress
        )

    def compare(self, model: RadonModel, questioned: Ink, tuning: Tuning) -> Comparison:
        trace = pen_path(questioned)
        ensemble = Ensemble.from_tuning(tuning, self.settings)
        rotations = [0.0]
        if self.settings.correct_rotation:
            turns = likely_turns(trace, model.means[GLOBAL], model.angles, self.settings)
            rotations = [turn.degrees for turn in turns]
        readings = [self._read(model, trace, rotation, ensemble) for rotation in rotations]
        evidence = min(readings, key=lambda reading: float(reading.z_scores.mean()))
        score = float(ensemble.score(evidence.z_scores[None])[0])
        return Comparison(score, evidence.z_scores, evidence)

    def _read(
        self, model: RadonModel, trace: PenPath, rotation: float, ensemble: Ensemble
    ) -> RadonEvidence:
        zoning = zone(trace.turned(-rotation), self.settings)
        alignments = [
            align(observe(zoning.retina(number), self.settings), means, self.settings)
            for number, means in enumerate(model.means)
        ]
        z_scores = model.z_scores(np.array([each.dissimilarity for each in alignments]))
        paths = tuple(each.path for each in alignments)
        return RadonEvidence(trace, rotation, zoning, paths, z_scores, ensemble, model)

    def pack(self, model: RadonModel) -> Arrays:
        return {
            "global": model.means[GLOBAL],
            "local": np.stack(model.means[1:]),
            "angles": model.angles,
            "dissimilarities": model.dissimilarities,
        }

    def unpack(self, arrays: Arrays) -> RadonModel:
        own = arrays["dissimilarities"]
        means = (arrays["global"], *arrays["local"])
        return RadonModel(means, arrays["angles"], own, *statistics(own, self.settings))

    def tune(self, measures: Floats, genuine: Bools, false_accepts: float | None = None) -> Tuning:
        candidates = generate(measures, genuine, false_accepts)
        return candidates.ensemble(candidates.best()).to_tuning()

    def score(self, measures: Floats, tuning: Tuning) -> Floats:
        return Ensemble.from_tuning(tuning, self.settings).score(measures)


def create(**settings: Any) -> RadonHmmEngine:
    """The keywords are the fields of `Settings`."""
    return RadonHmmEngine(Settings(**settings))
