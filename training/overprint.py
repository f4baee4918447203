"""Fits the network that notices print among a signature: python -m training.overprint $DATA"""

import argparse

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sigapp.assets import resource
from sigapp.imaging.lifting.overprint import CELL
from training.convolutional import fit, layer, read_options, store
from training.overprint_scenes import Overprinter

WIDTH, HEIGHT, BATCH = 160, 96, 32


class OverprintNet(nn.Module):
    """The same layers as `sigapp.imaging.lifting.overprint`."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = layer(1, 12, side=5, stride=2)
        self.down4, self.down8 = layer(12, 24, stride=2), layer(24, 32, stride=2)
        self.at8, self.wide = layer(32, 32), layer(32, 32, dilation=2)
        self.head = nn.Conv2d(32, 1, 1)
        self.head.bias.data[:] = -3

    def forward(self, view: torch.Tensor) -> torch.Tensor:
        features = self.at8(self.down8(self.down4(self.stem(view))))
        return self.head(features + self.wide(features))[:, 0]


def example(printer: Overprinter) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A part of a view, which of its cells hold letters, and which of them can be judged."""
    view, letters, foreign = printer.scene(WIDTH, HEIGHT)
    cells = WIDTH // CELL, HEIGHT // CELL
    printed, near = (
        cv2.resize(part, cells, interpolation=cv2.INTER_AREA) for part in (letters, foreign)
    )
    is_print = printed > 25
    is_clean = cv2.dilate(near, np.ones((3, 3), np.uint8)) == 0
    # A false alarm costs an honest result, so it weighs more than a missed cell.
    return view, is_print.astype(np.float32), (is_print + 2 * is_clean).astype(np.float32)


def loss(net: OverprintNet, printer: Overprinter) -> torch.Tensor:
    columns = zip(*(example(printer) for _ in range(BATCH)), strict=True)
    views, wanted, weight = (torch.from_numpy(np.stack(column)) for column in columns)
    with torch.autocast("cpu", torch.bfloat16):
        logits = net((views[:, None] / 255).contiguous(memory_format=torch.channels_last)).float()
    return 10 * functional.binary_cross_entropy_with_logits(logits, wanted, weight)[None]


def main() -> None:
    options = read_options(argparse.ArgumentParser(description=__doc__), default_steps=12_000)
    printer, net = (
        Overprinter(options.data, options.fonts, np.random.default_rng(0)),
        OverprintNet(),
    )
    fit(net, lambda _: loss(net, printer), options.steps)
    store(net, resource("overprint.npz"))


if __name__ == "__main__":
    main()
