"""Fills a library with synthetic writers, and a folder with signatures to question."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from sigapp.demo.pages import cheque, letter
from sigapp.demo.synthetic import DPI, SyntheticWriter
from sigapp.imaging.document import Document, open_document
from sigapp.library.accounts import Rule
from sigapp.library.records import Filing
from sigapp.progress import Progress, in_parallel, silent
from sigapp.report.tables import write_table
from sigapp.verdict.scale import Verdict
from sigapp.workbench.bench import Workbench

_SEEDS = range(3)
_REFERENCES = 8
_ACCOUNT = "Example Trading Company"
_AMOUNTS = ("120.00", "4,800.00", "250.00", "75.50", "310.00", "9.500,00", "1,250", "64.00", "2000")
DEMO_CASE = "DEMO-1"


@dataclass(frozen=True)
class DemoItem:
    file: Path
    writer: str
    truth: str  # "genuine", "imitation" or "copy"


def fill_demo(bench: Workbench, folder: Path, progress: Progress = silent) -> list[DemoItem]:
    """Enroll, work one case, and write the files of a batch with their `manifest.csv`."""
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
    rows = [
        {"file": one.file.name, "writer": one.writer, "amount": amount, "truth": one.truth}
        for one, amount in zip(items, _AMOUNTS, strict=True)
    ]
    rows.append(_open_account(bench, folder))
    columns = ("file", "writer", "account", "amount", "truth")
    write_table(folder / "manifest.csv", rows, columns=columns)
    _work_case(bench, progress)
    return items


def _open_account(bench: Workbench, folder: Path) -> dict[str, str]:
    """Returns the manifest's row for a letter that two of its signatories have signed."""
    partners = [SyntheticWriter(seed) for seed in _SEEDS]
    bench.accounts.save(_ACCOUNT, [one.name for one in partners], Rule.ONE, "5000", Rule.TWO)
    page, _ = letter([one.genuine(20) for one in partners[:2]])
    page.save(file := folder / "joint-letter.png", dpi=(DPI, DPI), compress_level=1)
    return {"file": file.name, "account": _ACCOUNT, "amount": "12,000.00", "truth": "genuine"}


def _work_case(bench: Workbench, progress: Progress) -> None:
    """Four papers, of which one is imitated and one bears a copy of another's signature."""
    writer = SyntheticWriter(_SEEDS[0])
    first = writer.genuine(30)
    pasted = first.resize((first.width * 9 // 10, first.height * 9 // 10))
    papers = (
        (first, "Receipt", Verdict.GENUINE, "Fluent, and within the writer's variation."),
        (writer.genuine(31), "Order", Verdict.GENUINE, "Agrees in form and in line quality."),
        (writer.forgery(30), "Guarantee", Verdict.FORGED, "Slowly drawn, with tremor."),
        (pasted, "Lease", Verdict.INCONCLUSIVE, "Reproduced from Q1; the original is needed."),
    )
    bench.cases.create(
        DEMO_CASE,
        title="Four disputed papers",
        requester=_ACCOUNT,
        question=f"Did {writer.name} sign them?",
    )
    for number, (image, kind, verdict, reasons) in enumerate(papers, start=1):
        scan = Document.from_bytes(open_document(image).data, f"{kind.lower()}.png")
        exhibit = bench.cases.add_exhibit(DEMO_CASE, f"Q{number}", description=kind)
        filing = Filing(DEMO_CASE, exhibit.label)
        examined = bench.examinations.examine(writer.name, scan, filing=filing, progress=progress)
        bench.opinions.record(examined.record.id, verdict, reasons)
    bench.comparisons.keep(DEMO_CASE, bench.comparisons.of_case(DEMO_CASE, progress))
