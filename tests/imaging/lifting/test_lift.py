"""The same signature lifts alike from any pen, paper and scanner."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps
from scipy.spatial import KDTree

from sigapp import InputError
from sigapp.imaging.document import Document
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.region import Box
from tests.imaging.scans import (
    SIZE,
    assert_is_the_signature,
    font,
    lifted,
    on_page,
    overprinted,
    saved,
    signature,
)

Y, X = np.mgrid[: SIZE[1], : SIZE[0]][..., None]


def on_paper(light, image=None, noise=0):
    pixels = np.asarray(image or signature()) * light
    pixels = pixels + np.random.default_rng(0).normal(0, noise, pixels.shape)
    return np.clip(pixels, 0, 255).astype(np.uint8)


SCANS = {
    "plain": signature,
    "fine pen": lambda: signature(pen=2),
    "thick pen": lambda: signature(pen=8),
    "pencil": lambda: signature(colour=(205, 205, 205)),
    "blue": lambda: signature(colour=(40, 60, 190)),
    "red": lambda: signature(colour=(210, 30, 40)),
    "bilevel": lambda: signature().convert("1", dither=Image.Dither.NONE),
    "coarse JPEG": lambda: Image.open(io.BytesIO(saved(signature(), "JPEG", quality=25))),
    "negative": lambda: ImageOps.invert(signature()),
    "dim negative": lambda: ~on_paper(0.6 + 0.3 * X / 800),
    "tinted": lambda: on_paper(np.array([0.95, 0.8, 0.6])),
    "grainy": lambda: on_paper(0.8, noise=9),
    "fading light": lambda: on_paper(1 - 0.7 * X / 800, noise=2),
    "hard shadow": lambda: on_paper(np.where(X + Y > 600, 0.5, 0.95)),
    "on a dark table": lambda: on_paper(np.where((X > 60) & (Y > 50), 0.9, 0.12), noise=2),
    "patterned": lambda: on_paper(np.where((X + 9 * np.sin(Y / 7)) % 12 < 2, (0.6, 0.7, 1), 1)),
    "grey pattern": lambda: on_paper(np.where((X + Y) % 9 < 2, 0.85, 1)),
    "fading pen": lambda: 255 - on_paper(1 - 0.95 * X / 800, ImageOps.invert(signature())),
}


@pytest.mark.parametrize("kind", SCANS)
def test_pen_and_paper_do_not_change_the_line(kind):
    assert_is_the_signature(lifted(SCANS[kind]()), tolerance=0.04 if kind == "thick pen" else 0.02)


@pytest.mark.parametrize("scale", [0.35, 0.5, 4])
def test_resolution_does_not_change_the_line(scale):
    data = saved(signature(scale=scale), "BMP", dpi=(300 * scale,) * 2)
    ink = lift(Document.from_bytes(data, "scan").page(1))
    assert_is_the_signature(ink, scale)
    assert 400 < ink.mask.shape[1] < 1120
    inches = lifted(signature()).mask.shape[1] / 300
    assert ink.mask.shape[1] / ink.dpi == pytest.approx(inches, rel=0.03)


def test_a_fax_gets_square_pixels():
    scale = np.array([204, 98]) / 300
    image = signature(pen=5).resize(np.rint(SIZE * scale).astype(int), Image.Resampling.BOX)
    data = saved(image.convert("1", dither=Image.Dither.NONE), "TIFF", dpi=(204, 98))
    ink = lift(Document.from_bytes(data, "fax").page(1))
    assert_is_the_signature(ink, scale, tolerance=0.04)
    proportions = np.divide(*lifted(signature()).mask.shape)
    assert np.divide(*ink.mask.shape) == pytest.approx(proportions, rel=0.06)


def test_the_margin_does_not_change_the_mask():
    image, page = signature(), Image.new("RGB", (2480, 3508), "white")
    page.paste(image, (900, 2000))
    plain = lifted(image)
    tight = ImageOps.invert(image).getbbox()
    for ink in (lifted(page), lifted(page, Box(900, 2000, *SIZE)), lifted(image.crop(tight))):
        assert ink.mask.shape == pytest.approx(plain.mask.shape, abs=1)
        assert ink.mask.sum() == pytest.approx(plain.mask.sum(), rel=0.02)
    assert_is_the_signature(lifted(page), shift=(900, 2000))


def test_a_clean_scan_needs_no_steps_and_has_clean_paper():
    ink = lifted(on_paper(0.9, noise=1.5))
    assert ink.steps == ()
    assert not ink.density[:3].any()
    assert np.median(ink.density[ink.mask]) > 200


def test_a_faint_stroke_is_kept_among_dark_ones():
    image = Image.new("L", (500, 300), 255)
    pen = ImageDraw.Draw(image)
    pen.arc((50, 100, 450, 400), 190, 350, 185, 4)
    pen.arc((100, 30, 260, 270), 270, 90, 0, 5)
    pen.arc((200, 30, 360, 270), 270, 90, 0, 5)
    turn = np.radians(np.arange(195, 345))
    faint = np.c_[250 + 198 * np.cos(turn), 250 + 148 * np.sin(turn)]
    assert KDTree(on_page(lifted(image))).query(faint)[0].max() < 6


def blank():
    return Image.new("RGB", SIZE, "white")


def specks(pen):
    for x, y in np.random.default_rng(1).integers(20, 380, (8, 2)):
        pen.circle((2 * x, y), 2 + x % 5, "grey")


def empty_form(pen):
    pen.rectangle((20, 20, 780, 380), outline="black", width=3)
    pen.line((60, 280, 740, 280), "black", 2)
    pen.text((60, 300), "Signature of account holder", "black", font(28))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (blank, "it is blank"),
        (lambda: np.zeros((300, 700)), "it is blank"),
        (lambda: on_paper(0.9, blank(), noise=6), "it is blank"),
        (lambda: np.random.default_rng(0).random((300, 700)), "no signature"),
        (lambda: np.random.default_rng(0).random((300, 700)) > 0.1, "no signature"),
        (lambda: overprinted(blank(), specks), "nothing is left"),
        (lambda: overprinted(blank(), empty_form), "nothing is left"),
        (lambda: overprinted(blank(), lambda p: p.line((99, 50, 600, 350), 0, 4)), "straight line"),
        (lambda: np.zeros((1, 1)), "too small"),
    ],
)
def test_no_signature_is_refused_with_the_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        lifted(make())


def test_a_box_may_overhang_the_page_but_not_miss_it():
    assert_is_the_signature(lifted(signature(), Box(-50, -50, 2000, 2000)))
    with pytest.raises(InputError, match="nothing in the box"):
        lifted(signature(), Box(900, 0, 100, 100))
    with pytest.raises(InputError, match="no signature in the box"):
        lifted(signature(), Box(0, 320, 300, 80))
