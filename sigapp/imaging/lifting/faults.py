"""Why lifted strokes are no signature, or not a whole one."""

import cv2
import numpy as np

from sigapp.arrays import Pixels
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.strokes import Strokes
from sigapp.imaging.region import Box

_PALE = 45  # of 255: ink this faint must at least be shaped like strokes
_PLAIN_STROKE = 1.25  # its length over its ends' distance apart; a half circle has 1.57
_CUT_SHARE = 0.05  # of the signature's ink
_WORD_GAP, _FREE_MARGIN = 0.15, 0.02  # of its length


def why_no_signature(strokes: Strokes, as_scanned: Pixels) -> str | None:
    """`as_scanned` is the darkness before separating, which may break a stroke in two."""
    marks = strokes.marks
    if marks.extent.max() < max(5 * strokes.pen, 10) or marks.length.sum() < 14 * strokes.pen:
        return "there are only specks and smudges"
    is_slender = marks.length**2 > 12 * marks.area
    if strokes.level < _PALE and marks.length[is_slender].sum() < 0.5 * marks.length.sum():
        return "there is only the paper's own pattern"
    bounds = marks.bounds
    sample = np.stack([marks.x, marks.y], axis=1)[:: len(marks.x) // 200 + 1].astype(np.float32)
    narrow, long = sorted(cv2.minAreaRect(sample)[1])
    if narrow < 2 * strokes.pen:
        return "there is only a straight line"
    if marks.length.sum() < _PLAIN_STROKE * np.hypot(narrow, long) and (
        len(marks) == 1 or _is_plain_stroke(Marks.of(as_scanned > strokes.level / 2, as_scanned))
    ):
        return "there is only one plain stroke"
    if len(marks.x) > 0.6 * bounds.width * bounds.height:
        return "there is a solid shape, and no strokes"
    if marks.length.sum() > 45 * max(bounds[2:]) or len(marks) > 250:
        return "there is only print, a pattern or noise"
    return None


def _is_plain_stroke(marks: Marks) -> bool:
    return len(marks) == 1 and bool(marks.length[0] < _PLAIN_STROKE * np.hypot(*marks.bounds[2:]))


def is_cut_by_box(marks: Marks, box: Box) -> bool:
    """Whether strokes run on past the box, or more of the name stands beside it."""
    x, y = marks.x - box.x, marks.y - box.y
    inside = marks.share((x >= 0) & (x < box.width) & (y >= 0) & (y < box.height))
    if inside.min() == 1 or inside.max() == 0:
        return False
    held = marks.only(inside > 0).bounds
    left, top, right, bottom = marks.edges
    gap = np.maximum(left - held.x - held.width, held.x - right)
    level = np.abs(top + bottom - 2 * held.y - held.height) < held.height
    belongs = (inside > 0.1) | (level & (gap > -0.05 * held.width) & (gap < _WORD_GAP * held.width))
    return bool(((1 - inside) * marks.area)[belongs].sum() > _CUT_SHARE * (inside @ marks.area))


def is_cut_by_edge(strokes: Strokes) -> bool:
    """A close crop touches its edges too, but all round, and each at one extreme of the writing."""
    mask, bounds = strokes.mask, strokes.marks.bounds
    edges = mask[:, 0], mask[:, -1], mask[0], mask[-1]
    crossings = [int(np.sum(np.diff(edge, prepend=False) & edge)) for edge in edges]
    margins = np.array(
        [*bounds[:2], *np.subtract(mask.shape[::-1], np.add(bounds[:2], bounds[2:]))]
    )
    is_loose = int(np.sum(margins > _FREE_MARGIN * max(bounds[2:]) + strokes.pen)) == 3
    return max(crossings[:2]) >= (1 if is_loose else 3) or max(crossings[2:]) >= 4 - 2 * is_loose
