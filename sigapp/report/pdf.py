"""Typesets the report as an archival PDF. Users' text reaches the template only as JSON."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import typst

from sigapp import __version__
from sigapp.assets import resource
from sigapp.library.columns import to_json
from sigapp.library.files import replacing
from sigapp.report.content import Dossier, describe, standing_text, utc
from sigapp.report.figures import Figures


def write_report(path: Path, dossiers: Iterable[Dossier]) -> None:
    with replacing(path) as stream:
        figures = Figures()
        examinations = [describe(one) | {"figures": figures.of(one)} for one in dossiers]
        printed = f"{utc(datetime.now(UTC))} by sigapp {__version__}"
        data = to_json({**standing_text(), "printed": printed, "examinations": examinations})
        template = {file.name: file.read_bytes() for file in resource("report").glob("*.typ")}
        files, fonts = template | figures.files, typst.Fonts()
        try:
            pdf = _typeset(files, data, fonts)
        except typst.TypstError:
            pdf = _typeset(files, _spelled_out(data, fonts), fonts)
        stream.write(pdf)


def _typeset(files: dict[str, bytes], data: str, fonts: typst.Fonts) -> bytes:
    project: Any = files  # typst takes a project in memory, though its type hints do not say so
    inputs = {"data": data}
    # PDF/A also refuses a character without a glyph, where plain PDF would print a blank box.
    return typst.compile(project, font_paths=fonts, sys_inputs=inputs, pdf_standards=["a-2b"])


def _spelled_out(data: str, fonts: typst.Fonts) -> str:
    """Put its code, such as [U+0F40], in the place of each character that no font here has."""

    @cache
    def shown(letter: str) -> str:
        try:
            if not " " <= letter <= "~":
                _typeset({"main.typ": b"#sys.inputs.data"}, f"a{letter}", fonts)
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
