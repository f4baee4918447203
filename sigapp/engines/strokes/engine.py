"""The strokes engine."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sigapp.arrays import Arrays, Bools, Floats
from sigapp.assets import resource
from sigapp.engines.base import Comparison, Engine, Tuning
from sigapp.engines.strokes import scoring
from sigapp.engines.strokes.differences import BLENDED, PLACE, SLIP
from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.engines.strokes.explaining import alignments, mismatch
from sigapp.engines.strokes.framing import best_fit, reframed
from sigapp.engines.strokes.model import StrokesModel, learn
from sigapp.engines.strokes.network import Networks
from sigapp.engines.strokes.orientation import candidate_angles
from sigapp.engines.strokes.tracing import trace
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent


class StrokesEngine(Engine[StrokesModel]):
    name = "strokes"
    min_references = 1

    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self.version = f"4-{networks.digest}"

    def train(self, references: Sequence[Ink], progress: Progress = silent) -> StrokesModel:
        return learn(self.networks, references, progress)

    def compare(self, model: StrokesModel, questioned: Ink, tuning: Tuning) -> Comparison:
        path, gallery = trace(questioned), model.gallery
        fit = best_fit(self.networks, path, candidate_angles(path, model.outline), gallery)
        fit = reframed(self.networks, fit, gallery)
        seen, everyone = fit.seen, np.ones(len(model.references), bool)
        reading = scoring.read(seen, gallery, fit.matches, everyone)
        votes, vote_weights = scoring.judge(self.networks, reading, model.usual, model.overall)
        of_writer = np.append(model.level, model.length)

        def measures_without(off: Bools) -> Floats:
            kept = np.where(off, 1e-9, 1) * [seen.weights, vote_weights]
            kept /= kept.sum(axis=1, keepdims=True)
            return np.concatenate([reading.measures(kept[0]), [kept[1] @ votes], of_writer])

        measures = measures_without(np.zeros(len(votes), bool))
        own = np.hstack([model.own, np.tile(of_writer, (len(model.own), 1))])
        gains, found = scoring.weights_of(tuning), reading.differences
        excess = found[:, [BLENDED, SLIP]] - model.level[[0, 3]]
        evidence = StrokesEvidence(
            points=seen.points,
            mismatch=mismatch(model, reading),
            alignments=alignments(model, seen, fit.matches),
            rotation=float(np.degrees(fit.angle)),
            reference_scores=self.score(own, tuning),
            weights=seen.weights,
            contributions=seen.weights * (excess @ gains[[0, 3]]) + gains[4] * vote_weights * votes,
            cues={
                "Distance from the references' stroke": found[:, BLENDED],
                "The writer's own distance there": model.usual[reading.partners, BLENDED].mean(1),
                "Out of place": found[:, PLACE],
                "Slip along the stroke": found[:, SLIP],
                "Clear of foreign ink": seen.trust,
            },
            score_without=lambda off: float(self.score(measures_without(off), tuning)),
        )
        return Comparison(float(self.score(measures, tuning)), measures, evidence)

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
    return StrokesEngine(Networks(weights or resource("strokes.onnx")))
