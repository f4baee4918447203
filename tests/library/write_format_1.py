"""Writes `format-1-cases.sqlite`. Run it with the source of release 0.3.0 (5d31bb0) on the path."""

import sqlite3
import tempfile
from contextlib import chdir, closing
from datetime import date
from pathlib import Path

from PIL import Image

from sigapp import Verdict
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.library.records import Case
from sigapp.workbench import Workbench

LIBRARY = Path(__file__).with_name("format-1-cases.sqlite").absolute()


def scan(name, image, angle=0):
    grey = image.convert("L")
    turned = grey.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=grey.getpixel((0, 0)))
    turned.save(name, quality=50, dpi=(300, 300))
    return name


def main():
    ana, ben = SyntheticWriter(0), SyntheticWriter(1)
    with Workbench(LIBRARY) as bench:
        for name, hand in (("Ana", ana), ("Ben", ben)):
            files = [scan(f"{name}-{index}.jpg", hand.genuine(index)) for index in range(3)]
            bench.references.add(name, files, signed_on=date(2020, 5, 1), source="Letters")
        for writer, file, case, exhibit in (
            ("Ana", scan("will.jpg", ana.genuine(4)), "2026/17", "Q1"),
            ("Ana", "will.jpg", "2026/17 ", "q1"),
            ("Ana", scan("will-again.jpg", ana.genuine(4), 2), "2026/17", "Q1"),
            ("Ana", scan("codicil.jpg", ana.genuine(4), -2), "2026/17", "Q2"),
            ("Ben", scan("witness.jpg", ben.genuine(4)), "2026/17", ""),
            ("Ben", scan("loose.jpg", ben.forgery(0)), "", "Q9"),
            ("Ben", scan("cheque.jpg", ben.genuine(5)), "Ünal\x07" + "9" * 300, ""),
        ):
            bench.examinations.examine(writer, file, case=Case(case, exhibit, "R. Vos"))
        bench.examinations.second_opinions(bench.examinations.reopen(1))
        bench.examinations.record_opinion(1, Verdict.GENUINE, "Fluent.", examiner="R. Vos")
        bench.examinations.record_opinion(1, Verdict.FORGED, "Tremor.", examiner="M. Ito")
        bench.references.set_aside("Ben", 3)
        bench.writers.create("Erased")
        bench.writers.erase("Erased")
    with closing(sqlite3.connect(LIBRARY, isolation_level=None)) as db:
        db.executescript("DELETE FROM cache; VACUUM")


if __name__ == "__main__":
    LIBRARY.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
