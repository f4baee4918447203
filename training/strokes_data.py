"""The lessons that the strokes network learns from: one writer's signatures and imitations."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.retinas import place_retinas, views
from sigapp.engines.strokes.tracing import RADIUS, Trace, trace
from sigapp.evaluation.corpus import read_corpus
from sigapp.imaging.document import open_document
from sigapp.imaging.lifting.lift import lift

GENUINE, FORGED, RETINAS = 5, 4, 176  # in one lesson

_VERSION_ODDS = (0.5, 0.38, 0.12)
_EVEN_PEN = 0.06  # how often a signature appears without pressure, as from a signing pad
_ANY_WAY_UP = 0.4
_STRETCH, _ZOOM, _TILT, _JITTER = 0.2, 0.15, 0.12, 0.02

Versions = tuple[Trace, ...]
"""One signature as scanned, as if by another pen or scanner, and as if in another ink."""


@dataclass(frozen=True)
class TrainingWriter:
    corpus: str
    name: str
    genuine: list[Versions]
    forged: list[Versions]


def read_writers(folder: Path) -> list[TrainingWriter]:
    corpus, random, writers = read_corpus(folder), np.random.default_rng(0), []
    for writer in corpus.writers:
        genuine, forged = (
            [_versions(sample.path, random) for sample in samples]
            for samples in (writer.genuine, writer.forged)
        )
        target = outline([versions[0] for versions in genuine])
        target = outline([_upright(versions, target)[0] for versions in genuine])
        turned = ([_upright(each, target) for each in kind] for kind in (genuine, forged))
        writers.append(TrainingWriter(corpus.name, f"{corpus.name}/{writer.name}", *turned))
    return writers


def _versions(path: Path, random: np.random.Generator) -> Versions:
    page = open_document(path).page(1)
    grey = page.pixels if page.pixels.ndim == 2 else cv2.cvtColor(page.pixels, cv2.COLOR_RGB2GRAY)
    versions = [trace(lift(page))]
    for redrawn in (_other_pen(grey, random), _other_ink(grey, random)):
        try:
            versions.append(trace(lift(replace(page, pixels=redrawn))))
        except ValueError:  # too faint to survive the change
            versions.append(versions[0])
    return tuple(versions)


def _other_ink(grey: Pixels, random: np.random.Generator) -> Pixels:
    """From a felt tip, which hides pressure, to a grainy pencil, whose light strokes break."""
    dark = 1 - cv2.GaussianBlur(np.float32(grey), (0, 0), random.uniform(0.5, 1.6)) / np.median(
        grey
    )
    dark = (dark / np.quantile(dark[dark > 0.3 * dark.max()], 0.9) - 0.12).clip(0, 1)
    grain = cv2.GaussianBlur(random.standard_normal(grey.shape, np.float32), (0, 0), 1)
    dark = dark ** np.exp(random.uniform(-1, 0.8)) * np.exp(random.uniform(0, 1.2) * grain)
    return (250 * (1 - random.uniform(0.45, 0.95) * dark.clip(0, 1))).astype(np.uint8)


def _other_pen(grey: Pixels, random: np.random.Generator) -> Pixels:
    """Thicker, black and white, both, or coarser: for genuine and forged signatures alike."""
    draw = random.random()
    if draw > 0.85:
        scale = random.uniform(0.45, 0.75)
        return cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if draw < 0.65:
        size = int(random.choice([2, 3, 3, 3, 5]))
        shape = cv2.MORPH_ELLIPSE if size > 3 else cv2.MORPH_RECT
        grey = cv2.erode(grey, cv2.getStructuringElement(shape, (size, size)))
    if draw > 0.5:
        grey = cv2.GaussianBlur(grey, (0, 0), random.uniform(0.3, 1))
        cut = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[0]
        cut += random.uniform(-0.2, 0.35) * (np.median(grey) - cut)
        grey = np.where(grey > cut, 255, 0).astype(np.uint8)
    return grey


def _upright(versions: Versions, target: Floats) -> Versions:
    angle = min(candidate_angles(versions[0], target), key=abs)
    angle = angle if abs(angle) < 1 else 0  # the corpora hold nothing sideways
    return tuple(version.turned(angle) for version in versions)


def lesson(writer: TrainingWriter, random: np.random.Generator) -> tuple[Floats, Floats]:
    """Views and places of the retinas on some genuine signatures, then on some imitations.

    All are stretched and enlarged alike, which makes a writer whom the network has not met.
    """
    chosen = [
        kind[index]
        for kind, count in ((writer.genuine, GENUINE), (writer.forged, FORGED))
        for index in random.choice(len(kind), count, replace=len(kind) < count)
    ]
    wide, high, slant, angle = random.normal(0, [_STRETCH, _STRETCH, _STRETCH, _TILT])
    angle += 2 * np.pi * random.random() * (random.random() < _ANY_WAY_UP)
    shared = np.array([[np.exp(wide), slant], [0, np.exp(high)]])
    radius = RADIUS * np.exp(random.normal(0, _ZOOM))
    seen, places = [], []
    for versions in chosen:
        path = versions[random.choice(len(versions), p=_VERSION_ODDS)]
        if random.random() < _EVEN_PEN:
            path = replace(path, inking=np.full_like(path.inking, 0.5))
        path = _stretched(path, shared @ (np.eye(2) + random.normal(0, _JITTER, (2, 2))), radius)
        path = path.turned(angle)
        samples = place_retinas(path, RETINAS, random.random())
        seen.append(views(path, samples))
        places.append(path.places[samples])
    return np.stack(seen), np.stack(places)


def _stretched(path: Trace, matrix: Floats, radius: float) -> Trace:
    linear = matrix.T.astype(np.float32)
    places = path.places @ linear
    dx, dy = (np.column_stack([np.cos(path.headings), np.sin(path.headings)]) @ linear).T
    stretched = np.sqrt(np.square(places).sum(axis=1) @ path.lengths / path.lengths.sum())
    scale = np.float32(radius / stretched)
    lengths = path.lengths * np.hypot(dx, dy) * scale
    return replace(path, places=places * scale, headings=np.arctan2(dy, dx), lengths=lengths)
