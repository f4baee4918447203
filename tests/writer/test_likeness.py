from functools import cache

import numpy as np
import pytest
from PIL import Image

import sigapp
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.engines import get_engine
from sigapp.verdict.calibration import pipeline_of
from sigapp.writer import comparing
from sigapp.writer.thresholds import shipped_thresholds


@cache
def signed(seed, index):
    return SyntheticWriter(seed).genuine(index)


@pytest.fixture(scope="module")
def writers():
    return {f"W{s}": sigapp.enroll([signed(s, n) for n in range(4)]) for s in range(3)}


def test_the_thresholds_were_fitted_for_this_engine():
    refit = "run python -m tests.benchmarks.likeness $DATA --fit"
    assert shipped_thresholds().pipeline == pipeline_of(get_engine("strokes")), refit


@pytest.mark.parametrize("angle", [0, 15, 90])
def test_the_writer_is_found_however_the_signature_lies(writers, angle):
    image = signed(1, 9).convert("L")
    turned = image.rotate(angle, Image.BICUBIC, expand=True, fillcolor=int(np.median(image)))
    found = sigapp.identify(turned, writers)
    assert (found.match, found.candidates[0].name, len(found.candidates)) == ("W1", "W1", 3)
    assert found.candidates[0].score > found.candidates[1].score >= found.candidates[2].score


def test_there_is_no_match_where_nobody_fits_or_two_do(writers):
    for among in (writers, {"W0": writers["W0"]}, {}):
        assert sigapp.identify(signed(5, 0), among).match is None
    twice = writers | {"Twin": sigapp.enroll([signed(0, n) for n in range(4, 8)])}
    found = sigapp.identify(signed(0, 9), twice)
    assert (found.match, sorted(found.fitting)) == (None, ["Twin", "W0"])


def test_signatures_are_grouped_and_a_pasted_copy_is_found_in_any_order():
    original = signed(0, 0).convert("L")
    copy = original.resize((original.width * 4 // 5, original.height * 4 // 5))
    copy = copy.rotate(7, Image.BICUBIC, expand=True, fillcolor=int(np.median(copy)))
    images = [original, signed(1, 0), signed(0, 1), signed(2, 0), signed(1, 1), copy]
    alike, backwards = sigapp.compare(images), sigapp.compare(images[::-1])
    assert (alike.groups, alike.copies) == ([[0, 2, 5], [1, 4], [3]], [(0, 5)])
    assert np.allclose(alike.likeness, alike.likeness.T)
    assert np.allclose(alike.likeness, backwards.likeness[::-1, ::-1], atol=1e-4)
    one, other = (alike.signatures[index].ink.centre_line for index in (5, 0))
    moved = one @ alike.onto(5, 0)[:, :2].T + alike.onto(5, 0)[:, 2]
    assert np.median(np.linalg.norm(moved[::9, None] - other, axis=2).min(axis=1)) < 3


def test_one_signature_is_one_group_and_none_or_too_many_are_refused():
    assert sigapp.compare([signed(0, 0)]).groups == [[0]]
    with pytest.raises(sigapp.InputError, match="no signatures"):
        sigapp.compare([])
    with pytest.raises(sigapp.InputError, match="At most 300"):
        sigapp.compare(["absent.png"] * (comparing.MOST_SIGNATURES + 1))


def test_a_writer_is_found_by_either_form_of_their_signature(writers):
    both = sigapp.enroll([signed(seed, n) for seed in (3, 4) for n in range(4)])
    found = [sigapp.identify(signed(seed, 9), writers | {"Both": both}).match for seed in (3, 4)]
    assert found == ["Both", "Both"]
