import hashlib
import io
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from sigapp import InputError, Region
from sigapp.imaging import document, raster
from sigapp.imaging.document import Document, files_in, open_document, pad_png
from sigapp.imaging.ink import Medium
from sigapp.imaging.reading import read_signature
from tests.imaging.scans import assert_is_the_signature, saved, signature

GREY = signature(scale=0.4).convert("L")
LEVELS = np.asarray(GREY)
DEEP = Image.fromarray(LEVELS.astype(np.uint16) * 257)


def page_from(data, name="scan"):
    return Document.from_bytes(data, name).page(1)


def assert_shows_the_signature(page, tolerance=0.6):
    grey = np.asarray(Image.fromarray(page.pixels).convert("L"))
    assert page.pixels.dtype == np.uint8
    assert np.abs(grey.astype(int) - LEVELS).mean() <= tolerance


def transparent(colour):
    image = Image.new("RGBA", GREY.size, colour)
    image.putalpha(ImageOps.invert(GREY))
    return image


@pytest.mark.parametrize(
    ("image", "kind", "options"),
    [
        (GREY, "PNG", {}),
        (GREY, "BMP", {}),
        (GREY, "GIF", {}),
        (GREY, "PPM", {}),
        (GREY, "WEBP", {"lossless": True}),
        (GREY, "TIFF", {"compression": "tiff_lzw"}),
        (GREY.convert("CMYK"), "JPEG", {"quality": 98}),
        (GREY.remap_palette(list(range(255, -1, -1))), "PNG", {}),
        (DEEP, "PNG", {}),
        (DEEP, "TIFF", {}),
        (Image.fromarray(np.rint(LEVELS * (4095 / 255)).astype(np.uint16)), "TIFF", {}),
        (Image.fromarray(LEVELS / np.float32(255)), "TIFF", {}),
        (transparent("black"), "PNG", {}),
        (transparent("black").convert("LA"), "PNG", {}),
        (transparent("white"), "PNG", {}),
    ],
    ids=lambda value: getattr(value, "mode", str(value)),
)
def test_every_kind_of_file_gives_the_same_page(image, kind, options):
    assert_shows_the_signature(page_from(saved(image, kind, **options), "misnamed.jpg"))


def test_a_deep_tiff_with_white_at_zero_is_not_a_negative():
    data = saved(Image.fromarray(~np.asarray(DEEP)), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    assert_shows_the_signature(page_from(data.replace(black_is_zero, white_is_zero)))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG"])
def test_a_turned_file_comes_upright_with_its_resolutions_swapped(kind, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    GREY.rotate(90, expand=True).save(tmp_path / "f", kind, exif=exif, dpi=(200, 400), quality=98)
    page = open_document(tmp_path / "f").page(1)
    assert_shows_the_signature(page)
    assert page.dpi == (400, 200)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "BMP"])
@pytest.mark.parametrize(("tag", "dpi"), [(None, None), (72, None), (96, None), (300, (300, 300))])
def test_default_resolutions_mean_unknown(kind, tag, dpi):
    assert page_from(saved(GREY, kind, **({"dpi": (tag, tag)} if tag else {}))).dpi == dpi


def test_a_camera_does_not_know_the_resolution():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.01
    assert page_from(saved(GREY, "JPEG", exif=exif, dpi=(300, 300))).dpi is None


def test_each_page_of_a_fax_has_its_own_resolution():
    pages = [GREY.convert("1") for _ in range(3)]
    pages[1].encoderinfo, pages[2].encoderinfo = {"dpi": (204, 196)}, {"dpi": None}
    options = {"save_all": True, "append_images": pages[1:], "compression": "group4"}
    fax = Document.from_bytes(saved(pages[0], "TIFF", dpi=(204, 98), **options), "fax")
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda number: fax.page(number).dpi, [1, 2, 3] * 4))
    assert found == [(204, 98), (204, 196), None] * 4
    assert fax.thumbnail(1, 100).shape == (100, 96)
    with pytest.raises(InputError, match="fax has no page 4: it has 3"):
        fax.page(4)


def test_a_large_page_is_copied_in_strips_and_can_be_read_again(monkeypatch):
    monkeypatch.setattr(raster, "_LARGE", 100)
    image = signature()
    reader = raster.open_raster(saved(image, "PNG"), "large")
    for _ in range(2):
        assert np.array_equal(reader.read(1).pixels, image)


def test_heic_opens_with_the_extra_and_names_it_without(monkeypatch):
    pillow_heif = pytest.importorskip("pillow_heif")
    file = io.BytesIO()
    pillow_heif.from_pillow(GREY.convert("RGB")).save(file, quality=95)
    assert_shows_the_signature(page_from(file.getvalue()), 2)
    monkeypatch.setattr(raster, "heic_is_installed", lambda: False)
    with pytest.raises(InputError, match=r"photo.HEIC .* 'sigapp\[heic\]'"):
        page_from(file.getvalue(), "photo.HEIC")


@pytest.mark.parametrize(
    "source",
    [GREY, LEVELS, LEVELS / 255, LEVELS.astype(float), LEVELS.astype(np.int64), LEVELS[..., None]],
    ids=["Pillow", "bytes", "unit floats", "floats", "integers", "one channel"],
)
def test_images_and_arrays_get_bytes_that_open_as_the_same_page(source):
    opened = open_document(source)
    assert_shows_the_signature(opened.page(1))
    assert np.array_equal(page_from(opened.data).pixels, opened.page(1).pixels)
    assert opened.sha256 == hashlib.sha256(opened.data).hexdigest()


