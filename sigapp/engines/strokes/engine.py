"""The strokes engine."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sigapp.arrays import Arrays, Bools, Floats
from sigapp.assets import resource
from sigapp.engines.base import Comparison, Engine, Tuning
from sigapp.engines.strokes import scoring
from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.engines.strokes.explaining import alignments, mismatch
from sigapp.engines.strokes.model import StrokesModel, best_fit, learn
from sigapp.engines.strokes.network import Network
from sigapp.engines.strokes.orientation import candidate_angles
from sigapp.engines.strokes.tracing import trace
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent


class StrokesEngine(Engine[StrokesModel]):
    name = "strokes"
    min_references = 1

    def __init__(self, network: Network) -> None:
        self.network = network
        self.version = f"3-{network.digest}"

    def train(self, references: Sequence[Ink], progress: Progress = silent) -> StrokesModel:
        return learn(self.network, [trace(ink) for ink in references], progress)

    def compare(self, model: StrokesModel, questioned: Ink, tuning: Tuning) -> Comparison:
        path, gallery = trace(questioned), model.gallery
        angles = candidate_angles(path, model.outline)
        angle, seen, matches = best_fit(self.network, path, angles, gallery)
        everyone = np.ones(len(model.references), bool)
        # The questioned signature first, then each reference as if it were questioned.
        rows = np.vstack([scoring.measure(seen, gallery, matches, everyone), model.own])
        measures = np.hstack([rows, np.broadcast_to(model.level, rows.shape)])
        scores = self.score(measures, tuning)
        evidence = StrokesEvidence(
            points=seen.points,
            mismatch=mismatch(model, matches),
            alignments=alignments(model, seen, matches),
            rotation=float(np.degrees(angle)),
            reference_scores=scores[1:],
        )
        return Comparison(float(scores[0]), measures[0], evidence)

    def tune(self, measures: Floats, genuine: Bools, false_accepts: float | None = None) -> Tuning:
        return scoring.tune(measures, genuine)

    def score(self, measures: Floats, tuning: Tuning) -> Floats:
        return scoring.score(measures, tuning)

    def pack(self, model: StrokesModel) -> Arrays:
        return model.pack()

    def unpack(self, arrays: Arrays) -> StrokesModel:
        return StrokesModel.unpack(arrays)


def create(weights: Path | None = None) -> StrokesEngine:
    """With the shipped network, or with one that was fitted on other writers."""
    return StrokesEngine(Network.load(weights or resource("strokes.npz")))
