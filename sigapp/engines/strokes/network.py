"""The two fitted networks: one describes what a retina sees, one judges how it matched."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sigapp.arrays import Floats
from sigapp.engines.strokes.differences import describe
from sigapp.engines.strokes.retinas import place_retinas, trust_of, views
from sigapp.engines.strokes.tracing import Trace
from sigapp.networks import Network


@dataclass(frozen=True, eq=False)
class Retinas:
    """One signature as the matcher sees it."""

    descriptors: Floats  # for each retina: its shape, its place, and the whole signature's style
    weights: Floats  # how much each says about the hand; they sum to 1
    context: Floats  # what kind of stroke each is on, for the judge
    trust: Floats  # 1, or less where foreign ink lies on the stroke
    places: Floats  # in the writer's frame
    points: Floats  # in the ink's pixels
    traits: Floats  # how laboured the line is, and how much such writing tends to vary


class Networks:
    """`training/strokes.py` fits them together. The judge's file lies beside the other."""

    def __init__(self, path: Path) -> None:
        self._eye, self.judge = Network(path), Network(judge_beside(path))
        self.digest = hashlib.sha256(self._eye.stored + self.judge.stored).hexdigest()[:8]

    def look(self, trace: Trace) -> Retinas:
        samples = place_retinas(trace)
        places, trust = trace.places[samples], trust_of(trace, samples)
        output = self._eye(views=views(trace, samples))
        descriptors, weights, traits, context = describe(np, output, places, trust)
        points = (places @ trace.to_ink[:, :2].T + trace.to_ink[:, 2]).astype(np.float32)
        return Retinas(descriptors, weights, context, trust, places, points, traits)


def judge_beside(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-judge")
