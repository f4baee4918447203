"""The shipped engine and calibration on the specimen sheets, whose writers neither has met.

python -m tests.benchmarks.sheets $DATA

The sheets of one writer are from different sittings and pens. Each writer is enrolled from eight
signatures, in three ways, and all the others are questioned.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from sigapp.evaluation.metrics import equal_error_rate
from sigapp.imaging.reading import read_signatures
from sigapp.writer import Writer

ENROLMENTS = {
    "two sheets": lambda first, second: first[::2] + second[::2],
    "one sheet": lambda first, second: first,
    "one sheet, cut into separate files": lambda first, second: [
        replace(each, sha256=str(index)) for index, each in enumerate(first)
    ],
}


def trials(sheets, choose):
    results = defaultdict(list)
    for known in (name.split("_")[0] for name in sheets if "_G1" in name):
        writer = Writer(choose(sheets[f"{known}_G1"], sheets[f"{known}_G2"]))
        enrolled = {reference.ink for reference in writer.references}
        for name, signatures in sheets.items():
            if name.startswith(known):
                unused = [each for each in signatures if each.ink not in enrolled]
                results["genuine" if "_G" in name else "skilled"] += map(writer.examine, unused)
            elif "_G2" in name:
                results["random"].append(writer.examine(signatures[0]))
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    files = sorted((parser.parse_args().data / "sheets").glob("*.jpg"))
    sheets = {file.stem: read_signatures(file) for file in files}
    for name, choose in ENROLMENTS.items():
        results = trials(sheets, choose)
        scores = (np.array([r.score for r in results[kind]]) for kind in ("genuine", "skilled"))
        print(f"{name}: equal error rate {equal_error_rate(*scores):.1%}")
        for kind, found in results.items():
            print(f"  {kind}", len(found), dict(Counter(str(each.verdict) for each in found)))


if __name__ == "__main__":
    main()
