"""The small fitted network that turns what each retina sees into a descriptor and a weight."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.engines.strokes.retinas import place_retinas, views
from sigapp.engines.strokes.tracing import RADIUS, Trace

SHAPE_SIZE = 112
STYLE_SIZE = 12
TRAIT_COUNT = 2


@dataclass(frozen=True, eq=False)
class Retinas:
    """One signature as the matcher sees it."""

    descriptors: Floats  # for each retina: its shape, its place, and the whole signature's style
    weights: Floats  # how much each says about the hand; they sum to 1
    places: Floats  # in the writer's frame
    points: Floats  # in the ink's pixels
    traits: Floats  # how laboured the line is, and how much such writing tends to vary


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer, and a linear path round it. `training/strokes.py` fits it."""

    weights: Arrays
    digest: str

    @classmethod
    def load(cls, path: Path) -> Network:
        with np.load(path) as stored:
            weights = {name: stored[name].astype(np.float32) for name in stored}
        return cls(weights, hashlib.sha256(path.read_bytes()).hexdigest()[:8])

    def look(self, trace: Trace) -> Retinas:
        samples, w = place_retinas(trace), self.weights
        places = trace.places[samples]
        first = views(trace, samples) @ w["first"] + w["first_bias"]
        second = np.maximum(first[:, SHAPE_SIZE:], 0) @ w["second"] + w["second_bias"]
        shape = first[:, :SHAPE_SIZE] + second[:, :SHAPE_SIZE]
        shape /= np.linalg.norm(shape, axis=1, keepdims=True) + 1e-9
        salience = 1.0001 + np.tanh(second[:, -1] / 2)
        salience /= salience.sum()
        pooled = salience @ second[:, SHAPE_SIZE:-1]
        style = np.broadcast_to(pooled[TRAIT_COUNT:], (len(places), STYLE_SIZE))
        return Retinas(
            np.hstack([shape, places * (w["place_weight"] / RADIUS), style]),
            salience,
            places,
            (places @ trace.to_ink[:, :2].T + trace.to_ink[:, 2]).astype(np.float32),
            pooled[:TRAIT_COUNT],
        )
