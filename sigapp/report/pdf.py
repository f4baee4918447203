"""Typesets a printout as an archival PDF, or as a PNG. Text reaches the template only as JSON."""

import io
import json
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any, BinaryIO

import typst
from PIL import Image
from PIL.PngImagePlugin import PngInfo
lazy import pikepdf

from sigapp.assets import resource
from sigapp.library.columns import to_json
from sigapp.report.blocks import Block, Heading, Picture, Printout
from sigapp.verdict.scale import MAX_LOG10_LR, VERBAL_SCALE

_PNG_DPI = 300.0
_AT_ONCE, _IN_A_PART = 500, 30  # blocks
_LAYOUT = {"endless": False, "titled": True, "margins": True, "blank_pages": 0}


def pdf_of(printout: Printout) -> bytes:
    write_pdf(printout, pdf := io.BytesIO())
    return pdf.getvalue()


def write_pdf(printout: Printout, stream: BinaryIO) -> None:
    fonts = typst.Fonts()
    first, *rest = _parts(printout.blocks)
    if not rest:
        stream.write(_set(printout, fonts)[2])
        return

    def typeset(blocks: Sequence[Block], **layout: Any) -> pikepdf.Pdf:
        return pikepdf.open(io.BytesIO(_set(replace(printout, blocks=blocks), fonts, **layout)[2]))

    with typeset(first, margins=False) as whole:
        for blocks in rest:
            with typeset(blocks, margins=False, titled=False) as part:
                whole.pages.extend(part.pages)
        with typeset((), titled=False, blank_pages=len(whole.pages)) as margins:
            for page, margin in zip(whole.pages, margins.pages, strict=True):
                page.add_overlay(margin, None)
            for of_the_first_part in ("/Outlines", "/StructTreeRoot", "/MarkInfo", "/PageLabels"):
                with suppress(KeyError):
                    del whole.Root[of_the_first_part]
            whole.save(stream)


def png_of(printout: Printout) -> bytes:
    """On one page, as long as it needs to be."""
    fonts = typst.Fonts()
    files, data, _ = _set(printout, fonts, endless=True)
    drawn = _typeset(files, data, fonts, format="png", ppi=_PNG_DPI)
    about, png = PngInfo(), io.BytesIO()
    about.add_text("Title", printout.title)
    with Image.open(io.BytesIO(drawn)) as image:
        image.convert("RGB").save(png, "PNG", pnginfo=about, dpi=(_PNG_DPI, _PNG_DPI))
    return png.getvalue()


def _parts(blocks: Sequence[Block]) -> list[Sequence[Block]]:
    """typst holds all that it sets, so a long report is set in parts, and numbered afterwards."""
    if len(blocks) <= _AT_ONCE:
        return [blocks]
    parts: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading) and len(parts[-1]) >= _IN_A_PART:
            parts.append([])
        parts[-1].append(block)
    return list(parts)


def _set(
    printout: Printout, fonts: typst.Fonts, **layout: Any
) -> tuple[dict[str, bytes], str, bytes]:
    """The template with its pictures, the data in characters that can be shown, and the PDF."""
    files = {file.name: file.read_bytes() for file in resource("report").glob("*.typ")}

    def plain(value: Any) -> Any:
        if isinstance(value, Picture):
            files[name := f"{len(files)}.svg"] = _as_text(value)
            return vars(value) | {"data": None, "file": name}
        if is_dataclass(value):
            fields = {name: plain(inner) for name, inner in vars(value).items()}
            return {"kind": type(value).__name__, **fields}
        return [plain(inner) for inner in value] if isinstance(value, list | tuple) else value

    scale = [{"from": start, "words": words} for start, words in VERBAL_SCALE]
    data = to_json(plain(printout) | _LAYOUT | layout | {"scale": scale, "reach": MAX_LOG10_LR})
    try:
        return files, data, _archival(files, data, fonts)
    except typst.TypstError:
        data = _spelled_out(data, fonts)
        return files, data, _archival(files, data, fonts)


def _as_text(picture: Picture) -> bytes:
    """In memory typst takes only text, and a signature should not pass through a scratch file."""
    size = f'width="{picture.width}" height="{picture.height}"'
    kind = "png" if picture.data.startswith(b"\x89PNG") else "jpeg"
    link = f"data:image/{kind};base64,{b64encode(picture.data).decode()}"
    image = f'<image {size} preserveAspectRatio="none" href="{link}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'.encode()


def _archival(files: dict[str, bytes], data: str, fonts: typst.Fonts) -> bytes:
    """PDF/A also refuses a character without a glyph, where plain PDF would print a blank box."""
    return _typeset(files, data, fonts, pdf_standards=["a-2b"])


def _typeset(files: Any, data: str, fonts: typst.Fonts, **options: Any) -> bytes:
    output: bytes = typst.compile(files, font_paths=fonts, sys_inputs={"data": data}, **options)
    return output


def _spelled_out(data: str, fonts: typst.Fonts) -> str:
    """Put its code, such as [U+0F40], in the place of each character that no font here has."""

    @cache
    def shown(letter: str) -> str:
        try:
            if not " " <= letter <= "~":
                _archival({"main.typ": b"#sys.inputs.data"}, f"a{letter}", fonts)
        except typst.TypstError:
            return f"[U+{ord(letter):04X}]"
        return letter

    def spell(value: object) -> object:
        if isinstance(value, dict):
            return {key: spell(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [spell(inner) for inner in value]
        return "".join(map(shown, value)) if isinstance(value, str) else value

    return to_json(spell(json.loads(data)))
