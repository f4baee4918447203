"""The exhibits and the references, shown as they were scanned."""

from collections.abc import Callable, Iterator, Sequence

from sigapp.imaging.document import Document
from sigapp.imaging.page import Page
from sigapp.imaging.raster import shrunk
from sigapp.imaging.region import Box
from sigapp.library.records import Exhibit, Reference
from sigapp.report.blocks import Block, Facts, Heading, Pictures, Table, Text
from sigapp.report.chart import caption_of
from sigapp.report.figures import Shown, at_one_scale, figure
from sigapp.report.matter import Dossier, Matter, file_name
from sigapp.report.plates import Plate
from sigapp.words import counted

_LONGEST = 1600  # pixels
_MOST_OF_A_PAGE = 0.7


def exhibit_blocks(
    matter: Matter, exhibit: Exhibit, load: Callable[[str, str], Document]
) -> Iterator[Block]:
    yield Heading(f"Exhibit {exhibit.title}", 2)
    sender = exhibit.received_from and f"from {exhibit.received_from}"
    facts = {
        "Description": exhibit.description,
        "Dated": exhibit.dated,
        "Supplied as": {"original": "An original", "copy": "A copy"}.get(exhibit.nature, ""),
        "Received": ", ".join(filter(None, (exhibit.received_on, sender))),
    }
    rows, pictures = [(name, value) for name, value in facts.items() if value], []
    items = [record.item for record in matter.on(exhibit)]
    for scan in exhibit.scans:
        document, name = load(scan.sha256, scan.file), file_name(scan.file)
        examined = sorted({item.page for item in items if item.sha256 == scan.sha256})
        pages = counted(document.page_count, "page")
        for number in examined or [1]:
            page = document.page(number)
            # Outside a case, a file that is only the signature is shown with the findings.
            crop = not exhibit.id and any(_fills(item.box, page) for item in items)
            if (examined or not items) and not crop:
                pixels = shrunk(page, _LONGEST)
                dpi = page.dpi[0] * pixels.shape[1] / page.box.width if page.dpi else None
                pictures.append(figure(pixels, dpi, f"{name}, page {number}", 120, 165))
        unused = " Not the scan that was examined." * bool(items and not examined)
        rows += [
            ("Scan", f"{name}: {pages}, {_resolution(page)}.{unused}"),
            ("SHA-256", scan.sha256),
        ]
    yield Facts(rows) if rows else Text("It has not been scanned.")
    yield Pictures(pictures) if pictures else Text("Section 2 shows it." * bool(items), "small")


def reference_blocks(
    dossier: Dossier, references: Sequence[Reference], again: bool
) -> Iterator[Block]:
    """`again` if others of the writer's have been shown."""
    plates, record = dossier.plates, dossier.record
    yield Heading(f"{'Further references' if again else 'References'} of {record.writer}", 2)
    rows = [
        (
            str(one.number),
            (one.signed_on or "Undated", "; ".join(filter(None, (one.kind, one.source)))),
            (
                f"{file_name(one.item.file)}, page {one.item.page}, {_dpi(plates[one.number])}",
                one.item.sha256,
            ),
        )
        for one in references
    ]
    yield Table(("No.", "Date and origin", "Scan, and its SHA-256"), rows, (1, 5, 11.5))
    grid, scale = at_one_scale(
        [Shown(plates[one.number], caption_of(one)) for one in references], 2
    )
    yield from (grid, Text(scale, "small"))


def _fills(box: Box, page: Page) -> bool:
    return box.width > _MOST_OF_A_PAGE * page.box.width


def _resolution(page: Page) -> str:
    height, width = page.pixels.shape[:2]
    dpi = page.dpi
    if dpi and page.pictures:  # a PDF's scan has a resolution of its own
        scan = max(page.pictures, key=lambda one: one.box.width * one.box.height)
        (width, height), dpi = scan.size, tuple(dpi / scan.pixel)
    if dpi is None:
        return f"{width:,} × {height:,} pixels, resolution not stated"
    stated = " × ".join(dict.fromkeys(f"{side:.0f}" for side in dpi))
    return f"{width:,} × {height:,} pixels at {stated} dots per inch"


def _dpi(plate: Plate) -> str:
    return (
        f"{plate.dpi * plate.reduction:.0f} dots per inch" if plate.dpi else "resolution not stated"
    )
