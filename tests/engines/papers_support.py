"""Ink for the tests of both papers' engines."""

from functools import cache

import numpy as np
from PIL import Image

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.ink import Ink


def ink_of(image, dpi=None):
    """Cut at mid-grey, so that these tests do not depend on the cleaning of scans."""
    density = 255 - np.asarray(image)
    return Ink(density, density > 110, np.eye(2, 3), dpi)


@cache
def scan(writer, index):
    return SyntheticWriter(writer).genuine(index)


def references(count, writer=0, dpi=None):
    return [ink_of(scan(writer, index), dpi) for index in range(count)]


def moved(image, degrees=0, scale=1, shift=0):
    image = image.resize([round(side * scale) for side in image.size], Image.Resampling.LANCZOS)
    image = image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    return np.pad(np.asarray(image), ((shift, 0), (2 * shift, 0)), constant_values=255)


def degrees_apart(one, other):
    return abs((one - other + 180) % 360 - 180)
