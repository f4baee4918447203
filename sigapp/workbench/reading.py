"""Reads what the user pointed at: one signature, or all on a document."""

from collections.abc import Sequence

from sigapp.errors import InputError
from sigapp.imaging.region import Box, Edit, Region
lazy from sigapp.imaging.document import Document, Source, open_document
lazy from sigapp.imaging.ink import Signature
lazy from sigapp.imaging.reading import read_signature, read_signatures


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
