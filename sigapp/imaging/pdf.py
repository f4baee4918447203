"""PDF files, rendered by PDFium a page at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from sigapp.arrays import Pixels
from sigapp.errors import InputError
from sigapp.imaging.ink import Medium
from sigapp.imaging.page import Page, Picture, check_pixels
from sigapp.imaging.region import Box

PDF_DPI = 300
_POINTS_PER_INCH = 72
_PDFIUM = threading.RLock()  # PDFium is not thread-safe, even across documents


class PdfReader:
    """Opens the file anew for each page, as PDFium keeps all that it has decoded until closing."""

    def __init__(self, data: bytes, name: str, page_count: int) -> None:
        self._data, self._name, self.page_count = data, name, page_count

    def read(self, number: int) -> Page:
        with self._page(number) as page:
            pixels = self._render(page, PDF_DPI / _POINTS_PER_INCH)
            medium = Medium.SCREEN if _has_drawn_annotation(page) else Medium.PAPER
            to_pixels = pdfium.PdfPosConv(page, (0, 0, *pixels.shape[1::-1], 0)).to_bitmap
            images = page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])
            pictures = tuple(_placed(image, to_pixels) for image in images)
        return Page(number, pixels, (PDF_DPI, PDF_DPI), medium, self._name, pictures)

    def preview(self, number: int, size: int) -> Pixels:
        with self._page(number) as page:
            return self._render(page, (size - 0.01) / max(page.get_size()))

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        try:
            with _PDFIUM, closing(pdfium.PdfDocument(self._data)) as document:
                document.init_forms()  # or a signature in a form field is not drawn
                yield document[number - 1]
        except pdfium.PdfiumError as error:
            raise InputError(f"{self._name} is damaged: page {number} cannot be read.") from error

    def _render(self, page: Any, scale: float) -> Pixels:
        width, height = page.get_size()
        check_pixels(self._name, round(width * scale), round(height * scale))
        for image in page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(self._name, *image.get_px_size())
        with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
            red, green, blue = np.moveaxis(bitmap.to_numpy(), 2, 0)[:3]
            if np.array_equal(red, green) and np.array_equal(red, blue):
                return np.array(red)
            return np.array(bitmap.to_numpy()[..., :3])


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


def _placed(image: Any, to_pixels: Callable[[float, float], tuple[int, int]]) -> Picture:
    matrix, holder = image.get_matrix(), image
    while holder := holder.container:
        matrix = matrix.multiply(holder.get_matrix())
    corners = np.array([to_pixels(*matrix.on_point(*corner)) for corner in np.ndindex(2, 2)])
    sides = np.linalg.norm(corners[[2, 1]] - corners[0], axis=1)
    box = Box(*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
    return Picture(box, float((sides / np.maximum(image.get_px_size(), 1)).max()))


def _has_drawn_annotation(page: Any) -> bool:
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium_c.FPDFPage_GetAnnot(page, index)
        subtype = pdfium_c.FPDFAnnot_GetSubtype(annotation)
        pdfium_c.FPDFPage_CloseAnnot(annotation)
        if subtype == pdfium_c.FPDF_ANNOT_INK:
            return True
    return False
