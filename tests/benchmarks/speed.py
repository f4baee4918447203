"""Times the Python interface and the commands against the yardstick, with peak memory.

    python -m tests.benchmarks.speed $DATA

The yardstick Y is what `skimage.transform.radon` takes for one signature's 16 sinograms.
"""

import argparse
import statistics
import tempfile
import time
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.transform import radon

import sigapp
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.engines import ENGINES
from sigapp.imaging.document import files_in
from tests.benchmarks.library import process

CORPORA, WRITERS = ("cedar", "bengali", "hindi"), 4  # the 300 dpi ones, and their last writers


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def yardstick():
    random, angles = np.random.default_rng(0), np.arange(128) * 180 / 128
    whole, local = ((random.random(shape) < 0.05) * 1.0 for shape in ((200, 512), (240, 240)))

    def sinograms():
        radon(whole, angles, circle=False)
        for _ in range(15):
            radon(local, angles)

    with warnings.catch_warnings(action="ignore"):
        return min(seconds(sinograms) for _ in range(3))


def show(y, name, times, memory=""):
    taken = statistics.median(times)
    share = f"Y/{y / taken:.0f}" if taken < y / 5 else f"{taken / y:.2f} Y"
    print(f"| {name} | {1000 * taken:,.1f} ms | {share} | {memory} |", flush=True)


def peak(work):
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{most / 1e6:.0f} MB of arrays"


def crops(y, writers):
    for engine in ENGINES:
        sigapp.enroll(writers[0][:12], engine).verify(writers[0][-1])
        enrolling, verifying = [], []
        for files in writers:
            start = time.perf_counter()
            writer = sigapp.enroll(files[:12], engine)
            enrolling.append(time.perf_counter() - start)
            verifying += [seconds(partial(writer.verify, file)) for file in files[12:]]
        show(
            y, f"Enroll 12, `{engine}`", enrolling, peak(partial(sigapp.enroll, files[:12], engine))
        )
        show(y, f"Verify, `{engine}`", verifying, peak(partial(writer.verify, files[-1])))


def reference_counts(y):
    images = [SyntheticWriter(5).genuine(index) for index in range(110)]
    for count in (1, 10, 100):
        enroll = partial(sigapp.enroll, images[:count])
        show(y, f"Enroll {count}, synthetic", [seconds(enroll) for _ in range(3)], peak(enroll))
        writer = enroll()
        times = [seconds(partial(writer.verify, image)) for image in images[100:]]
        show(y, f"Verify against {count}", times, peak(partial(writer.verify, images[-1])))


def sizes(y, files, folder):
    writer, scan = sigapp.enroll(files[:12]), Image.open(files[12]).convert("L")
    page = Image.new("L", (2480, 3508), int(np.median(scan)))
    page.paste(scan, (1400, 2700))
    library = "--library", folder / "library"
    show(y, "`sigapp --help`", [process("--help")[0] for _ in range(5)])
    enrolling, memory = process("enroll", "Measured", *files[:12], *library)
    show(y, "`sigapp enroll`, 12 crops", [enrolling], f"{memory:.0f} MB")
    for name, image, dpi in (
        ("150 dpi crop", scan, 150),
        ("300 dpi crop", scan, 300),
        ("1200 dpi crop", scan, 1200),
        ("300 dpi A4 page", page, 300),
        ("1200 dpi A4 page", page, 1200),
    ):
        file = folder / f"{name}.jpg"
        size = [side * dpi // 300 for side in image.size]
        image.resize(size, Image.Resampling.BICUBIC).save(file, quality=90, dpi=(dpi, dpi))
        show(y, f"Verify a {name}", [seconds(partial(writer.verify, file)) for _ in range(3)])
        runs = [process("verify", "Measured", file, *library) for _ in range(3)]
        show(y, f"`sigapp verify`, {name}", [run[0] for run in runs], f"{runs[-1][1]:.0f} MB")
    report = "verify", "Measured", files[13], "--report", folder / "report.pdf", *library
    taken, memory = [process(*report) for _ in range(2)][-1]
    show(y, "`sigapp verify --report`", [taken], f"{memory:.0f} MB")


def case_report(y, writers, folder):
    library = "--library", folder / "case"
    for number, files in enumerate(writers[:2]):
        process("enroll", str(number), *files[:12], *library)
        process("verify", str(number), *files[12:22], "--case", "1", *library)
    for name in ("first", "again"):  # the first also trains and asks the other engines
        taken, memory = process("report", "--case", "1", folder / "case.pdf", *library)
        show(y, f"`sigapp report`, 20 exhibits, {name}", [taken], f"{memory:.0f} MB")


def timed_writers(data):
    """The files of each: 18 genuine signatures, then 6 forgeries."""
    return [
        [*files_in([folder / "genuine"])[:18], *files_in([folder / "forged"])[:6]]
        for corpus in CORPORA
        for folder in sorted((data / "corpora" / corpus).iterdir())[-WRITERS:]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    writers = timed_writers(parser.parse_args().data)
    y = yardstick()
    print(f"Y = {y:.2f} s\n\n| Work | Median | In yardsticks | Peak memory |\n|---|---|---|---|")
    crops(y, writers)
    reference_counts(y)
    with tempfile.TemporaryDirectory() as scratch:
        sizes(y, writers[0], Path(scratch))
        case_report(y, writers, Path(scratch))


if __name__ == "__main__":
    main()
