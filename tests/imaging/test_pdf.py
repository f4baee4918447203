import zlib

import numpy as np
import pytest

from sigapp import InputError
from sigapp.imaging.document import Document
from sigapp.imaging.ink import Medium
from sigapp.imaging.lifting.lift import lift
from tests.imaging.scans import SIZE, assert_is_the_signature, on_page, saved, signature


def pdf(page=b"", objects=(), trailer=b"", size=b"288 144", copies=1):
    """A PDF whose page is object 3, and whose further objects count from 4."""
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (copies, b"3 0 R " * copies),
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 %s]%s>>" % (size, page),
        *objects,
    ]
    data, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(bodies, start=1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    count = len(bodies) + 1
    end = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (
        count,
        trailer,
        len(data),
    )
    return data + b"xref\n0 %d\n" % count + table + end


def stream(data, entries=b""):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(data), data)


def grey_image(levels, entries=b"", size=SIZE):
    head = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8" % size
    return stream(zlib.compress(levels.tobytes()), head + b"/Filter/FlateDecode" + entries)


PLACING = b"/Contents 4 0 R/Resources<</XObject<</S 5 0 R>>>>"
PLACE = stream(b"192 0 0 96 24 24 cm /S Do")


@pytest.mark.parametrize("dpi", [150, 300, 600])
def test_a_scan_is_read_at_300_dpi_whatever_its_own(dpi):
    data = saved(signature(scale=dpi / 300), "PDF", resolution=dpi)
    page = Document.from_bytes(data, "scan.pdf").page(1)
    assert (page.dpi, page.medium) == ((300, 300), Medium.PAPER)
    assert_is_the_signature(lift(page))


def test_a_signature_placed_as_a_transparent_image():
    alpha = ~np.asarray(signature().convert("L"))
    objects = [PLACE, grey_image(alpha * 0, b"/SMask 6 0 R"), grey_image(alpha)]
    page = Document.from_bytes(pdf(PLACING, objects), "placed.pdf").page(1)
    assert page.pixels.ndim == 2
    assert_is_the_signature(lift(page), shift=(100, 100))


def test_a_signature_drawn_as_an_annotation_was_made_on_a_screen():
    t = np.linspace(0, 25, 200)
    path = " ".join(
        f"{v:.1f}" for v in np.c_[60 + 6 * t + 12 * np.sin(t), 70 + 20 * np.cos(t)].flat
    )
    drawn = b"<</Subtype/Ink/Rect[40 40 240 100]/C[0 0 .5]/F 4/InkList[[%s]]>>" % path.encode()
    page = Document.from_bytes(pdf(b"/Annots[4 0 R]", [drawn]), "drawn.pdf").page(1)
    assert page.medium == Medium.SCREEN
    assert np.ptp(on_page(lift(page))[:, 1]) == pytest.approx(40 * 300 / 72, abs=5)


def test_a_turned_page_comes_upright():
    document = Document.from_bytes(pdf(b"/Rotate 90"), "turned.pdf")
    assert document.thumbnail(1, 100).shape == (100, 50)
    assert document.page(1).pixels.shape == (1200, 600)


def test_a_long_file_is_read_a_page_at_a_time():
    document = Document.from_bytes(pdf(copies=500), "long.pdf")
    assert (document.page_count, document.page(500).number) == (500, 500)


LOCK = b"<</Filter/Standard/V 1/R 2/P -1/O<%s>/U<%s>>>" % (b"ab" * 32, b"cd" * 32)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(objects=[LOCK], trailer=b"/Encrypt 4 0 R/ID[<00><00>]"), "protected by a password"),
        (pdf()[:60], "damaged"),
        (pdf(copies=2001), "too many pages"),
        (pdf(size=b"14000 14000"), "too large"),
        (pdf(PLACING, [PLACE, grey_image(np.zeros(1), size=(40_000, 40_000))]), "too large"),
    ],
    ids=["password", "damaged", "pages", "page size", "image size"],
)
def test_an_unusable_pdf_is_named_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"bad.pdf .*{cause}"):
        Document.from_bytes(data, "bad.pdf").page(1)


@pytest.mark.parametrize("turn", [b"", b"/Rotate 90"])
def test_a_coarse_picture_is_known_for_one_even_inside_a_form(turn):
    coarse = signature(scale=0.4).convert("L")
    form = b"/Subtype/Form/BBox[0 0 288 144]/Resources<</XObject<</S 6 0 R>>>>"
    objects = [stream(b"2 0 0 2 0 0 cm /S Do"), stream(b"96 0 0 48 12 12 cm /S Do", form)]
    data = pdf(PLACING + turn, [*objects, grey_image(coarse, size=coarse.size)])
    page = Document.from_bytes(data, "placed.pdf").page(1)
    assert lift(page).enlargement == pytest.approx(2.5, abs=0.01)
    assert page.enlargement(5, 5) == 1
