"""Fits the network that recognises one signature: python -m training.locator_crop $DATA"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sigapp.assets import resource
from sigapp.imaging.locating.crop import overview_of
from sigapp.imaging.locating.darkness import resized
from training.convolutional import export, fit, layer, read_options
from training.drawing import TYPE_SIZE, log_uniform, pick, turned
from training.locator_canvas import Canvas
from training.locator_data import corpus_writers, read_grey
from training.locator_scenes import Scenes, scenes_from

BATCH = 64
USES_OF_AN_EXAMPLE = 4


class CropNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = layer(1, 8, side=5, stride=2)
        self.down4, self.down8 = layer(8, 16, stride=2), layer(16, 32, stride=2)
        self.at8, self.down16 = layer(32, 32), layer(32, 32, stride=2)
        self.hidden, self.head = nn.Linear(3 * 10 * 32 + 1, 32), nn.Linear(32, 1)

    def forward(self, view: torch.Tensor, elongation: torch.Tensor) -> torch.Tensor:
        features = self.down16(self.at8(self.down8(self.down4(self.stem(view)))))
        features = functional.dropout(features.permute(0, 2, 3, 1).flatten(1), 0.1, self.training)
        return self.head(self.hidden(torch.cat([features, elongation], 1)).relu())


def paper_for(scenes: Scenes, size, margin: float = 0.4) -> tuple[Canvas, np.ndarray]:
    """A canvas with room for something of that size, and its centre."""
    extent = (size + max(size) * scenes.rng.uniform(0, margin, 2)).astype(int) + 2
    return Canvas(*map(int, extent), scenes.rng), extent / 2


def bare_signature(scenes: Scenes) -> Canvas:
    """With, at times, the edge of the box that it was cut from."""
    rng, sprite = scenes.rng, scenes.signature(log_uniform(scenes.rng, 80, 300))
    if rng.random() < 0.1:  # some people print their name, letter by letter
        sprite = pick(rng, scenes.names)
        sprite = resized(sprite, 280, 280 * len(sprite) / sprite.shape[1] * rng.uniform(0.9, 2))
    if rng.random() < 0.12:
        sprite = turned(sprite, rng.uniform(-50, 50))
    canvas, centre = paper_for(scenes, np.array(sprite.shape[::-1]), pick(rng, (0.05, 0.3, 0.6)))
    canvas.put(sprite, centre, scenes.pen(), signature=True)
    if rng.random() < 0.25:
        sides = np.array([2, 2, canvas.width - 3, canvas.height - 3])
        canvas.frame(sides + 9 * rng.integers(0, 2, 4) * (-1, -1, 1, 1), rng.integers(235))
    return canvas


def signature_in_a_field(scenes: Scenes) -> Canvas:
    sprite = scenes.signature(log_uniform(scenes.rng, 130, 280))
    canvas, centre = paper_for(scenes, np.array(sprite.shape[::-1]) + 20)
    if scenes.rng.random() < 0.2:
        canvas.pattern()
    scenes.sign_on_form(canvas, sprite, centre, scenes.rng.uniform(8, 20))
    return canvas


def dated_signature(scenes: Scenes) -> Canvas:
    """The date would count against the writer, so the search has to set it apart."""
    rng, sprite, date = scenes.rng, scenes.signature(250), scenes.jotting(scenes.dates)
    sizes = np.array([sprite.shape[::-1], date.shape[::-1]])
    axis = pick(rng, (0, 0, 0, 1))
    extent, gap = sizes.max(axis=0) + 10, log_uniform(rng, 15, 120) / (1 + 3 * axis)
    extent[axis] = sizes[:, axis].sum() + gap
    canvas, centre = paper_for(scenes, extent, 0.15)
    pen, way = scenes.pen(), np.eye(2)[axis] * pick(rng, (1, 1, 1, 1, -1))
    canvas.put(sprite, centre - way * (extent - sizes[0]) / 2, pen)
    canvas.put(date, centre + way * (extent - sizes[1]) / 2 + rng.normal(0, 8, 2), pen)
    return canvas


def several_signatures(scenes: Scenes) -> Canvas:
    rng = scenes.rng
    cells = np.array(pick(rng, ((1, 2), (1, 2), (2, 1), (2, 1), (1, 3), (3, 1), (2, 2), (2, 4))))
    writer = scenes.writer() if rng.random() < 0.6 else None
    length = rng.uniform(180, 300) / cells[0]
    sprites = [
        scenes.signature(length * rng.uniform(0.85, 1.1), writer) for _ in range(cells.prod())
    ]
    gap = length * np.array([log_uniform(rng, 0.25, 1.2), log_uniform(rng, 0.06, 0.8)])
    pitch = np.max([sprite.shape[::-1] for sprite in sprites], axis=0) + gap
    canvas, centre = paper_for(scenes, pitch * cells, 0.1)
    grid, pen = rng.random() < 0.15, scenes.pen()
    for sprite, cell in zip(sprites, np.ndindex(*cells), strict=True):
        at = centre + pitch * (cell - (cells - 1) / 2)
        if grid:
            canvas.frame([*at - pitch / 2, *at + pitch / 2], 60)
        at += gap[::-1] * rng.uniform(-0.25, 0.25, 2) * (cells == 1)
        canvas.put(sprite, at, pen * rng.uniform(0.6, 1), signature=True)
    return canvas


def print_alone(scenes: Scenes) -> Canvas:
    """A line or two of type, an empty field, or a stamp."""
    rng = scenes.rng
    canvas = Canvas(int(rng.integers(200, 400)), int(rng.integers(60, 200)), rng)
    kind = rng.random()
    if kind < 0.08:
        canvas.stamp(pick(rng, scenes.lines), (100, canvas.height / 2), canvas.height)
    elif kind < 0.25:
        scenes.sign_on_form(canvas, np.zeros((40, 170), np.uint8), (100, canvas.height / 2), 12)
        canvas.boxes.clear()
    else:
        lines = [pick(rng, scenes.lines) for _ in range(pick(rng, (1, 1, 1, 2, 3)))]
        fitting = TYPE_SIZE * canvas.width / max(line.shape[1] for line in lines)
        size = np.clip(fitting * rng.uniform(0.45, 1), 9, 0.7 * canvas.height / len(lines))
        for row, line in enumerate(lines):
            canvas.write(line, (4, 1.3 * size * (row + 0.55)), size, scenes.pen())
    return canvas


def invented_cheque(scenes: Scenes) -> Canvas:
    """Or a pattern behind print would always mean a signature in its field."""
    rng = scenes.rng
    canvas = Canvas(int(rng.integers(280, 500)), int(rng.integers(130, 220)), rng)
    for _ in range(pick(rng, (0, 1, 1, 2, 3))):
        canvas.pattern()
    for _ in range(rng.integers(3, 6)):
        scenes.printed_matter(canvas, rng.uniform(6, 11))
    if rng.random() < 0.5:
        sprite = scenes.signature(canvas.width * rng.uniform(0.15, 0.3))
        canvas.put(sprite, canvas.anywhere(), scenes.pen())
    return canvas


def part_of_a_document(scenes: Scenes) -> Canvas:
    rng = scenes.rng
    return scenes.any_scene(int(rng.integers(200, 400)), int(rng.integers(70, 300)))


def cut_from_a_document(scenes: Scenes) -> Canvas:
    rng = scenes.rng
    sheet = pick(rng, pick(rng, (scenes.signed_letters,) * 3 + (scenes.material.sheets,)))
    box = pick(rng, sheet.boxes)
    size = box[2:] - box[:2]
    scale = rng.uniform(170, 300) / size.max()
    canvas, _ = paper_for(scenes, size * scale, 0.15)
    canvas.boxes = scenes.show(canvas, sheet, box[:2] + size / 2, scale, spread=0.02)
    return canvas


def whole_document(scenes: Scenes) -> Canvas:
    rng, material = scenes.rng, scenes.material
    sheet = pick(rng, pick(rng, (material.letters,) * 3 + (material.cheques, material.sheets)))
    scale = rng.uniform(200, 400) / max(sheet.grey.shape)
    size = np.array(sheet.grey.shape[::-1])
    canvas, _ = paper_for(scenes, size * scale, 0.02)
    canvas.boxes = scenes.show(canvas, sheet, size / 2, scale, spread=0.02)
    if any(sheet is cheque for cheque in material.cheques):
        canvas.boxes.clear()
    return canvas


_KINDS = {
    bare_signature: 0.3, signature_in_a_field: 0.12, cut_from_a_document: 0.05,
    several_signatures: 0.17, print_alone: 0.13, part_of_a_document: 0.07, whole_document: 0.04,
    dated_signature: 0.07, invented_cheque: 0.05,
}  # fmt: skip


def is_one_signature(canvas: Canvas, marks: np.ndarray) -> bool | None:
    """Whether one signature fills the marks' bounds; None where either answer would do."""
    boxes = np.reshape(canvas.boxes, (-1, 4))
    seen = boxes.clip(0, (canvas.width, canvas.height) * 2)
    shares = (seen[:, 2:] - seen[:, :2]).prod(axis=1) / (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    whole = seen[shares > 0.75]
    if len(whole) > 1 or not shares.any():
        return False
    if len(whole) == 0 or (shares > 0.1).sum() > 1:
        return None
    filled = (whole[0, 2:] - whole[0, :2]) / (marks[2:] - marks[:2])
    if filled.max() > 0.6 and filled.prod() > 0.2:
        return True
    return False if filled.prod() < 0.1 else None


def examples(scenes: Scenes, count: int) -> list[torch.Tensor]:
    rng, rows = scenes.rng, []
    while len(rows) < count:
        canvas = list(_KINDS)[rng.choice(len(_KINDS), p=list(_KINDS.values()))](scenes)
        grey = canvas.photographed()
        if rng.random() < 0.08:
            grey = cv2.erode(grey, np.ones((2, 2), np.uint8))
        seen = overview_of(grey)
        if seen and (label := is_one_signature(canvas, seen.corners)) is not None:
            rows.append((seen.view, np.float32(seen.elongation), np.float32(label)))
    return _columns(rows)


def real_examples(data: Path) -> list[torch.Tensor]:
    """Every other file of the corpora's training writers, as it is stored."""
    writers = [files for corpus in corpus_writers(data, False).values() for files in corpus]
    overviews = [overview_of(read_grey(path)) for files in writers for path in files[::2]]
    return _columns([(seen.view, np.float32(seen.elongation), np.float32(1)) for seen in overviews])


def _columns(rows: list[tuple]) -> list[torch.Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]


def drawn(data: list[torch.Tensor], count: int) -> list[torch.Tensor]:
    chosen = torch.randint(len(data[0]), (count,))
    return [column[chosen] for column in data]


def loss(net: CropNet, *parts: list[torch.Tensor]) -> torch.Tensor:
    views, elongations, labels = (torch.cat(column) for column in zip(*parts, strict=True))
    views = (views[:, None] / 255) ** torch.empty(BATCH, 1, 1, 1).uniform_(0.7, 1.4)
    for axis, share in ((2, 0.2), (3, 0.35)):
        flipped = torch.rand(BATCH) < share
        views[flipped] = views[flipped].flip(axis)
    logits = net(views.contiguous(memory_format=torch.channels_last), elongations[:, None])[:, 0]
    return functional.binary_cross_entropy_with_logits(logits, labels)[None]


def finish(
    net: CropNet, composed: list[torch.Tensor], real: list[torch.Tensor], steps: int
) -> None:
    """Lean towards the crops that people bring, which are far more often one signature than not."""
    share = BATCH // 4
    fit(net, lambda _: loss(net, drawn(composed, BATCH - share), drawn(real, share)), steps, 2e-3)


def main() -> None:
    options = read_options(argparse.ArgumentParser(description=__doc__), default_steps=6000)
    # The first third of the letters alone, so that the others can test this very network.
    scenes, steps = scenes_from(options.data, options.fonts, {1}), options.steps
    composed, net = examples(scenes, steps * BATCH // USES_OF_AN_EXAMPLE), CropNet()
    fit(net, lambda _: loss(net, drawn(composed, BATCH)), steps)
    finish(net, composed, real_examples(options.data), steps // 4)
    export(net, resource("locator-crop.onnx"), view=(1, 1, 48, 160), elongation=(1, 1))


if __name__ == "__main__":
    main()
