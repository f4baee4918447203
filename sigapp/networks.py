"""Runs the fitted networks. Each is written once, in `training/`, and shipped as an ONNX file."""

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sigapp.arrays import Floats
from sigapp.assets import resource


class Network:
    """Thread-safe: OpenCV's nets hold their input, so each thread gets its own."""

    def __init__(self, path: Path) -> None:
        self.stored = path.read_bytes()
        self._own = threading.local()

    def __call__(self, **inputs: ArrayLike) -> Floats:
        if not hasattr(self._own, "net"):
            self._own.net = cv2.dnn.readNetFromONNX(np.frombuffer(self.stored, np.uint8))
        for name, values in inputs.items():
            self._own.net.setInput(np.ascontiguousarray(values, np.float32), name)
        return np.asarray(self._own.net.forward())


@cache
def shipped(name: str) -> Network:
    return Network(resource(f"{name}.onnx"))


def probability(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