def test_changing_an_array_afterwards_leaves_its_document_alone():
    array = LEVELS.copy()
    opened = open_document(array)
    array[:] = 0
    assert_shows_the_signature(opened.page(1))


@pytest.mark.parametrize(
    "array", [np.zeros(5), np.zeros((0, 5)), np.zeros((5, 5, 7)), np.c_[["a"]]]
)
def test_an_array_that_is_no_image_is_refused(array):
    with pytest.raises(InputError, match="is no image"):
        open_document(array)


def test_a_region_opens_its_own_document(tmp_path):
    GREY.save(path := tmp_path / "Müller 签名 (1).PNG")
    assert open_document(Region(1, 0, 0, 9, 9, source=path)).data == path.read_bytes()
    with pytest.raises(InputError, match="which document"):
        open_document(Region(1, 0, 0, 9, 9))


def test_only_the_pad_gives_a_signature_drawn_on_a_screen():
    assert page_from(pad_png(GREY)).medium == Medium.SCREEN
    assert page_from(saved(GREY, "PNG")).medium == Medium.PAPER


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.png", b"", "is empty"),
        ("a.png", b"some notes", "is damaged, or is not an image"),
        ("a.docx", b"some notes", "is not a PNG"),
        ("a.jpg", saved(GREY, "JPEG")[:1500], "cut short"),
        ("a.png", saved(GREY, "PNG")[:1500], "cut short"),
        ("a.png", None, "does not exist"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_named_with_the_cause(name, data, cause, tmp_path):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        open_document(tmp_path / name).page(1)


def test_a_folder_is_not_a_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        open_document(tmp_path)


def claiming(width, height):
    """A small PNG whose header claims another size."""
    data = saved(GREY, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("side", [18_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(InputError, match=r"too large.* 300 million"):
        Document.from_bytes(claiming(side, side), "huge.png")


def test_a4_at_1200_dpi_is_within_the_limit():
    assert Document.from_bytes(claiming(9921, 14031), "a4.png").page_count == 1


def test_too_many_bytes_or_pages_are_refused(monkeypatch, tmp_path):
    GREY.save(path := tmp_path / "three.tif", save_all=True, append_images=[GREY, GREY])
    monkeypatch.setattr(document, "MAX_PAGES", 2)
    with pytest.raises(InputError, match="too many pages"):
        open_document(path)
    monkeypatch.setattr(document, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="too large"):
        open_document(path)


def test_folders_expand_to_their_documents_in_natural_order(tmp_path):
    for name in ("scan10.PDF", "scan2.png", "Thumbs.db", "._scan2.png"):
        (tmp_path / name).touch()
    assert [path.name for path in files_in([tmp_path, "x"])] == ["scan2.png", "scan10.PDF", "x"]
    (tmp_path / "none").mkdir()
    with pytest.raises(InputError, match="none holds no images"):
        files_in([tmp_path / "none"])


@pytest.mark.parametrize("square", [False, True])
def test_a_sideways_tiff_is_the_same_each_time_it_is_read(square):
    image = GREY.resize((99, 99)) if square else GREY
    reader = raster.open_raster(saved(image, "TIFF", tiffinfo={274: 6}, dpi=(200, 400)), "f")
    assert [reader.read(1).dpi for _ in range(3)] == [(400, 200)] * 3


def test_a_sideways_tiff_that_the_caller_has_loaded_keeps_its_resolutions():
    image = Image.open(io.BytesIO(saved(GREY, "TIFF", tiffinfo={274: 6}, dpi=(200, 400))))
    assert [open_document(image).page(1).dpi for _ in range(2)] == [(400, 200)] * 2


def oblong(kind):
    """Twice as many pixels across as down, stated as a ratio with no unit."""
    image, exif = signature().resize((1600, 400)), Image.Exif()
    exif.update({282: 2, 283: 1, 296: 1})
    if kind == "PNG":
        body = b"pHYs" + struct.pack(">IIB", 2, 1, 0)
        data = saved(image, "PNG")
        return data[:33] + struct.pack(">I13sI", 9, body, zlib.crc32(body)) + data[33:]
    if kind == "JFIF":
        data = saved(image, "JPEG")
        return data[:13] + struct.pack(">BHH", 0, 2, 1) + data[18:]
    return saved(image, "JPEG" if kind == "EXIF" else kind, exif=exif)


@pytest.mark.parametrize("kind", ["PNG", "JFIF", "EXIF", "TIFF"])
def test_oblong_pixels_are_made_square_when_their_ratio_has_no_unit(kind):
    opened = Document.from_bytes(oblong(kind), "oblong")
    assert (opened.page(1).dpi, opened.page(1).pixel_height) == (None, 2)
    assert page_from(raster.png_of(opened.page(1))).pixel_height == pytest.approx(2, 0.01)
    ink = read_signature(opened).ink
    assert_is_the_signature(ink, scale=(2, 1))
    assert (ink.to_page[0, 0] / ink.to_page[1, 1], ink.dpi) == (pytest.approx(2, 0.01), None)
