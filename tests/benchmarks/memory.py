"""The peak memory of a long report, of importing a large writer, and of a batch of large PDFs.

    python -m tests.benchmarks.memory FOLDER [--examinations 300] [--megabytes 2000]

FOLDER holds at least 20 genuine signatures of one writer. It needs Linux.
"""

import argparse
import io
import os
import tempfile
from pathlib import Path

import pikepdf
from PIL import Image

from sigapp.imaging.document import files_in
from sigapp.workbench import BatchItem, Workbench
from tests.benchmarks.library import NAME, REFERENCES, enrolled, process

SCAN_MEGABYTES, PDF_MEGABYTES = 20, 60


def examine(library, files):
    with Workbench(library) as bench:
        return [one.examination.id for one in bench.batch(BatchItem(file, NAME) for file in files)]


def varied(folder, scans, count, padding=0):
    """Files whose pixels all differ, so that no two share a picture."""
    for number in range(count):
        path = folder / f"item-{number}.jpg"
        image = Image.open(scans[number % len(scans)])
        image.rotate(
            number / count * 4, Image.Resampling.BICUBIC, fillcolor=image.getpixel((0, 0))
        ).save(path)
        path.write_bytes(path.read_bytes() + os.urandom(padding))
        yield path


def report(folder, scans, count):
    library = enrolled(folder / "report.sigapp", scans)
    numbers = examine(library, list(varied(folder, scans[REFERENCES:], count)))
    return process("report", *map(str, numbers), folder / "report.pdf", "--library", library)


def importing(folder, scans, megabytes):
    library, export = enrolled(folder / "large.sigapp", scans), folder / "export"
    count = megabytes // SCAN_MEGABYTES
    examine(library, list(varied(folder, scans[REFERENCES:], count, SCAN_MEGABYTES * 10**6)))
    process("export", NAME, export, "--library", library)
    library.unlink()
    return process("import", export, "--library", library)


def alternating(folder, scans, rows):
    names = [f"{name}.pdf" for name in "abc"]
    for name, scan in zip(names, scans[REFERENCES:], strict=False):
        Image.open(scan).save(small := io.BytesIO(), "PDF", resolution=300)
        with pikepdf.open(small) as pdf:
            pdf.attachments["bulk"] = os.urandom(PDF_MEGABYTES * 10**6)
            pdf.save(folder / name, compress_streams=False)
    lines = "".join(f"{names[row % 3]},{NAME}\n" for row in range(rows))
    (folder / "items.csv").write_text(f"file,writer\n{lines}")
    return process("batch", folder / "items.csv", "--library", enrolled(folder / "library", scans))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path)
    parser.add_argument("--examinations", type=int, default=300)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--rows", type=int, default=60)
    options = parser.parse_args()
    scans = files_in([options.scans])
    for work, size, title in (
        (report, options.examinations, "A report of {} examinations"),
        (importing, options.megabytes, "Importing {} MB"),
        (alternating, options.rows, f"{{}} rows that alternate among PDFs of {PDF_MEGABYTES} MB"),
    ):
        if size:
            with tempfile.TemporaryDirectory() as scratch:
                seconds, megabytes = work(Path(scratch), scans, size)
            print(f"{title.format(size)}: {megabytes:.0f} MB, {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    main()
