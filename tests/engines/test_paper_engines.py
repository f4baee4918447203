"""What holds of both papers' engines."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFilter

from sigapp.engines import get_engine
from sigapp.engines.pen_path import pen_path
from sigapp.errors import Cancelled, InputError
from tests.engines.papers_support import degrees_apart, ink_of, moved, references, scan


@pytest.fixture(scope="module", params=["radon-hmm", "gmm"])
def engine(request):
    return get_engine(request.param)


@pytest.fixture(scope="module")
def model(engine):
    return engine.train(references(8))


def compared(engine, model, image):
    return engine.compare(model, ink_of(image), {})


@pytest.mark.parametrize("count", [3, 8])
def test_the_writer_outscores_strangers(engine, count):
    model = engine.train(references(count))
    own = [compared(engine, model, scan(0, index)) for index in range(10, 14)]
    others = [compared(engine, model, scan(writer, 0)) for writer in range(1, 5)]
    assert min(one.score for one in own) > max(one.score for one in others)
    assert any(one.evidence.accepted for one in own)
    assert not any(one.evidence.accepted for one in others)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.floats(-180, 180), st.floats(0.7, 1.6), st.integers(0, 60))
@example(90, 1, 0)
@example(180, 1, 0)
def test_shift_scale_and_any_rotation_hardly_matter(engine, model, degrees, scale, shift):
    plain = compared(engine, model, scan(0, 10))
    changed = compared(engine, model, moved(scan(0, 10), degrees, scale, shift))
    assert degrees_apart(changed.evidence.rotation, plain.evidence.rotation + degrees) < 2
    assert changed.score == pytest.approx(plain.score, abs=0.35)


def test_a_thicker_pen_hardly_matters(engine, model):
    thin = Image.fromarray(moved(scan(0, 10), scale=2))
    thick = thin.filter(ImageFilter.MinFilter(3))
    assert ink_of(thick).mask.sum() > 1.2 * ink_of(thin).mask.sum()
    expected = compared(engine, model, thin).score
    assert compared(engine, model, thick).score == pytest.approx(expected, abs=0.35)


@pytest.mark.parametrize("turns", [(90, 0, 0), (0, 180, 0, 0, -20), (90, 90, 0, 0), (0, 90, 180)])
def test_references_may_lie_any_way(engine, turns):
    tidy = engine.train(references(len(turns)))
    mixed = engine.train([ink_of(moved(scan(0, n), turn)) for n, turn in enumerate(turns)])
    expected = compared(engine, tidy, scan(0, 10)).score
    assert compared(engine, mixed, scan(0, 10)).score == pytest.approx(expected, abs=0.5)


def test_a_stored_model_gives_the_very_same_score(engine, model):
    stored = engine.unpack({name: array.copy() for name, array in engine.pack(model).items()})
    first, second = (compared(engine, one, scan(0, 10)) for one in (model, stored))
    assert first.score == second.score == engine.score(first.measures[None], {})[0]


@pytest.mark.parametrize("shape", [(1, 1), (2, 400), (400, 2), (60, 60)])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_dot_a_line_or_a_blot_gives_numbers(engine, model, shape):
    mark = np.pad(np.zeros(shape, np.uint8), 5, constant_values=255)
    found = compared(engine, model, mark)
    assert np.isfinite(found.measures).all()
    assert not found.evidence.accepted
    of_marks = engine.train([ink_of(mark)] * 3)
    assert np.isfinite(compared(engine, of_marks, scan(0, 0)).measures).all()


def test_too_few_references_are_refused(engine):
    with pytest.raises(InputError, match="3 references"):
        engine.train(references(2))


def test_training_can_be_cancelled(engine):
    def cancel(activity, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        engine.train(references(3), cancel)


@pytest.mark.parametrize("degrees", [0, 20, 45, 90])
def test_a_stroke_is_as_long_in_any_direction(degrees):
    line = Image.fromarray(np.pad(np.zeros((5, 500), np.uint8), 9, constant_values=255))
    assert pen_path(ink_of(moved(line, degrees))).lengths.sum() == pytest.approx(500, rel=0.07)
