"""Writes a printout as a Word document, for those who must edit it."""

import io
import re
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from sigapp import __version__
from sigapp.library.names import storable
from sigapp.report import blocks
from sigapp.report.blocks import TEXT_WIDTH, Block, Cell, Picture, Printout

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MUTED, _ALERT = RGBColor(0x56, 0x5D, 0x6B), RGBColor(0xA3, 0x18, 0x2E)


def docx_of(printout: Printout) -> bytes:
    document: Any = docx.Document()
    properties = document.core_properties
    properties.title, properties.comments = printout.title, ""
    properties.author = properties.last_modified_by = f"sigapp {__version__}"
    document.styles["Normal"].font.size = Pt(10.5)
    document.styles["Normal"].paragraph_format.space_after = Pt(5)
    _lay_out(document.sections[0], printout)
    if printout.logo:
        _place(document.add_paragraph(), printout.logo)
    if printout.laboratory:
        _write(document.add_paragraph(), printout.laboratory).bold = True
    document.add_heading(printout.title, 0)
    for block in printout.blocks:
        _add(document, block)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _lay_out(section: Any, printout: Printout) -> None:
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm((210 - TEXT_WIDTH) / 2)
    section.top_margin = section.bottom_margin = Mm(22)
    if printout.draft:
        header = section.header.paragraphs[0]
        header.alignment = WD_ALIGN_PARAGRAPH.CENTER
        word = _write(header, "DRAFT")
        word.bold, word.font.color.rgb = True, _ALERT
    footer = section.footer.paragraphs[0]
    for text, code in ((f"{printout.footer} · Page ", "PAGE"), (" of ", "NUMPAGES")):
        _write(footer, text, small=True)
        field = OxmlElement("w:fldSimple", {qn("w:instr"): code})
        field.append(_write(footer, "1", small=True).element)
        footer._p.append(field)


def _add(document: Any, block: Block) -> None:
    match block:
        case blocks.Heading(text, level, new_page):
            heading = document.add_heading(_clean(text), level)
            heading.paragraph_format.page_break_before = new_page
        case blocks.Text(text, style):
            paragraph = document.add_paragraph()
            paragraph.paragraph_format.keep_with_next = style in ("lead-in", "strong")
            _write(paragraph, text, small=style == "small").bold = style in ("strong", "notice")
        case blocks.Bullets(items):
            for item in items:
                document.add_paragraph(_clean(item), "List Bullet")
        case blocks.Facts(rows):
            _table(document, rows, (1, 4))
        case blocks.Table(header, rows, shares):
            table = _table(document, [header, *rows], shares)
            table.style = "Table Grid"
            table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            for cell in table.rows[0].cells:
                cell.paragraphs[0].runs[0].bold = True
        case blocks.Pictures(pictures, columns):
            table = document.add_table(0, columns)
            for start in range(0, len(pictures), columns):
                row = table.add_row()
                row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
                for cell, picture in zip(row.cells, pictures[start:], strict=False):
                    _place(cell.paragraphs[0], picture)
                    _write(cell.add_paragraph(), picture.caption, small=True)
        case blocks.Signing(name, role):
            paragraph = document.add_paragraph(f"\n\n{'_' * 50}    Date {'_' * 18}\n")
            paragraph.paragraph_format.keep_together = True
            _write(paragraph, f"{name}, {role.lower()}")


def _table(document: Any, rows: Sequence[Sequence[Cell]], shares: Sequence[float]) -> Any:
    table = document.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm(TEXT_WIDTH * share / sum(shares))
    for values in rows:
        for cell, value in zip(table.add_row().cells, values, strict=True):
            text, beneath = (value, "") if isinstance(value, str) else value
            _write(cell.paragraphs[0], text)
            if beneath:
                _write(cell.paragraphs[0], f"\n{beneath}", small=True)
    document.add_paragraph()  # or Word would join it to a table that follows
    return table


def _place(paragraph: Any, picture: Picture) -> None:
    paragraph.add_run().add_picture(io.BytesIO(picture.data), Mm(picture.width), Mm(picture.height))


def _write(paragraph: Any, text: str, *, small: bool = False) -> Any:
    run = paragraph.add_run(_clean(text))
    if small:
        run.font.size, run.font.color.rgb = Pt(8.5), _MUTED
    return run


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub(lambda found: f"[U+{ord(found[0]):04X}]", storable(text))
