"""Part of a page in the square pixels of the scan itself, whatever a file did to them.

A PDF may enlarge, reduce or stretch a scan. Boxes stay in the page's pixels, and ink is lifted
from the scan's.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sigapp.arrays import Bools, Floats, Pixels
from sigapp.imaging.ink import Ink, Medium
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.locating.search import search
from sigapp.imaging.page import LOWEST_REAL_DPI, MAX_PIXELS, Page, Picture
from sigapp.imaging.region import Box, Edit

_CONTEXT = 0.2  # of a box's longer side: lifting looks at what runs on beyond it
_SAME = 1.02  # resolutions within this ratio are one
_BLOWN_UP = 2.5  # as by placing at 72 or 96 dpi, which hides from the search how large things are
_MOST_PALING = 0.2  # of the ink's darkness
_FAX_DPI = (204, 98), (204, 196), (204, 391), (408, 391), (408, 98), (200, 100), (200, 400)
_SHEET_INCHES = 5.5, 8  # nobody stretches a signature to fill this much


@dataclass(frozen=True, eq=False)
class View:
    page: Page
    scale: Floats  # the whole page's pixels for each of the view's, across and down
    origin: Floats  # of the view's top left corner on the page
    scan_pixel: float  # the page's pixels for each of the scan's, along its coarser side

    def inward(self, box: Box) -> Box:
        corners = (np.reshape(box, (2, 2)).cumsum(axis=0) - self.origin) / self.scale
        return Box.between(corners).within(self.page.box)

    def outward(self, box: Box) -> Box:
        return Box.between(np.reshape(box, (2, 2)).cumsum(axis=0) * self.scale + self.origin)

    def edit(self, edit: Edit) -> Edit:
        path = (np.reshape(edit.path, (-1, 2)) + 0.5 - self.origin) / self.scale - 0.5
        points = tuple((x, y) for x, y in path.tolist())
        return Edit(edit.erase, edit.radius / float(self.scale.min()), points)


def lift_closely(page: Page, box: Box, edits: Sequence[Edit] = ()) -> Ink:
    view = view_of(page, Box(*map(round, box)).within(page.box))
    if view is None:
        return lift(page, box, edits)
    ink = lift(view.page, view.inward(box), [view.edit(edit) for edit in edits])
    to_page = ink.to_page * view.scale[:, None]
    to_page[:, 2] += view.origin + (view.scale - 1) / 2
    stretch = to_page.diagonal().min() / (ink.to_page.diagonal().min() * view.scale.max())
    return replace(ink, to_page=to_page, enlargement=float(view.scan_pixel * stretch))


def search_closely(page: Page) -> list[tuple[Box, float]]:
    misleading = any(
        picture.pixel.max() > min(_BLOWN_UP, _SAME * float(picture.pixel.min()))
        and math.prod(picture.box[2:]) > 0.9 * math.prod(page.box[2:])
        for picture in page.pictures
    )
    view = view_of(page, page.box) if misleading or page.aspect else None
    if view is None:
        return search(page)
    return [(view.outward(box).within(page.box), sure) for box, sure in search(view.page)]


def medium_of(ink: Ink, page: Page) -> Medium:
    """A tick drawn beside a signature, or a ring round it, leaves it one on paper."""
    if not page.drawn:
        return page.medium
    to_ink = cv2.invertAffineTransform(ink.to_page)
    strokes = [(each @ to_ink[:, :2].T + to_ink[:, 2]).astype(np.int32) for each in page.drawn]
    covered = np.zeros(ink.mask.shape, np.uint8)
    cv2.polylines(covered, strokes, False, (1,), round(3 * ink.pen_width))
    return Medium.SCREEN if covered[ink.mask].mean() > 0.5 else page.medium


def view_of(page: Page, box: Box) -> View | None:
    """None where the page's own pixels are the best."""
    if 0 in box[2:] or not (page.aspect or page.pictures):
        return None
    around = box.grown(round(_CONTEXT * max(box[2:]))).within(page.box)
    if page.aspect:
        return _squared(page, around)
    ink = _inked(page.pixels[box.slices])
    for picture in reversed(page.pictures):
        shared = picture.box.within(box)
        held = ink[shared._replace(x=shared.x - box.x, y=shared.y - box.y).slices]
        if np.count_nonzero(held) > np.count_nonzero(ink) / 2:
            if picture.box == page.box == Box(0, 0, *picture.size):
                return None
            if view := _of_picture(page, picture, box, around):
                return view
    return None


