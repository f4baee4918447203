"""The connected pieces of a mask, held as lists of pixels because ink is sparse."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sigapp.arrays import Bools, Floats, Ints, Pixels, kernel
from sigapp.imaging.region import Box


@dataclass(frozen=True, eq=False)
class Marks:
    x: Ints  # of every pixel, mark after mark
    y: Ints
    table: Ints  # a row for each mark: left, top, right, bottom, area, outline, peak

    @classmethod
    def of(cls, mask: Bools, dark: Pixels, ink: Ints | None = None) -> Self:
        """`ink` may list the flat index of every pixel of the mask, and of others."""
        seeds = np.flatnonzero(mask) if ink is None else ink
        room = np.count_nonzero(mask)
        x, y = np.empty((2, room), np.int64)
        table = np.empty((room, 7), np.int64)
        count = _flood(mask, mask.copy(), seeds, dark, x, y, table)
        return cls(x, y, table[:count].copy())

    def moved(self, x: int, y: int) -> Self:
        return type(self)(self.x + x, self.y + y, self.table + np.array([x, y, x, y, 0, 0, 0]))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def edges(self) -> Ints:
        """Left, top, right and bottom of each mark; the last two lie just past it."""
        return self.table[:, :4].T

    @property
    def area(self) -> Ints:
        return self.table[:, 4]

    @property
    def length(self) -> Floats:
        """Of the strokes in each mark, whatever their width: half of its outline."""
        return self.table[:, 5] / 2

    @property
    def peak(self) -> Ints:
        return self.table[:, 6]

    @property
    def extent(self) -> Ints:
        left, top, right, bottom = self.edges
        extent: Ints = np.maximum(right - left, bottom - top)
        return extent

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.area) - self.area

    @cached_property
    def bounds(self) -> Box:
        (left, top), (right, bottom) = self.table[:, :2].min(axis=0), self.table[:, 2:4].max(axis=0)
        return Box(int(left), int(top), int(right - left), int(bottom - top))

    def only(self, chosen: Bools) -> Self:
        if chosen.all():
            return self
        pixels = np.repeat(chosen, self.area)
        return type(self)(self.x[pixels], self.y[pixels], self.table[chosen])

    def share(self, chosen_pixels: Bools) -> Floats:
        """For each mark, the share of its pixels that are chosen."""
        return np.add.reduceat(chosen_pixels, self.starts, dtype=np.float64) / self.area

    def drawn(self, shape: tuple[int, ...]) -> Bools:
        mask = np.zeros(shape, np.bool_)
        mask.ravel()[self.y * shape[1] + self.x] = True
        return mask


@kernel
def _flood(
    mask: Bools, unseen: Bools, seeds: Ints, dark: Pixels, xs: Ints, ys: Ints, table: Ints
) -> int:
    height, width = mask.shape
    flat = unseen.ravel()
    count = done = found = 0
    for seed in seeds:
        if not flat[seed]:
            continue
        flat[seed] = False
        ys[found], xs[found] = seed // width, seed % width
        first, found = found, found + 1
        left, top, right, bottom, outline, peak = width, height, 0, 0, 0, 0
        while done < found:
            x, y = xs[done], ys[done]
            done += 1
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
            peak = max(peak, dark[y, x])
            x0, x1 = max(x - 1, 0), min(x + 1, width - 1)
            y0, y1 = max(y - 1, 0), min(y + 1, height - 1)
            outline += not (mask[y, x0] & mask[y, x1] & mask[y0, x] & mask[y1, x])
            for v in range(y0, y1 + 1):
                for u in range(x0, x1 + 1):
                    if unseen[v, u]:
                        unseen[v, u] = False
                        xs[found], ys[found] = u, v
                        found += 1
        row = (left, top, right + 1, bottom + 1, found - first, max(outline, 1), peak)
        for column in range(7):
            table[count, column] = row[column]
        count += 1
    return count
