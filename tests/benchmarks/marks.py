"""Verdicts on marked paper: python -m tests.benchmarks.marks $DATA [--each 1]

The writers are the third on which neither the separator nor the flags' effects were fitted. A
verdict is kept if it is that of the clean scan, and turned if it is the opposite.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import sigapp
from sigapp.evaluation.corpus import Kind, read_corpora
from sigapp.evaluation.protocol import cases_of
from sigapp.imaging.reading import read_signature
from tests.benchmarks.unseen import enroll_unseen
from training.calibrations import case_of
from training.corpora import link_corpora
from training.drawing import clouds, pasted, pick, scaled, times, typeset_lines
from training.locator_data import is_held_out, read_grey
from training.locator_handwriting import HELD_OUT_HANDS, Scribe
from training.marks.kinds import some_marks
from training.marks.lettering import stamp
from training.marks.place import RING, stroked
from training.marks.ruling import rules
from training.spoiling import cutting_box, overlaid, with_room

FONTS = Path("/usr/share/fonts")


def contours(at):
    """As on a map."""
    heights = clouds(at.rng, at.shape, at.length / 2, 0) // 40
    return 255 * (cv2.morphologyEx(heights, cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0).view(np.uint8)


def stave(at):
    gap, (x, y) = at.length / 30, at.near(0.7)
    lines = [[(0, y + row * gap), (at.shape[1], y + row * gap)] for row in range(5)]
    layer = stroked(at.blank(), lines, at.length / 400)
    for step in range(-4, 5):
        head = x + 5 * step * gap, y + gap * at.rng.integers(9) / 2
        cv2.ellipse(layer, (head, (1.4 * gap, gap), -20), 255, -1, cv2.LINE_AA)
        stroked(layer, [np.add(head, gap * np.array([(0.65, 0), (0.65, -3.5)]))], at.length / 300)
    return layer


def maze(at):
    side = at.length * at.rng.uniform(0.06, 0.12)
    walls = [[spot, spot + pick(at.rng, np.eye(2))] for spot in np.ndindex(28, 28)]
    return stroked(at.blank(), side * np.array(walls), at.length / 300)


def sunburst(at):
    centre = at.near(1)
    return stroked(at.blank(), [[centre, centre + 2 * at.length * ray] for ray in RING[::4]], 1)


def cube(at):
    """A wire-frame drawing, as on a plan."""
    corners = np.array(list(np.ndindex(2, 2, 2)))
    flat = at.near() + (corners - 0.5) @ at.rng.normal(0, 0.25 * at.length, (3, 2))
    edges = np.argwhere(np.abs(corners[:, None] - corners).sum(2) == 1)
    return stroked(at.blank(), flat[edges], at.weight())


NEVER_TRAINED_ON = (contours, stave, maze, sunburst, cube)


def dated(white, at, scribe):
    """With a date beside it in the same pen, and the column at which the date begins."""
    date = scribe.date()
    date = scaled(date, min(0.5 * at.length / date.shape[1], 0.16 * at.length / len(date)))
    start = round(at.centre[0] + at.size[0] / 2 + at.length * at.rng.uniform(0.06, 0.3))
    wider = max(start + date.shape[1] + 30 - white.shape[1], 0)
    white = np.pad(white, ((0, 0), (0, wider)), constant_values=255)
    layer = pasted(date, (start + date.shape[1] / 2, at.centre[1]), white.shape)
    return overlaid(white, [(layer, 1 - np.quantile(white[white < 200], 0.3) / 255)]), start


def on_ruled_pad(white, at, seed):
    """One pad for all of a writer's signatures, photographed."""
    pad = rules(replace(at, rng=np.random.default_rng(seed)))
    photo = times(overlaid(white, [(pad, 0.5)]), clouds(at.rng, white.shape, 400, 0.6))
    return cv2.imdecode(cv2.imencode(".jpg", photo, (cv2.IMWRITE_JPEG_QUALITY, 75))[1], 0)


def examined(writer, image, box=None):
    try:
        return writer.verify(image, box=box)
    except sigapp.InputError:
        return None


def outcome(result, clean):
    if result is None:
        return "refused"
    return {clean: "kept", "inconclusive": "inconclusive"}.get(result.verdict, "turned")


def trials(corpus, person, each, lines, scribe):
    known, questioned = case_of(corpus, person, each)
    if not known:
        return
    rng, seed = scribe.rng, int(person.name)
    writer = enroll_unseen(corpus.name, person.name, [read_signature(s.path) for s in known])
    pad = [on_ruled_pad(*with_room(read_grey(s.path), lines, rng), seed) for s in known]
    pad = [result.signature for image in pad if (result := examined(writer, image))]
    yield from [("references on a ruled pad", "read")] * len(pad)
    yield from [("references on a ruled pad", "refused")] * (len(known) - len(pad))
    on_pad = enroll_unseen(corpus.name, person.name, pad or writer.references)
    for sample in questioned:
        white, at = with_room(read_grey(sample.path), lines, rng)
        kind = "honest" if sample.kind == Kind.GENUINE else "forged"
        result = examined(on_pad, on_ruled_pad(white, at, seed))
        yield f"all on one ruled pad, {kind}", result.verdict if result else "refused"
        clean = examined(writer, white)
        yield f"clean, {kind}", clean.verdict if clean else "refused"
        image, start = dated(white, at, scribe)
        if result := examined(writer, image):
            ink = result.signature.ink
            beyond = ink.centre_line[:, 0] * ink.to_page[0, 0] + ink.to_page[0, 2] > start
            yield "a date beside it", "merged" if beyond.mean() > 0.03 else "left out"
        else:
            yield "a date beside it", "refused"
        if not clean or clean.verdict != ("genuine" if kind == "honest" else "forged"):
            continue
        box = cutting_box(at)
        for name, image, inside in (
            *[("kinds trained on", overlaid(white, some_marks(at, 1)), None) for _ in range(3)],
            *[
                ("kinds never trained on", overlaid(white, [(draw(at), rng.uniform(0.4, 1))]), None)
                for draw in rng.choice(NEVER_TRAINED_ON, 2, replace=False)
            ],
            ("a black stamp", overlaid(white, [(stamp(at), 0.95)]), None),
            (f"cut by the box, {kind}", white, box),
            (f"cut by the edge, {kind}", np.ascontiguousarray(white[box.slices]), None),
        ):
            yield name, outcome(examined(writer, image, inside), clean.verdict)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--each", type=int, default=1, help="signatures of each kind for a writer")
    options = parser.parse_args()
    rng, counts = np.random.default_rng(1), defaultdict(Counter)
    lines, scribe = typeset_lines(FONTS, rng, 150), Scribe(FONTS, HELD_OUT_HANDS, rng)
    with tempfile.TemporaryDirectory() as folder:
        for corpus in cases_of(read_corpora(link_corpora(options.data, Path(folder)))):
            for person in corpus.writers:
                if corpus.reference_sittings < 2 and is_held_out("corpora", person.name):
                    for name, what in trials(corpus, person, options.each, lines, scribe):
                        counts[name][str(what)] += 1
    for name, count in sorted(counts.items()):
        shares = (f"{what} {n / count.total():.1%}" for what, n in count.most_common())
        print(f"{name} ({count.total()}): {', '.join(shares)}")


if __name__ == "__main__":
    main()