def _squared(page: Page, around: Box) -> View:
    growth = np.array([1, page.pixel_height]) / min(page.pixel_height, 1)
    size = np.rint(growth * around[2:]).astype(int).tolist()
    enlarged = cv2.resize(page.pixels[around.slices], size, interpolation=cv2.INTER_CUBIC)
    pixels = np.asarray(enlarged, np.uint8)
    scale = np.divide(around[2:], pixels.shape[1::-1])
    square = Page(page.number, pixels, None, page.medium, page.name)
    return View(square, scale, np.array(around[:2], float), float(scale.max() / scale.min()))


def _of_picture(page: Page, picture: Picture, box: Box, around: Box) -> View | None:
    scale, corner = picture.pixel, picture.corners[0]
    part = Box.between((np.reshape(around, (2, 2)).cumsum(axis=0) - corner) / scale)
    if not 0 < math.prod(part[2:]) <= MAX_PIXELS:
        return None
    seen = Page(page.number, picture.render(part), None, page.medium, page.name)
    view = View(seen, scale, corner + scale * part[:2], float(scale.max()))
    inside = view.inward(box)
    if 0 in inside[2:] or (scale.max() > _SAME and not _explains(view, page, box)):
        return None
    if page.dpi is None:
        return view
    across, down = (page.dpi[0] / scale).round(1).tolist()
    if scale.max() <= _SAME * scale.min():
        dpi = (across, across) if across >= LOWEST_REAL_DPI else None
    else:
        dpi = (across, down) if _is_oblong(picture, across, down, seen, inside) else None
    return replace(view, page=replace(seen, dpi=dpi))


def _explains(view: View, page: Page, box: Box) -> bool:
    """A coarse picture may only lend its colour to a fine mask, or lie behind drawn strokes."""
    shown = _grey(page.pixels[box.slices])
    to_box = np.c_[np.diag(view.scale), view.origin + (view.scale - 1) / 2 - box[:2]]
    remade = cv2.warpAffine(_grey(view.page.pixels), to_box, box[2:], borderValue=(255,))
    # If so, then at the picture's resolution the strokes spread out and pale.
    paper, count = np.median(shown[::4, ::4]), _inked(shown).sum() // 2 + 1
    fine, coarse = (
        paper - np.sort(each, axis=None, kind="stable")[:count].mean() for each in (shown, remade)
    )
    return bool(coarse >= (1 - _MOST_PALING) * fine)


def _is_oblong(picture: Picture, across: float, down: float, seen: Page, inside: Box) -> bool:
    """Whether the scanner made the pixels oblong, as opposed to a form that stretched them."""
    short, long = sorted(np.divide(picture.size, (across, down)))
    is_fax = any(np.allclose(sorted((across, down)), sorted(dpi), 0.015) for dpi in _FAX_DPI)
    if is_fax or (short >= _SHEET_INCHES[0] and long >= _SHEET_INCHES[1]):
        return True
    octaves = math.log2(across / down)
    if abs(octaves) < 0.5 or abs(octaves - round(octaves)) > 0.06:
        return False  # scanners only halve a resolution
    ink = _inked(seen.pixels[inside.slices])
    pen = math.log2(_thickness(ink) / _thickness(ink.T))
    return abs(pen - octaves) < abs(pen)  # the pen was round


def _thickness(ink: Bools) -> float:
    """How many pixels of a row it takes to cross an upright stroke."""
    edges = np.flatnonzero(np.diff(ink, axis=1, prepend=False, append=False))
    runs = np.sort(edges[1::2] - edges[::2])
    return float(runs[: len(runs) // 2 + 1].mean()) if len(runs) else 1.0


def _inked(pixels: Pixels) -> Bools:
    _, ink = cv2.threshold(_grey(pixels), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    return ink.view(np.bool_)


def _grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
