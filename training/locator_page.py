"""Fits the network that finds signatures on a page: python -m training.locator_page $DATA"""

import argparse

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sigapp.assets import resource
from sigapp.imaging.locating.darkness import darkness, resized
from sigapp.imaging.locating.detector import CELL, REACH
from training.convolutional import export, fit, half_precision, layer, read_options
from training.locator_canvas import Canvas
from training.locator_data import HELD_OUT_NETWORK, THIRDS
from training.locator_scenes import PAGE_SCALE, Scenes, scenes_from

WIDTH, HEIGHT, BATCH = 320, 224, 8


class PageNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = layer(1, 32, side=7, stride=4)
        self.down8, self.at8 = layer(32, 48, stride=2), layer(48, 48)
        self.down16, self.at16 = layer(48, 64, stride=2), layer(64, 64)
        self.down32, self.at32 = layer(64, 96, stride=2), layer(96, 96)
        self.wide, self.wider = layer(96, 96, dilation=2), layer(96, 64, dilation=2)
        self.up16, self.up8 = layer(64, 48), layer(48, 32)
        self.head = nn.Conv2d(32, 6, 1)
        self.head.bias.data[:] = torch.tensor([-4, -3, 0.7, 0, 0.7, 0])

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        fine = self.at8(self.down8(self.stem(image)))
        middle = self.at16(self.down16(fine))
        coarse = self.at32(self.down32(middle))
        coarse = self.wider(coarse + self.wide(coarse))
        middle = self.up16(middle + functional.interpolate(coarse, scale_factor=2))
        return self.head(self.up8(fine + functional.interpolate(middle, scale_factor=2)))


def targets(canvas: Canvas) -> np.ndarray:
    """For each cell: centre and its weight, ink and its weight, and the way to each side."""
    y, x = (np.mgrid[: HEIGHT // CELL, : WIDTH // CELL] + 0.5) * CELL
    centre, weight, known = np.zeros_like(x), np.ones_like(x), np.ones_like(x)
    sides = np.ones((4, *x.shape))
    for box in canvas.boxes:
        left, top, right, bottom = seen = box.clip(0, (WIDTH, HEIGHT, WIDTH, HEIGHT))
        share = np.prod(seen[2:] - seen[:2]) / np.prod(box[2:] - box[:2])
        ways = np.stack([x - left, y - top, right - x, bottom - y])
        if share < 0.7 or max(box[2:] - box[:2]) < 40:  # too little of it to tell
            weight[ways.min(axis=0) > -CELL] = 0
            continue
        off_centre = np.maximum(
            np.abs(x - (left + right) / 2) / max(right - left, 3 * CELL),
            np.abs(y - (top + bottom) / 2) / max(bottom - top, 3 * CELL),
        )
        core = off_centre < 0.22
        weight[off_centre < 0.38] = 0
        centre[core], weight[core] = 1, 12 / core.sum()
        sides[:, core] = ways[:, core].clip(1)
    for left, top, right, bottom in canvas.scanned:
        known[(x > left - CELL) & (x < right + CELL) & (y > top - CELL) & (y < bottom + CELL)] = 0
    ink = canvas.ink.reshape(HEIGHT // CELL, CELL, -1, CELL).max(axis=(1, 3))
    return np.stack([centre, weight, ink, known, *sides]).astype(np.float32)


def losses(net: PageNet, scenes: Scenes) -> torch.Tensor:
    canvases = [scenes.any_scene(WIDTH, HEIGHT) for _ in range(BATCH)]
    images = torch.from_numpy(np.stack([darkness(canvas.photographed()) for canvas in canvases]))
    wanted = torch.from_numpy(np.stack([targets(canvas) for canvas in canvases]))
    centre, weight, ink, known = wanted[:, :4].unbind(1)
    with half_precision():
        output = net((images[:, None] / 255).contiguous(memory_format=torch.channels_last)).float()

    entropy = functional.binary_cross_entropy_with_logits
    total = 12 * BATCH
    sides, true_sides = REACH * output[:, 2:].clamp(-4, 4).exp(), wanted[:, 4:]
    shared = _area(torch.minimum(sides, true_sides))
    overlap = shared / (_area(sides) + _area(true_sides) - shared)
    return torch.stack([
        entropy(output[:, 0], centre, weight, reduction="sum") / total,
        0.1 * entropy(output[:, 1], ink, known, reduction="sum") / total,
        1.5 * (-overlap.log() * centre * weight).sum() / total,
    ])  # fmt: skip


def _area(sides: torch.Tensor) -> torch.Tensor:
    return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])


@torch.no_grad()
def note_mistakes(net: PageNet, scenes: Scenes) -> None:
    """Search the training letters, so that the worst false finds are shown more often."""
    net.eval()
    for sheet in scenes.material.letters:
        size = np.round(np.array(sheet.grey.shape[::-1]) * PAGE_SCALE / 32) * 32
        output = net(torch.from_numpy(darkness(resized(sheet.grey, *size)))[None, None] / 255)[0]
        logits, to_sheet = output[0], sheet.grey.shape[::-1] / size
        peaks = (logits == functional.max_pool2d(logits[None], 9, 1, 4)[0]) & (logits > -2)
        for cell in peaks.nonzero().numpy()[:6]:
            at = (cell[::-1] + 0.5) * CELL * to_sheet
            if not ((at > sheet.boxes[:, :2]) & (at < sheet.boxes[:, 2:])).all(axis=1).any():
                reach = REACH * output[2:, cell[0], cell[1]].exp().numpy() * (-1, -1, 1, 1)
                scenes.mistakes.append((sheet, np.tile(at, 2) + reach * np.tile(to_sheet, 2)))
    net.train()


def train(scenes: Scenes, steps: int) -> PageNet:
    net = PageNet()

    def step_losses(step: int) -> torch.Tensor:
        if step in (steps // 12, steps // 6, 2 * steps // 5, 2 * steps // 3):
            note_mistakes(net, scenes)
        return losses(net, scenes)

    fit(net, step_losses, steps, 3e-3, orthogonal=True)
    return net


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--held-out",
        action="store_true",
        help="leave out a third of the letters and cheques, for the benchmark",
    )
    options = read_options(parser, default_steps=36_000)
    thirds = THIRDS - {3} if options.held_out else THIRDS
    net = train(scenes_from(options.data, options.fonts, thirds), options.steps)
    path = HELD_OUT_NETWORK if options.held_out else resource("locator-page.onnx")
    export(net, path, (2, 3), image=(1, 1, 64, 96))


if __name__ == "__main__":
    main()
