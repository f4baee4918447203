import numpy as np
import pytest
from PIL import Image

from sigapp.demo import pages
from sigapp.demo.alphabet import FAMILY_NAMES, GIVEN_NAMES, letter_plan
from sigapp.demo.kinematics import perform
from sigapp.demo.synthetic import SyntheticWriter, write_corpus


def strokes(image):
    """The ink at a common size, so that two signings can be laid over each other."""
    return np.asarray(image.resize((700, 250))) < 140


def test_a_seed_and_an_index_fix_the_image():
    first, again = SyntheticWriter(3), SyntheticWriter(3)
    again.genuine(0)
    assert first.genuine(5).tobytes() == again.genuine(5).tobytes()
    assert first.forgery(5).tobytes() == again.forgery(5).tobytes() != first.genuine(5).tobytes()


def test_writers_have_distinct_names_that_say_they_are_synthetic():
    names = {SyntheticWriter(seed).name for seed in range(100)}
    assert len(names) == 100
    assert all(name.endswith("(synthetic)") for name in names)


def test_every_letter_of_every_name_has_a_plan():
    for letter in set("".join(GIVEN_NAMES + FAMILY_NAMES)):
        assert letter_plan(letter)[:, 3].any()


@pytest.mark.parametrize("seed", range(4))
def test_two_signings_are_no_tracings_of_each_other(seed):
    first, second = (strokes(SyntheticWriter(seed).genuine(index)) for index in range(2))
    assert 0.02 < first.mean() < 0.2
    assert (first & second).sum() / (first | second).sum() < 0.4


def test_a_fluent_hand_cuts_the_corner_that_a_slow_one_reaches():
    plan = np.array([(0, 0, 0, 0), (1, 2, 0, 1), (2, 0, 0, 1)], float)
    slow, fluent = (perform(plan, overlap, np.random.default_rng(0)) for overlap in (0.3, 1.5))
    assert slow.points[-1] == pytest.approx((2, 0), abs=0.02)
    assert slow.points[:, 1].max() == pytest.approx(2, abs=0.05)
    assert fluent.points[:, 1].max() < 1.7


def test_a_corpus_has_the_usual_layout(tmp_path):
    write_corpus(tmp_path, seeds=[1, 2], genuine=3, forged=2)
    assert len(list(tmp_path.glob("synthetic-*/genuine/*.png"))) == 6
    with Image.open(tmp_path / "synthetic-002" / "forged" / "02.png") as image:
        assert image.tobytes() == SyntheticWriter(2).forgery(1).tobytes()
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)


def test_signing_darkens_a_page_only_inside_the_returned_box():
    signed, [box] = pages.cheque(SyntheticWriter(0).genuine(0))
    change = np.asarray(pages.cheque()[0], int) - np.asarray(signed)
    assert change.min() == 0
    inside = change[box.y : box.y + box.height, box.x : box.x + box.width]
    assert inside.sum() == change.sum() > 0
