"""Equal error rates when only the questioned genuine signatures change pen or paper.

python -m tests.benchmarks.pens $DATA
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from skimage.filters import threshold_otsu

from sigapp.evaluation.corpus import Kind, read_corpus
from sigapp.evaluation.metrics import equal_error_rate
from sigapp.evaluation.protocol import Protocol, can_supply, standard_count
from tests.benchmarks.unseen import enroll_unseen


def black_and_white(grey):
    levels = np.asarray(grey)
    return Image.fromarray(levels > threshold_otsu(levels))


REDRAWN = {
    "as scanned": lambda grey: None,
    "2 px thicker": lambda grey: grey.filter(ImageFilter.MinFilter(3)),
    "blue ink": lambda grey: ImageOps.colorize(grey, (20, 40, 170), "white"),
    "toned paper": lambda grey: ImageOps.colorize(grey, "black", (225, 205, 165)),
    "black and white": black_and_white,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--writers", type=int, default=40, help="at most this many a corpus")
    options = parser.parse_args()
    rates = defaultdict(list)
    for folder in sorted((options.data / "corpora").iterdir()):
        corpus, scores = read_corpus(folder), defaultdict(list)
        count = standard_count(corpus)
        for each in [w for w in corpus.writers if can_supply(w, count)][: options.writers]:
            samples = Protocol().draw(each, count)
            writer = enroll_unseen(corpus.name, each.name, [s.path for s in samples[:count]])
            for sample in samples[count:]:
                if sample.kind != Kind.GENUINE:
                    scores["forged"].append(writer.verify(sample.path).score)
                    continue
                grey = Image.open(sample.path).convert("L")
                for name, redraw in REDRAWN.items():
                    scores[name].append(writer.verify(redraw(grey) or sample.path).score)
        for name in REDRAWN:
            rates[name].append(equal_error_rate(np.array(scores[name]), np.array(scores["forged"])))
        print(corpus.name, *(f"{name} {rates[name][-1]:.1%};" for name in REDRAWN), flush=True)
    print("mean", *(f"{name} {np.mean(rates[name]):.2%};" for name in REDRAWN))


if __name__ == "__main__":
    main()
