"""Signatures from real letters, written over years: python -m tests.benchmarks.signers $DATA

Each is questioned against up to ten of the person's others, and three other people's are too.
No network that scores them, and no calibration, was fitted on these people.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

import sigapp
from sigapp.imaging.reading import read_signature
from sigapp.writer import Writer


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    people, refused = {}, 0
    for path in sorted((parser.parse_args().data / "signers").glob("*/*.png")):
        try:
            people.setdefault(path.parent.name, []).append(read_signature(path))
        except sigapp.InputError:
            refused += 1
    print(f"{sum(map(len, people.values()))} read, {refused} refused")
    rng, verdicts, flags = np.random.default_rng(0), {}, Counter()
    for name, own in people.items():
        others = [each for person, theirs in people.items() if person != name for each in theirs]
        for signature in own:
            writer = Writer([each for each in own if each is not signature][:10])
            strangers = [("another person's", other) for other in rng.choice(others, 3)]
            for kind, questioned in (("honest", signature), *strangers):
                result = writer.examine(questioned)
                verdicts.setdefault(kind, Counter())[result.verdict.value] += 1
                flags.update(f"{kind} {flag}" for flag in result.flags)
    for kind, count in verdicts.items():
        print(
            f"{kind} ({count.total()}):",
            *(f"{v} {n / count.total():.1%}" for v, n in count.items()),
        )
    print(dict(sorted(flags.items())))


if __name__ == "__main__":
    main()
