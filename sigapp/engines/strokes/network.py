"""The small fitted network that turns what a retina sees into a descriptor and a weight."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sigapp.arrays import Arrays, Floats
from sigapp.engines.strokes.retinas import place_retinas, views
from sigapp.engines.strokes.tracing import RADIUS, Trace


@dataclass(frozen=True, eq=False)
class Retinas:
    """One signature as the matcher sees it."""

    descriptors: Floats  # a unit vector for each retina, then its weighted place
    weights: Floats  # how much each says about the hand; they sum to 1
    points: Floats  # in the ink's pixels


@dataclass(frozen=True, eq=False)
class Network:
    weights: Arrays
    digest: str

    @classmethod
    def load(cls, path: Path) -> "Network":
        with np.load(path) as stored:
            weights = {name: stored[name].astype(np.float32) for name in stored}
        return cls(weights, hashlib.sha256(path.read_bytes()).hexdigest()[:8])

    def look(self, trace: Trace) -> Retinas:
        places = trace.places[place_retinas(trace)]
        w = self.weights
        hidden = np.maximum(views(trace, places) @ w["hidden"] + w["hidden_bias"], 0)
        output = hidden @ w["output"] + w["output_bias"]
        salience, look = 1 / (1 + np.exp(-output[:, 0])), output[:, 1:]
        look /= np.linalg.norm(look, axis=1, keepdims=True) + 1e-9
        return Retinas(
            np.hstack([look, places * (w["place_weight"] / RADIUS)]),
            salience / salience.sum(),
            (places @ trace.to_ink[:, :2].T + trace.to_ink[:, 2]).astype(np.float32),
        )
