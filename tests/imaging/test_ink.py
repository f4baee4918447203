from dataclasses import replace

import numpy as np
import pytest
from skimage.morphology import thin

from sigapp import Flag
from sigapp.imaging.ink import pack_ink, unpack_ink
from sigapp.imaging.region import Box
from sigapp.imaging.thinning import centre_line
from sigapp.notes import Code, note
from tests.imaging.scans import lifted, signature


@pytest.mark.parametrize("dpi", [None, 300.0])
def test_packed_ink_comes_back_the_same(dpi):
    notes = {
        "cleaning": (note(Code.ENLARGED, factor=1.5),),
        "cautions": (note(Code.CLUTTER, name="签名"),),
    }
    ink = replace(lifted(signature()), dpi=dpi, **notes)
    ink = replace(ink, unsure=np.tril(ink.mask))
    packed = pack_ink(ink)
    assert all(array.dtype.kind in "uif" for array in packed.values())
    again = unpack_ink(packed)
    for field in ("density", "mask", "to_page", "centre_line", "unsure"):
        assert np.array_equal(getattr(again, field), getattr(ink, field))
    assert (again.dpi, again.cleaning, again.cautions) == (dpi, *notes.values())
    assert again.flags == {Flag.CLUTTER}


def test_thinning_agrees_with_scikit_image():
    noise = np.random.default_rng(0).random((40, 50)) < 0.7
    for mask in (lifted(signature(pen=7)).mask, noise, np.zeros((3, 3), bool)):
        assert np.array_equal(centre_line(mask), np.argwhere(thin(mask))[:, ::-1])


@pytest.mark.parametrize("pen", [3, 8])
def test_pen_width(pen):
    assert lifted(signature(pen)).pen_width == pytest.approx(pen, rel=0.3)


def test_boxes_grow_and_clip():
    assert Box(2, 3, 4, 5).grown(3).within(Box(0, 0, 8, 20)) == Box(0, 0, 8, 11)
    assert Box(9, 0, 4, 5).within(Box(0, 0, 8, 20)).width == 0
