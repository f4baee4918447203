import base64
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from sigapp import InputError
from sigapp.imaging.document import Document
from sigapp.imaging.ink import Medium
from sigapp.imaging.lifting.lift import lift
from sigapp.imaging.reading import locate, read_signature
from sigapp.imaging.region import Box, Edit
from tests.imaging.scans import (
    SIZE,
    assert_is_the_signature,
    fax_strip,
    lifted,
    on_page,
    saved,
    signature,
)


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
LEVELS = np.asarray(signature().convert("L"))


def read(data, box=None, edits=()):
    document = Document.from_bytes(data, "scan.pdf")
    return read_signature(document, box=box or document.page(1).box, edits=edits)


def placed(levels, width, height, page=b""):
    """A page of that many points, which the picture fills."""
    size, picture = b"%.3f %.3f" % (width, height), grey_image(levels, size=levels.shape[::-1])
    content = stream(b"%.3f 0 0 %.3f 0 0 cm /S Do" % (width, height))
    return pdf(PLACING + page, [content, picture], size=size)


def encoded(data, entries):
    head = b"/Subtype/Image/Width 800/Height 400/ColorSpace/DeviceGray/BitsPerComponent "
    return pdf(PLACING, [PLACE, stream(data, head + entries)])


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


def ink_annotation(points):
    path = " ".join(f"{value:.1f}" for value in points.flat).encode()
    return b"<</Subtype/Ink/Rect[0 0 288 144]/C[0 0 .5]/F 4/InkList[[%s]]>>" % path


def test_a_signature_drawn_as_an_annotation_was_made_on_a_screen():
    t = np.linspace(0, 25, 200)
    drawn = ink_annotation(np.c_[60 + 6 * t + 12 * np.sin(t), 70 + 20 * np.cos(t)])
    found = read(pdf(b"/Annots[4 0 R]", [drawn]))
    assert found.medium == Medium.SCREEN
    assert np.ptp(on_page(found.ink)[:, 1]) == pytest.approx(40 * 300 / 72, abs=5)


def test_a_ring_drawn_round_a_scanned_signature_leaves_it_one_on_paper():
    t = np.linspace(0, 6.3, 60)
    ring = ink_annotation(np.c_[140 + 135 * np.sin(t), 72 + 70 * np.cos(t)])
    data = pdf(PLACING + b"/Annots[6 0 R]", [PLACE, grey_image(LEVELS), ring])
    assert read(data, Box(200, 170, 620, 240)).medium == Medium.PAPER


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
    assert read(data).ink.enlargement == pytest.approx(2.5, abs=0.01)


@pytest.mark.parametrize("kind", [b"/Stamp", b"/Widget/FT/Sig/T(a)", b"/Widget/FT/Btn/Ff 65536"])
def test_a_picture_in_a_stamp_or_a_field_is_seen_as_it_is_without_an_acroform(kind):
    coarse = signature(scale=0.4).convert("L")
    field = b"<</Subtype%s/F 4/Rect[24 24 216 120]/AP<</N 5 0 R>>>>" % kind
    form = b"/Subtype/Form/BBox[0 0 1 1]/Resources<</XObject<</S 6 0 R>>>>"
    objects = [field, stream(b"/S Do", form), grey_image(coarse, size=coarse.size)]
    ink = read(pdf(b"/Annots[4 0 R]", objects)).ink
    assert_is_the_signature(ink, shift=(100, 100), tolerance=0.05)
    assert ink.enlargement == pytest.approx(2.5, abs=0.01)


@pytest.mark.parametrize(
    ("width", "height"), [(96, 48), (192, 96), (800, 400), (384, 96), (250, 96), (192, 170)]
)
def test_ink_comes_from_a_pictures_own_pixels_however_it_is_placed(width, height):
    ink = read(placed(LEVELS, width, height)).ink
    assert np.array_equal(ink.density, lifted(LEVELS).density)
    assert_is_the_signature(ink, scale=np.array([width, height]) / (192, 96))


def test_a_brush_stroke_on_the_page_reaches_the_picture():
    edit = Edit(True, 500, ((1400, 200),))
    whole, erased = (read(placed(LEVELS, 384, 96), edits=edits).ink for edits in ((), [edit]))
    assert on_page(erased)[:, 0].max() < 1000 < on_page(whole)[:, 0].max()


