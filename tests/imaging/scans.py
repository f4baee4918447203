"""Draws scans for the tests, and compares what was lifted from them."""

import io
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import KDTree

from sigapp.imaging.document import open_document
from sigapp.imaging.lifting.lift import lift

SIZE = 800, 400


@cache
def _strokes():
    t = np.linspace(0, 1, 900)
    size = 30 + 50 * np.sin(3 * np.pi * t + 0.4) ** 4 + 18 * np.sin(11 * t)
    turn = 2 * np.pi * (8 * t + 0.3 * np.sin(7 * t))
    x, y = 140 + 520 * t + 0.55 * size * np.sin(turn), 190 - size * np.cos(turn) - 25 * t
    return [np.c_[x, y][:480], np.c_[x, y][540:]]


def _path(between):
    ends = [(stroke[:-1], stroke[1:]) for stroke in _strokes()]
    return np.vstack([np.linspace(start, end, between).reshape(-1, 2) for start, end in ends])


@cache
def _distances(fine):
    off_path = np.ones((SIZE[1] * fine, SIZE[0] * fine), np.uint8)
    x, y = ((_path(40) + 0.5) * fine).astype(int).T
    off_path[y, x] = 0
    return cv2.distanceTransform(off_path, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) + 0.3


def signature(pen=4, colour=(30, 30, 30), scale=1):
    """Two words of loops on white, about 540 x 170 in an image of `SIZE` times `scale`."""
    fine = max(3, round(scale))
    # Inked by distance from the path: libraries change how they draw wide lines.
    inked = _distances(fine) <= pen * fine / 2
    image = Image.new("RGB", inked.shape[::-1], "white")
    image.paste(colour, mask=Image.fromarray(inked))
    return image.resize((round(SIZE[0] * scale), round(SIZE[1] * scale)), Image.Resampling.BOX)


def overprinted(image, draw):
    """The image with whatever `draw(pen)` puts on a second sheet, multiplied on to it."""
    layer = Image.new("RGB", image.size, "white")
    draw(ImageDraw.Draw(layer))
    return Image.fromarray((np.asarray(image) * (np.asarray(layer) / 255)).astype(np.uint8))


def font(size):
    return ImageFont.load_default(size)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def fax_strip(ink, compression="group4", **options):
    """The coded rows of a picture, without a file round them."""
    data = saved(
        Image.fromarray(ink), "TIFF", compression=compression, strip_size=1 << 30, **options
    )
    tags = Image.open(io.BytesIO(data)).tag_v2
    return data[tags[273][0] :][: tags[279][0]]


def lifted(source, box=None, edits=()):
    return lift(open_document(source).page(1), box, edits)


def on_page(ink):
    return ink.centre_line @ ink.to_page[:, :2].T + ink.to_page[:, 2]


def missing_and_extra(points, within=3.0):
    """The share of the pen's path that `points` lack, and the share of them that lie off it."""
    path = _path(4)
    missing, extra = KDTree(points).query(path)[0], KDTree(path).query(points)[0]
    return (missing > within).mean(), (extra > within).mean()


def assert_is_the_signature(ink, scale=1, shift=(0, 0), tolerance=0.02, flags=frozenset()):
    missing, extra = missing_and_extra((on_page(ink) - shift + 0.5) / scale - 0.5)
    assert missing <= tolerance
    assert extra <= tolerance
    assert ink.flags == flags
