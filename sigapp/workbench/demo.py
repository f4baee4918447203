"""Fills a library with synthetic writers, and a folder with signatures to question."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from sigapp.demo.pages import cheque, letter
from sigapp.demo.synthetic import DPI, SyntheticWriter
from sigapp.imaging.document import Document, open_document
from sigapp.progress import Progress, in_parallel, silent
from sigapp.report.tables import write_table
from sigapp.workbench.bench import Workbench

_SEEDS = range(3)
_REFERENCES = 8


@dataclass(frozen=True)
class DemoItem:
    file: Path
    writer: str
    truth: str  # "genuine", "imitation" or "copy"


def fill_demo(bench: Workbench, folder: Path, progress: Progress = silent) -> list[DemoItem]:
    """Enroll, and write the questioned files and their `manifest.csv`. Nothing is examined."""
    folder.mkdir(parents=True, exist_ok=True)
    items = []
    for seed in _SEEDS:
        writer = SyntheticWriter(seed)
        stem = writer.name.split()[0].lower()
        drawn = list(in_parallel(writer.genuine, range(_REFERENCES + 2), "Signing", progress))
        *known, first, second = drawn
        scans = [
            Document.from_bytes(open_document(image).data, f"{stem}-reference-{number}.png")
            for number, image in enumerate(known, start=1)
        ]
        bench.references.add(
            writer.name, scans, source="Synthetic", synthetic=True, progress=progress
        )
        questioned: list[tuple[str, Image.Image, str]] = [
            ("slip-1", first, "genuine"),
            ("slip-2", writer.forgery(0), "imitation"),
        ]
        questioned.append(
            [
                ("cheque", cheque(second)[0], "genuine"),
                ("letter", letter([writer.forgery(1)])[0], "imitation"),
                ("letter", letter([known[2]])[0], "copy"),
            ][seed]
        )
        for name, image, truth in questioned:
            items.append(DemoItem(folder / f"{stem}-{name}.png", writer.name, truth))
            image.save(items[-1].file, dpi=(DPI, DPI), compress_level=1)
    rows = ({"file": one.file.name, "writer": one.writer, "truth": one.truth} for one in items)
    write_table(folder / "manifest.csv", rows, columns=("file", "writer", "truth"))
    return items
