"""Tells the signature's own dots and dashes from marks that merely lie on the same paper."""

import numpy as np

from sigapp.arrays import Bools, Floats
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.lifting.strokes import Strokes
from sigapp.imaging.region import Box

# How far from the rest a group of marks may lie, as a share of the signature's length, by the
# group's share of the signature's strokes.
_SHARES = (0.0, 0.02, 0.06, 0.12, 0.25)
_GAPS = (0.16, 0.2, 0.35, 0.7, 2.0)
_SAME_GROUP = 0.07  # marks this close together are judged as one, like the letters of a word
_SPECK_GAP = 0.05
_MOST_MARKS = 600


def intruders(strokes: Strokes) -> Bools:
    """Marks that reach into the box but lie mostly outside it, such as a line of print."""
    marks = strokes.marks
    inside = marks.share(strokes.is_inside)
    within = inside * marks.length
    # A letter that touches something outside goes deeper into the box than print does.
    x, y, width, height = strokes.inside.grown(-min(strokes.inside[2:]) // 5)
    deep = (marks.x > x) & (marks.x < x + width) & (marks.y > y) & (marks.y < y + height)
    attached = (marks.share(deep) > 0) & (inside > 0.15)
    minor: Bools = within <= 0.15 * within.sum()
    return (inside < 0.6) & minor & ~attached


def strays(strokes: Strokes) -> Bools:
    marks, pen = strokes.marks, strokes.pen
    if len(marks) == 1:
        return np.zeros(1, np.bool_)
    slivers, dashes = _along_the_border(strokes)
    foreign = _blots(marks, pen) | slivers
    # A pen that is set down leaves a full, dark dot; dust leaves less.
    faint = (marks.peak < 0.55 * strokes.level) & (marks.extent < 4 * pen)
    doubtful = ~foreign & (faint | dashes | (marks.area < 0.8 * pen**2))
    kept = ~foreign & ~doubtful
    if not kept.any() or kept.sum() > _MOST_MARKS:
        return foreign
    kept[kept], size = _connected(marks.edges[:, kept].astype(float), marks.length[kept])

    if doubtful.any():
        body = marks.only(kept).drawn(strokes.dark.shape)
        whole, reach = Box(0, 0, *body.shape[::-1]), round(_SPECK_GAP * size)
        for index in np.flatnonzero(doubtful):
            left, top, right, bottom = marks.edges[:, index].tolist()
            around = Box(left, top, right - left, bottom - top).grown(reach).within(whole)
            kept[index] = body[around.slices].any()
    return ~kept


def _connected(edges: Floats, length: Floats) -> tuple[Bools, float]:
    """The marks that hang together with the heaviest group, and the length of that signature."""
    starts, stops = edges[:2], edges[2:]
    apart = np.maximum(starts[:, None] - stops[:, :, None], 0)
    gaps = np.hypot(*np.maximum(apart, apart.transpose(0, 2, 1)))

    def span(chosen: Bools) -> float:
        return float((stops[:, chosen].max(axis=1) - starts[:, chosen].min(axis=1)).max())

    close = gaps <= _SAME_GROUP * span(length >= 0.15 * length.max())
    group = np.arange(len(length))
    while not np.array_equal(lowest := np.where(close, group, len(group)).min(axis=1), group):
        group = lowest[lowest]
    if not group.any():
        return group == 0, span(group == 0)
    share = np.bincount(group, length)[group] / length.sum()
    limit = np.interp(share, _SHARES, _GAPS)
    kept = group == group[share.argmax()]
    while not kept.all():
        joining = ~kept & (gaps[kept].min(axis=0) <= limit * span(kept))
        kept |= np.bincount(group, joining)[group] > 0
        # A dot may join the signature, but a trail of dots may not lead away from it.
        if not (share[joining] > 0.01).any():
            break
    return kept, span(kept)


def _blots(marks: Marks, pen: float) -> Bools:
    """Solid shapes that no pen of this width left: punch holes, logos, smudges."""
    solid = (marks.area > 3.2 * pen * marks.length) & (marks.area > 0.2 * marks.extent**2)
    minor: Bools = marks.length < 0.3 * marks.length.sum()
    return solid & minor


def _along_the_border(strokes: Strokes) -> tuple[Bools, Bools]:
    """What a crop left of a box line: thin pieces on the image's very edge, and those near it."""
    edges, pen = strokes.marks.edges, strokes.pen
    starts, stops = edges[:2], edges[2:]
    sides = np.array(strokes.dark.shape[::-1])[:, None]
    size, depth = stops - starts, np.minimum(stops, sides - starts)
    on_edge = (depth <= pen + 1) & (size[::-1] > 2 * size)
    near_edge = (depth <= 0.06 * sides + pen) & (size[::-1] > 10 * size)
    return on_edge.any(axis=0), near_edge.any(axis=0)
