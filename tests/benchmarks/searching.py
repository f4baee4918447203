"""Times a search among many writers, and the queue's next item.

    xvfb-run python -m tests.benchmarks.searching $DATA/corpora/cedar/012/genuine

The writers share one writer's scans, with a vector of their own each. It needs Linux.
"""

import argparse
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings

from sigapp.demo.pages import cheque
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.gui.application import create_application
from sigapp.imaging.document import files_in
from sigapp.library import searches
from sigapp.library.connections import address, connect, transaction
from sigapp.workbench import BatchItem, Workbench
from sigapp.workbench.searching import index_version
from tests.benchmarks.library import crowd, enrolled, median_ms, process
from tests.gui.driver import Driver, wait_until


def search(folder, scans, count):
    path, chance = enrolled(folder / "crowd.sigapp", scans), np.random.default_rng(0)
    crowd(path, count, scans[-1])
    with closing(connect(address(path))) as db, transaction(db):
        (*_, shapes), *others = searches.index(db, index_version())
        for writer_id, _, key, _ in others:
            shuffled = chance.permutation(np.frombuffer(shapes, "<f2"))
            searches.store_shapes(db, writer_id, key, shuffled.tobytes())

    def identify():
        with Workbench(path) as bench:  # with no writer at hand
            bench.searches.identify(scans[-2])

    identify()
    seconds, megabytes = process("identify", scans[-2], "--library", path)
    print(f"A search among {count:,} writers: {median_ms(identify):.0f} ms")
    print(f"As a whole process: {seconds:.2f} s, {megabytes:.0f} MB")


def decide(folder, count, pause):
    writer, items = SyntheticWriter(0), []
    for number in range(count):
        cheque(writer.genuine(10 + number))[0].save(file := folder / f"{number}.jpg")
        items.append(BatchItem(file, "A", amount=f"{number}.00"))
    with Workbench(folder / "queue.sigapp") as bench:
        bench.references.add("A", map(writer.genuine, range(10)))
        list(bench.batch(items, queue=True))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    create_application()
    with Driver(bench.path) as clerk:
        clerk.press("Ctrl+4")
        page, times = clerk.workspace.queue, []
        for _ in range(min(count - 1, 60)):
            before, start = page.current, time.perf_counter()
            clerk.press("P", settle=False)
            wait_until(lambda before=before: page.current is not before and page.keys.allowed)
            page.repaint()
            times.append(1000 * ((shown := time.perf_counter()) - start))
            wait_until(lambda shown=shown: time.perf_counter() > shown + pause)
    figures = f"median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms"
    print(f"From a key to the next of {count} cheques, {pause} s apart: {figures}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", type=Path)
    parser.add_argument("--writers", type=int, default=10_000)
    parser.add_argument("--cheques", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.writers:
            search(Path(scratch), files_in([options.scans]), options.writers)
        if options.cheques:
            decide(Path(scratch), options.cheques, 0.5)


if __name__ == "__main__":
    main()
