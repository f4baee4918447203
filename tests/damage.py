"""Damages good files at random, and hands them to their readers.

A reader may give a result or raise `InputError`. Anything else is a fault. The same target and
seed always do the same damage.
"""

import io
import random
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from functools import cache

import xlsxwriter
from PIL import Image

from sigapp import InputError, Verdict
from sigapp.amounts import read_amount
from sigapp.dates import parse_date
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.document import Document
from sigapp.imaging.reading import read_signatures
from sigapp.library import audit
from sigapp.library.records import Filing
from sigapp.library.tables import SEALED
from sigapp.report.tables import history_row
from sigapp.workbench import BatchItem, Workbench, read_manifest
from sigapp.workbench.manifest import parse_box
from tests.workbench.support import scan

_ROWS = (
    ("file", "writer", "page", "box", "case", "amount", "note"),
    ("a.png", "Ana", "1", "1,2,30,40", "2026/17", "1,250.00", "two\nlines"),
    ("~/b.pdf", "王小明", "", "", "", "€1.250,00", "=A1"),
)
_ODD_TEXTS = (
    *("", " ", '"', "'", ",", ";", "\t", "\n", "\r", "\0", "\\", "/", "~", "-", ".", "..", "-1"),
    *("0", "1e999", "NaN", "9" * 30, "²", "٣", "½", "\ufeff", "\u202e", "İ", "[]", "{}", "null"),
    "x" * 300,
)
_ODD_VALUES = (*_ODD_TEXTS, -1, 0, 2**62, 0.5, b"", b"\xff" * 7, "[0,0,0,0]", "[99]", "[null]")
_PICTURES = (
    *(("PNG", mode, {}) for mode in ("L", "P", "RGBA", "I;16")),
    *(("JPEG", "RGB", {}), ("JPEG", "CMYK", {}), ("JPEG", "L", {"progressive": True})),
    *(("TIFF", "1", {"compression": kind}) for kind in ("group3", "group4")),
    *(("TIFF", "L", {"compression": kind}) for kind in ("raw", "tiff_lzw", "jpeg")),
    *(("BMP", "L", {}), ("GIF", "P", {}), ("WEBP", "RGB", {}), ("JPEG2000", "L", {})),
    *(("PDF", mode, {"creationDate": None, "modDate": None}) for mode in ("1", "RGB", "P")),
)


def damaged(data: bytes, dice: random.Random) -> bytes:
    data = bytearray(data)
    for _ in range(dice.choice((1, 1, 2, 4))):
        # Headers and indexes lie at the two ends.
        near = dice.randrange(min(len(data), 300) + 1)
        place = dice.choice((near, len(data) - near, dice.randrange(len(data) + 1)))
        odd, numbers = dice.choice(_ODD_TEXTS).encode(), list(re.finditer(rb"\d+", data))
        match dice.randrange(6):
            case 0:
                data[place : place + 1] = dice.randbytes(1)
            case 1:
                word = dice.choice((b"\0", b"\xff", b"\x7f\xff", b"\xff" * 4, b"\0" * 4))
                data[place : place + len(word)] = word
            case 2:
                data[place:place] = odd
            case 3:
                del data[place : place + dice.choice((1, 10, 100_000))]
            case 4:
                data[place:place] = data[near : near + dice.randrange(40)]
            case _ if numbers:
                data[slice(*dice.choice(numbers).span())] = odd
    return bytes(data)


def _damaged_text(dice, *texts):
    return damaged(dice.choice(texts).encode(), dice).decode(errors="surrogateescape")


def box(dice, folder):
    assert min(parse_box(_damaged_text(dice, "1,2,30,40", "[10; 20; 300; 400]"))) >= 0


def date(dice, folder):
    kept = parse_date(_damaged_text(dice, "2019", "2019-4", "2020-02-29"))
    assert parse_date(kept) == kept


def amount(dice, folder):
    text = _damaged_text(dice, "1,250.00", "€ 1.250,00", "Rs 1,25,000/-", "1'250")
    assert all(one.is_finite() and one >= 0 for one in read_amount(text).readings)


def _read_through(file):
    manifest = read_manifest(file)
    assert len(list(manifest)) == len(manifest)


