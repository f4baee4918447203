"""Feeds damaged input to each reader, under caps on memory and time, and lists the faults.

    python -m tests.benchmarks.fuzzing --minutes 5 [TARGET...]

`tests.damage.attempt(target, seed, folder)` repeats one.
"""

import argparse
import multiprocessing
import resource
import signal
import tempfile
import time
import traceback
from pathlib import Path

from tests.damage import TARGETS, attempt

MEMORY, SECONDS = 4 << 30, 20  # for each input


def work(target, seed, faults, deadline):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        while time.time() < deadline:
            signal.alarm(SECONDS)
            try:
                attempt(target, seed.value, Path(folder))
            except BaseException as error:  # a panic in Rust is no Exception
                faults.value += 1
                ours = [
                    one
                    for one in traceback.extract_tb(error.__traceback__)
                    if "site-" not in one.filename
                ]
                place = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
                if (place, type(error)) not in seen:
                    seen.add((place, type(error)))
                    print(f"{target} {seed.value}, {place}: {error!r:.200}", flush=True)
            seed.value += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS))
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--first-seed", type=int, default=0)
    asked, total = parser.parse_args(), 0
    for target in asked.targets:
        deadline = time.time() + 60 * asked.minutes / len(asked.targets)
        seed, faults = multiprocessing.Value("q", asked.first_seed), multiprocessing.Value("q", 0)
        while time.time() < deadline:
            worker = multiprocessing.Process(target=work, args=(target, seed, faults, deadline))
            worker.start()
            worker.join()
            if worker.exitcode:
                print(f"{target} {seed.value}: ended with status {worker.exitcode}", flush=True)
                seed.value, faults.value = seed.value + 1, faults.value + 1
        print(
            f"{target}: {seed.value - asked.first_seed:,} inputs, {faults.value} faults", flush=True
        )
        total += faults.value
    raise SystemExit(int(total > 0))


if __name__ == "__main__":
    main()
