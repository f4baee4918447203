"""A writer as the strokes engine knows them: references in one frame, and how they vary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.engines.strokes.matching import Gallery, Matches
from sigapp.engines.strokes.network import Network, Retinas
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.scoring import STROKE_SHARPNESS, measure, pair_distances, soft_minimum
from sigapp.engines.strokes.tracing import Trace
from sigapp.progress import Progress, in_parallel

_PANEL = 16  # each reference is compared with at most this many, so that cost stays linear
# A typical writer's figures stand in for those of a lone reference.
_TYPICAL_LEVEL, _TYPICAL_AT_A_RETINA = np.array([0.55, 0.745, -0.23, 0.39]), 0.75
_BY_RETINA = ("descriptors", "weights", "places", "points")


@dataclass(frozen=True, eq=False)
class StrokesModel:
    references: tuple[Retinas, ...]
    outline: Floats
    own: Floats  # each reference's measures against the others; empty with just one
    usual: Floats  # at each retina of the references, its distance to the others
    distances: Floats  # from each reference to each of the panel; NaN to itself

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.references)

    @cached_property
    def level(self) -> Floats:
        """The writer's natural variation. An odd reference or two do not move it far."""
        if not len(self.own):
            return _TYPICAL_LEVEL
        trimmed = (len(self.own) + 1) // 5
        return np.asarray(np.sort(self.own, axis=0)[trimmed : len(self.own) - trimmed].mean(axis=0))

    def pack(self) -> Arrays:
        arrays = {
            name: np.concatenate([getattr(each, name) for each in self.references])
            for name in _BY_RETINA
        }
        return arrays | {
            "descriptors": arrays["descriptors"].astype(np.float16),
            "traits": self.gallery.traits,
            "starts": self.gallery.starts,
            "outline": self.outline,
            "own": self.own,
            "usual": self.usual,
            "distances": self.distances,
        }

    @classmethod
    def unpack(cls, arrays: Arrays) -> StrokesModel:
        cuts = arrays["starts"][1:-1]
        parts = [np.split(arrays[name].astype(np.float32), cuts) for name in _BY_RETINA]
        references = tuple(map(Retinas, *parts, arrays["traits"], strict=False))
        return cls(references, *(arrays[name] for name in ("outline", "own", "usual", "distances")))


def best_fit(
    network: Network, trace: Trace, angles: Sequence[float], gallery: Gallery
) -> tuple[float, Retinas, Matches]:
    """The signature at whichever of the angles brings it closest to the gallery."""
    looks = [(angle, network.look(trace.turned(angle))) for angle in angles]
    fits = [(angle, seen, gallery.match(seen)) for angle, seen in looks]
    return min(fits, key=lambda fit: fit[2].distances.mean())


def shared_frame(network: Network, traces: Sequence[Trace]) -> list[Trace]:
    """The signatures turned to lie alike, the way that most of them lay already."""
    if len(traces) == 1:
        return list(traces)
    outlines = np.array([outline([trace]).ravel() for trace in traces])
    outlines /= np.linalg.norm(outlines, axis=1, keepdims=True) + 1e-9
    anchor = traces[int(np.argmax((outlines @ outlines.sum(axis=0)).round(4)))]
    target, gallery = outline([anchor]), Gallery([network.look(anchor)])

    def rough_angle(trace: Trace) -> float:
        angles = candidate_angles(trace, target)
        return best_fit(network, trace, angles, gallery)[0] if len(angles) > 1 else angles[0]

    rough = np.array([rough_angle(trace) for trace in traces])
    # Of two, the middle would be an angle at which neither lay.
    rough -= np.median(rough) if len(traces) % 2 else np.median([0, *rough])
    turned = [trace.turned(angle) for trace, angle in zip(traces, rough, strict=True)]
    # A questioned signature is turned onto all the references, so each of them must be too.
    target = outline(turned)
    nudges = [min(candidate_angles(trace, target), key=abs) for trace in turned]
    return [t.turned(a) if abs(a) < 0.3 else t for t, a in zip(turned, nudges, strict=True)]


def learn(network: Network, traces: Sequence[Trace], progress: Progress) -> StrokesModel:
    def look(trace: Trace) -> Retinas:
        seen = network.look(trace)
        # Rounded as the library stores them, so that a cached model gives the very same scores.
        return replace(seen, descriptors=seen.descriptors.astype(np.float16).astype(np.float32))

    progress("Aligning references", 0, len(traces))
    traces = shared_frame(network, traces)
    references = tuple(map(look, traces))
    if len(references) == 1:
        usual = np.full(len(references[0].weights), _TYPICAL_AT_A_RETINA, np.float32)
        none = np.empty((0, len(_TYPICAL_LEVEL)))
        return StrokesModel(references, outline(traces), none, usual, np.empty((1, 0)))
    panel = np.linspace(0, len(references) - 1, min(len(references), _PANEL)).round().astype(int)
    gallery = Gallery([references[index] for index in panel])

    def against_others(index: int) -> tuple[Floats, Floats, Floats]:
        seen, others = references[index], panel != index
        matches = gallery.match(seen)
        return (
            measure(seen, gallery, matches, others),
            soft_minimum(matches.forward[:, others], STROKE_SHARPNESS),
            np.where(others, pair_distances(seen, gallery, matches), np.nan),
        )

    rows = in_parallel(against_others, range(len(references)), "Comparing references", progress)
    own, usuals, distances = zip(*rows, strict=True)
    return StrokesModel(
        references, outline(traces), np.array(own), np.concatenate(usuals), np.array(distances)
    )
