"""Notices type and stamps that are still among the lifted ink, with a small convolutional network.

Rows and borders are found by their geometry, which a signature written through them can hide.
"""

import math

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.imaging.network import convolve, dense, probability, weights

CELL = 8  # the network answers once for each square of this many pixels of the view
_VIEW_AREA, _LONGEST_VIEW = 36_000, 448
_SURE, _FEWEST_CELLS = 0.9, 6


def has_overprint(density: Pixels) -> bool:
    return bool(np.count_nonzero(chances(view_of(density)) > _SURE) >= _FEWEST_CELLS)


def view_of(density: Pixels) -> Pixels:
    height, width = density.shape
    scale = min(math.sqrt(_VIEW_AREA / density.size), _LONGEST_VIEW / max(height, width))
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    # By way of double the size: averaging is quick only over whole pixels.
    double = cv2.resize(density, (2 * size[0], 2 * size[1]))
    return np.asarray(cv2.resize(double, size, interpolation=cv2.INTER_AREA))


def chances(view: Pixels) -> Floats:
    """For each cell, the chance that it holds print."""
    net = weights("overprint")
    whole_cells = np.pad(view, [(0, -side % CELL) for side in view.shape])  # as in its fitting
    features = convolve(net, "stem", whole_cells[..., None] / np.float32(255), stride=2)
    for layer in ("down4", "down8"):
        features = convolve(net, layer, features, stride=2)
    features = convolve(net, "at8", features)
    features += convolve(net, "wide", features, dilation=2)
    return probability(dense(net, "head", features)[..., 0])
