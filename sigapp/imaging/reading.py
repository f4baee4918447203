"""From a file to its signatures: open it, find them, and lift their ink."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sigapp.errors import InputError
from sigapp.imaging.close_up import lift_closely, medium_of, search_closely
from sigapp.imaging.document import Document, Source, open_document
from sigapp.imaging.ink import Signature
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.region import Box, Edit, Region
from sigapp.progress import Progress, silent

_MOST_LISTED = 12


class SeveralSignatures(InputError):
    """The file holds more than one signature, and the caller must choose among `regions`."""

    def __init__(self, name: str, regions: Sequence[Region]) -> None:
        self.regions = _in_reading_order(regions)
        places = [f"page {r.page}, box {','.join(map(str, r.box))}" for r in self.regions]
        if len(places) > _MOST_LISTED:
            places[_MOST_LISTED:] = [f"and {len(places) - _MOST_LISTED} more"]
        listing = "; ".join(places)
        super().__init__(f"{name} holds {len(regions)} signatures, so choose one: {listing}.")
        self._name = name

    def __reduce__(self) -> tuple[type, tuple[str, list[Region]]]:
        """Without the open document, which cannot travel to another process."""
        return type(self), (self._name, [replace(each, source=None) for each in self.regions])


def locate(source: Source, progress: Progress = silent) -> list[Region]:
    """The signatures on every page, best first; none on an unsigned document."""
    regions = _regions(open_document(source), None, progress)
    return sorted(regions, key=lambda region: -region.confidence)


def locate_page(document: Document, number: int) -> list[Region]:
    """The signatures on one page, best first."""
    found = search_closely(document.page(number))
    return [Region(number, *box, confidence, document) for box, confidence in found]


def read_signature(
    source: Source, *, page: int | None = None, box: Box | None = None, edits: Sequence[Edit] = ()
) -> Signature:
    """The one signature of a file, of one of its pages, or inside a box."""
    document = open_document(source)
    if isinstance(source, Region):
        page, box = source.page if page is None else page, box or source.box
    if box is not None:
        if page is None and document.page_count > 1:
            raise InputError(
                f"{document.name} has {document.page_count} pages, so say which one the box is on."
            )
        return _lifted(document, 1 if page is None else page, Box(*box), edits)
    regions = list(_regions(document, page, silent))
    if len(regions) > 1:
        raise SeveralSignatures(document.name, regions)
    if not regions:
        raise _no_signature(document, page)
    return _lifted(document, regions[0].page, regions[0].box, edits)


def read_signatures(
    source: Source, *, page: int | None = None, progress: Progress = silent
) -> list[Signature]:
    """Every signature of a file, or of one of its pages, in reading order."""
    if isinstance(source, Region):
        return [read_signature(source)]
    document = open_document(source)
    return [_lifted(document, r.page, r.box, ()) for r in _regions(document, page, progress)]


def _regions(document: Document, page: int | None, progress: Progress) -> Iterator[Region]:
    """Lazy, so that a page's ink can be lifted while that page is still decoded."""
    numbers = range(1, document.page_count + 1) if page is None else [page]
    for done, number in enumerate(numbers):
        progress("Finding signatures", done, len(numbers))
        yield from _in_reading_order(locate_page(document, number))
    progress("Finding signatures", len(numbers), len(numbers))


def _in_reading_order(regions: Sequence[Region]) -> list[Region]:
    """By page, then by row, then from the left. A row is what overlaps its highest region."""
    rows: list[list[Region]] = []
    for region in sorted(regions, key=lambda r: (r.page, r.y + r.height / 2)):
        first = rows[-1][0] if rows else None
        if first and first.page == region.page and region.y < first.y + 0.75 * first.height:
            rows[-1].append(region)
        else:
            rows.append([region])
    return [region for row in rows for region in sorted(row, key=lambda r: r.x)]


def _lifted(document: Document, number: int, box: Box, edits: Sequence[Edit]) -> Signature:
    page = document.page(number)
    ink = lift_closely(page, box, tuple(edits))
    return Signature(
        ink, document.name, document.sha256, number, box, tuple(edits), medium_of(ink, page)
    )


def _no_signature(document: Document, page: int | None) -> InputError:
    if document.page_count > 1:
        where = f"page {page}" if page else f"any of its {document.page_count} pages"
        return InputError(f"{document.name} has no signature on {where}.")
    try:
        lift(document.page(1))
    except InputError as cause:  # lifting can tell blank from black, smudged and too small
        return cause
    return InputError(
        f"{document.name} has no signature that could be found; if it has one, give its box."
    )
