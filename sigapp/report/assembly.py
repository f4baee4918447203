"""Puts a report's sections in order."""

import io
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator

from PIL import Image

from sigapp import __version__
from sigapp.imaging.document import Document
from sigapp.library.grades import GRADES, Scale, grades_of
from sigapp.library.names import name_key
from sigapp.report import machine
from sigapp.report.blocks import Block, Heading, Picture, Printout, Signing, Table, Text
from sigapp.report.chart import chart
from sigapp.report.exhibits import exhibit_blocks, reference_blocks
from sigapp.report.findings import findings, review
from sigapp.report.front import front
from sigapp.report.likeness import likeness_blocks
from sigapp.report.matter import Dossier, Matter, utc
from sigapp.report.standing import change_of

_LOGO = 45.0, 16.0  # mm
_LONGEST_CASE = 40  # characters, in the footer


def assemble(
    matter: Matter, dossiers: Iterable[Dossier], load: Callable[[str, str], Document]
) -> Printout:
    """Takes each dossier once, and keeps none. `load` gives an original by its hash and name."""
    known, found, charts, results, reviews, appendix = (list[Block]() for _ in range(6))
    sheets, shown = {}, dict[int, set[int]]()
    for dossier in dossiers:
        record, sheet = dossier.record, dossier.sheet
        name, sheets[record.id] = matter.name(record), sheet
        before = shown.setdefault(record.writer_id, set())
        if new := [one for one in dossier.references if one.number not in before]:
            known += reference_blocks(dossier, new, again=bool(before))
            before.update(record.references)
        found += findings(dossier, name)
        if sheet.marks or sheet.charted:
            charts.append(Heading(name, 2, new_page=bool(charts)))
            charts += chart(record, sheet, dossier.references, dossier.plates)
        results += machine.result(dossier, name, matter.stale.get(record.id, ""))
        reviews += review(record, name)
        appendix += machine.particulars(dossier, name)
    blocks = [
        *front(matter, sheets),
        Heading("1  Exhibits and references", new_page=True),
        Text(
            "Each file is given with its SHA-256, a code that changes if the file is altered.",
            "lead-in",
        ),
        *(block for one in matter.exhibits for block in exhibit_blocks(matter, one, load)),
        *known,
        Heading("2  The examiner's findings"),
        *(found or [Text("No signature has been examined.")]),
        Heading("3  Comparison charts", new_page=bool(charts)),
        *(charts or [Text("None was made.")]),
        Heading("4  The computer comparison", new_page=bool(charts)),
        *machine.introduction(),
        *results,
        *machine.reliability(matter.records),
        *(likeness_blocks(*matter.comparison, matter.exhibits) if matter.comparison else ()),
        Heading("5  Method"),
        *_method(matter, worksheets=any(sheet.entries for sheet in sheets.values())),
        Heading("6  Review"),
        *(reviews or [Text("No second examiner has reviewed this work.")]),
        Heading("7  Signatures"),
        *_signatures(matter),
        Heading("Technical appendix", new_page=True),
        *_record(matter),
        *appendix,
    ]
    laboratory = matter.laboratory
    title, logo = "Signature examination report", _logo(laboratory.logo)
    return Printout(title, _footer(matter), blocks, bool(matter.lacks), laboratory.name, logo)


def _method(matter: Matter, *, worksheets: bool) -> Iterator[Block]:
    own = (
        "The examiner considered whether the questioned signature and the references are fit to be "
        "compared, and then compared them feature by feature; section 2 gives what was recorded. "
        "The conclusion weighs the similarities and differences against the writer's own variation."
    )
    if worksheets:
        yield Text(own)
    yield Text(
        "The pictures are taken from the scans, which are kept unaltered. The computer worked on a "
        "copy, from which it removed the paper and any print. It sees only the image: not pen "
        "pressure, the order of strokes, or whether the signature is ink on the paper."
    )
    graded = {GRADES[one.grade].scale for r in matter.records for one in r.opinions if one.grade}
    for scale in (scale for scale in Scale if scale in graded):
        titles = "; ".join(grade.title.lower() for grade in grades_of(scale))
        yield Text(
            "Conclusions are graded on this scale, from the strongest for the writer to the "
            f"strongest against: {titles}."
        )


def _signatures(matter: Matter) -> Iterator[Block]:
    for paragraph in filter(None, matter.laboratory.declaration.split("\n\n")):
        yield Text(paragraph, "lead-in")
    first = [(one.conclusion or one.filing).examiner for one in matter.records]
    others = [one.examiner for record in matter.records for one in record.standing_opinions]
    signers = {name_key(name): Signing(name, "Examiner") for name in first}
    for name in others:
        signers.setdefault(name_key(name), Signing(name, "Reviewer"))
    yield from signers.values()


def _record(matter: Matter) -> Iterator[Block]:
    tested = matter.selftest.statement if matter.selftest else "No self-test is on record."
    yield Text(
        f"Written by sigapp {__version__}. {tested} The library's audit log then ended at entry "
        f"{matter.log.number:,}, whose hash vouches for every entry before it: {matter.log.hash}"
    )
    yield Text(
        "The result in section 4 is that of the first engine listed below. All of them examine the "
        "same ink, so their ratios must not be multiplied. A box is x, y, width and height, in "
        "pixels of the upright page; at 300 dpi for a PDF."
    )
    changes = matter.corrections or [
        (f"Examination {record.id}", one) for record in matter.records for one in record.corrections
    ]
    rows = [
        ((utc(one.made), one.examiner), about, (change_of(one), one.reason))
        for about, one in changes
        if one.reason or (one.was and one.field not in ("notes", "status"))
    ]
    if rows:
        yield Heading("Corrections", 2)
        yield Table(("When", "Record", "Change, and its reason"), rows, (3, 3, 7))


def _footer(matter: Matter) -> str:
    case = matter.case.number if matter.case else ""
    parts = (
        case and f"Case {case[:_LONGEST_CASE]}{'…' * (len(case) > _LONGEST_CASE)}",
        f"Report {matter.number}" if matter.number else "",
        "Synthetic" * matter.synthetic,
        f"Log hash {matter.log.hash[:16]}…",
    )
    return " · ".join(filter(None, parts))


def _logo(encoded: str) -> Picture | None:
    if not encoded:
        return None
    with Image.open(io.BytesIO(data := b64decode(encoded))) as image:
        zoom = min(_LOGO[0] / image.width, _LOGO[1] / image.height)
        return Picture(data, image.width * zoom, image.height * zoom)
