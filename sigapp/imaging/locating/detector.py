"""Finds signatures among the other things on a page, with a small convolutional network."""

from dataclasses import dataclass

import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.networks import probability, shipped

CELL = 8  # the network answers once for each square of this many pixels
REACH = 32  # the unit in which it gives distances
_COARSEST_CELL = 32
_VOTING = 0.2
_VOTES_COUNTED = 4


@dataclass(frozen=True, eq=False)
class Find:
    corners: Floats  # left, top, right, bottom
    confidence: float


def detect(dark: Pixels) -> tuple[list[Find], Floats]:
    """Candidates, best first, and for each cell the chance that it holds a signature's ink."""
    output = _run(dark)
    centre = probability(output[..., 0])
    rows, columns = np.nonzero(centre > _VOTING)
    chances = centre[rows, columns]
    cells = (np.stack([columns, rows, columns, rows], axis=1) + 0.5) * CELL
    boxes = cells + REACH * np.exp(output[rows, columns, 2:].clip(-4, 4)) * (-1, -1, 1, 1)

    finds = []
    while len(chances):
        leader = boxes[chances.argmax()]
        agreeing = shared_area(leader, boxes) > 0.5 * np.maximum(area(leader), area(boxes))
        votes = chances[agreeing]
        corners = np.average(boxes[agreeing], axis=0, weights=votes**2)
        finds.append(Find(corners, float(np.sort(votes)[-_VOTES_COUNTED:].sum() / _VOTES_COUNTED)))
        boxes, chances = boxes[~agreeing], chances[~agreeing]
    return sorted(finds, key=lambda find: -find.confidence), probability(output[..., 1])


def length(corners: Floats) -> float:
    return float((corners[2:] - corners[:2]).max())


def area(corners: Floats) -> Floats:
    result: Floats = (corners[..., 2:] - corners[..., :2]).clip(0).prod(axis=-1)
    return result


def enclosing(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def shared_area(first: Floats, second: Floats) -> Floats:
    starts = np.maximum(first[..., :2], second[..., :2])
    return area(np.concatenate([starts, np.minimum(first[..., 2:], second[..., 2:])], axis=-1))


def _run(dark: Pixels) -> Floats:
    """For each cell: is it a centre, does it hold ink, and how far is each side of its box."""
    padded = np.pad(dark, [(0, -side % _COARSEST_CELL) for side in dark.shape])
    output = shipped("locator-page")(image=padded[None, None] / np.float32(255))
    return np.asarray(np.moveaxis(output[0], 0, -1))
