import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from sigapp.demo import pages
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.document import open_document
from sigapp.imaging.locating.search import search
from sigapp.imaging.page import Page
from sigapp.imaging.reading import locate
from sigapp.workbench.specimen_sheet import write_specimen_sheet

MARGIN = 30  # of paper round a synthetic signature


def signings(seed, count):
    return [SyntheticWriter(seed).genuine(index) for index in range(count)]


def assert_boxed(page, placed, scale=(1, 1)):
    """Each signature lies whole in one region, which is not much larger than it."""
    regions = locate(page)
    assert len(regions) == len(placed)
    for x, y, width, height in placed:
        left, top = np.multiply((x + MARGIN, y + MARGIN), scale)
        right, bottom = np.multiply((x + width - MARGIN, y + height - MARGIN), scale)
        [region] = [
            r
            for r in regions
            if r.x <= left and r.y <= top and r.x + r.width >= right and r.y + r.height >= bottom
        ]
        assert region.width * region.height < 2.5 * (right - left) * (bottom - top)


@pytest.mark.parametrize("seed", range(2))
def test_signatures_on_a_letter(seed):
    assert_boxed(*pages.letter(signings(seed, 1) + signings(seed + 5, 1)))


@pytest.mark.parametrize("seed", range(3))
def test_a_signature_on_a_cheque(seed):
    assert_boxed(*pages.cheque(*signings(seed, 1)))


@pytest.mark.parametrize("grid", [True, False])
def test_a_sheet_of_specimens(grid):
    assert_boxed(*pages.specimen_sheet(signings(6, 12), grid))


@pytest.mark.parametrize("seed", range(3))
def test_a_date_on_a_cheque_is_no_signature(seed):
    page, placed = pages.cheque(*signings(seed, 1))
    date = np.full((120, 460), 255, np.uint8)
    cv2.putText(
        date, "14/3/2026", (10, 90), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 2.2, 40, 3, cv2.LINE_AA
    )
    pages.place(page, Image.fromarray(date), (page.width * 3 // 4, page.height // 5))
    assert_boxed(page, placed)


@pytest.mark.parametrize("seed", range(6))
def test_a_crop_stays_whole_however_finely_it_is_scanned(seed):
    fine = ImageOps.scale(*signings(seed, 1), 4)
    assert [region.box for region in locate(fine)] == [(0, 0, *fine.size)]


def test_a_negative_page():
    page, placed = pages.letter(signings(1, 1))
    assert_boxed(ImageOps.invert(page), placed)


def test_boxes_on_a_fax_are_in_its_stored_pixels():
    page, placed = pages.letter(signings(2, 1))
    scale = (204 / 300, 98 / 300)
    fax = page.resize(np.multiply(page.size, scale).astype(int).tolist(), Image.Resampling.BOX)
    fax = fax.point(lambda grey: 255 * (grey > 170))
    fax.info["dpi"] = (204, 98)
    assert_boxed(fax, placed, scale)


@pytest.mark.parametrize("degrees", [-3, 2])
def test_the_printable_sheet_splits_when_signed_and_scanned_askew(tmp_path, degrees):
    write_specimen_sheet(tmp_path / "sheet.pdf")
    document = open_document(tmp_path / "sheet.pdf")
    assert document.page_count == 1
    assert locate(document) == []

    page = Image.fromarray(document.page(1).pixels).convert("L")
    for cell, signature in enumerate(signings(7, 11)):
        pages.place(page, signature, (702 + 1075 * (cell % 2), 787 + 437 * (cell // 2)))
    regions = locate(page.reduce(2).rotate(degrees, Image.Resampling.BILINEAR, fillcolor=255))
    assert len({(r.x > 620, round((r.y + r.height / 2 - 393) / 218)) for r in regions}) == 11
    assert len(regions) == 11


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(1, 900), st.integers(1, 900), st.sampled_from([1, 3, 20]), st.floats(0, 1))
def test_any_image_gives_boxes_that_lie_on_it(width, height, grain, coverage):
    spots = np.random.default_rng(0).random((height // grain + 1, width // grain + 1)) > coverage
    pixels = (255 * spots.astype(np.uint8)).repeat(grain, 0).repeat(grain, 1)[:height, :width]
    for box, confidence in search(Page(1, pixels)):
        assert 0 <= box.x < box.x + box.width <= width
        assert 0 <= box.y < box.y + box.height <= height
        assert 0 < confidence <= 1


def test_real_crops_with_a_long_flourish_are_one_signature(real_data):
    for name in ("003/genuine/06.png", "003/genuine/14.png", "012/forged/01.png"):
        assert len(locate(real_data / "corpora" / "svc" / name)) == 1


def test_a_small_scan_of_an_unsigned_letter_holds_no_signature():
    assert locate(pages.letter()[0].reduce(4)) == []


def test_real_cheques_are_unsigned(real_data):
    assert [locate(path) for path in (real_data / "cheques").glob("check_*")] == [[]] * 6


def test_real_sheets_split_into_eight(real_data):
    paths = sorted((real_data / "sheets").glob("*.jpg"))[::10]
    assert [len(locate(path)) for path in paths] == [8] * 4
