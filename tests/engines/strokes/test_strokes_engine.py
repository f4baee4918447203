import numpy as np
import pytest
from PIL import Image, ImageDraw

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.engines import get_engine
from sigapp.engines.strokes.blending import CAUTION, blend
from sigapp.engines.strokes.evidence import UNUSUAL
from sigapp.engines.strokes.matching import (
    distance_columns,
    distance_of,
    distance_rows,
    index_of,
    nearest,
)
from sigapp.imaging.reading import read_signature

WRITER = SyntheticWriter(1)
ENGINE = get_engine("strokes")


def ink(image):
    return read_signature(image).ink


def turned(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=int(np.median(image)))


@pytest.fixture(scope="module")
def references():
    return [ink(WRITER.genuine(index)) for index in range(8)]


@pytest.fixture(scope="module")
def model(references):
    return ENGINE.train(references)


def compare(model, image):
    return ENGINE.compare(model, ink(image), {})


def test_nearest_agrees_with_brute_force():
    random = np.random.default_rng(0)
    here, there = (random.random((count, 9), np.float32) for count in (37, 101))
    forward, backward = nearest(
        distance_rows(here) @ distance_columns(there), np.array([0, 40, 101])
    )
    exact = np.linalg.norm(here[:, None] - there, axis=2)
    assert (index_of(forward[:, 1]) == exact[:, 40:].argmin(axis=1)).all()
    assert distance_of(forward)[:, 0] == pytest.approx(exact[:, :40].min(axis=1), abs=3e-3)
    assert distance_of(backward) == pytest.approx(exact.min(axis=0), abs=3e-3)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_the_blend_is_the_least_squares_one(count):
    random = np.random.default_rng(0)
    asking, forms = (random.random((rows, 20), np.float32) for rows in (7, 50))
    partners = random.integers(50, size=(7, count))  # some twice, which must not upset it
    distances, shares = blend(asking, forms, partners)
    for own, chosen, distance, share in zip(asking, partners, distances, shares, strict=True):
        products = (forms[chosen] - own) @ (forms[chosen] - own).T
        best = np.linalg.solve(products + CAUTION * np.diag(products.diagonal()), np.ones(count))
        assert distance == pytest.approx(best.sum() ** -0.5, rel=1e-3)
        assert share == pytest.approx(best / best.sum(), abs=1e-3)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_genuine_beats_imitation_beats_stranger(references, count):
    model = ENGINE.train(references[:count])
    genuine, imitated, strange = (
        np.mean([compare(model, sign(index)).score for index in range(10, 14)])
        for sign in (WRITER.genuine, WRITER.forgery, SyntheticWriter(2).genuine)
    )
    assert genuine > imitated > strange


@pytest.mark.parametrize("degrees", [20, 90, 180, -65])
def test_it_finds_the_orientation(model, degrees):
    upright = compare(model, WRITER.genuine(10))
    result = compare(model, turned(WRITER.genuine(10), degrees))
    error = result.evidence.rotation - upright.evidence.rotation - degrees
    assert abs((error + 180) % 360 - 180) < 2
    assert result.score == pytest.approx(upright.score, abs=0.5)


def test_a_sideways_reference_is_stood_up(references, model):
    mixed = ENGINE.train([ink(turned(WRITER.genuine(0), 90)), *references[1:]])
    expected = compare(model, WRITER.genuine(10)).score
    assert compare(mixed, WRITER.genuine(10)).score == pytest.approx(expected, abs=0.3)


def test_the_order_of_the_references_does_not_matter(references, model):
    expected = compare(model, WRITER.genuine(10)).score
    backwards = ENGINE.train(references[::-1])
    assert compare(backwards, WRITER.genuine(10)).score == pytest.approx(expected, abs=0.02)


def test_a_packed_model_gives_the_same_score(model):
    restored = ENGINE.unpack(ENGINE.pack(model))
    assert compare(restored, WRITER.forgery(0)).score == compare(model, WRITER.forgery(0)).score


def test_the_heat_map_lights_up_an_altered_part(model):
    image = WRITER.genuine(10)
    left, right = 0.42 * image.width, 0.58 * image.width
    pen = ImageDraw.Draw(image)
    pen.rectangle((left, 0, right, image.height), fill=int(np.median(image)))
    for row in (0.4, 0.5, 0.6):
        pen.line((left, row * image.height, right, (1.1 - row) * image.height), fill=50, width=4)
    altered = ink(image)
    evidence = ENGINE.compare(model, altered, {}).evidence
    x = evidence.points @ altered.to_page[0, :2] + altered.to_page[0, 2]
    inside = (left < x) & (x < right)
    assert np.median(evidence.mismatch[inside]) > UNUSUAL > np.median(evidence.mismatch[~inside])
    closest = evidence.alignments[evidence.closest]
    whole = compare(model, WRITER.genuine(10)).evidence.alignments[evidence.closest]
    assert (closest.missing > UNUSUAL).mean() > (whole.missing > UNUSUAL).mean() + 0.05


def test_the_alignment_lays_a_turned_reference_on_itself(model):
    evidence = compare(model, turned(WRITER.genuine(3), 40)).evidence
    assert evidence.closest == 3
    assert evidence.alignments[3].lead > 0.7
    alignment = evidence.alignments[3]
    moved = evidence.points @ alignment.affine[:, :2].T + alignment.affine[:, 2]
    assert np.median(np.hypot(*(moved - alignment.points[alignment.partners]).T)) < 4


def test_tuning_finds_a_shifted_threshold():
    random = np.random.default_rng(0)
    genuine = np.arange(4000) % 4 == 0
    level = random.uniform(0.4, 0.7, 4000)
    distance = 0.6 * level + np.where(genuine, 0.35, 0.5) + random.normal(0, 0.04, 4000)
    rest = np.tile([0.75, -0.23, 0.4], (4000, 1))
    measures = np.column_stack([distance, rest, level, rest])
    accepted = ENGINE.score(measures, ENGINE.tune(measures, genuine)) > 0
    assert accepted[genuine].mean() > 0.95
    assert accepted[~genuine].mean() < 0.05
