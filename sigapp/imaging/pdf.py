"""PDF files, rendered by PDFium a page at a time."""

import io
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from typing import Any

import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from sigapp.arrays import Floats, Pixels
from sigapp.errors import InputError
from sigapp.imaging import pdf_parts
from sigapp.imaging.page import MAX_PIXELS, Page, Picture, check_pixels
from sigapp.imaging.region import Box

PDF_DPI = 300
_POINTS_PER_INCH = 72
_PDFIUM = threading.RLock()  # PDFium is not thread-safe, even across documents
_INSET = 0.25  # pixels: PDFium rounds a picture's edges outwards, and would then resample it
_BAND = 20_000_000  # pixels that are rendered at once
_AS_IT_IS = pikepdf.StreamDecodeLevel.none
_FINE = 1000  # steps to a point, where PDFium answers only in whole numbers

type _Source = tuple[bytes, int]
"""A file, and the index of a page in it."""


class PdfReader:
    """Opens the file anew for each page, as PDFium keeps all that it has decoded until closing."""

    def __init__(self, data: bytes, name: str, page_count: int) -> None:
        self._data, self._name, self.page_count = data, name, page_count
        with _reading(f"{name} is damaged, and cannot be read."):
            self._parts = pikepdf.open(io.BytesIO(data))
            if pikepdf.Name.Collection in self._parts.Root:
                raise InputError(
                    f"{name} is a PDF portfolio: save the documents in it as files of their own."
                )

    def read(self, number: int) -> Page:
        with self._reading(number):
            parts = self._parts.pages[number - 1]
            source = self._source(number, checked=True)
            with _opened(source) as page:
                on_paper = _to_points(page)
                images = page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])
                placed = [_placed(image, on_paper) for image in images]
                dpi = PDF_DPI * float(parts.obj.get(pikepdf.Name.UserUnit, 1))
                scale = _scale(page, dpi / _POINTS_PER_INCH, placed)
                pixels = self._whole(page, scale)
                drawn = tuple(
                    scale * np.array([on_paper(x, y) for x, y in stroke])
                    for stroke in pdf_parts.drawn_by_hand(parts)
                )
        known = (PDF_DPI, PDF_DPI) if scale == dpi / _POINTS_PER_INCH else None
        pictures = tuple(
            Picture(corners * scale, size, partial(_close_up, source, corners, size))
            for corners, size in placed
            if np.ptp(corners, axis=0).all() and all(size)
        )
        return Page(number, pixels, known, name=self._name, pictures=pictures, drawn=drawn)

    def preview(self, number: int, size: int) -> Pixels:
        with self._reading(number), _opened(self._source(number, checked=False)) as page:
            for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
                check_pixels(self._name, *image.get_px_size())
            return self._whole(page, size / max(page.get_size()))

    def _reading(self, number: int) -> AbstractContextManager[None]:
        return _reading(f"{self._name} is damaged: page {number} cannot be read.")

    def _source(self, number: int, *, checked: bool) -> _Source:
        page, source = self._parts.pages[number - 1], (self._data, number - 1)
        if pdf_parts.annotations(page):
            alone, file = pdf_parts.flattened(self._parts, page), io.BytesIO()
            alone.save(file, compress_streams=False, stream_decode_level=_AS_IT_IS)
            page, source = alone.pages[0], (file.getvalue(), 0)
        if checked and not pdf_parts.is_whole(page, self._name):
            raise InputError(
                f"{self._name} is damaged or cut short: part of page {number} is missing."
            )
        return source

    def _whole(self, page: Any, scale: float) -> Pixels:
        width, height = (max(math.ceil(side * scale - 0.05), 1) for side in page.get_size())
        check_pixels(self._name, width, height)
        corners = np.array([(0, 0), page.get_size()])
        return _render(page, corners, (width, height), Box(0, 0, width, height))


