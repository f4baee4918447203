"""Fits the separator, which tells a signature's ink from all other marks. Needs PyTorch.

python -m training.separator DATA
"""

import argparse
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as fn

from sigapp.assets import resource
from training.convolutional import export, fit, half_precision, layer, read_options
from training.locator_scenes import scenes_from
from training.separator_scenes import lesson, real_scans

WIDTHS = (16, 32, 48, 64, 96)
_SIZES = ((256, 160), (256, 160), (320, 128), (192, 192), (384, 96), (224, 192), (160, 224))
_BATCH = 8
_FRESH, _KEPT_BATCHES = 0.45, 700  # drawing costs as much as learning, so scenes are used again


class Separator(nn.Module):
    """A U-Net. For each pixel, the log odds of the signature's ink and of foreign ink."""

    def __init__(self) -> None:
        super().__init__()
        pairs = list(pairwise(WIDTHS))
        self.stem = nn.Sequential(
            nn.ZeroPad2d(1),
            nn.PixelUnshuffle(2),  # OpenCV is slow with so few channels, so the stride comes first
            nn.Conv2d(16, WIDTHS[0], 2, bias=False),
            nn.BatchNorm2d(WIDTHS[0]),
            nn.ReLU(),
        )
        self.down = nn.ModuleList(
            nn.Sequential(layer(fine, coarse, stride=2), layer(coarse, coarse))
            for fine, coarse in pairs
        )
        self.wide = layer(WIDTHS[-1], WIDTHS[-1])
        self.narrow = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairs)
        self.up = nn.ModuleList(layer(fine, fine) for fine, _ in pairs)
        self.head = nn.Conv2d(WIDTHS[0], 2 * 4, 1)

    def forward(self, view: Tensor) -> Tensor:
        levels = [self.stem((view - torch.tensor([0, 128, 128, 0])[:, None, None]) / 128)]
        for down in self.down:
            levels.append(down(levels[-1]))
        features = levels.pop()
        features = features + self.wide(features)
        for narrow, up in zip(self.narrow[::-1], self.up[::-1], strict=True):
            features = up(levels.pop() + fn.interpolate(narrow(features), scale_factor=2.0))
        return fn.pixel_shuffle(self.head(features), 2)


def losses(net: Separator, batch: Tensor) -> Tensor:
    view = batch[:, :4].float().contiguous(memory_format=torch.channels_last)
    with half_precision():
        odds = net(view)
    odds, own, foreign = odds.float().contiguous(), batch[:, 4], batch[:, 5]
    is_own, is_marked = own > 24, (batch[:, 0].float() / 110).clamp(max=1).square()
    # Bare paper and a stroke's own soft edge may go either way: neither holds foreign ink.
    is_edge = (own > 0) & ~is_own & (foreign < 24)
    weight = torch.where(is_own, 1.6, 0.02 + is_marked * ~is_edge)
    terms = [
        fn.binary_cross_entropy_with_logits(odds[:, 0], is_own.float(), weight),
        fn.binary_cross_entropy_with_logits(odds[:, 1], (foreign > 60).float(), 0.3 * weight),
    ]
    return 20 * torch.stack(terms)


def main() -> None:
    options = read_options(argparse.ArgumentParser(description=__doc__), 40_000)
    scenes, net = scenes_from(options.data, options.fonts, {1, 2}), Separator()
    rng, scans, batches = scenes.rng, real_scans(options.data), []

    def next_losses(_: int) -> Tensor:
        if len(batches) < 50 or rng.random() < _FRESH:
            size = _SIZES[rng.integers(len(_SIZES))]
            batches.append(np.stack([lesson(scenes, scans, *size) for _ in range(_BATCH)]))
            del batches[:-_KEPT_BATCHES]
            return losses(net, torch.from_numpy(batches[-1]))
        return losses(net, torch.from_numpy(batches[rng.integers(len(batches))]))

    fit(net, next_losses, options.steps, 3e-3, orthogonal=True)
    export(net, resource("separator.onnx"), (2, 3), view=(1, 4, 32, 64))


if __name__ == "__main__":
    main()
