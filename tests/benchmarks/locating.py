"""Recall, precision and speed of the locator: python -m tests.benchmarks.locating $DATA [PART...]

Everything is scored on documents, writers and cheque designs that were held out from fitting,
unless its row says otherwise. A box counts as found at an overlap (IoU) of 0.3.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sigapp.demo import pages
from sigapp.imaging.document import open_document
from sigapp.imaging.locating import detector
from sigapp.imaging.locating.detector import area, shared_area
from sigapp.imaging.reading import locate_page
from sigapp.networks import Network
from sigapp.workbench.specimen_sheet import write_specimen_sheet
from training.locator_data import (
    HELD_OUT_NETWORK,
    boxes_in,
    corpus_writers,
    ink_bounds,
    labelled,
    read_grey,
    third_of,
)
from training.locator_handwriting import HELD_OUT_HANDS, Scribe

Case = tuple[object, list]  # a source, and its true boxes


def corners(boxes) -> np.ndarray:
    boxes = np.array(boxes, float).reshape(-1, 4)
    return np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])


def timed_locate(source) -> tuple[list, float]:
    """The boxes, and the processor time that finding them took, once the page was decoded."""
    document = open_document(source)
    document.page(1)
    start = time.process_time()
    regions = locate_page(document, 1)
    return [region.box for region in regions], time.process_time() - start


def matches(found, truth) -> list[float]:
    """For each true box that was found, the share of it that lies inside the found box."""
    left, shares = corners(truth), []
    for box in corners(found):
        shared = shared_area(box, left)
        overlap = shared / (area(box) + area(left) - shared)
        if len(left) and overlap.max() >= 0.3:
            shares.append(float((shared / area(left))[overlap.argmax()]))
            left = np.delete(left, overlap.argmax(), axis=0)
    return shares


def score(title: str, cases: Iterator[Case]) -> None:
    shares, seconds, wanted, offered, unsigned, alarms = [], [], 0, 0, 0, 0
    for source, truth in cases:
        found, took = timed_locate(source)
        shares += matches(found, truth)
        seconds.append(took)
        wanted, offered = wanted + len(truth), offered + len(found)
        unsigned, alarms = unsigned + (not truth), alarms + bool(found and not truth)
    row = f"{title}: {len(seconds)} images, median {1000 * np.median(seconds):.0f} ms"
    if wanted:
        row += f", {wanted} signatures, recall {len(shares) / wanted:.3f}"
        row += f", precision {len(shares) / max(offered, 1):.3f}"
        row += f", boxed whole {np.mean(np.array(shares) > 0.97):.2f}"
    print(row + (f", a find on {alarms} of {unsigned} unsigned" if unsigned else ""), flush=True)


class Signer:
    """Signs pages with the held-out writers' signatures, taking the corpora in turn."""

    def __init__(self, data: Path, held_out: bool = True) -> None:
        self.corpora = list(corpus_writers(data, held_out).values())
        self.rng, self.turn = np.random.default_rng(1), 0

    def signatures(self, count: int) -> list[Image.Image]:
        self.turn += 1
        writers = self.corpora[self.turn % len(self.corpora)]
        files = writers[self.rng.integers(len(writers))]
        crops = []
        for index in self.rng.choice(len(files), count, replace=False):
            grey = read_grey(files[index])
            x, y, width, height = ink_bounds(grey)
            crops.append(Image.fromarray(grey[y : y + height, x : x + width]))
        return crops

    def fitted(self, count: int, width: float, height: float) -> list[Image.Image]:
        crops = self.signatures(count)
        for crop in crops:
            crop.thumbnail((width, height), Image.Resampling.LANCZOS)
        return crops