def open_pdf(data: bytes, name: str) -> PdfReader | None:
    """None if PDFium does not take the bytes for a PDF."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            return PdfReader(data, name, len(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is protected by a password: save a copy without one."
            ) from error
        return None


@contextmanager
def _reading(complaint: str) -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # any entry of a damaged file can be missing, or of any type
        raise InputError(complaint) from error


@contextmanager
def _opened(source: _Source) -> Iterator[Any]:
    data, index = source
    with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
        yield document[index]


def _scale(page: Any, usual: float, placed: list[tuple[Floats, tuple[int, int]]]) -> float:
    """A scan placed at 72 dpi makes a page of several metres, which gets the scan's own pixels."""
    area = math.prod(page.get_size())
    if area * usual**2 > MAX_PIXELS:
        for corners, size in placed:
            if (covered := np.ptp(corners, axis=0).prod()) > area / 2:
                return math.sqrt(math.prod(size) / covered)
    return usual


def _close_up(source: _Source, corners: Floats, size: tuple[int, int], part: Box) -> Pixels:
    with _opened(source) as page:
        return _render(page, corners, size, part)


def _render(page: Any, corners: Floats, size: tuple[int, int], part: Box) -> Pixels:
    """Part of the grid that has `size` pixels between two corners, which are given in points."""
    scale = (np.array(size) - 2 * _INSET) / (corners[1] - corners[0])
    left, top = _INSET - corners[0] * scale - part[:2]
    width = max(part.width, *size)  # for a narrower bitmap, PDFium decodes a JPEG coarsely
    rows, bands = max(_BAND // width, 1), []
    for start in range(0, part.height, rows):
        height = min(rows, part.height - start)
        bitmap = pdfium.PdfBitmap.new_native(width, height, pdfium_c.FPDFBitmap_BGR)
        with closing(bitmap):
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, part.width, height)
            matrix = pdfium_c.FS_MATRIX(scale[0], 0, 0, scale[1], left, top - start)
            clip = pdfium_c.FS_RECTF(0, 0, part.width, height)
            pdfium_c.FPDF_RenderPageBitmapWithMatrix(
                bitmap, page, matrix, clip, pdfium_c.FPDF_ANNOT
            )
            band = bitmap.to_numpy()[:, : part.width, ::-1]
            is_grey = all(np.array_equal(band[..., 0], band[..., other]) for other in (1, 2))
            bands.append(np.array(band[..., :1] if is_grey else band))
    depth = max(band.shape[2] for band in bands)
    pixels = np.empty((part.height, part.width, depth), np.uint8)
    for start in range(0, part.height, rows):
        pixels[start : start + rows] = bands.pop(0)
    return pixels[..., 0] if depth == 1 else pixels


def _to_points(page: Any) -> Callable[[float, float], Floats]:
    """From the file's coordinates to points from the top left of the upright page."""
    steps = [round(side * _FINE) for side in page.get_size()]
    to_steps = pdfium.PdfPosConv(page, (0, 0, *steps, 0)).to_bitmap
    return lambda x, y: np.array(to_steps(x, y)) / _FINE


def _placed(
    image: Any, on_paper: Callable[[float, float], Floats]
) -> tuple[Floats, tuple[int, int]]:
    """The corners of the upright box round a picture, and how many of its pixels span that box."""
    matrix, holder = image.get_matrix(), image
    while holder := holder.container:
        matrix = matrix.multiply(holder.get_matrix())
    corners = np.array([on_paper(*matrix.on_point(*corner)) for corner in np.ndindex(2, 2)])
    sides = corners[[2, 1]] - corners[0]
    fineness = image.get_px_size() / np.maximum(np.linalg.norm(sides, axis=1), 1 / _FINE)
    if abs(sides[0, 1]) > abs(sides[0, 0]):  # it lies on its side
        fineness = fineness[::-1]
    across, down = np.rint(fineness * np.ptp(corners, axis=0)).astype(int).tolist()
    return np.array([corners.min(axis=0), corners.max(axis=0)]), (across, down)
