"""The strokes engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.assets import resource
from sigapp.engines.base import Comparison, Engine, Tuning
from sigapp.engines.strokes.evidence import Alignment, StrokesEvidence
from sigapp.engines.strokes.matching import Gallery
from sigapp.engines.strokes.network import Network, Retinas
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.tracing import Trace, trace
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class StrokesModel:
    references: tuple[Retinas, ...]
    outline: Floats
    distances: Floats

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.references)


class StrokesEngine(Engine[Trace, StrokesModel]):
    name = "strokes"
    min_references = 1

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.version = f"1-{network.digest}"

    def describe(self, ink: Ink) -> Trace:
        return trace(ink)

    def train(self, references: Sequence[Ink], progress: Progress = silent) -> StrokesModel:
        progress("Training", 0, 1)
        traces = [trace(ink) for ink in references]
        target = outline(traces)
        traces = [each.turned(candidate_angles(each, target)[0]) for each in traces]
        seen = tuple(self.network.look(each) for each in traces)
        gallery = Gallery(seen)
        distances = np.array([gallery.match(each).distances for each in seen])
        return StrokesModel(seen, outline(traces), distances)

    def compare(self, model: StrokesModel, questioned: Ink, tuning: Tuning) -> Comparison:
        path, count = trace(questioned), len(model.references)
        angles = candidate_angles(path, model.outline)
        looks = [(angle, self.network.look(path.turned(angle))) for angle in angles]
        options = [(angle, seen, model.gallery.match(seen)) for angle, seen in looks]
        angle, seen, matches = min(options, key=lambda option: option[2].distances.mean())
        level = model.distances.sum() / (count * (count - 1)) if count > 1 else 0.5
        score = float(
            30 * (0.2 + 0.62 * level - np.sort(matches.distances)[: -(-count // 2)].mean())
        )
        alignments = []
        for index, reference in enumerate(model.references):
            first, last = model.gallery.starts[index : index + 2]
            partners = matches.partners[:, index] - first
            source = np.column_stack([seen.points, np.ones(len(partners))])
            affine = np.linalg.lstsq(source, reference.points[partners])[0].T
            missing = np.clip(matches.backward[first:last] - level + 0.1, 0, 1)
            distance = float(matches.distances[index])
            alignments.append(Alignment(reference.points, missing, partners, affine, distance))
        mismatch = np.clip(2 * (matches.forward.min(axis=1) - level + 0.2), 0, 1)
        own = 30 * (0.2 + 0.7 * level - model.distances.sum(axis=1) / max(count - 1, 1))
        evidence = StrokesEvidence(
            seen.points,
            mismatch,
            tuple(alignments),
            float(np.degrees(angle)),
            own[: count * (count > 1)],
        )
        return Comparison(score, np.array([score]), evidence)

    def pack(self, model: StrokesModel) -> Arrays:
        parts = {
            name: np.concatenate([getattr(each, name) for each in model.references])
            for name in ("descriptors", "weights", "points")
        }
        return parts | {
            "starts": model.gallery.starts,
            "outline": model.outline,
            "distances": model.distances,
        }

    def unpack(self, arrays: Arrays) -> StrokesModel:
        parts = [
            np.split(arrays[n], arrays["starts"][1:-1])
            for n in ("descriptors", "weights", "points")
        ]
        return StrokesModel(tuple(map(Retinas, *parts)), arrays["outline"], arrays["distances"])


def create(weights: Path | None = None) -> StrokesEngine:
    """With the shipped network, or with one that was fitted on other writers."""
    return StrokesEngine(Network.load(weights or resource("strokes.npz")))
