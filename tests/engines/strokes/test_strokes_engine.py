from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.engines import get_engine
from sigapp.engines.strokes.differences import BLENDED, blend_shares, differences
from sigapp.engines.strokes.evidence import UNUSUAL
from sigapp.engines.strokes.matching import (
    distance_columns,
    distance_of,
    distance_rows,
    index_of,
    nearest,
)
from sigapp.imaging.ink import Ink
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
    offsets = random.normal(0, 0.1, (7, count, 78)).astype(np.float32)
    offsets[:, -1] = offsets[:, 0]  # one form twice must not upset it

    def distance(shares):
        return differences(np, offsets, shares, np.zeros(7))[:, BLENDED]

    best = blend_shares(offsets)
    assert best.sum(axis=1) == pytest.approx(1)
    for _ in range(20):
        nudge = random.normal(0, 0.05, best.shape)
        assert (
            distance(best + nudge - nudge.mean(axis=1, keepdims=True)) >= distance(best) - 1e-5
        ).all()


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
    assert compare(backwards, WRITER.genuine(10)).score == pytest.approx(expected, abs=1e-4)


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


def test_position_and_size_come_from_the_matched_strokes(model):
    whole = ink(WRITER.genuine(10))
    density = np.pad(whole.density, ((0, 0), (0, whole.mask.shape[1] // 2)))
    cv2.circle(density, (density.shape[1] - 30, len(density) // 2), 20, 255, 3)
    with_a_ring = ENGINE.compare(model, Ink(density, density > 127, np.eye(2, 3)), {})
    out_of_place = np.median(with_a_ring.evidence.cues["Out of place"])
    assert out_of_place < 1.3 * np.median(
        ENGINE.compare(model, whole, {}).evidence.cues["Out of place"]
    )


def test_unsure_strokes_count_for_less(model):
    clear = ink(WRITER.genuine(10))
    half = clear.mask.shape[1] // 2
    hidden = replace(clear, unsure=clear.mask & (np.arange(clear.mask.shape[1]) < half))
    before, after = (ENGINE.compare(model, each, {}).evidence for each in (clear, hidden))
    left = [each.weights[each.points[:, 0] < half].sum() for each in (before, after)]
    assert left[1] < left[0] / 2


def test_switching_off_the_worst_retinas_raises_the_score(model):
    comparison = compare(model, WRITER.forgery(0))
    added, without = comparison.evidence.contributions, comparison.evidence.score_without
    assert without(np.zeros(len(added), bool)) == pytest.approx(comparison.score)
    assert without(added < np.median(added)) > comparison.score > without(added > np.median(added))


def test_tuning_finds_a_shifted_threshold():
    random = np.random.default_rng(0)
    genuine = np.arange(4000) % 4 == 0
    level = random.uniform(0.4, 0.7, 4000)
    distance = 0.6 * level + np.where(genuine, 0.35, 0.5) + random.normal(0, 0.04, 4000)
    rest = np.tile([0.75, -0.23, 0.1], (4000, 1))
    measures = np.column_stack([distance, rest, 0 * level, level, rest, 0 * level])
    accepted = ENGINE.score(measures, ENGINE.tune(measures, genuine)) > 0
    assert accepted[genuine].mean() > 0.95
    assert accepted[~genuine].mean() < 0.05
