"""Opens whatever a user brings: an image file, a PDF, a Pillow image or an array."""

import hashlib
import os
import re
import stat
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, cast

import numpy as np
from PIL import Image

from sigapp.arrays import Pixels
from sigapp.errors import InputError
from sigapp.imaging import raster
from sigapp.imaging.ink import Medium
from sigapp.imaging.page import MAX_BYTES, MAX_PAGES, Page, PageReader
from sigapp.imaging.region import Region
lazy from sigapp.imaging.pdf import open_pdf

__all__ = ["SUFFIXES", "Document", "Page", "Source", "files_in", "open_document", "pad_png"]

_HEIC_SUFFIXES = (".heic", ".heif")
SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".gif", ".webp"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".pdf", *_HEIC_SUFFIXES),
)
"""What to look for in a folder. How a file is decoded depends on its contents alone."""


class Document:
    """A file's bytes, and its pages, of which only the last one read stays in memory."""

    def __init__(self, name: str, reader: PageReader, data: bytes | None = None) -> None:
        if reader.page_count > MAX_PAGES:
            raise InputError(f"{name} has too many pages: the limit is {MAX_PAGES:,}.")
        self.name = name
        self.page_count = reader.page_count
        self._reader, self._data = reader, data
        self._last: Page | None = None
        self._lock = threading.RLock()

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        _check_size(name, len(data))
        reader: PageReader | None = raster.open_raster(data, name)
        if reader is None:
            reader = open_pdf(data, name)
        if reader is None:
            raise InputError(_why_unknown(name))
        return cls(name, reader, data)

    @property
    def data(self) -> bytes:
        """The original file, or a PNG of an image that came without one."""
        with self._lock:
            if self._data is None:
                self._data = raster.png_of(self.page(1))
            return self._data

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def page(self, number: int) -> Page:
        """Pages count from 1. Their pixels are shared, and so read-only."""
        self._check_number(number)
        with self._lock:
            if self._last is None or self._last.number != number:
                self._last = None  # never hold two pages at once
                self._last = self._reader.read(number)
                self._last.pixels.flags.writeable = False
            return self._last

    def thumbnail(self, number: int, size: int) -> Pixels:
        """The page in square pixels, at most `size` on its longer side."""
        self._check_number(number)
        with self._lock:
            if self._last is not None and self._last.number == number:
                return raster.shrunk(self._last, size)
            return self._reader.preview(number, size)

    def _check_number(self, number: int) -> None:
        if not 1 <= number <= self.page_count:
            raise InputError(f"{self.name} has no page {number}: it has {self.page_count}.")


type Source = str | os.PathLike[str] | Region | Image.Image | np.ndarray | Document


def open_document(source: Source) -> Document:
    """A region opens as the document that it was found on."""
    match source:
        case Document():
            return source
        case Region(source=None):
            raise InputError("The region does not say which document it was found on.")
        case Region():
            return open_document(cast(Source, source.source))
        case Image.Image():
            name = os.fsdecode(getattr(source, "filename", "")) or "the image"
            return Document(name, _HeldPage(raster.page_of(source, name)))
        case np.ndarray():
            name = "the array"
            return Document(name, _HeldPage(raster.page_of(raster.image_of(source, name), name)))
    return Document.from_bytes(_read(source), os.fspath(source))


def files_in(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """Replace each folder by the documents directly in it, with scan2 before scan10."""
    files = []
    for path in map(Path, paths):
        if not path.is_dir():
            files.append(path)
            continue
        try:
            found = sorted(filter(_is_document, path.iterdir()), key=_natural_order)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        if not found:
            raise InputError(f"{path} holds no images or PDF files.")
        files += found
    return files


def each_source(sources: Source | Iterable[Source]) -> list[Source]:
    """One or several, with each folder replaced by its documents."""
    # An array is iterable too, but it is one image.
    several = isinstance(sources, Iterable) and not isinstance(sources, str | np.ndarray)
    found: list[Source] = []
    for source in cast(Iterable[Source], sources if several else [sources]):
        found += files_in([source]) if isinstance(source, str | os.PathLike) else [source]
    return found


def pad_png(image: Image.Image | np.ndarray) -> bytes:
    """A PNG of a signature drawn on a screen, marked so that it opens as such."""
    return raster.png_of(replace(open_document(image).page(1), medium=Medium.SCREEN, dpi=None))


class _HeldPage:
    page_count = 1

    def __init__(self, page: Page) -> None:
        self._page = page

    def read(self, number: int) -> Page:
        return self._page

    def preview(self, number: int, size: int) -> Pixels:
        return raster.shrunk(self._page, size)


def _read(source: str | os.PathLike[str]) -> bytes:
    path, name = Path(source), os.fspath(source)
    if "\0" in name:
        raise InputError(f"{name!r} is no file name.")
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is {'a folder, ' if path.is_dir() else ''}not a file.")
        _check_size(name, status.st_size)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error


def _check_size(name: str, size: int) -> None:
    if size == 0:
        raise InputError(f"{name} is empty.")
    if size > MAX_BYTES:
        megabytes, limit = size / 10**6, MAX_BYTES // 10**6
        raise InputError(f"{name} is too large: {megabytes:,.0f} MB, and the limit is {limit} MB.")


def _why_unknown(name: str) -> str:
    suffix = Path(name).suffix.lower()
    if suffix in _HEIC_SUFFIXES and not raster.heic_is_installed():
        return f"{name} is a HEIC photo, which needs an extra: pip install 'sigapp[heic]'."
    if suffix in SUFFIXES:
        return f"{name} is damaged, or is not an image or a PDF."
    return f"{name} is not a PNG, JPEG, TIFF, BMP, GIF, WebP, HEIC or PDF file."


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name
