"""Any input gives finite ink or an `InputError`."""

import contextlib

import numpy as np
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw

import sigapp
from sigapp.imaging.document import Document
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.region import Box, Edit
from tests.imaging.scans import font, lifted, saved, signature


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def assert_sound(make):
    with contextlib.suppress(sigapp.InputError):
        ink = make()
        assert ink.mask.shape == ink.density.shape
        assert max(ink.mask.shape) < 1500
        assert len(ink.centre_line) > 0
        assert np.isfinite(ink.to_page).all()
        assert bool(ink.flags) == bool(ink.notes)


@st.composite
def drawings(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = random.integers(1, [700, 400])

    def colour():
        return tuple(random.choice([0, 60, 200, 255], 3).tolist())

    image = Image.new("RGB", size.tolist(), colour() if random.random() < 0.3 else "white")
    if random.random() < 0.5:
        image.paste(signature(colour=colour(), scale=0.5), random.integers(-60, 60, 2).tolist())
    pen = ImageDraw.Draw(image)
    for shape in random.choice(
        ["line", "rule", "ellipse", "rectangle", "text"], random.integers(7)
    ):
        corners = np.sort(random.integers(-20, size + 20, (2, 2)), axis=0).ravel().tolist()
        width = int(random.integers(1, 12))
        if shape == "text":
            pen.text(corners[:2], "Authorised signatory", colour(), font(8 + 3 * width))
        elif shape == "rule":
            pen.line((0, corners[1], corners[2], corners[1]), colour(), width)
        else:
            getattr(pen, shape)(
                corners, **{"fill" if shape == "line" else "outline": colour()}, width=width
            )
    return image


places = st.integers(-50, 600)
edits = st.builds(Edit, st.booleans(), st.floats(), st.lists(st.tuples(places, st.floats())))


@seeded(80)
@given(
    drawings(),
    st.none() | st.builds(Box, places, places, places, places),
    st.lists(edits, max_size=2),
)
def test_any_drawing_with_any_box_and_edits(image, box, brushes):
    assert_sound(lambda: lifted(image, box, brushes))


@seeded(60)
@example(np.array([[1.3e36]], np.float32))
@given(arrays(st.sampled_from(["?", "u1", "i2", "u2", "f4", "f8"]), array_shapes(max_side=40)))
def test_any_array(array):
    assert_sound(lambda: lifted(array))


KINDS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "PDF")
FILES = [saved(signature(scale=0.3), kind) for kind in KINDS]


@seeded(100)
@given(st.sampled_from(FILES), st.integers(0, 400), st.binary(max_size=2), st.floats(0.5, 1.5))
def test_any_damage_to_a_file(data, place, garbage, share):
    damaged = (data[:place] + garbage + data[place + len(garbage) :])[: int(share * len(data))]
    assert_sound(lambda: lift(Document.from_bytes(damaged, "damaged").page(1)))


def test_the_whole_path_gives_a_finite_result():
    writer = sigapp.enroll([signature()])

    @seeded(25)
    @given(drawings())
    def check(image):
        with contextlib.suppress(sigapp.InputError):
            result = writer.verify(image)
            assert np.isfinite([result.score, result.log10_lr]).all()

    check()
