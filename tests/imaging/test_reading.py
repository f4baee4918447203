import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sigapp import Cancelled, InputError
from sigapp.demo import pages
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.document import open_document
from sigapp.imaging.reading import SeveralSignatures, locate, read_signature, read_signatures
from sigapp.imaging.region import Box, Edit


def signed(seed=0, index=0):
    return SyntheticWriter(seed).genuine(index)


def same_ink(first, second):
    return np.array_equal(first.ink.density, second.ink.density)


@pytest.fixture(scope="module")
def contract(tmp_path_factory):
    """Three pages at 150 dpi, of which the second is signed."""
    path = tmp_path_factory.mktemp("reading") / "contract.tif"
    first, *rest = (pages.letter(names)[0].reduce(2) for names in ([], [signed()], []))
    first.save(path, save_all=True, append_images=rest)
    return path


CROPS = {
    "as it is": lambda image: image,
    "tight": lambda image: ImageOps.crop(image, 28),
    "sideways": lambda image: image.rotate(90, expand=True),
    "turned": lambda image: image.rotate(25, Image.Resampling.BILINEAR, True, fillcolor=249),
    "wide margins": lambda image: ImageOps.expand(image, 700, 249),
    "boxed": lambda image: ImageOps.expand(ImageOps.expand(image, 3, 0), 12, 249),
    "negative": ImageOps.invert,
    "faint": lambda image: image.point(lambda grey: 185 + grey // 4),
    "150 dpi": lambda image: image.reduce(2),
    "1200 dpi": lambda image: image.resize((4 * image.width, 4 * image.height)),
}


@pytest.mark.parametrize("kind", CROPS)
def test_a_crop_is_one_signature(kind):
    assert [len(locate(CROPS[kind](signed(seed)))) for seed in range(4)] == [1] * 4


@pytest.mark.parametrize("offset", [(1000, 0), (0, 380)])
def test_a_small_image_with_two_signatures_is_not_guessed_at(offset):
    page = pages.blank_page((900 + offset[0], 400 + offset[1]))
    pages.place(page, signed(1), (450, 200))
    pages.place(page, signed(2), (450 + offset[0], 200 + offset[1]))
    with pytest.raises(SeveralSignatures, match="2 signatures") as caught:
        read_signature(page)
    assert all(",".join(map(str, r.box)) in str(caught.value) for r in caught.value.regions)
    assert [read_signature(r).box for r in caught.value.regions] == [
        signature.box for signature in read_signatures(page)
    ]


def printed():
    page = pages.blank_page((800, 200))
    ImageDraw.Draw(page).text((30, 70), "Signature of applicant", 0, ImageFont.load_default(60))
    return page


@pytest.mark.parametrize(
    "draw", [printed, pages.blank_page, lambda: pages.cheque()[0], lambda: pages.letter()[0]]
)
def test_an_unsigned_image_has_no_signature(draw):
    document = open_document(draw())
    assert locate(document) == read_signatures(document) == []
    with pytest.raises(InputError, match="no signature"):
        read_signature(document)


def test_a_file_with_one_signature_needs_no_page(contract):
    assert read_signature(contract).page == 2
    with pytest.raises(InputError, match=r"contract\.tif has no signature on page 3"):
        read_signature(contract, page=3)
    with pytest.raises(InputError, match="no page 0"):
        read_signature(contract, page=0)


def test_a_box_on_a_file_of_several_pages_needs_its_page(contract):
    with pytest.raises(InputError, match="3 pages"):
        read_signature(contract, box=Box(150, 850, 400, 200))


def test_a_signature_read_again_from_its_place_has_the_same_ink(contract):
    erased = [Edit(True, 15, ((350, 900), (350, 1000)))]
    first = read_signature(contract, edits=erased)
    again = read_signature(contract, page=first.page, box=first.box, edits=first.edits)
    assert same_ink(first, again)
    assert not same_ink(first, read_signature(contract))


@pytest.mark.parametrize("seed", range(3))
def test_a_signature_on_a_page_has_the_ink_of_its_crop(seed):
    page = Image.new("L", pages.A4, 249)
    page.paste(signed(seed), (1300, 2700))
    on_page, cropped = read_signature(page).ink, read_signature(signed(seed)).ink
    assert on_page.mask.shape == pytest.approx(cropped.mask.shape, abs=2)
    assert on_page.mask.sum() == pytest.approx(cropped.mask.sum(), rel=0.02)


def test_a_sheet_is_read_row_by_row():
    sheet, boxes = pages.specimen_sheet([signed(4, index) for index in range(5)])
    found = [signature.box for signature in read_signatures(sheet)]
    assert np.array(found)[:, :2] == pytest.approx(np.array(boxes)[:, :2], abs=60)


def test_locating_can_be_cancelled_between_pages(contract):
    reports = []

    def cancel_after_a_page(activity, done, total):
        reports.append((done, total))
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        locate(contract, cancel_after_a_page)
    assert reports == [(0, 3), (1, 3)]
