"""What is foreign goes, what belongs stays, and what cannot be told apart is reported."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import label

from sigapp import Flag, InputError
from sigapp.imaging.lifting.overprint import has_overprint
from sigapp.imaging.region import Box, Edit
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


FOREIGN = {
    "rule": (lambda pen: pen.line((40, 215, 760, 215), BLACK, 3), "1 ruled line"),
    "slanted rule": (lambda pen: pen.line((40, 235, 760, 190), BLACK, 2), "1 ruled line"),
    "short rule": (lambda pen: pen.line((200, 310, 620, 310), BLACK, 3), "1 ruled line"),
    "pale rule": (lambda pen: pen.line((150, 240, 650, 240), "#999", 2), "1 ruled line"),
    "dotted rule": (dotted_line, "1 ruled line"),
    "lined paper": (lined_paper, "6 ruled lines"),
    "form": (form, "printed text"),
    "half a box line": (lambda pen: pen.line((1, 0, 1, 220), BLACK, 3), "Removed 1"),
    "far mark": (lambda pen: pen.arc((5, 370, 35, 395), 0, 200, BLACK, 4), "1 stray mark"),
    "punch hole": (lambda pen: pen.circle((700, 300), 22, BLACK), "1 stray mark"),
    "red stamp": (stamp(RED), "another colour"),
    "blue stamp": (stamp(BLUE, "rectangle"), "another colour"),
}


@pytest.mark.parametrize("kind", FOREIGN)
def test_foreign_marks_go_and_the_step_is_told(kind):
    draw, step = FOREIGN[kind]
    ink = lifted(overprinted(signature(), draw))
    assert_is_the_signature(ink, tolerance=0.03, flags={Flag.CROSSED} if "stamp" in kind else set())
    assert step in " ".join(ink.steps)


def test_strokes_are_mended_where_a_black_rule_crossed_them():
    ink = lifted(overprinted(signature(), lambda pen: pen.line((40, 180, 760, 180), "black", 4)))
    assert label(ink.mask, np.ones((3, 3)))[1] == 2


@pytest.mark.parametrize("draw", [typed, stamp(BLACK), stamp(RED)])
def test_a_blue_pen_is_told_from_black_or_red_even_in_a_jpeg(draw):
    data = saved(overprinted(signature(colour=BLUE), draw), "JPEG", quality=85)
    ink = lifted(Image.open(io.BytesIO(data)))
    assert_is_the_signature(ink, tolerance=0.08, flags={Flag.CROSSED})


def test_a_coloured_stamp_that_lies_clear_weakens_nothing():
    page = Image.new("RGB", (1050, 400), "white")
    page.paste(signature())
    assert_is_the_signature(lifted(overprinted(page, stamp(RED, bounds=(740, 70, 1000, 330)))))


def underline(pen):
    x = np.linspace(110, 690, 80)
    pen.line(np.c_[x, 300 + 3 * np.sin(x / 90) - x / 60].ravel().tolist(), BLACK, 4)


def headline(pen):
    for x in (np.linspace(120, 400, 40), np.linspace(440, 680, 40)):
        pen.line(np.c_[x, 135 + 1.5 * np.sin(x / 50)].ravel().tolist(), BLACK, 4)


@pytest.mark.parametrize(
    ("draw", "places"),
    [
        (underline, [(120, 301), (680, 291)]),
        (headline, [(130, 136), (670, 136)]),
        (
            lambda pen: [pen.circle((x, 300), 3, BLACK) for x in (380, 410)],
            [(380, 300), (410, 300)],
        ),
    ],
    ids=["underline", "headline", "dots"],
)
@pytest.mark.parametrize("box", [None, Box(100, 60, 600, 255)])
def test_the_signatures_own_lines_and_dots_stay(draw, places, box):
    ink = lifted(overprinted(signature(), draw), box)
    assert ink.steps == ()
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
    ink = lifted(overprinted(signature(), draw))
    assert ink.flags == {Flag.CLUTTER}
    assert "could not be told from the signature" in ink.notes[0]


@pytest.mark.parametrize("word", ["PAID", "Director", "J. Smith"])
def test_so_is_a_single_typed_word_among_the_strokes(word):
    ink = lifted(overprinted(signature(), lambda pen: pen.text((200, 165), word, BLACK, font(36))))
    assert ink.flags == {Flag.CLUTTER}


@pytest.mark.parametrize("margin", range(8))
def test_writing_alone_is_not_taken_for_print_whatever_its_size(margin):
    assert not has_overprint(np.pad(lifted(signature()).density, (0, 3 * margin)))


@pytest.mark.parametrize("shape", ["ellipse", "rectangle"])
@pytest.mark.parametrize("bounds", [(120, 120, 420, 270), (400, 110, 700, 290)])
def test_a_stamp_is_reported_by_its_border_alone(shape, bounds):
    ink = lifted(overprinted(signature(), lambda pen: getattr(pen, shape)(bounds, None, BLACK, 4)))
    assert ink.flags == {Flag.CLUTTER}


@pytest.mark.parametrize("size", [18, 26, 40])
def test_coloured_words_among_the_strokes_never_stay_unreported(size):
    def words(pen):
        pen.text((260, 190), "RECEIVED 12 MAR", (105, 65, 190), font(size), "mm")

    ink = lifted(overprinted(signature(), words))
    assert Flag.CLUTTER in ink.flags or missing_and_extra(on_page(ink))[1] < 0.02


def logo(pen):
    pen.rectangle((320, 150, 352, 230), BLACK)  # the signature runs into it


@pytest.mark.parametrize(
    ("draw", "box", "cause"),
    [
        (lambda pen: None, Box(100, 60, 340, 260), "Writing just outside"),
        (logo, Box(100, 50, 650, 270), "A logo"),
    ],
)
def test_a_box_that_gives_too_little_or_too_much_is_reported(draw, box, cause):
    ink = lifted(overprinted(signature(), draw), box)
    assert ink.flags == {Flag.CLUTTER}
    assert ink.notes[0].startswith(cause)


def test_a_pale_pen_on_a_strong_pattern_is_reported():
    y, x = np.mgrid[:400, :800]
    pattern = np.where((x + y) % 9 < 2, 0.87, 1)
    ink = lifted((np.asarray(signature(colour=(135,) * 3).convert("L")) * pattern).astype(np.uint8))
    assert ink.notes[0].startswith("The paper's pattern")


def test_a_black_stamp_beside_the_signature_goes():
    page = Image.new("RGB", (1050, 400), "white")
    page.paste(signature())
    assert_is_the_signature(lifted(overprinted(page, stamp(BLACK, bounds=(740, 70, 1000, 330)))))


def test_erasing_and_restoring_by_hand():
    erase = Edit(True, 150, ((580, 190),))
    assert missing_and_extra(on_page(lifted(signature(), edits=[erase])))[0] > 0.3
    ink = lifted(signature(), edits=[erase, Edit(False, 160, ((570, 190), (590, 190)))])
    assert_is_the_signature(ink)
    assert ink.steps[-1] == "Applied 2 brush strokes made by hand."
    with pytest.raises(InputError, match="nothing is left"):
        lifted(signature(), edits=[Edit(True, 500, ((400, 200),))])


@pytest.mark.parametrize("scale", [0.5, 1, 3])
def test_restoring_brings_back_what_cleaning_took(scale):
    image = overprinted(signature(), FOREIGN["far mark"][0])
    image = image.resize((round(800 * scale), round(400 * scale)), Image.Resampling.LANCZOS)
    ink = lifted(image, edits=[Edit(False, 30 * scale, ((20 * scale, 385 * scale),))])
    assert on_page(ink)[:, 1].max() > 385 * scale


def test_erasing_the_clutter_lifts_the_flag():
    image = overprinted(signature(), stamp(BLACK, bounds=(590, 130, 790, 330)))
    assert lifted(image).flags == {Flag.CLUTTER}
    assert lifted(image, edits=[Edit(True, 10, ((780, 230),))]).flags == {Flag.CLUTTER}
    assert not lifted(image, edits=[Edit(True, 108, ((690, 230),))]).flags
