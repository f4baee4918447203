"""Errors on cheque paper and under clutter, against the same signatures on clean paper.

    python -m tests.benchmarks.cheques $DATA [--writers 8] [--skip 0]

Each writer is enrolled from the corpus's own files. Every other signature is scaled to the marked
box of one of the cheque designs, in turn, and multiplied on to it and on to white paper. Genuine
ones are also verified with no box given: on the cheque, and under a stamp or a line of type at
their own size. Verdicts are counted only for the writers whom the network that notices print was
not fitted on.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import sigapp
from sigapp.evaluation.metrics import equal_error_rate
from sigapp.imaging.document import files_in, open_document
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.region import Box
from tests.benchmarks.unseen import enroll_unseen
from training.locator_data import is_held_out

BLACK, RED, VIOLET = (25, 25, 25), (205, 45, 55), (105, 65, 190)
PHRASES = ("Authorised signatory", "Robert W. Henderson, Director", "For and on behalf of Acme Ltd")


def transmission(path):
    """The signature's part of a scan, as the share of light that it lets through."""
    page = open_document(path).page(1)
    ink = lift(page)
    corners = np.array([[0, 0, 1], [*ink.mask.shape[::-1], 1]]) @ ink.to_page.T
    (left, top), (right, bottom) = np.maximum(corners, 0).astype(int)
    pixels = np.asarray(Image.fromarray(page.pixels).convert("RGB"))
    clear = pixels[top:bottom, left:right] / np.median(pixels[::4, ::4], axis=(0, 1))
    return Image.fromarray((255 * np.minimum(clear, 1)).astype(np.uint8))


def signed(paper, box, signature):
    scale = min(box.width / signature.width, box.height / signature.height)
    size = round(signature.width * scale), round(signature.height * scale)
    x, y = box.x + (box.width - size[0]) // 2, box.y + (box.height - size[1]) // 2
    page = paper.copy()
    place = page[Box(x, y, *size).slices]
    place[:] = place * (np.asarray(signature.resize(size, Image.Resampling.LANCZOS)) / 255)
    return page


