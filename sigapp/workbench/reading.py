"""Reads what the user pointed at: one signature, or all on a document."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sigapp.errors import InputError
from sigapp.imaging.region import Box, Edit, Region
lazy from sigapp.imaging.document import Document, Source, open_document
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.imaging.reading import read_signature, read_signatures

_LARGE = 20_000_000  # bytes


def is_large(file: Path) -> bool:
    with suppress(OSError, ValueError):  # opening it will say what is wrong
        return file.stat().st_size > _LARGE
    return False


class OpenFiles:
    """The last files opened, as rows often name pages of one. Only one large file is held."""

    def __init__(self) -> None:
        self._small = lru_cache(2)(open_document)
        self._large: dict[Path, Document] = {}
        self._lock = threading.Lock()

    def open(self, file: Path) -> Document:
        if not is_large(file):
            return self._small(file)
        with self._lock:
            if file not in self._large:
                self._large.clear()
                self._large[file] = open_document(file)
            return self._large[file]


def read(
    source: Source,
    page: int | None = None,
    box: Box | None = None,
    edits: Sequence[Edit] = (),
    every: bool = False,
) -> tuple[Document, list[Signature]]:
    """The document, so that it can be stored, and at least one signature."""
    document = open_document(source)
    if isinstance(source, Region):
        page, box = page or source.page, box or source.box
    if box or not every:
        return document, [read_signature(document, page=page, box=box, edits=edits)]
    if found := read_signatures(document, page=page):
        return document, found
    raise InputError(f"There is no signature on {document.name}.")