def signed_cheques(data: Path, signer: Signer, held_out: bool, each: int) -> Iterator[Case]:
    for path, [(x, y, width, height)] in labelled(data, "cheques", held_out).items():
        design = Image.fromarray(open_document(path).page(1).pixels)
        for _ in range(each):
            page, [crop] = design.copy(), signer.fitted(1, width, height)
            yield page, [pages.place(page, crop, (x + width // 2, y + height // 2))]


def filled_in(cases: Iterator[Case], scribe: Scribe) -> Iterator[Case]:
    """With a date, a sum and a line of words where a cheque has them, in hands not fitted on."""
    for page, truth in cases:
        for sprite, centre, room in (
            (scribe.date(), (0.72, 0.2), 0.2),
            (scribe.amount(), (0.86, 0.38), 0.15),
            (scribe.line(), (0.42, 0.52), 0.62),
        ):
            writing = Image.fromarray(~sprite)
            scale = min(room * page.width / writing.width, 0.09 * page.height / writing.height)
            writing = writing.resize(tuple((np.array(writing.size) * scale).astype(int)))
            pages.place(page, writing, np.multiply(centre, page.size).astype(int).tolist())
        yield page, truth


def blank_pages(signer: Signer) -> Iterator[Case]:
    for _ in range(30):
        page, centre = pages.blank_page(), signer.rng.integers(600, (1900, 2900)).tolist()
        yield page, [pages.place(page, signer.signatures(1)[0], centre)]


def printed_sheets(signer: Signer) -> Iterator[Case]:
    """The product's own sheet: signed twelve times, and scanned askew."""
    with tempfile.TemporaryDirectory() as folder:
        write_specimen_sheet(Path(folder) / "sheet.pdf")
        blank = Image.fromarray(open_document(Path(folder) / "sheet.pdf").page(1).pixels)
    yield blank, []
    for _ in range(20):
        page, degrees = blank.convert("L"), signer.rng.uniform(-3, 3)
        centres = [(702 + 1075 * (cell % 2), 787 + 437 * (cell // 2)) for cell in range(12)]
        crops = signer.fitted(12, 900, 340)
        boxes = np.array([pages.place(page, *pair) for pair in zip(crops, centres, strict=True)])
        offsets = (np.array(centres) - np.divide(page.size, 2)) @ (1, 1j)
        moved = offsets * (np.exp(-1j * np.radians(degrees)) - 1)
        boxes[:, :2] += np.stack([moved.real, moved.imag], axis=1).astype(int)
        yield page.rotate(degrees, Image.Resampling.BILINEAR, fillcolor=255), boxes.tolist()


def small_images(signer: Signer, columns: int, rows: int) -> Iterator[Case]:
    for _ in range(50):
        crops = signer.signatures(columns * rows)
        size = np.max([crop.size for crop in crops], axis=0)
        pitch = size + (size.max() * signer.rng.uniform((0.25, 0.1), (0.7, 0.4))).astype(int)
        page = pages.blank_page(tuple(pitch * (columns, rows)))
        centres = [(pitch * cell + pitch // 2).tolist() for cell in np.ndindex(columns, rows)]
        yield page, [pages.place(page, *pair) for pair in zip(crops, centres, strict=True)]


def printed_crops() -> Iterator[Case]:
    """In Pillow's own typeface, which is not among those of the fitting."""
    texts = ("John Smith", "Signature of account holder", "VOID", "Sign here: ________", "12/03/24")
    for text in (*texts, "Yours faithfully,\n\nA. N. Other\nDirector"):
        for size in (24, 36, 48, 64, 90):
            page = pages.blank_page((15 * size, 6 * size))
            ImageDraw.Draw(page).text((size, size / 2), text, 0, ImageFont.load_default(size))
            yield page, []


def crops(data: Path) -> None:
    """As they are stored, and every sixteenth as if scanned four times as finely."""
    for corpus, writers in corpus_writers(data, True).items():
        paths = [path for files in writers for path in files]
        finer = (ImageOps.scale(Image.fromarray(read_grey(path)), 4) for path in paths[::16])
        for kind, sources in (("crops", paths), ("finer crops", finer)):
            outcomes, seconds = Counter(), []
            for source in sources:
                boxes, took = timed_locate(source)
                seconds.append(took)
                if len(boxes) == 1:
                    truth = corners(
                        ink_bounds(read_grey(source) if kind == "crops" else np.asarray(source))
                    )[0]
                    is_whole = shared_area(corners(boxes)[0], truth) > 0.95 * area(truth)
                    outcomes["whole" if is_whole else "cut"] += 1
                else:
                    outcomes["split" if boxes else "refused"] += 1
            print(f"{corpus} {kind}: {dict(outcomes)}, median {1000 * np.median(seconds):.2f} ms")


def letters(data: Path) -> None:
    """By the network that never saw this third of them, in place of the shipped one."""
    network = Network(HELD_OUT_NETWORK)
    with patch.object(detector, "shipped", lambda _: network):
        cases = boxes_in(data / "letters").items()
        score("letters, held out", (case for case in cases if third_of(case[0]) == 3))
        cheques = [
            path for path in sorted(data.glob("written-cheques/*.jpg")) if third_of(path) == 3
        ]
        print(f"written cheques, held out: {sum(map(is_found_alone, cheques))} of {len(cheques)}")


def is_found_alone(cheque: Path) -> bool:
    """The signature is centred in the right quarter, at 52 to 90% of the height."""
    document = open_document(cheque)
    boxes = corners([region.box for region in locate_page(document, 1)])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2 / document.page(1).box[2:]
    return len(centres) == 1 and centres[0, 0] > 0.75 and 0.52 < centres[0, 1] < 0.9


def documents(data: Path) -> None:
    for held_out, kind in ((True, "held out"), (False, "fitted on")):
        score(f"sheets, {kind}", labelled(data, "sheets", held_out).items())
        designs = labelled(data, "cheques", held_out)
        score(f"unsigned cheques, {kind}", ((path, []) for path in designs))


def placed(data: Path) -> None:
    signer = Signer(data)
    score("on cheque designs held out", signed_cheques(data, signer, True, 30))
    score("on cheque designs fitted on", signed_cheques(data, signer, False, 15))
    score("on blank A4", blank_pages(signer))
    score("on the demo's letter", (pages.letter(signer.fitted(2, 800, 330)) for _ in range(15)))
    score("on the printable sheet", printed_sheets(signer))
    bare = (pages.specimen_sheet(signer.fitted(12, 800, 400), grid=False) for _ in range(10))
    score("on a sheet without a grid", bare)
    score("two side by side", small_images(signer, 2, 1))
    score("two, one above the other", small_images(signer, 1, 2))
    score("printed crops", printed_crops())
    scribe = Scribe(Path("/usr/share/fonts"), HELD_OUT_HANDS, signer.rng)
    score("on cheques filled in", filled_in(signed_cheques(data, signer, True, 30), scribe))


def main() -> None:
    parts = {"letters": letters, "documents": documents, "placed": placed, "crops": crops}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of research data")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options.data)


if __name__ == "__main__":
    main()