@pytest.mark.parametrize("dpi", [(204, 98), (300, 150), (300, 600)])
def test_a_scanners_oblong_pixels_are_not_taken_for_a_stretched_picture(dpi):
    size = np.rint(np.multiply(SIZE, dpi) / 300).astype(int).tolist()
    scan = np.asarray(Image.fromarray(LEVELS).resize(size, Image.Resampling.BOX))
    across, down = np.ptp(read(placed(scan, 192, 96)).ink.centre_line, axis=0)
    assert across / down == pytest.approx(np.divide(*np.ptp(lifted(LEVELS).centre_line, 0)), 0.05)


def test_a_fine_mask_is_not_read_at_the_resolution_of_its_colour():
    colour = grey_image(np.zeros((100, 200), np.uint8), b"/SMask 6 0 R", size=(200, 100))
    ink = read(pdf(PLACING, [PLACE, colour, grey_image(~LEVELS)])).ink
    assert_is_the_signature(ink, shift=(100, 100))
    assert ink.enlargement == 1


def test_a_600_dpi_page_placed_at_72_dpi_is_read_in_its_own_pixels():
    page = Image.new("L", (4960, 7016), 255)
    page.paste(signature(scale=2), (2400, 5000))
    document = Document.from_bytes(saved(page, "PDF"), "scan.pdf")
    assert (document.page(1).box[2:], document.page(1).dpi) == (page.size, None)
    (region,) = locate(document)
    assert_is_the_signature(read_signature(region).ink, scale=2, shift=(2400, 5000))


def test_a_page_has_the_size_that_its_unit_gives_it():
    page = Document.from_bytes(placed(LEVELS, 19.2, 9.6, b"/UserUnit 10"), "unit.pdf").page(1)
    assert np.array_equal(page.pixels, LEVELS)


def test_a_portfolio_is_named_as_one():
    data = pdf().replace(b"/Type/Catalog", b"/Collection<<>>")
    with pytest.raises(InputError, match="is a PDF portfolio"):
        Document.from_bytes(data, "all.pdf")


def jbig2(ink):
    """A page's description, and one region that is coded as a fax."""
    page = struct.pack(">4IBH", *SIZE, 0, 0, 0, 0)
    region = struct.pack(">4IBB", *SIZE, 0, 0, 0, 1) + fax_strip(ink)
    segments = enumerate([(48, page), (38, region)])
    return b"".join(struct.pack(">IBBBI", n, k, 0, 1, len(d)) + d for n, (k, d) in segments)


JPEG = saved(Image.fromarray(LEVELS), "JPEG")


@pytest.mark.parametrize(
    ("data", "entries"),
    [
        (LEVELS.tobytes(), b"8"),
        (zlib.compress(LEVELS), b"8/Filter/FlateDecode"),
        (JPEG, b"8/Filter/DCTDecode"),
        (base64.a85encode(JPEG) + b"~>", b"8/Filter[/ASCII85Decode/DCTDecode]"),
        (saved(Image.fromarray(LEVELS), "JPEG2000"), b"8/Filter/JPXDecode"),
        (fax_strip(LEVELS < 128), b"1/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 800>>"),
        (jbig2(LEVELS < 128), b"1/Filter/JBIG2Decode"),
    ],
    ids=["raw", "Flate", "JPEG", "JPEG as text", "JPEG 2000", "fax", "JBIG2"],
)
def test_a_picture_that_is_cut_short_is_refused(data, entries):
    assert_is_the_signature(read(encoded(data, entries)).ink, shift=(100, 100))
    with pytest.raises(InputError, match="cut short: part of page 1 is missing"):
        read(encoded(data[: len(data) * 2 // 3], entries))


def test_a_mask_that_is_cut_short_is_refused():
    objects = [PLACE, grey_image(LEVELS * 0, b"/SMask 6 0 R"), grey_image(~LEVELS[:200])]
    with pytest.raises(InputError, match="cut short"):
        read(pdf(PLACING, objects))


def test_a_drawing_may_lack_its_checksum_but_not_its_end():
    def drawn(data):
        return pdf(PLACING, [stream(data, b"/Filter/FlateDecode"), grey_image(LEVELS)])

    packed = zlib.compress(b"192 0 0 96 24 24 cm /S Do % and a remark at the end")
    assert_is_the_signature(read(drawn(packed[:-4])).ink, shift=(100, 100))
    with pytest.raises(InputError, match="cut short"):
        read(drawn(packed[:-12]))