def stamp(shape, colour, size):
    layer = Image.new("RGB", (2 * size, 2 * size), "white")
    pen, line = ImageDraw.Draw(layer), max(size // 55, 2)
    half = size / 2 * (1 if shape == "round" else 0.55)
    bounds = size / 2, size - half, 1.5 * size, size + half
    (pen.rectangle if shape == "oblong" else pen.ellipse)(bounds, outline=colour, width=line)
    font = ImageFont.load_default(size / 8)
    pen.text((size, size), "RECEIVED\n12 MAR 2024", colour, font, "mm", align="center")
    return layer


def typed(size, random):
    layer = Image.new("RGB", (2 * size, size), "white")
    font = ImageFont.load_default(size * random.uniform(0.05, 0.075))
    ImageDraw.Draw(layer).text((size, size / 2), random.choice(PHRASES), BLACK, font, "mm")
    return layer


def cluttered(kind, signature, random):
    size = max(signature.size)
    if kind == "typed through":
        layer, turn = typed(size, random), random.uniform(-1, 1)
    else:
        colour = {"black": BLACK, "red": RED, "violet": VIOLET}[kind.split()[0]]
        shape = random.choice(["round", "oval", "oblong"])
        layer = stamp(shape, colour, round(size * random.uniform(0.4, 0.7)))
        turn = random.uniform(-20, 20)
    layer = layer.rotate(turn, Image.Resampling.BICUBIC, fillcolor="white")
    canvas = signature.width + size // 2, signature.height + size // 2
    x, y = np.array(canvas) / 2 + random.uniform(-0.25, 0.25, 2) * signature.size
    over, under = Image.new("RGB", canvas, "white"), Image.new("RGB", canvas, "white")
    over.paste(layer, (round(x - layer.width / 2), round(y - layer.height / 2)))
    under.paste(signature, (size // 4, size // 4))
    return (np.asarray(under) * (np.asarray(over) / 255)).astype(np.uint8)


def designs(data):
    boxes = json.loads((data / "cheques" / "boxes.json").read_text())
    return [
        (open_document(data / "cheques" / name).page(1).pixels, Box(*box))
        for name, (box,) in sorted(boxes.items())
    ]


def outcome(writer, pixels, box=None):
    """Score, verdict and whether clutter was reported. A refusal counts as the lowest score."""
    try:
        result = writer.verify(pixels, box=box)
    except sigapp.InputError:
        return -1e9, "refused", False
    return result.score, result.verdict, sigapp.Flag.CLUTTER in result.flags


def trials(data, corpus, writers):
    """Scores and verdicts, by condition and by whether the signature is genuine."""
    scores, verdicts, cheques = defaultdict(list), defaultdict(list), designs(data)
    for folder in sorted(corpus.iterdir())[writers]:
        random = np.random.default_rng(list(folder.name.encode()))
        genuine = list(random.permutation(files_in([folder / "genuine"])))
        enrolled = 8 if corpus.name == "dutch" else 12
        if len(genuine) < enrolled + 2 or not any((folder / "forged").glob("*")):
            continue
        writer = enroll_unseen(corpus.name, folder.name, genuine[:enrolled])
        questioned = [(path, True) for path in genuine[enrolled:][:12]]
        questioned += [(path, False) for path in files_in([folder / "forged"])[:12]]
        first = random.integers(len(cheques))
        for index, (path, is_genuine) in enumerate(questioned):
            signature = transmission(path)
            paper, box = cheques[(first + index) % len(cheques)]
            is_counted = is_held_out("corpora", folder.name)
            for name, sheet in (("clean paper", np.full_like(paper, 255)), ("cheque", paper)):
                score, *judged = outcome(writer, signed(sheet, box, signature), box)
                scores[name, is_genuine].append(score)
                verdicts[name, is_genuine] += [judged] * is_counted
            if is_genuine and is_counted:
                verdicts["cheque, no box", True].append(
                    outcome(writer, signed(paper, box, signature))[1:]
                )
                verdicts["no clutter", True].append(outcome(writer, np.asarray(signature))[1:])
                for kind in ("black stamp", "red stamp", "violet stamp", "typed through"):
                    pixels = cluttered(kind, signature, random)
                    verdicts[kind, True].append(outcome(writer, pixels)[1:])
    return {key: np.array(found) for key, found in scores.items()}, verdicts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--writers", type=int, default=8, help="of each corpus")
    parser.add_argument("--skip", type=int, default=0, help="writers to pass over first")
    options = parser.parse_args()
    writers = slice(options.skip, options.skip + options.writers)

    pooled, errors = defaultdict(list), []
    print("Equal error rate, %   clean paper  cheque")
    for corpus in sorted((options.data / "corpora").iterdir()):
        scores, found = trials(options.data, corpus, writers)
        for key, outcomes in found.items():
            pooled[key] += outcomes
        papers = ("clean paper", "cheque")
        errors.append([100 * equal_error_rate(scores[p, True], scores[p, False]) for p in papers])
        print(f"{corpus.name:20}{errors[-1][0]:13.1f}{errors[-1][1]:8.1f}", flush=True)
    print("{:20}{:13.1f}{:8.1f}".format("mean", *np.mean(errors, axis=0)))

    verdicts = ("genuine", "inconclusive", "forged", "refused")
    columns = (*verdicts, "clutter", "newly forged")
    print(f"\n{'Verdicts':26}{'items':>6}", *(f"{column:>12}" for column in columns))
    for (name, is_genuine), outcomes in sorted(pooled.items()):
        given, flagged = zip(*outcomes, strict=True)
        clean = pooled["clean paper" if name.startswith(papers) else "no clutter", is_genuine]
        newly = sum(now == "forged" != then for now, (then, _) in zip(given, clean, strict=True))
        counts = [*map(given.count, verdicts), sum(flagged), newly]
        label = f"{name}, {'genuine' if is_genuine else 'forged'}"
        print(f"{label:26}{len(given):6}", *(f"{count:12}" for count in counts))


if __name__ == "__main__":
    main()
