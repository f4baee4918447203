"""Takes ruled lines out, and mends the strokes that they crossed."""

from collections.abc import Sequence

import numpy as np

from sigapp.arrays import Floats, Ints, Pixels
from sigapp.imaging.lifting.lines import Line
from sigapp.imaging.lifting.strokes import Strokes

_OPAQUE = 0.72  # under a line that takes more of the light, the ink cannot be seen
_SLANTS = np.linspace(-2.5, 2.5, 21)  # pixels along the rule for each one across


def without_rules(strokes: Strokes, rules: Sequence[Line]) -> Strokes:
    dark = strokes.dark.copy()
    for rule in rules:
        _erase(dark.T if rule.upright else dark, rule, strokes.pen)
    return strokes.retraced(dark)


def _erase(dark: Pixels, rule: Line, pen: float) -> None:
    # Straighten a strip round the rule, with the rule's band in its middle rows.
    half, depth = int(rule.thickness / 2 + 1.6), max(round(pen), 2)
    columns = np.arange(max(rule.start - 2, 0), min(rule.stop + 2, dark.shape[1]))
    middle = np.interp(columns, np.arange(rule.start, rule.stop), rule.middle)
    rows = np.rint(middle).astype(int) + np.arange(-half - depth, half + depth + 1)[:, None]
    on_page = (rows >= 0) & (rows < len(dark))
    columns = np.broadcast_to(columns, rows.shape)
    strip = dark[np.clip(rows, 0, len(dark) - 1), columns] * on_page / 255
    band = slice(depth, -depth)

    line = _profile(strip[band], (rows - middle)[band])
    seen = np.clip(1 - (1 - strip[band]) / np.maximum(1 - line, 0.05), 0, 1)
    # The more light the line takes, the less the remainder can be trusted.
    seen *= (line < _OPAQUE) & (strip[band] - line > 0.03 + 0.2 * line)
    mended = np.maximum(seen, np.minimum(_crossings(strip, depth), strip[band]))
    if line.max() >= _OPAQUE:
        strip[band] = mended
        mended = np.maximum(mended, _grazings(strip, line >= _OPAQUE, depth))
    chosen = on_page[band]
    dark[rows[band][chosen], columns[band][chosen]] = np.rint(255 * mended[chosen])


def _profile(band: Floats, offset: Floats) -> Floats:
    """How dark the rule alone is at each pixel, judged by the others as far from its middle."""
    bins = np.rint(3 * (offset - offset.min())).astype(int)
    # A dotted rule is judged by its dots.
    totals = band.sum(axis=0)
    usual = np.quantile(totals, 0.7)
    alone = np.broadcast_to((totals > 0.6 * usual) & (totals < 1.3 * usual), band.shape)
    line = np.zeros_like(band)
    for value in np.unique(bins):
        alike = bins == value
        sample = band[alike & alone]
        line[alike] = np.quantile(sample if len(sample) > 3 else band[alike], 0.7)
    return line


def _crossings(strip: Floats, depth: int) -> Floats:
    """Ink in the band wherever a straight stroke enters on one side and leaves on the other."""
    height, width = strip.shape
    inner = np.arange(depth, height - depth)[:, None]
    mended = np.zeros((len(inner), width))
    for slant in _SLANTS:
        through = np.ones_like(mended)
        for row in (0, depth - 1, height - depth, height - 1):
            at: Ints = np.arange(width) + np.rint(slant * (row - inner)).astype(int)
            through = np.minimum(through, strip[row].take(at, mode="clip"))
        mended = np.maximum(mended, through)
    return mended


def _grazings(strip: Floats, hidden: np.ndarray, depth: int) -> Floats:
    """Give a stroke that runs partly under an opaque rule its full width back."""
    band = strip[depth:-depth]
    restored = np.zeros_like(band)
    for order in (slice(None), slice(None, None, -1)):
        side, under, out = strip[order], hidden[order], restored[order]
        columns = np.arange(band.shape[1])
        edge = under.argmax(axis=0)
        touching = side[edge + depth - 1, columns] * under.any(axis=0)
        for step in range(min(max(depth // 2, 1), len(band))):
            row = np.minimum(edge + step, len(band) - 1)
            out[row, columns] = np.maximum(out[row, columns], touching * under[row, columns])
    return restored
