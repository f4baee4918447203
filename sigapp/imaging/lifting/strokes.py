"""Cuts strokes out of a darkness image, each at half of its own darkness."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sigapp.arrays import Bools, Floats, Ints, Pixels, kernel
from sigapp.imaging.lifting.filters import blurred, local_maximum, quantiles
from sigapp.imaging.lifting.marks import Marks
from sigapp.imaging.region import Box

_FAINTEST = 11  # of 255; scanner streaks and JPEG ripples stay below it
_FLOOR = 0.16  # of a typical stroke's darkness: nothing fainter is ink
_SEED = 0.36  # and a mark that is nowhere darker than this is dirt or show-through
_SMOOTHING = 0.24  # of the pen's width
_PINHOLE = 0.2  # of the pen's width squared


@dataclass(frozen=True, eq=False)
class Strokes:
    dark: Pixels
    level: float  # the darkness in the middle of a typical stroke
    pen: float  # and its width
    marks: Marks

    @cached_property
    def mask(self) -> Bools:
        return self.marks.drawn(self.dark.shape)


def find_strokes(dark: Pixels, grain: float) -> Strokes:
    noise = max(1.3 * grain + 3, _FAINTEST)
    level, pen = _gauge(dark, noise)
    floor = int(max(0.85 * noise, _FLOOR * level))
    inked = Box(*cv2.boundingRect((dark > floor).view(np.uint8)))
    inked = inked.grown(round(pen) + 2).within(Box(0, 0, *dark.shape[::-1]))

    smooth = blurred(dark[inked.slices], _SMOOTHING * pen)
    mask = smooth > floor
    candidates = np.flatnonzero(mask)
    _cut_at_half(
        mask, candidates, smooth, local_maximum(smooth, 0.6 * pen), max(round(0.9 * pen), 2)
    )
    _fill_pinholes(mask, candidates, max(int(_PINHOLE * pen**2), 1))
    marks = Marks.of(mask, smooth, candidates).moved(inked.x, inked.y)
    # A long stroke may be faint all along, where a small mark has to be distinct.
    seed = _SEED * level * np.where(marks.extent > 8 * pen, 0.62, 1)
    real = (marks.peak >= np.maximum(seed, 1.6 * noise)) & (marks.area >= 0.5 * pen**2)
    return Strokes(dark, level, pen, marks.only(real))


def _gauge(dark: Pixels, noise: float) -> tuple[float, float]:
    """The darkness and the width of a typical stroke, from cuts across many."""
    sample = dark[::3, ::3]
    sample = sample[sample > noise]
    if len(sample) == 0:
        return 255, 2
    threshold = max(noise, 0.3 * quantiles(sample, 0.9)[0])
    spacing = 9 if len(sample) > 600 else 3
    cuts = np.empty(
        (2, (dark.shape[0] + spacing) * (dark.shape[1] + spacing) // spacing), np.float32
    )
    count = _cross_sections(dark, min(int(threshold), int(sample.max()) - 1), spacing, cuts)
    peaks, widths = np.sort(cuts[:, :count])
    # Most cuts meet their stroke at a slant, and so overstate its width.
    pen = min(max(float(widths[len(widths) * 35 // 100]), 1.5), 40)
    return float(peaks[len(peaks) * 65 // 100]), pen


@kernel
def _cross_sections(dark: Pixels, threshold: int, spacing: int, cuts: Floats) -> int:
    """The peak and the width of each run of ink along evenly spaced rows and columns."""
    height, width = dark.shape
    flat = dark.ravel()
    count = 0
    for lines, pitch, length, step in ((height, width, width, 1), (width, 1, height, width)):
        for line in range(0, lines, spacing):
            total = peak = 0
            for along in range(length + 1):
                value = flat[line * pitch + along * step] if along < length else 0
                if value > threshold:
                    total, peak = total + value, max(peak, value)
                elif peak:
                    cuts[0, count], cuts[1, count] = peak, total / peak
                    count, total, peak = count + 1, 0, 0
    return count


@kernel
def _cut_at_half(mask: Bools, candidates: Ints, smooth: Pixels, peak: Pixels, reach: int) -> None:
    """Keep what is half as dark as the peak nearby, or lies along a fainter stroke's ridge.

    Without the ridges, a faint stroke would stop short of every dark one that it meets.
    """
    height, width = mask.shape
    slant = max(int(0.71 * reach + 0.5), 1)
    flat, values, peaks = mask.ravel(), smooth.ravel(), peak.ravel()
    for at in candidates:
        value = np.int64(values[at])
        if 2 * value > peaks[at]:
            continue
        y, x = at // width, at % width
        on_ridge = False
        if reach <= x < width - reach and reach <= y < height - reach:
            for step, far in ((1, reach), (width, reach), (width + 1, slant), (width - 1, slant)):
                beside = max(values[at - far * step], values[at + far * step])
                if 2 * beside < value:
                    # Ink must go on along the ridge both ways, or this is a stroke's blunt end.
                    turn = width if step == 1 else 1 if step == width else 2 * width - step
                    ahead = min(values[at - far * turn], values[at + far * turn])
                    on_ridge = 3 * ahead > 2 * value
                    if on_ridge:
                        break
        flat[at] = on_ridge


@kernel
def _fill_pinholes(mask: Bools, ink: Ints, largest: int) -> None:
    width = mask.shape[1]
    flat = mask.ravel()
    hole = np.empty(largest + 5, np.int64)
    for above in ink:
        start = above + width
        if start >= len(flat) or flat[start] or not (flat[above] and flat[start - 1]):
            continue
        hole[0], done, size = start, 0, 1
        flat[start] = True
        is_open = False
        while done < size <= largest and not is_open:
            at = hole[done]
            done += 1
            is_open = at < width or at >= len(flat) - width or (at + 1) % width < 2
            for neighbour in (at + width, at + 1, at - 1, at - width):
                if not is_open and not flat[neighbour]:
                    flat[neighbour] = True
                    hole[size], size = neighbour, size + 1
        if is_open or size > largest:
            for index in range(size):
                flat[hole[index]] = False
