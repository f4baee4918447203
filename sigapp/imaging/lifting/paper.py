"""Takes the paper away: its tone, and the light on it."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from sigapp.arrays import Pixels
from sigapp.imaging.lifting.filters import closed, local_maximum, quantiles
from sigapp.imaging.lifting.window import Window
from sigapp.notes import Code, Note, note

_EVEN = 0.04  # paper whose tone varies by less than this share counts as one tone
_CELL = 7  # pixels; the grain is the darkest point of a typical empty cell


@dataclass(frozen=True, eq=False)
class Darkness:
    dark: Pixels  # the share of the paper's light that each pixel takes away, of 255
    positive: Pixels  # the window's pixels, dark on light
    steps: tuple[Note, ...]


def remove_paper(window: Window) -> Darkness:
    pixels, steps = window.pixels, []
    grey = cast(Pixels, cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)) if pixels.ndim == 3 else pixels
    if _is_negative(grey[window.inside.slices]):
        pixels, grey = ~pixels, ~grey
        steps.append(note(Code.INVERTED))

    reach = _widest_stroke(window)
    dark = _on_even_paper(grey, reach)
    if dark is None:
        dark = _on_uneven_paper(grey, reach)
        steps.append(note(Code.EVENED))
    return Darkness(dark, pixels, tuple(steps))


def _widest_stroke(window: Window) -> int:
    """Half the width past which a dark area is shadow or tint, and no longer ink."""
    return max(max(window.inside[2:]) // 36, 7)


def _on_uneven_paper(pixels: Pixels, reach: int) -> Pixels:
    """Darkness against the paper nearby."""
    paper = closed(cast(Pixels, cv2.blur(pixels, (3, 3))), reach)
    # On a black table or scanner lid, a ratio would be all noise.
    lit = np.maximum(paper, max(int(paper.max()) // 4, 1))
    dark = cast(Pixels, cv2.divide(cv2.subtract(paper, pixels), lit, scale=255))
    # Closing follows the paper's lightest points, which leaves the rest slightly dark.
    (haze,) = quantiles(dark[::3, ::3], 0.3)
    return np.maximum(dark, haze) - np.uint8(haze)


def _on_even_paper(grey: Pixels, reach: int) -> Pixels | None:
    sample = np.ascontiguousarray(grey[::4, ::4])
    paper = closed(sample, reach / 4)
    dimmest, brightest = quantiles(paper[::2, ::2], 0.005, 0.99)
    if brightest - dimmest > _EVEN * brightest:
        return None
    tone = max(quantiles(sample[::2], 0.6)[0], 1)
    table = np.clip(255.5 - np.arange(256) * (255 / tone), 0, 255).astype(np.uint8)
    return cast(Pixels, cv2.LUT(grey, table))


def _is_negative(grey: Pixels) -> bool:
    """Whether the thin marks are lighter than their surroundings."""
    step = max(max(grey.shape) // 200, 1)
    if quantiles(grey[:: 3 * step, :: 3 * step], 0.35)[0] > 200:
        return False
    sample = np.ascontiguousarray(grey[::step, ::step])
    detail = sample.astype(np.float32) - cv2.medianBlur(sample, 21)
    lighter, darker = np.maximum(detail, 0), np.maximum(-detail, 0)
    return bool((lighter**3).sum() > 2 * (darker**3).sum())


def grain_of(dark: Pixels) -> float:
    """How dark the empty paper gets."""
    cells = local_maximum(dark, _CELL // 2)[::_CELL, ::_CELL].ravel()
    (top,) = quantiles(cells, 1 - min(0.03, 40 / len(cells)))
    return quantiles(cells[cells <= 0.5 * top], 0.5)[0] if cells.min() <= 0.5 * top else top
