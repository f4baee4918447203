"""Between arrays and Qt's images. All of this may run off the UI thread."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QImage, QTransform
lazy import cv2

from sigapp.arrays import Floats, Pixels
lazy from sigapp.imaging.document import Document, open_document, pad_png
lazy from sigapp.imaging.ink import Ink
lazy from sigapp.report.pictures import UNSURE_COLOUR, ink_picture

_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}
_LARGEST_SIDE = 7200  # A4 at 600 dpi; finer scans are shown reduced
_SMALLEST_SIDE = 200


def to_qimage(pixels: Pixels) -> QImage:
    """A copy of a grey, RGB or RGBA array."""
    height, width = pixels.shape[:2]
    channels = 1 if pixels.ndim == 2 else pixels.shape[2]
    image = QImage(width, height, _FORMATS[channels])
    # numpy copies without the GIL, which QImage.copy would hold.
    rows = np.frombuffer(image.bits(), np.uint8).reshape(height, image.bytesPerLine())
    rows[:, : width * channels] = pixels.reshape(height, -1)
    return image


def to_array(image: QImage) -> Pixels:
    """A copy of the image as RGBA."""
    image = image.convertToFormat(_FORMATS[4])
    pixels = np.frombuffer(image.constBits(), np.uint8)
    return pixels.reshape(image.height(), image.width(), 4).copy()


def pasted_document(image: QImage) -> Document:
    return Document.from_bytes(open_document(to_array(image)).data, "Pasted picture.png")


def pad_document(image: QImage) -> Document:
    return Document.from_bytes(pad_png(to_array(image)[..., 0]), "Signing pad.png")


def to_qtransform(affine: Floats) -> QTransform:
    """From a 2 x 3 matrix that acts on the column (x, y, 1)."""
    return QTransform(*affine.T.ravel().tolist())


def shrunk(pixels: Pixels, factor: float) -> Pixels:
    """Reduced by averaging, so that thin strokes survive. Never enlarged."""
    if factor >= 1:
        return pixels
    size = [max(round(side * factor), 1) for side in pixels.shape[1::-1]]
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def thumbnail(pixels: Pixels, longer_side: int) -> QImage:
    return to_qimage(shrunk(pixels, longer_side / max(pixels.shape[:2])))


@dataclass(frozen=True, eq=False)
class Picture:
    """An image at successive halvings, so that it draws fast and smoothly at any zoom."""

    width: int
    height: int
    levels: tuple[QImage, ...]  # the largest first
    dpi: float | None = None  # across

    @classmethod
    def of(cls, pixels: Pixels, dpi: float | None = None) -> Picture:
        height, width = pixels.shape[:2]
        levels = [shrunk(pixels, _LARGEST_SIDE / max(height, width))]
        while max(levels[-1].shape[:2]) > 2 * _SMALLEST_SIDE:
            levels.append(shrunk(levels[-1], 0.5))
        return cls(width, height, tuple(map(to_qimage, levels)), dpi)

    @classmethod
    def of_ink(cls, ink: Ink) -> Picture:
        return cls.of(ink_picture(ink), ink.dpi)

    @classmethod
    def tinted(cls, ink: Ink, colour: str, *, unsure: bool = False) -> Picture:
        """The ink on nothing, to lay over another picture. `unsure` strokes can stand out."""
        pixels = np.empty((*ink.density.shape, 4), np.uint8)
        pixels[..., :3] = QColor(colour).red(), QColor(colour).green(), QColor(colour).blue()
        if unsure and ink.unsure is not None:
            pixels[ink.unsure, :3] = UNSURE_COLOUR
        pixels[..., 3] = ink.density
        return cls.of(pixels)

    def level_for(self, zoom: float) -> QImage:
        """The smallest level that has a pixel for each one on the screen."""
        enough = [level for level in self.levels if level.width() >= self.width * zoom]
        return enough[-1] if enough else self.levels[0]
