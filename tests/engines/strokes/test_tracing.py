from dataclasses import replace

import cv2
import numpy as np
import pytest

from sigapp.engines.strokes.cues import DIRECTIONS, channels, fluency
from sigapp.engines.strokes.inking import AMOUNT, DARKNESS, WIDTH
from sigapp.engines.strokes.retinas import VIEW_SIZE, blurred_map, place_retinas, views
from sigapp.engines.strokes.tracing import RADIUS, trace
from sigapp.imaging.ink import Ink


def drawn(draw):
    density = np.zeros((400, 400), np.uint8)
    draw(density)
    return Ink(density, density > 127, np.eye(2, 3))


def test_a_circle_is_one_closed_stroke_of_the_right_length():
    path = trace(drawn(lambda page: cv2.circle(page, (200, 180), 150, 255, 5, cv2.LINE_AA)))
    assert path.lengths.sum() == pytest.approx(2 * np.pi * RADIUS, rel=0.01)
    assert path.ends.sum() == 0
    assert np.hypot(*path.places.T) == pytest.approx(RADIUS, abs=0.6)
    assert path.to_ink[:, 2] == pytest.approx([200, 180], abs=0.7)


@pytest.mark.parametrize("pen", [3, 7, 15])
def test_a_cross_has_four_ends_and_one_length_whatever_the_pen(pen):
    def cross(page):
        cv2.line(page, (40, 200), (360, 200), 255, pen)
        cv2.line(page, (200, 40), (200, 360), 255, pen)

    path = trace(drawn(cross))
    assert path.ends.sum() == 4
    assert path.lengths.sum() == pytest.approx(4 * np.sqrt(3) * RADIUS, rel=0.02)


@pytest.mark.parametrize("pen", [4, 8])
def test_the_amount_of_ink_is_the_pattern_and_not_the_pen(pen):
    def swelling(page):
        cv2.line(page, (20, 200), (200, 200), 255, pen // 2)
        cv2.line(page, (200, 200), (380, 200), 255, 2 * pen)

    path = trace(drawn(swelling))
    left, right = (path.inking[side * path.places[:, 0] > 20, AMOUNT].mean() for side in (-1, 1))
    assert right - left > 0.3


def test_a_dark_stroke_is_told_from_a_wide_one():
    def dark_then_wide(page):
        page[197:203, 20:200], page[195:205, 200:380] = 255, 150

    path = trace(drawn(dark_then_wide))
    left, right = (path.inking[side * path.places[:, 0] > 20].mean(axis=0) for side in (-1, 1))
    assert left[DARKNESS] > right[DARKNESS] + 0.3
    assert right[WIDTH] > left[WIDTH] + 0.3


def test_the_centre_line_lies_between_the_pixels():
    def even_width(page):
        page[198:202, 20:380] = 255

    assert trace(drawn(even_width)).to_ink[1, 2] == pytest.approx(199.5, abs=0.2)


def test_the_cues_do_not_depend_on_which_way_the_pen_went():
    path = trace(drawn(lambda page: cv2.ellipse(page, (200, 200), (150, 60), 0, 0, 250, 255, 4)))
    columns = {
        name: getattr(path, name)[::-1].copy() for name in ("lengths", "ends", "joined", "inking")
    }
    backwards = replace(path, headings=path.headings[::-1] + np.float32(np.pi), **columns)
    assert channels(backwards).sum(axis=0) == pytest.approx(channels(path).sum(axis=0), rel=0.05)


def test_turning_keeps_each_sample_on_its_ink():
    path = trace(drawn(lambda page: cv2.ellipse(page, (200, 200), (150, 60), 0, 0, 250, 255, 4)))
    turned = path.turned(1.0)
    on_ink = [each.places @ each.to_ink[:, :2].T + each.to_ink[:, 2] for each in (path, turned)]
    assert on_ink[1] == pytest.approx(on_ink[0], abs=1e-3)


def test_the_blurred_map_holds_all_of_the_ink():
    path = trace(drawn(lambda page: cv2.circle(page, (200, 200), 150, 255, 5)))
    marks = channels(path)
    assert marks[:, : 2 * DIRECTIONS].sum() == pytest.approx(path.lengths.sum(), rel=1e-4)
    grid = blurred_map(path.places / 8 + 12, marks, 25, 25)
    assert grid.sum(axis=(0, 1)) == pytest.approx(marks.sum(axis=0), rel=1e-4)


def test_tremor_shows_in_the_line_quality():
    def wobble(amplitude):
        x = np.arange(20, 380)
        line = np.column_stack([x, 200 + amplitude * np.sin(x / 6)]).round().astype(np.int32)
        path = trace(drawn(lambda page: cv2.polylines(page, [line], False, 255, 4)))
        return np.sqrt(fluency(path)).mean()

    assert wobble(2.5) > 5 * wobble(0)


def test_a_lone_dot_is_still_finite():
    path = trace(drawn(lambda page: cv2.circle(page, (50, 50), 6, 255, -1)))
    seen = views(path, place_retinas(path))
    assert seen.shape[1] == VIEW_SIZE
    assert np.isfinite(seen).all()