def table(dice, folder):
    mark = dice.choice(",;\t")
    lines = (mark.join(f'"{c}"' if re.search("[,\n]", c) else c for c in row) for row in _ROWS)
    (folder / "items.csv").write_bytes(damaged("\r\n".join(lines).encode(), dice))
    _read_through(folder / "items.csv")


@cache
def _workbook():
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate((*_ROWS, ("c.png", "Ben", 2, "", 17, 12.5))):
            sheet.write_row(number, 0, row)
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def workbook(dice, folder):
    parts, buffer = dict(_workbook()), io.BytesIO()
    hurt = dice.choice(
        (None, "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", dice.choice([*parts]))
    )
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in parts.items():
            contents = damaged(data, dice) if name == hurt else data
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    (folder / "items.xlsx").write_bytes(
        buffer.getvalue() if hurt else damaged(buffer.getvalue(), dice)
    )
    _read_through(folder / "items.xlsx")


@cache
def _picture(number):
    kind, mode, options = _PICTURES[number]
    image, buffer = SyntheticWriter(0).genuine(0).reduce(2), io.BytesIO()
    size = {"resolution": 150} if kind == "PDF" else {"dpi": (150, 150)}
    image.convert(mode, dither=Image.Dither.NONE).save(buffer, kind, **size, **options)
    return buffer.getvalue()


def document(dice, folder):
    data = damaged(_picture(dice.randrange(len(_PICTURES))), dice)
    read_signatures(Document.from_bytes(data, "damaged"), page=1)


@cache
def _export(folder):
    with Workbench(folder / "source.sigapp") as bench:
        bench.references.add(
            "Ana", [scan(folder, 0, index) for index in range(3)], signed_on="2019"
        )
        item = BatchItem(scan(folder, 0, 4), "Ana", filing=Filing("7", "Q1"), amount="12.50")
        list(bench.batch([item], queue=True))
        bench.opinions.record(1, Verdict.GENUINE, "Fluent.")
        bench.cases.change("7", notes="Urgent")
        bench.writers.export("Ana", folder / "export.sigapp")
    return folder / "export.sigapp"


def _miswrite(path, dice):
    """One odd value under a valid seal, as a faulty program might have stored it."""
    with closing(sqlite3.connect(path)) as db, db:
        db.row_factory = sqlite3.Row
        filled = [one.name for one in SEALED if db.execute(f"SELECT 1 FROM {one.name}").fetchone()]
        name = dice.choice([*filled, "examinations", "examinations"])
        row = dict(db.execute(f"SELECT * FROM {name}").fetchone())
        column = dice.choice([one for one in row if one not in ("id", "secret", "salt")])
        value = dice.choice(_ODD_VALUES)
        if isinstance(row[column], str) and dice.random() < 0.5:
            value = damaged(row[column].encode(), dice).decode(errors="replace")
        for (trigger,) in db.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        with suppress(sqlite3.IntegrityError):
            db.execute(f"UPDATE {name} SET {column} = ? WHERE id = ?", [value, row["id"]])
        audit.record(db, "miswritten", None if "salt" in row else 1, name, row["id"])


def export(dice, folder):
    """What is let in must not spoil the library's lists."""
    brought, library = shutil.copy(_export(folder), folder / "brought"), folder / "target.sigapp"
    library.unlink(missing_ok=True)
    if dice.random() < 0.7:
        _miswrite(brought, dice)
    else:
        data, place = bytearray(brought.read_bytes()), dice.randrange(80) * 4096
        data[place : place + 4096] = damaged(data[place : place + 4096], dice).ljust(4096)[:4096]
        brought.write_bytes(data)
    with Workbench(library) as bench:
        try:
            writer = bench.writers.import_(brought)
        except InputError:
            assert bench.writers.search(archived=True) == []
            raise
        assert bench.check().problems == ()
        bench.references.of(writer.id)
        for case in bench.cases.search():
            bench.cases.file(case.id)
            bench.cases.corrections(case.id)
        for record in bench.examinations.history():
            history_row(record)


TARGETS = {one.__name__: one for one in (box, date, amount, table, workbook, document, export)}


def attempt(target: str, seed: int, folder) -> bool:
    """Whether the damaged input was accepted."""
    try:
        TARGETS[target](random.Random(seed), folder)
    except InputError:
        return False
    return True
