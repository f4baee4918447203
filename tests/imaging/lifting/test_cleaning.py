"""What is foreign goes, what belongs stays, and what cannot be told apart is reported."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps

from sigapp import Flag, InputError
from sigapp.imaging.region import Box, Edit
from sigapp.notes import Code
from tests.imaging.scans import (
    assert_is_the_signature,
    font,
    lifted,
    missing_and_extra,
    on_page,
    overprinted,
    saved,
    signature,
)

BLACK, BLUE, RED = (20, 20, 20), (40, 60, 180), (210, 50, 60)


def lined_paper(pen):
    for y in range(30, 400, 62):
        pen.line((0, y, 800, y), (150, 170, 210), 2)


def dotted_line(pen):
    for x in range(60, 740, 10):
        pen.rectangle((x, 230, x + 2, 232), BLACK)


def two_rules_and_a_margin(pen):
    """They touch each edge of the scan, as the strokes of a close crop do."""
    for ends in ((0, 150, 800, 130), (0, 260, 800, 240), (90, 0, 100, 400)):
        pen.line(ends, "#555", 2)


def form(pen):
    pen.rectangle((30, 30, 770, 370), outline=BLACK, width=3)
    pen.line((70, 235, 730, 235), BLACK, 2)
    pen.text((70, 320), "Signature of account holder", BLACK, font(26))


def stamp(colour, shape="ellipse", bounds=(300, 80, 520, 300)):
    def draw(pen):
        getattr(pen, shape)(bounds, outline=colour, width=4)
        centre = np.reshape(bounds, (2, 2)).mean(axis=0).tolist()
        pen.text(centre, "RECEIVED\n12 MAR 2024", colour, font(26), "mm", align="center")

    return draw


def typed(pen):
    pen.text((150, 180), "For and on behalf of Henderson Limited", BLACK, font(30))


def fold(pen):
    x = np.arange(0, 801, 10)
    pen.line(np.c_[x, 170 + x / 20 + 9 * np.sin(x / 110)].ravel().tolist(), "#777", 4)


def specks(pen):
    for x, y in np.random.default_rng(0).uniform(0, (800, 400), (40, 2)):
        if abs(y - 180) > 120:
            pen.circle((x, y), 3, BLACK)


FOREIGN = {
    "rule": lambda pen: pen.line((40, 215, 760, 215), BLACK, 3),
    "slanted rule": lambda pen: pen.line((0, 235, 800, 190), BLACK, 2),
    "pale rule": lambda pen: pen.line((100, 240, 720, 240), "#999", 2),
    "dotted rule": dotted_line,
    "lined paper": lined_paper,
    "two rules and a margin": two_rules_and_a_margin,
    "form": form,
    "fold": fold,
    "specks": specks,
    "half a box line": lambda pen: pen.line((1, 0, 1, 220), BLACK, 3),
    "punch hole": lambda pen: pen.circle((720, 320), 22, BLACK),
    "red stamp": stamp(RED),
    "blue stamp": stamp(BLUE, "rectangle"),
}


def assert_only_the_signature(ink, tolerance):
    assert max(missing_and_extra(on_page(ink))) <= tolerance
    assert ink.flags <= {Flag.CROSSED}


@pytest.mark.parametrize("kind", FOREIGN)
def test_foreign_marks_go(kind):
    # A black rule leaves stubs.
    assert_only_the_signature(lifted(overprinted(signature(), FOREIGN[kind])), 0.07)


def test_the_step_is_told_and_a_clean_scan_has_none():
    assert lifted(signature()).cleaning == ()
    ink = lifted(overprinted(signature(), form))
    assert [step.code for step in ink.cleaning] == [Code.SEPARATED]
    assert ink.steps[0].startswith("Removed marks")


@pytest.mark.parametrize("colour", [BLUE, (240, 130, 20), (30, 130, 60), RED])
def test_any_pen_survives_grey_rules(colour):
    def rules(pen):
        for y in range(30, 400, 62):
            pen.line((0, y, 800, y), "#888", 2)

    assert_only_the_signature(lifted(overprinted(signature(colour=colour), rules)), 0.04)


@pytest.mark.parametrize("draw", [typed, stamp(BLACK), stamp(RED)])
def test_a_blue_pen_is_told_from_black_or_red_even_in_a_jpeg(draw):
    data = saved(overprinted(signature(colour=BLUE), draw), "JPEG", quality=85)
    assert_only_the_signature(lifted(Image.open(io.BytesIO(data))), 0.1)


@pytest.mark.parametrize("colour", [RED, BLUE, (30, 130, 60)])
def test_a_pale_pen_comes_back_whole_from_under_a_coloured_stamp(colour):
    def bold_stamp(pen):
        pen.rectangle((200, 120, 640, 270), outline=colour, width=10)
        pen.text((420, 195), "RECEIVED", colour, font(80), "mm", stroke_width=2)

    ink = lifted(overprinted(signature(colour=(130, 130, 130)), bold_stamp))
    assert_only_the_signature(ink, 0.02)


def test_restoring_brings_back_ink_that_the_colour_filter_took():
    image = overprinted(signature(), stamp(RED, "rectangle", (200, 120, 640, 370)))
    assert on_page(lifted(image))[:, 1].max() < 320
    ink = lifted(image, edits=[Edit(False, 15, ((300, 368), (500, 368)))])
    assert on_page(ink)[:, 1].max() > 360


def test_a_stroke_stays_joined_where_it_passes_under_a_darker_line():
    def rule(pen):
        pen.line((0, 200, 800, 200), "black", 6)

    ink = lifted(overprinted(signature(colour=(130, 130, 130)), rule))
    assert missing_and_extra(on_page(ink))[0] < 0.01


def test_a_coloured_stamp_that_lies_clear_weakens_nothing():
    page = Image.new("RGB", (1050, 400), "white")
    page.paste(signature())
    assert_is_the_signature(lifted(overprinted(page, stamp(RED, bounds=(740, 70, 1000, 330)))))


def underline(pen):
    # One that is straighter, and longer than the name, looks just like a line to sign on.
    x = np.linspace(170, 640, 80)
    pen.line(
        np.c_[x, 290 + 10 * np.sin((x - 170) / 150) - (x - 170) / 15].ravel().tolist(), BLACK, 4
    )


def headline(pen):
    for x in (np.linspace(120, 400, 40), np.linspace(440, 680, 40)):
        pen.line(np.c_[x, 135 + 1.5 * np.sin(x / 50)].ravel().tolist(), BLACK, 4)


@pytest.mark.parametrize(
    ("draw", "places"),
    [
        (underline, [(180, 290), (630, 260)]),
        (headline, [(130, 136), (670, 136)]),
        (
            lambda pen: [pen.circle((x, 100), 4, BLACK) for x in (340, 362)],
            [(340, 100), (362, 100)],
        ),
    ],
    ids=["underline", "headline", "dots"],
)
@pytest.mark.parametrize("box", [None, Box(100, 60, 600, 255)])
def test_the_signatures_own_lines_and_dots_stay(draw, places, box):
    ink = lifted(overprinted(signature(), draw), box)
    for place in places:
        assert np.hypot(*(on_page(ink) - place).T).min() < 4


def test_a_second_word_stays_however_far_off():
    page = Image.new("RGB", (1080, 400), "white")
    page.paste(signature().crop((0, 0, 430, 400)))
    page.paste(signature().crop((430, 0, 800, 400)), (700, 0))
    assert on_page(lifted(page))[:, 0].max() > 900


def test_what_runs_on_outside_the_box_goes():
    def letter(pen):
        pen.line((0, 225, 420, 225), BLACK, 2)
        pen.text((30, 278), "Robert W. Henderson, Managing Director", BLACK, font(30))

    ink = lifted(overprinted(signature(), letter), Box(100, 60, 600, 235))
    assert_is_the_signature(ink, tolerance=0.03)


@pytest.mark.parametrize(
    "draw",
    [typed, stamp(BLACK), stamp(BLACK, bounds=(260, 120, 560, 270))],
    ids=["typed", "round", "oval"],
)
def test_black_on_black_is_reported(draw):
    assert lifted(overprinted(signature(), draw)).flags & {Flag.CLUTTER, Flag.CROSSED}


def test_only_the_strokes_under_print_are_unsure():
    ink = lifted(
        overprinted(signature(), lambda pen: pen.text((150, 165), "Director", BLACK, font(40)))
    )
    x = np.nonzero(ink.unsure)[1] * ink.to_page[0, 0] + ink.to_page[0, 2]
    assert np.mean(x < 330) > 0.95
    assert not (ink.unsure & ~ink.mask).any()


@pytest.mark.parametrize(
    "box", [Box(100, 60, 400, 260), Box(100, 60, 335, 260), Box(300, 0, 500, 400)]
)
def test_a_box_that_cuts_the_signature_is_noticed(box):
    assert [each.code for each in lifted(signature(), box).cautions] == [Code.CUT_BY_BOX]


def test_so_is_the_edge_of_the_scan_but_not_a_close_crop():
    assert lifted(signature().crop((0, 0, 540, 400))).flags == {Flag.CUT}
    image = signature()
    assert not lifted(image.crop(ImageOps.invert(image).getbbox())).flags


def test_one_plain_stroke_is_no_signature():
    page = Image.new("RGB", (800, 400), "white")
    with pytest.raises(InputError, match="no signature"):
        lifted(overprinted(page, lambda pen: pen.arc((100, 100, 700, 500), 210, 330, BLUE, 4)))


def test_a_black_stamp_beside_the_signature_goes():
    page = Image.new("RGB", (1050, 400), "white")
    page.paste(signature())
    assert_is_the_signature(lifted(overprinted(page, stamp(BLACK, bounds=(740, 70, 1000, 330)))))


def test_erasing_and_restoring_by_hand():
    erase = Edit(True, 150, ((580, 190),))
    assert missing_and_extra(on_page(lifted(signature(), edits=[erase])))[0] > 0.3
    ink = lifted(signature(), edits=[erase, Edit(False, 160, ((570, 190), (590, 190)))])
    assert_is_the_signature(ink)
    assert ink.steps[-1] == "Applied the brush by hand: 2 strokes in all."
    with pytest.raises(InputError, match="nothing is left"):
        lifted(signature(), edits=[Edit(True, 500, ((400, 200),))])


@pytest.mark.parametrize("scale", [0.5, 1, 3])
def test_restoring_brings_back_what_cleaning_took(scale):
    image = overprinted(signature(), lambda pen: pen.line((0, 390, 800, 390), BLACK, 3))
    image = image.resize((round(800 * scale), round(400 * scale)), Image.Resampling.LANCZOS)
    ink = lifted(image, edits=[Edit(False, 30 * scale, ((20 * scale, 385 * scale),))])
    assert on_page(ink)[:, 1].max() > 385 * scale
