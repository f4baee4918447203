"""Engine `gmm`."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.engines.base import Comparison, Engine, Tuning, in_fixed_order
from sigapp.engines.gmm.evidence import FeatureRow, GmmEvidence
from sigapp.engines.gmm.features import FEATURES, measure, to_model_scale
from sigapp.engines.gmm.model import Density, GmmModel
from sigapp.engines.gmm.orientation import likely_rotations, outline, reference_rotations
from sigapp.engines.gmm.settings import Settings
from sigapp.engines.pen_path import pen_path
from sigapp.errors import InputError
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent

_REVISION = 3


class GmmEngine(Engine[GmmModel]):
    name = "gmm"
    min_references = 3

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.version = f"{_REVISION}-{crc32(repr(settings).encode()):08x}"

    def train(self, references: Sequence[Ink], progress: Progress = silent) -> GmmModel:
        if len(references) < self.min_references:
            raise InputError(f"Engine {self.name} needs {self.min_references} references or more.")
        references = in_fixed_order(references)
        rotations = reference_rotations([outline(pen_path(ink)) for ink in references])
        samples, outlines = [], []
        for ink, rotation in zip(references, rotations, strict=True):
            upright = pen_path(ink).turned(-rotation)
            samples.append(to_model_scale(measure(upright, ink.dpi, self.settings)))
            outlines.append(outline(upright))
            progress("Measuring the references", len(samples), len(references))
        return GmmModel(np.array(samples), np.mean(outlines, axis=0), self.settings)

    def compare(self, model: GmmModel, questioned: Ink, tuning: Tuning) -> Comparison:
        rotations = likely_rotations(outline(pen_path(questioned)), model.outline)
        readings = [self._read(model, questioned, rotation) for rotation in rotations]
        return max(readings, key=lambda reading: reading.score)

    def _read(self, model: GmmModel, questioned: Ink, rotation: float) -> Comparison:
        upright = pen_path(questioned).turned(-rotation)
        values = to_model_scale(measure(upright, questioned.dpi, self.settings))
        profile = model.profile_for(values)
        log_likelihood = profile.density.log_likelihood(values)
        evidence = GmmEvidence(
            features=_feature_table(values, profile.density),
            rotation=rotation,
            components=len(profile.density.mixture.weights),
            log_likelihood=log_likelihood,
            soft_score=profile.soft_score(log_likelihood),
            threshold=profile.threshold,
            reference_scores=tuple(map(profile.soft_score, profile.reference_likelihoods)),
        )
        score = profile.standing(log_likelihood)
        return Comparison(score, np.array([score]), evidence)

    def pack(self, model: GmmModel) -> Arrays:
        return {"samples": model.samples, "outline": model.outline}

    def unpack(self, arrays: Arrays) -> GmmModel:
        return GmmModel(arrays["samples"], arrays["outline"], self.settings)


def _feature_table(values: Floats, density: Density) -> tuple[FeatureRow, ...]:
    rows = []
    for feature, value, mean, deviation, z_score in zip(
        FEATURES, values, density.mean, density.deviation, density.z_scores(values), strict=False
    ):
        if feature.relative:
            value, mean, deviation = np.exp(value), np.exp(mean), np.exp(mean) * deviation
        numbers = map(float, (value, mean, deviation, z_score))
        rows.append(FeatureRow(feature.name, feature.unit, *numbers))
    return tuple(rows)


def create(**settings: Any) -> GmmEngine:
    """The keywords are the fields of `Settings`, such as `components`."""
    return GmmEngine(Settings(**settings))
