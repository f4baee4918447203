"""What the locator is fitted on, and what is held out from it for the benchmark."""

import json
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.locating.darkness import darkness, resized

PAGE_SIDE = 1200  # pages are kept a little larger than the locator sees them
SPRITE_SIDE = 400
THIRDS = {1, 2, 3}  # of the letters and written cheques
HELD_OUT_NETWORK = Path(__file__).parent / "held_out" / "locator-page-without-third-3.onnx"
HELD_OUT_CHEQUES = ("check_002", "check_005")


def is_held_out(folder: str, name: str) -> bool:
    """A third of the writers and cheque designs."""
    if folder == "cheques":
        return name.startswith(HELD_OUT_CHEQUES)
    return int(Path(name).stem.split("_")[0]) % 3 == 0


def third_of(letter: Path) -> int:
    """1, 2 or 3. A document's pages stay together."""
    return zlib.crc32(letter.stem.split("_")[0].encode()) % 3 + 1


def boxes_in(folder: Path) -> dict[Path, list[list[int]]]:
    boxes = json.loads((folder / "boxes.json").read_text())
    return {folder / name: boxes[name] for name in sorted(boxes)}


def labelled(data: Path, folder: str, held_out: bool) -> dict[Path, list[list[int]]]:
    pages = boxes_in(data / folder).items()
    return {path: boxes for path, boxes in pages if is_held_out(folder, path.name) == held_out}


def corpus_writers(data: Path, held_out: bool) -> dict[str, list[list[Path]]]:
    """The files of each writer, by corpus."""
    return {
        corpus.name: [
            sorted(writer.glob("*/*"))
            for writer in sorted(corpus.iterdir())
            if writer.is_dir() and is_held_out("corpora", writer.name) == held_out
        ]
        for corpus in sorted((data / "corpora").iterdir())
    }


def read_grey(path: Path) -> np.ndarray:
    with Image.open(path) as image:
        paper = Image.new("RGBA", image.size, "white")
        if image.has_transparency_data:
            return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L"))
        return np.asarray(image.convert("L"))


def ink_bounds(grey: np.ndarray) -> tuple[int, int, int, int]:
    """The box of a clean crop's writing, without specks or the remains of a form's box."""
    contrast = np.median(grey) - grey
    ink = (contrast > max(0.3 * contrast.max(), 20)).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(cv2.dilate(ink, np.ones((5, 5))))[2][1:]
    x, y, width, height, area = stats.T
    at_edge = (np.minimum(x, y) < 12) | (x + width > grey.shape[1] - 12)
    at_edge |= y + height > grey.shape[0] - 12
    writing = (area > 0.012 * area.sum()) & ~(at_edge & (np.minimum(width, height) < 16))
    writing[area.argmax()] = True
    left, top = x[writing].min(), y[writing].min()
    return left, top, (x + width)[writing].max() - left, (y + height)[writing].max() - top


def sprite(grey: np.ndarray) -> np.ndarray:
    """A crop's ink alone, from 0 on paper to 255, ready to be put on another page."""
    x, y, width, height = ink_bounds(grey)
    ink = (1 - grey[y : y + height, x : x + width] / np.median(grey) - 0.04).clip(0)
    scale = SPRITE_SIDE / max(width, height)
    return resized((255 * ink / ink.max()).astype(np.uint8), width * scale, height * scale)


@dataclass(frozen=True)
class Sheet:
    grey: np.ndarray
    boxes: np.ndarray  # left, top, right, bottom
    marks: np.ndarray  # x, y of whatever is larger than type: logos, stamps, notes


@dataclass(frozen=True)
class Material:
    letters: list[Sheet]
    sheets: list[Sheet]
    cheques: list[Sheet]
    written_cheques: list[Sheet]
    signatures: list[list[list[np.ndarray]]]  # sprites by source, then by writer


def load_material(data: Path, thirds: Collection[int]) -> Material:
    letters = [
        _sheet(path, boxes, "letters")
        for path, boxes in boxes_in(data / "letters").items()
        if third_of(path) in thirds
    ]
    sheets, cheques = (
        [_sheet(path, boxes, folder) for path, boxes in labelled(data, folder, False).items()]
        for folder in ("sheets", "cheques")
    )
    signatures = [
        [[sprite(read_grey(path)) for path in files[:: len(files) // 6]] for files in writers]
        for writers in corpus_writers(data, False).values()
    ]
    invented = [SyntheticWriter(seed) for seed in range(1000, 1060)]
    others = [[sprite(np.asarray(w.genuine(index))) for index in range(2)] for w in invented]
    for path, boxes in labelled(data, "sheets", False).items():
        grey = read_grey(path)
        others.append([sprite(grey[y : y + h, x : x + w]) for x, y, w, h in boxes])
    return Material(letters, sheets, cheques, written_cheques(data, thirds), [*signatures, others])


def written_cheques(data: Path, thirds: Collection[int]) -> list[Sheet]:
    """The set has no boxes, so these are model-labelled: the locator's finds where one signs."""
    boxes = json.loads((Path(__file__).parent / "written-cheques.json").read_text())
    paths = [data / "written-cheques" / name for name in boxes]
    return [_sheet(path, boxes[path.name], "cheques") for path in paths if third_of(path) in thirds]


def _sheet(path: Path, boxes: list[list[int]], folder: str) -> Sheet:
    grey = read_grey(path)
    corners = np.array(boxes, float).reshape(-1, 4)
    if folder == "sheets":  # their boxes leave a wide margin
        for corner, (x, y, width, height) in zip(corners, boxes, strict=True):
            corner[:] = np.add(ink_bounds(grey[y : y + height, x : x + width]), (x, y, 0, 0))
    corners[:, 2:] += corners[:, :2]
    scale = PAGE_SIDE / max(grey.shape)
    grey = resized(grey, grey.shape[1] * scale, grey.shape[0] * scale)
    _, _, stats, centres = cv2.connectedComponentsWithStats((darkness(grey) > 130).view(np.uint8))
    large = (stats[:, 2:4].min(axis=1) > 20) & (stats[:, 2:4].max(axis=1) < 400)
    large[0] = True  # the paper, so that every page has one
    return Sheet(grey, corners * scale, centres[large])
