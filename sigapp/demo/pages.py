"""Synthetic documents at 300 dpi, each returned with the boxes of the signatures on it."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFont

from sigapp.demo.synthetic import DPI
from sigapp.imaging.region import Box

A4 = (2480, 3508)
SignedPage = tuple[Image.Image, list[Box]]

_PARAGRAPHS = (
    "Thank you for your letter about the lease of the workshop in Mill Lane. We have read the "
    "revised terms and are glad to accept them, with effect from the first day of next month.",
    "The deposit will be paid into the usual account within ten working days. Please send the "
    "keys, the inventory and a copy of the insurance certificate to the address above.",
    "This letter is synthetic. Its writer, its signature and the workshop do not exist.",
)


def blank_page(size: tuple[int, int] = A4, mode: str = "L") -> Image.Image:
    page = Image.new(mode, size, "white")
    page.info["dpi"] = (DPI, DPI)
    return page


def place(page: Image.Image, signature: Image.Image, centre: tuple[int, int]) -> Box:
    """Sign the page in place, as ink darkens whatever lies under it. Returns the image's box."""
    x, y = centre[0] - signature.width // 2, centre[1] - signature.height // 2
    grey = np.asarray(signature.convert("L"))
    on_white = Image.fromarray((grey * (255 / np.median(grey))).clip(0, 255).astype(np.uint8))
    under = page.crop((x, y, x + signature.width, y + signature.height))
    page.paste(ImageChops.multiply(under, on_white.convert(page.mode)), (x, y))
    return Box(x, y, signature.width, signature.height)


def letter(signatures: Sequence[Image.Image] = ()) -> SignedPage:
    """A typed A4 letter with up to two signatures side by side."""
    page = blank_page()
    _type(page, (280, 260), "Example Trading Company", 84)
    _type(page, (280, 380), "12 Sample Street, Exampleton\n\n\n4 March 2024\n\nDear Sir or Madam,")
    body = "\n\n".join(textwrap.fill(paragraph, 84) for paragraph in _PARAGRAPHS)
    _type(page, (280, 900), f"{body}\n\nYours faithfully,")
    boxes = []
    for index, signature in enumerate(signatures):
        boxes.append(place(page, signature, (700 + 1080 * index, 1900)))
        _type(page, (300 + 1080 * index, 2120), "Director, Example Trading Company")
    return page, boxes


def cheque(signature: Image.Image | None = None) -> SignedPage:
    """A cheque on tinted, patterned paper."""
    page = blank_page((2100, 950), "RGB")
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, *page.size), fill=(226, 239, 232))
    x = np.arange(0, page.width + 10, 10)
    for y in range(-20, page.height + 20, 22):
        wave = np.stack([x, y + 14 * np.sin(x / 60 + y / 70)], axis=1)
        draw.line(wave.ravel().tolist(), fill=(204, 225, 215), width=2)
    _type(page, (90, 60), "Synthetic Bank", 72)
    _type(page, (1500, 90), "Date   04 / 03 / 2024", 42)
    _type(page, (90, 250), "Pay   Example Trading Company", 42)
    _type(page, (90, 370), "The sum of   Two hundred and fifty only", 42)
    _type(page, (1690, 345), "250.00", 54)
    _type(page, (1460, 815), "Authorised signature", 30)
    _type(page, (90, 850), "000123   45-67-89   01234567", 50)
    draw.rectangle((1600, 320, 2000, 430), outline="black", width=3)
    for line in ((180, 305, 1500, 305), (330, 425, 1500, 425), (1200, 800, 2000, 800)):
        draw.line(line, fill="black", width=2)
    return page, [place(page, signature, (1600, 660))] if signature else []


def specimen_sheet(signatures: Sequence[Image.Image], grid: bool = True) -> SignedPage:
    """An A4 page with up to twelve signatures in two columns."""
    page = blank_page()
    _type(page, (160, 150), "Specimen signatures (synthetic)", 60)
    width, height = 1080, 510
    corners = [(160 + width * (cell % 2), 290 + height * (cell // 2)) for cell in range(12)]
    if grid:
        for x, y in corners:
            ImageDraw.Draw(page).rectangle((x, y, x + width, y + height), outline=60, width=2)
    return page, [
        place(page, signature, (x + width // 2, y + height // 2))
        for signature, (x, y) in zip(signatures, corners[: len(signatures)], strict=True)
    ]


def _type(page: Image.Image, at: tuple[int, int], text: str, size: int = 46) -> None:
    font = ImageFont.load_default(size)
    ImageDraw.Draw(page).multiline_text(at, text, fill="black", font=font, spacing=size // 2)
