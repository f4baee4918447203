"""What the library costs as it grows, and what the commands cost as whole processes.

    python -m tests.benchmarks.library [--writers 10 10000] [--items 1000 10000] [--scans FOLDER]

FOLDER holds at least 20 genuine signatures of one writer; synthetic ones serve without it.
Peak memory and the choice of cores need Linux.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.document import files_in
from sigapp.library import fingerprints, references, writers
from sigapp.library.connections import address, connect, transaction
from sigapp.library.examinations import add as add_examination
from sigapp.workbench import Workbench

NAME, REFERENCES, ROUNDS = "Measured", 12, 5


def median_ms(work, repeats=9):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def process(*arguments, cores=None):
    """The seconds and peak megabytes of one command."""
    # A small parent of its own, as a child's peak starts from its parent's.
    measuring = (
        "import resource, subprocess as s, sys, time; start = time.perf_counter(); "
        "s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); print(time.perf_counter() - start, "
        "resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    command = [sys.executable, "-c", measuring, sys.executable, "-m", "sigapp", *arguments]
    pin = (lambda: os.sched_setaffinity(0, cores)) if cores else None
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=pin)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def enrolled(path, scans):
    with Workbench(path) as bench:
        bench.references.add(NAME, scans[:REFERENCES])
    return path


def crowd(path, count, questioned):
    """Add writers with 12 references and an examination each. They share one writer's scans."""
    with Workbench(path) as bench:
        items = [reference.item for reference in bench.references.of(NAME)]
        examined = bench.examinations.examine(NAME, questioned)
    rng, drawn = np.random.default_rng(0), examined.result.fingerprint
    with closing(connect(address(path))) as db, transaction(db):
        for number in range(1, count):
            writer_id = writers.create(db, f"Writer {number:05} Müller")
            for item in items:
                references.add(db, writer_id, item, {})
            record = add_examination(db, replace(examined.record, writer_id=writer_id, item_id=0))
            samples = rng.permuted(drawn.samples, axis=0)
            fingerprints.store(db, record.id, replace(drawn, samples=samples))


def growth(folder, scans, counts):
    print("Writers  Open ms  List ms  Search ms  Verify, warm ms  Process s  Process MB")
    for count in counts:
        path = enrolled(folder / f"writers-{count}", scans)
        crowd(path, count, scans[-1])
        print(f"{count:7,}", costs(path, scans[REFERENCES:-1]))


def costs(path, questioned):
    opening, unseen = median_ms(lambda: Workbench(path).close()), iter(questioned)
    with Workbench(path) as bench:
        listing = median_ms(bench.writers.search)
        searching = median_ms(lambda: bench.writers.search("007 muller"))
        warm = median_ms(
            lambda: bench.examinations.examine(NAME, next(unseen)), len(questioned) - 1
        )
    last = next(unseen)
    seconds, megabytes = min(process("verify", NAME, last, "--library", path) for _ in range(3))
    in_process = f"{opening:8.1f} {listing:8.1f} {searching:10.1f} {warm:16.1f}"
    return f"{in_process} {seconds:10.2f} {megabytes:11.0f}"


def disk(folder, scans):
    Workbench(folder / "empty").close()
    path = enrolled(folder / "disk", scans)
    sizes = [(folder / "empty").stat().st_size, path.stat().st_size]
    questioned = scans[REFERENCES:]
    with Workbench(path) as bench:
        for scan in questioned:
            bench.examinations.examine(NAME, scan)
    sizes.append(path.stat().st_size)
    with Workbench(path) as bench:
        bench.examinations.ask_other_engines(bench.examinations.reopen(1))
    writer, examinations, engines = np.diff([*sizes, path.stat().st_size]) / 1000
    known, unknown = (
        sum(scan.stat().st_size for scan in some) / 1000
        for some in (scans[:REFERENCES], questioned)
    )
    print(f"A writer: {known:.0f} kB of scans and {writer - known:.0f} kB more;", end=" ")
    print(f"{engines:.0f} kB more once the other engines are trained")
    print(f"An examination: its scan and {(examinations - unknown) / len(questioned):.1f} kB")


def batches(folder, scans, counts):
    """Each row is a new file, stored and searched for, though most turn out to be copies."""
    print("  Items  Cores  Seconds  Items/s  Peak MB  (the rate leaves out start-up)")
    cores, questioned = sorted(os.sched_getaffinity(0)), scans[REFERENCES:]
    files = []
    for number in range(max(counts)):
        scan = questioned[number % len(questioned)]
        files.append(folder / f"item-{number}{scan.suffix}")
        files[-1].write_bytes(scan.read_bytes() + str(number).encode())

    def run(count, used):
        manifest, path = folder / "manifest.csv", folder / "batch"
        manifest.write_text("file,writer\n" + "".join(f"{f.name},{NAME}\n" for f in files[:count]))
        enrolled(path, scans)
        measured = process("batch", manifest, "--library", path, cores=used)
        path.unlink()
        return measured

    def rate(count, used):
        seconds, megabytes = run(count, used)
        items = (count - 2) / (seconds - start_up)
        print(f"{count:7,} {len(used):6} {seconds:8.1f} {items:8.0f} {megabytes:8.0f}", flush=True)
        return items

    start_up = min(run(2, cores)[0] for _ in range(2))
    # In turn, as a machine's speed drifts.
    gains = [rate(counts[0], cores) / rate(counts[0], cores[:1]) for _ in range(ROUNDS)]
    for count in counts[1:]:
        rate(count, cores)
    print(f"All cores against one: median {np.median(gains):.2f} of", np.round(gains, 2))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writers", type=int, nargs="*", default=[10, 10_000])
    parser.add_argument("--items", type=int, nargs="*", default=[1000, 10_000])
    parser.add_argument("--scans", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not options.scans:
            for index in range(24):
                SyntheticWriter(0).genuine(index).save(folder / f"{index}.png")
        scans = files_in([options.scans or folder])
        print(f"sigapp --help: {min(process('--help')[0] for _ in range(5)):.2f} s")
        disk(folder, scans)
        growth(folder, scans, options.writers)
        if options.items:
            batches(folder, scans, options.items)


if __name__ == "__main__":
    main()
