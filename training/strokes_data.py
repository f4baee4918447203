"""The lessons that the strokes networks learn from: one writer's signatures and imitations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sigapp.arrays import Floats, Ints
from sigapp.engines.strokes.orientation import candidate_angles, outline
from sigapp.engines.strokes.retinas import place_retinas, trust_of, views
from sigapp.engines.strokes.tracing import BY_SAMPLE, RADIUS, Trace, trace
from sigapp.errors import InputError
from sigapp.evaluation.corpus import read_corpus
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.page import Page
from training.drawing import pick, typeset_lines
from training.locator_data import read_grey
from training.marks.kinds import some_marks
from training.spoiling import other_ink, other_pen, overlaid, with_room

QUESTIONED, RETINAS = 3, 128  # genuine signatures in a lesson, and as many imitations

_REFERENCES = (1, 3, 4, 5, 5, 7)
_MOST_OF_ONE_POOL = 16  # signatures of each kind, from a writer without sittings
_OTHER_DAY, _ONE_SITTING = 0.8, 0.65
_SPOILED, _EVEN_PEN, _ANY_WAY_UP = 0.45, 0.06, 0.4  # an even pen is a signing pad's
_STRANGER, _EXTRA_INK, _SHARED_INK = 0.12, 0.08, 0.06
_STRETCH, _ZOOM, _TILT, _JITTER, _WARP = 0.2, 0.15, 0.12, 0.02, 3.0

Versions = tuple[Trace, Trace]
"""One signature as scanned, and spoiled in some way."""


@dataclass(frozen=True)
class TrainingWriter:
    corpus: str
    name: str
    sittings: Ints  # of each genuine signature; all 0 if unknown
    genuine: list[Versions]
    forged: list[Versions]


@dataclass(frozen=True)
class Lesson:
    """Signatures x retinas: the references, then genuine signatures, then as many others."""

    references: int
    views: Floats
    places: Floats
    trust: Floats


def read_writers(folder: Path, fonts: Path) -> list[TrainingWriter]:
    corpus, random, writers = read_corpus(folder), np.random.default_rng(0), []
    lines = typeset_lines(fonts, random, 150)
    for writer in corpus.writers:
        most = None if writer.sittings else _MOST_OF_ONE_POOL
        genuine, forged = (
            {each: found for each in kind[:most] if (found := _versions(each.path, lines, random))}
            for kind in (writer.genuine, writer.forged)
        )
        target = outline([versions[0] for versions in genuine.values()])
        target = outline([_upright(versions, target)[0] for versions in genuine.values()])
        turned = ([_upright(each, target) for each in kind.values()] for kind in (genuine, forged))
        sittings = np.unique([each.sitting for each in genuine], return_inverse=True)[1]
        name = f"{corpus.name}/{writer.name}"
        writers.append(TrainingWriter(corpus.name, name, sittings, *turned))
    return writers


def _versions(path: Path, lines: list[np.ndarray], random: np.random.Generator) -> Versions | None:
    grey, draw = read_grey(path), random.random()
    if draw < 0.3:
        white, place = with_room(grey, lines, random)
        spoiled = overlaid(white, some_marks(place, 1))
    else:
        spoiled = (other_ink if draw < 0.45 else other_pen)(grey, random)
    try:
        clean = trace(lift(Page(1, grey)))
    except InputError:
        return None
    try:
        other = trace(lift(Page(1, spoiled)))
    except InputError:  # too faint to survive the change
        return clean, clean
    # The product takes the frame from the matched strokes, which a lesson cannot afford.
    is_whole = abs(np.log(other.lengths.sum() / clean.lengths.sum())) < 0.3
    return clean, other if is_whole else clean


def _upright(versions: Versions, target: Floats) -> Versions:
    angle = min(candidate_angles(versions[0], target), key=abs)
    angle = angle if abs(angle) < 1 else 0  # the corpora hold nothing sideways
    return versions[0].turned(angle), versions[1].turned(angle)


def lesson(
    writer: TrainingWriter, others: Sequence[TrainingWriter], random: np.random.Generator
) -> Lesson:
    """All are stretched, bent and turned alike, which makes a writer new to the network."""
    known, asked = _draw(writer.sittings, random)
    chosen = [writer.genuine[index] for index in (*known, *asked)]
    chosen += [writer.forged[index] for index in random.choice(len(writer.forged), QUESTIONED)]
    if random.random() < _STRANGER and (stranger := pick(random, others)) is not writer:
        chosen[-1] = pick(random, stranger.genuine)
    shared = _leftover(others, random) if random.random() < _SHARED_INK else None
    reshape, radius = _reshaping(random), RADIUS * np.exp(random.normal(0, _ZOOM))
    columns = []
    for versions in chosen:
        path = versions[random.random() < _SPOILED]
        if random.random() < _EVEN_PEN:
            path = replace(path, inking=np.full_like(path.inking, 0.5))
        if shared:
            path = _joined(path, shared.moved(1, random.normal(0, 4, 2).astype(np.float32)))
        size = _radius(reshaped := _mapped(path, reshape, random.normal(0, _JITTER, (2, 2))))
        path = reshaped.moved(radius / size, np.zeros(2, np.float32))
        if random.random() < _EXTRA_INK:
            path = _joined(path, _leftover(others, random))
        samples = place_retinas(path, RETINAS, random.random())
        columns.append((views(path, samples), path.places[samples], trust_of(path, samples)))
    return Lesson(len(known), *map(np.stack, zip(*columns, strict=True)))


def _draw(sittings: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
    """References and questioned signatures; mostly of different sittings, where those are known."""
    count, order = pick(random, _REFERENCES), random.permutation(len(sittings))
    if not sittings.max() or random.random() > _OTHER_DAY:
        return order[QUESTIONED : QUESTIONED + count], order[:QUESTIONED]
    is_asked = sittings[order] == sittings[order[0]]
    known = order[~is_asked]
    if random.random() < _ONE_SITTING:
        known = known[sittings[known] == sittings[known[0]]]
    return known[:count], np.resize(order[is_asked], QUESTIONED)


def _reshaping(random: np.random.Generator) -> Callable[[Floats], Floats]:
    wide, high, slant, angle = random.normal(0, [_STRETCH, _STRETCH, _STRETCH, _TILT])
    angle += 2 * np.pi * random.random() * (random.random() < _ANY_WAY_UP)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    linear = np.array([[np.exp(wide), 0], [slant, np.exp(high)]]) @ turn
    waves, heights = random.normal(0, 1 / 45, (2, 3)), random.normal(0, _WARP, (3, 2))
    phases = 7 * random.random(3)
    linear, waves, heights, phases = map(np.float32, (linear, waves, heights, phases))
    return lambda places: (places + np.sin(places @ waves + phases) @ heights) @ linear


def _mapped(path: Trace, reshape: Callable[[Floats], Floats], jitter: Floats) -> Trace:
    own = (np.eye(2) + jitter).astype(np.float32)
    ahead = path.places + 0.25 * np.column_stack([np.cos(path.headings), np.sin(path.headings)])
    places = reshape(path.places @ own)
    dx, dy = 4 * (reshape(ahead @ own) - places).T
    lengths = path.lengths * np.hypot(dx, dy)
    return replace(path, places=places, headings=np.arctan2(dy, dx), lengths=lengths)


def _radius(path: Trace) -> float:
    return float(np.sqrt(np.square(path.places).sum(axis=1) @ path.lengths / path.lengths.sum()))


def _leftover(writers: Sequence[TrainingWriter], random: np.random.Generator) -> Trace:
    """What a separator may leave: a piece of a line or of a ring, or of other writing."""
    source = pick(random, pick(random, writers).genuine)[0]
    count = min(int(random.uniform(30, 260)), len(source.lengths))
    along = np.arange(len(source.lengths)) - random.integers(len(source.lengths) - count + 1)
    part = source.only((along >= 0) & (along < count))
    if random.random() < 0.6:
        headings = np.arange(count, dtype=np.float32) * pick(random, (0, 0, random.random() / 40))
        places = np.cumsum(np.column_stack([np.cos(headings), np.sin(headings)]), axis=0)
        ends, joined = np.zeros(count, np.float32), np.arange(count + 1) % count > 0
        even = {"lengths": np.ones_like(ends), "inking": np.full_like(part.inking, 0.5)}
        part = replace(part, places=places, headings=headings, ends=ends, joined=joined, **even)
    part = part.turned(pick(random, (0, np.pi * random.random())))
    return part.moved(1, (random.normal(0, (45, 25)) - part.places.mean(axis=0)).astype(np.float32))


def _joined(one: Trace, other: Trace) -> Trace:
    both = {name: np.concatenate([getattr(one, name), getattr(other, name)]) for name in BY_SAMPLE}
    return replace(one, joined=np.concatenate([one.joined[:-1], other.joined]), **both)
