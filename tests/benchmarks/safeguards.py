"""How often the safeguards catch what they should, and what they should not.

python -m tests.benchmarks.safeguards $DATA [--writers 8]
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import sigapp
from sigapp.evaluation.corpus import read_corpus
from sigapp.imaging.reading import read_signature
from tests.benchmarks.unseen import enroll_unseen
from tests.safeguards.fakes import photocopy, tracing


def study(writer, stranger, enroll, random):
    """Yield what was tried, and whether it happened."""
    paths = [writer.genuine[index].path for index in random.permutation(len(writer.genuine))]
    references = [read_signature(path) for path in paths[:12]]
    enrolled = enroll(references)
    for check in enrolled.checks:
        yield "genuine reference left out", check.outlier
    for path, reference in zip(paths[:2], references, strict=False):
        fakes = {"copy flagged": photocopy(Image.open(path), random)}
        for tremor in (1, 2, 3):
            fakes[f"tracing, {tremor} px unsteady, flagged"] = tracing(
                reference.ink, tremor, random
            )
        for name, image in fakes.items():
            result = enrolled.verify(image)
            yield name, sigapp.Flag.COPY in result.flags
            yield name.replace("flagged", "called genuine"), result.verdict == "genuine"
    intruder, *more = (read_signature(sample.path) for sample in stranger.genuine[:4])
    spoiled = enroll([*references[:11], intruder])
    yield "another person's reference left out", not spoiled.checks[-1].used
    for signature in more:
        yield "that person then called genuine", spoiled.examine(signature).verdict == "genuine"
    if writer.forged:
        spoiled = enroll([*references[:11], read_signature(writer.forged[0].path)])
        yield "skilled forgery among references left out", not spoiled.checks[-1].used


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--writers", type=int, default=8)
    options = parser.parse_args()
    outcomes, random = defaultdict(list), np.random.default_rng(0)
    for folder in sorted((options.data / "corpora").iterdir()):
        writers = [writer for writer in read_corpus(folder).writers if len(writer.genuine) >= 12]
        for index, writer in enumerate(writers[-options.writers :]):
            enroll = partial(enroll_unseen, folder.name, writer.name)
            stranger = writers[-options.writers :][index - 1]
            for name, happened in study(writer, stranger, enroll, random):
                outcomes[name].append(happened)
    for name, values in outcomes.items():
        print(f"{name}: {sum(values)} of {len(values)} ({np.mean(values):.1%})")


if __name__ == "__main__":
    main()
