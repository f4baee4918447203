"""From a file to its signatures: open it, find them, and lift their ink."""

from collections.abc import Sequence

from sigapp.errors import InputError
from sigapp.imaging.document import Document, Source, open_document
from sigapp.imaging.ink import Signature
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.region import Box, Edit, Region
from sigapp.progress import Progress, silent


class SeveralSignatures(InputError):
    """The file holds more than one signature, and the caller must choose among `regions`."""

    def __init__(self, name: str, regions: Sequence[Region]) -> None:
        places = "; ".join(f"page {r.page}, box {','.join(map(str, r.box))}" for r in regions)
        super().__init__(f"{name} holds {len(regions)} signatures, so choose one: {places}.")
        self.regions = list(regions)


def locate(source: Source, progress: Progress = silent) -> list[Region]:
    document = open_document(source)
    return [r for n in range(1, document.page_count + 1) for r in locate_page(document, n)]


def locate_page(document: Document, number: int) -> list[Region]:
    height, width = document.page(number).pixels.shape[:2]
    return [Region(number, 0, 0, width, height, source=document)]


def read_signature(
    source: Source, *, page: int | None = None, box: Box | None = None, edits: Sequence[Edit] = ()
) -> Signature:
    document = open_document(source)
    if isinstance(source, Region):
        page, box = page or source.page, box or source.box
    if page is None and document.page_count > 1:
        raise SeveralSignatures(document.name, locate(document))
    sheet = document.page(page or 1)
    box = Box(*box) if box else Box(0, 0, sheet.pixels.shape[1], sheet.pixels.shape[0])
    ink = lift(sheet, box, tuple(edits))
    return Signature(
        ink, document.name, document.sha256, sheet.number, box, tuple(edits), sheet.medium
    )


def read_signatures(
    source: Source, *, page: int | None = None, progress: Progress = silent
) -> list[Signature]:
    document = open_document(source)
    return [read_signature(r) for r in (locate_page(document, page) if page else locate(document))]
