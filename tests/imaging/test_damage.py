import io

import numpy as np
import pytest
from PIL import Image

from sigapp import InputError
from sigapp.imaging import fax
from sigapp.imaging.document import Document
from tests.imaging.scans import fax_strip, saved, signature

INK = np.asarray(signature().convert("L")) < 128
JPEG = saved(signature(), "JPEG")
MIDDLE = len(JPEG) // 2
FAXES = {
    "Group 4": {"compression": "group4"},
    "in strips": {"compression": "group4", "strip_size": 3000},
    "low bit first": {"compression": "group4", "tiffinfo": {266: 2}},
    "Group 3": {"compression": "group3"},
    "Group 3, mixed and padded": {"compression": "group3", "tiffinfo": {292: 5}},
    "run lengths": {"compression": "tiff_ccitt"},
}


def pixels_of(data):
    return Document.from_bytes(data, "scan").page(1).pixels


@pytest.mark.parametrize("options", FAXES.values(), ids=FAXES)
@pytest.mark.parametrize("width", [1, 7, 333, 6000])
def test_any_sound_fax_is_read(options, width):
    generator = np.random.default_rng(width)
    odds = np.geomspace(0.5, 1e-4, 60)[:, None]  # of a change of colour, by row
    rows = (generator.random((60, width)) < odds).cumsum(axis=1) % 2 == 1
    picture = np.vstack([rows, np.roll(rows, 2, axis=1), ~rows]).repeat(2, axis=0)
    assert np.array_equal(
        pixels_of(saved(Image.fromarray(picture), "TIFF", **options)) > 0, picture
    )


@pytest.mark.parametrize("options", FAXES.values(), ids=FAXES)
@pytest.mark.parametrize("filling", [b"\0", b"\xff", b"\x5a\x13"])
def test_a_damaged_fax_is_refused(options, filling):
    data = bytearray(saved(Image.fromarray(INK), "TIFF", **options))
    tags = Image.open(io.BytesIO(data)).tag_v2
    start, size = tags[273][0] + sum(tags[279]) // 2, sum(tags[279]) // 5
    data[start : start + size] = (filling * size)[:size]
    with pytest.raises(InputError, match="damaged"):
        pixels_of(bytes(data))


def test_a_line_of_noise_spoils_a_group_4_fax_but_not_one_of_group_3():
    for compression, coding in (("group4", fax.Coding.GROUP_4), ("group3", fax.Coding.GROUP_3)):
        strip = bytearray(fax_strip(INK, compression))
        strip[len(strip) // 2 : len(strip) // 2 + 2] = b"\x00\x35"
        is_whole = fax.is_whole(bytes(strip), 800, 400, coding, aligned=False)
        assert is_whole == (coding == fax.Coding.GROUP_3)


@pytest.mark.parametrize(
    "data",
    [
        JPEG[:MIDDLE] + b"\xff\xd9",
        JPEG[:MIDDLE] + JPEG[MIDDLE + 900 :],
        JPEG[:MIDDLE] + bytes(900) + JPEG[MIDDLE + 900 :],
    ],
    ids=["closed early", "a piece lost", "a piece zeroed"],
)
def test_a_jpeg_that_would_decode_to_something_else_is_refused(data):
    with pytest.raises(InputError, match="damaged"):
        pixels_of(data)


@pytest.mark.parametrize(
    "data",
    [
        JPEG + b"a phone's video",
        JPEG[:-2] + bytes(40) + JPEG[-2:],
        JPEG.replace(b"\xff\xdb", b"\0\0\xff\xdb", 1),
        JPEG.replace(b"\x11\x00\x3f\x00", b"\x11\x00\x00\x00", 1),
        saved(signature(), "JPEG", progressive=True),
        saved(signature(), "JPEG", restart_marker_rows=1),
    ],
    ids=["trailer", "padding", "gap", "scan header", "progressive", "restarts"],
)
def test_a_cameras_oddities_are_no_damage(data):
    assert data != JPEG
    assert np.array_equal(pixels_of(data), pixels_of(JPEG))


def test_a_few_rows_beyond_the_stated_height_are_no_damage():
    strip = fax_strip(INK[:200])
    whole = [
        fax.is_whole(strip, 800, rows, fax.Coding.GROUP_4, aligned=False) for rows in (198, 150)
    ]
    assert whole == [True, False]
