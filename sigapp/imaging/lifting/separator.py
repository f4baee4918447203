"""Asks the separator, for each pixel, whether it is the signature's ink and whether another's."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.arrays import Pixels
from sigapp.imaging.lifting.view import view_of, with_margin
from sigapp.imaging.region import Box
from sigapp.networks import probability, shipped

_VIEW_AREA, _LONGEST_VIEW, _MOST_ZOOM = 36_000, 352, 2.0  # pixels
_STRIDE = 32  # of the network's coarsest level
_INKED = 70  # in the view's first plane
_EDGE, _MOST_TOUCHES = 5, 4  # pixels of the view; places along it
_WORTH_A_CLOSER_LOOK = 1.6  # times as large
_MARGIN = 0.16  # of the signature's length, round a closer look


@dataclass(frozen=True, eq=False)
class Separation:
    """Chances, of 255, for each pixel of an image. Where ink lies on ink, both are high."""

    own: Pixels
    foreign: Pixels


def separate(pixels: Pixels) -> Separation:
    whole = Box(0, 0, *pixels.shape[1::-1])
    chances, found = _look(pixels)
    if found:
        around = found.grown(math.ceil(_MARGIN * max(found[2:])) + 1).within(whole)
        if _zoom(around) > _WORTH_A_CLOSER_LOOK * _zoom(whole):
            own, foreign = np.zeros((2, whole.height, whole.width), np.uint8)
            closer, _ = _look(pixels[around.slices])
            own[around.slices], foreign[around.slices] = _enlarged(closer, around)
            return Separation(own, foreign)
    return Separation(*_enlarged(chances, whole))


def _zoom(box: Box) -> float:
    fitting = math.sqrt(_VIEW_AREA / (box.width * box.height))
    return min(fitting, _LONGEST_VIEW / max(box[2:]), _MOST_ZOOM)


def _look(pixels: Pixels) -> tuple[Pixels, Box | None]:
    """Both chances at the view's size, and the bounds of the signature in the image's pixels."""
    whole = Box(0, 0, *pixels.shape[1::-1])
    # Stretched a little to whole strides: padding would show as paper beyond a rule's end.
    size = [max(round(side * _zoom(whole) / _STRIDE), 1) * _STRIDE for side in whole[2:]]
    view = view_of(_resized(pixels, size))
    margin = _STRIDE // 2 * _is_cropped_close(view[0])
    inside = np.s_[:, margin : margin + size[1], margin : margin + size[0]]
    framed = with_margin(view, margin)[None]
    chances = (255 * probability(shipped("separator")(view=framed)[0][inside])).astype(np.uint8)
    likely = (chances[0] > 100) & (view[0] > min(_INKED, view[0].max() // 2))
    if not likely.any():
        return chances, None
    corners = np.reshape(cv2.boundingRect(likely.view(np.uint8)), (2, 2)).cumsum(axis=0)
    return chances, Box.between(corners * np.divide(whole[2:], size))


def _is_cropped_close(dark: Pixels) -> bool:
    """Then it needs a margin, or a long stroke that ends at the edge passes for a rule."""
    edges = dark[:_EDGE].T, dark[-_EDGE:].T, dark[:, :_EDGE], dark[:, -_EDGE:]
    touched = (edge.max(axis=1) > _INKED for edge in edges)
    counts = np.array([np.sum(np.diff(each, prepend=False) & each) for each in touched])
    is_ruled = counts.reshape(2, 2).min(axis=1).max() > 1  # lines come in and go out again
    return bool(counts.min() >= 1 and counts.max() <= _MOST_TOUCHES and not is_ruled)


def _resized(pixels: Pixels, size: list[int]) -> Pixels:
    while pixels.shape[1] >= 2 * size[0] and len(pixels) >= 2 * size[1]:  # halving is far quicker
        height, width = len(pixels) // 2, pixels.shape[1] // 2
        even = pixels[: 2 * height, : 2 * width]
        pixels = np.asarray(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
    is_gentle = pixels.shape[1] < 2 * size[0] and len(pixels) < 2 * size[1]
    method = cv2.INTER_LINEAR if is_gentle else cv2.INTER_AREA
    return np.asarray(cv2.resize(pixels, size, interpolation=method))


def _enlarged(chances: Pixels, box: Box) -> list[Pixels]:
    return [np.asarray(cv2.resize(plane, box[2:])) for plane in chances]
