"""A writer as the strokes engine knows them: references in one frame, and how they vary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.engines.strokes.differences import TYPICAL
from sigapp.engines.strokes.framing import shared_frame
from sigapp.engines.strokes.matching import Gallery
from sigapp.engines.strokes.network import Networks, Retinas
from sigapp.engines.strokes.orientation import outline
from sigapp.engines.strokes.scoring import Reading, judge, read
from sigapp.engines.strokes.tracing import RADIUS, trace
from sigapp.imaging.ink import Ink
from sigapp.progress import Progress, in_parallel

_PANEL = 16  # each reference is compared with at most this many, so that cost stays linear
_TYPICAL_LEVEL = np.array([0.5, 0.81, -0.3, 0.17])  # stands in for that of a lone reference
_TYPICAL_LENGTH = 12 * RADIUS
_BY_RETINA = ("descriptors", "weights", "context", "trust", "places", "points")
_WHOLE = ("outline", "own", "usual", "length")


@dataclass(frozen=True, eq=False)
class StrokesModel:
    references: tuple[Retinas, ...]
    outline: Floats
    own: Floats  # each reference's five measures against the others; empty with just one
    usual: Floats  # at each retina of the references, its differences from the others
    length: Floats  # one value: the logarithm of how much writing there is, against the typical

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.references)

    @cached_property
    def overall(self) -> Floats:
        return np.asarray(self.gallery.weights @ self.usual / len(self.references))

    @cached_property
    def level(self) -> Floats:
        """The writer's natural variation. An odd reference or two do not move it far."""
        if not len(self.own):
            return _TYPICAL_LEVEL
        trimmed, ranked = (len(self.own) + 1) // 5, np.sort(self.own[:, :-1], axis=0)
        return np.asarray(ranked[trimmed : len(ranked) - trimmed].mean(axis=0))

    def pack(self) -> Arrays:
        arrays = {
            name: np.concatenate([getattr(each, name) for each in self.references])
            for name in _BY_RETINA
        }
        return (
            arrays
            | {name: getattr(self, name) for name in _WHOLE}
            | {
                "descriptors": arrays["descriptors"].astype(np.float16),
                "traits": self.gallery.traits,
                "starts": self.gallery.starts,
            }
        )

    @classmethod
    def unpack(cls, arrays: Arrays) -> StrokesModel:
        cuts = arrays["starts"][1:-1]
        parts = [np.split(arrays[name].astype(np.float32), cuts) for name in _BY_RETINA]
        references = tuple(map(Retinas, *parts, arrays["traits"], strict=False))
        return cls(references, *(arrays[name] for name in _WHOLE))


def learn(networks: Networks, inks: Sequence[Ink], progress: Progress) -> StrokesModel:
    """The model keeps the references' order, and nothing in it depends on that order."""
    progress("Aligning references", 0, len(inks))
    order = sorted(range(len(inks)), key=lambda index: inks[index].digest)
    traces = shared_frame(networks, [trace(inks[index]) for index in order])
    # Rounded as the library stores them, so that a cached model gives the very same scores.
    looks = [
        replace(seen, descriptors=seen.descriptors.astype(np.float16).astype(np.float32))
        for seen in map(networks.look, traces)
    ]
    length = np.log([np.median([each.lengths.sum() for each in traces]) / _TYPICAL_LENGTH])
    if len(looks) == 1:
        usual = np.tile(TYPICAL, (len(looks[0].weights), 1))
        return StrokesModel(tuple(looks), outline(traces), np.empty((0, 5)), usual, length)
    panel = np.linspace(0, len(looks) - 1, min(len(looks), _PANEL)).round().astype(int)
    gallery = Gallery([looks[index] for index in panel])

    def against_others(index: int) -> Reading:
        return read(looks[index], gallery, gallery.match(looks[index]), panel != index)

    readings = list(
        in_parallel(against_others, range(len(looks)), "Comparing references", progress)
    )
    usual = np.concatenate([readings[index].differences for index in panel])
    overall = gallery.weights @ usual / len(panel)
    own = [
        [*each.measures(each.seen.weights), np.dot(*judge(networks, each, usual, overall))]
        for each in readings
    ]
    given = np.argsort(order)
    return StrokesModel(
        tuple(looks[index] for index in given),
        outline(traces),
        np.array(own)[given],
        np.concatenate([readings[index].differences for index in given]),
        length,
    )
