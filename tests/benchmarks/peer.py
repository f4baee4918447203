"""Times a verification against a stand-in for SigNet in the same run. Needs PyTorch.

    python -m tests.benchmarks.peer $DATA

The stand-in has the layer sizes and the preparation of Hafemann, Sabourin and Oliveira (2017), with
random weights. It goes from a file to features, and neither locates, cleans nor compares.
"""

import argparse
import statistics
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from skimage import filters, transform
from torch import nn

import sigapp
from tests.benchmarks.speed import seconds, timed_writers

CANVAS = np.array([952, 1360])
CONVOLUTIONS = (  # channels, side, stride, padding, and whether pooling follows
    (96, 11, 4, 0, True),
    (256, 5, 1, 2, True),
    (384, 3, 1, 1, False),
    (384, 3, 1, 1, False),
    (256, 3, 1, 1, True),
)


def stand_in():
    layers = []
    for *shape, pooled in CONVOLUTIONS:
        layers += [nn.LazyConv2d(*shape, bias=False), nn.LazyBatchNorm2d(), nn.ReLU()]
        layers += [nn.MaxPool2d(3, 2)] * pooled
    layers.append(nn.Flatten())
    for _ in range(2):
        layers += [nn.LazyLinear(2048, bias=False), nn.LazyBatchNorm1d(), nn.ReLU()]
    return nn.Sequential(*layers).eval()


@torch.no_grad()
def features(net, file):
    grey = np.asarray(Image.open(file).convert("L"))
    paper = filters.threshold_otsu(grey)
    inked = np.argwhere(filters.gaussian(grey, 2, preserve_range=True) <= max(paper, 200))
    ink = np.where(grey > paper, 0, ~grey)[
        tuple(map(slice, inked.min(0), inked.max(0), strict=False))
    ]
    spare = (CANVAS - ink.shape).clip(0)
    centred = np.pad(ink, np.stack([spare // 2, spare - spare // 2], axis=1))
    view = transform.resize(centred, (170, 242), anti_aliasing=True)[10:160, 11:231]
    return net(torch.from_numpy(view).float()[None, None])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    times, net = defaultdict(list), stand_in()
    for files in timed_writers(parser.parse_args().data):
        works = {name: sigapp.enroll(files[:12], name).verify for name in ("strokes", "radon-hmm")}
        for name, work in {"stand-in": partial(features, net), **works}.items():
            work(files[0])
            times[name] += [seconds(partial(work, file)) for file in files[12:]]
    medians = {name: statistics.median(taken) for name, taken in times.items()}
    for name, median in medians.items():
        print(f"{name}: {1000 * median:.1f} ms, {medians['stand-in'] / median:.1f} times as fast")


if __name__ == "__main__":
    main()
