"""Image files, decoded by Pillow into upright 8-bit pages on white paper."""

import io
import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from numbers import Real
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin, TiffImagePlugin, UnidentifiedImageError
lazy import pillow_heif

from sigapp.arrays import Pixels
from sigapp.errors import InputError
from sigapp.imaging.damage import jpeg_is_whole, tiff_is_whole
from sigapp.imaging.ink import Medium
from sigapp.imaging.page import LOWEST_REAL_DPI, MAX_PAGES, MAX_PIXELS, Page, check_pixels

# Pillow's own guard would refuse A4 at 1200 dpi; `check_pixels` takes its place.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
# Pillow warns of odd metadata that it then skips. Damage to the pixels is still an error.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")

# Pillow knows more formats, some of which it hands to other programs.
_WILDEST = 1e30  # a level beyond this is no brightness
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_MEDIUM_KEY = "sigapp-medium"
_HIGHEST_REAL_DPI = 10_000
_LARGE = 20_000_000  # pixels from which a second copy in memory matters
_MOST_STRETCH = 4.5  # a fax has up to 408 x 98 dpi


class RasterReader:
    def __init__(self, data: bytes, image: Image.Image, name: str) -> None:
        self._data, self._image, self._name = data, image, name
        check_pixels(name, *image.size)
        with _decoding(name):
            self._frames = _page_frames(image)
        self.page_count = len(self._frames)

    def read(self, number: int) -> Page:
        with _decoding(self._name):
            self._image.seek(self._frames[number - 1])
            check_pixels(self._name, *self._image.size)
            if not self._is_whole():
                raise InputError(f"{self._name} is damaged or cut short: part of it is missing.")
            is_turned = self._image.getexif().get(ExifTags.Base.Orientation, 1) != 1
            try:
                return page_of(self._image, self._name, number)
            finally:
                # Let go of Pillow's copy of the pixels, or get back the tag that loading dropped.
                if is_turned or math.prod(self._image.size) > _LARGE:
                    self._image = Image.open(io.BytesIO(self._data))

    def preview(self, number: int, size: int) -> Pixels:
        return shrunk(self.read(number), size)

    def _is_whole(self) -> bool:
        if isinstance(self._image, TiffImagePlugin.TiffImageFile):
            return tiff_is_whole(self._image, self._data)
        if self._image.format == "PNG":
            Image.open(io.BytesIO(self._data)).verify()  # decoding ignores the checksums
        return self._image.format not in ("JPEG", "MPO") or jpeg_is_whole(self._data)


def open_raster(data: bytes, name: str) -> RasterReader | None:
    """None if Pillow does not take the bytes for an image."""
    with _decoding(name):
        image = _identify(data, _FORMATS)
        if image is None and heic_is_installed():
            image = _identify(data, ("HEIF",))
    return None if image is None else RasterReader(data, image, name)


@cache
def heic_is_installed() -> bool:
    if find_spec("pillow_heif") is None:
        return False
    pillow_heif.register_heif_opener()
    return True


def page_of(image: Image.Image, name: str, number: int = 1) -> Page:
    """The current frame of an image, which is left as it is."""
    check_pixels(name, *image.size)
    if 0 in image.size:
        raise InputError(f"{name} has no pixels.")
    with _decoding(name):
        # Read the tag first: loading a TIFF turns it upright and drops the tag.
        sideways = _is_sideways(image)
        image.load()
        across, down, is_known = _resolution(image)
        medium = Medium.SCREEN if image.info.get(_MEDIUM_KEY) == Medium.SCREEN else Medium.PAPER
        negative = _has_deep_white_at_zero(image)
        if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
            image = ImageOps.exif_transpose(image)
        pixels = _eight_bit(image)
    if sideways:
        across, down = down, across
    dpi = (across, down) if is_known else None
    aspect = None if is_known or across == down else across / down
    return Page(number, ~pixels if negative else pixels, dpi, medium, name, aspect=aspect)


def image_of(array: np.ndarray, name: str) -> Image.Image:
    """Grey, grey and alpha, RGB or RGBA of any numeric type, as an 8-bit image."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    shaped = array.ndim == 2 or (array.ndim == 3 and array.shape[2] <= 4)
    if not shaped or array.size == 0 or array.dtype.kind not in "buif":
        raise InputError(f"{name} is no image: its shape is {array.shape}, its type {array.dtype}.")
    check_pixels(name, array.shape[1], array.shape[0])
    return Image.fromarray(np.ascontiguousarray(_stretch_to_bytes(array)))


def png_of(page: Page) -> bytes:
    """A file that opens as this very page."""
    text = PngImagePlugin.PngInfo()
    text.add_text(_MEDIUM_KEY, page.medium)
    file = io.BytesIO()
    dpi = (10 * page.aspect, 10) if page.aspect else page.dpi  # too low to be taken for real
    Image.fromarray(page.pixels).save(file, "PNG", pnginfo=text, dpi=dpi, compress_level=3)
    return file.getvalue()


def shrunk(page: Page, size: int) -> Pixels:
    image = Image.fromarray(page.pixels)
    across, down = page.pixel_height, 1
    finer = max(across, down)
    width, height = image.width * finer / across, image.height * finer / down
    scale = min(size / max(width, height), 1)
    target = max(round(width * scale), 1), max(round(height * scale), 1)
    return np.asarray(image.resize(target, Image.Resampling.LANCZOS, reducing_gap=2))


def _identify(data: bytes, formats: tuple[str, ...]) -> Image.Image | None:
    try:
        # From bytes, since by path Pillow garbles an uncompressed TIFF that is tagged as turned.
        return Image.open(io.BytesIO(data), formats=formats)
    except UnidentifiedImageError:
        return None


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        limit = f"the limit is {MAX_PIXELS // 10**6} million pixels a page"
        raise InputError(f"{name} is too large: {limit}.") from error
    except MemoryError as error:
        raise InputError(f"{name} is too large for the free memory.") from error
    except Exception as error:  # Pillow's decoders fail on damaged data with any type of error
        raise InputError(f"{name} is damaged or cut short, and cannot be decoded.") from error


def _page_frames(image: Image.Image) -> list[int]:
    """The frames that are pages, as opposed to previews, depth maps or steps of an animation."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return [image.tell()]
    frames: list[int] = []
    for frame in range(2 * MAX_PAGES + 1):
        try:
            image.seek(frame)
        except EOFError:
            return frames or [0]
        is_preview = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 1
        if not is_preview:
            frames.append(frame)
    return list(range(MAX_PAGES + 1))  # enough to be refused


def _is_sideways(image: Image.Image) -> bool:
    is_tiff = isinstance(image, TiffImagePlugin.TiffImageFile)
    if is_tiff and image.width != image.getexif().get(ExifTags.Base.ImageWidth, image.width):
        return True  # the caller may have loaded it
    return image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)


def _resolution(image: Image.Image) -> tuple[float, float, bool]:
    """Across and down, and whether these are dots per inch or only give the pixels' shape."""
    if ExifTags.Base.ExposureTime in image.getexif().get_ifd(ExifTags.IFD.Exif):
        return 1, 1, False  # a camera cannot know how large the page was
    for across, down, per_inch in _stated_resolutions(image):
        coarser, finer = np.sort([across, down])  # a tag of 0/0 sorts last, and fails below
        if not 0 < finer <= _MOST_STRETCH * coarser:
            continue
        if LOWEST_REAL_DPI <= finer * per_inch <= _HIGHEST_REAL_DPI:
            # PNG counts in metres: 300 comes back as 299.9994.
            return round(across * per_inch, 1), round(down * per_inch, 1), True
        if finer > (1.1 if per_inch else 1.02) * coarser:  # a screen's dpi is seldom quite square
            return across, down, False
    return 1, 1, False


def _stated_resolutions(image: Image.Image) -> Iterator[tuple[float, float, float]]:
    """Each pair that the file states, with its unit's count to the inch, or 0 if it has none."""
    tags: Mapping[int, Any] = image.getexif()
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        tags = image.tag_v2  # `info` keeps an earlier page's value when this page has none
    elif "jfif_density" in image.info:
        across, down = image.info["jfif_density"]
        yield across, down, {1: 1, 2: 2.54}.get(image.info["jfif_unit"], 0)
    elif image.format not in ("JPEG", "MPO"):  # whose "dpi" is then EXIF's first number, twice
        across, down = image.info.get("dpi") or image.info.get("aspect") or (0, 0)
        yield float(across), float(down), "dpi" in image.info
    pair = tags.get(ExifTags.Base.XResolution), tags.get(ExifTags.Base.YResolution)
    if isinstance(pair[0], Real) and isinstance(pair[1], Real):
        unit = tags.get(ExifTags.Base.ResolutionUnit, 2)
        yield float(pair[0]), float(pair[1]), {2: 1, 3: 2.54}.get(unit, 0)


def _has_deep_white_at_zero(image: Image.Image) -> bool:
    """Pillow inverts such TIFFs only up to 8 bits."""
    return (
        isinstance(image, TiffImagePlugin.TiffImageFile)
        and image.mode.startswith(("I", "F"))
        and image.tag_v2.get(TiffImagePlugin.PHOTOMETRIC_INTERPRETATION) == 0
    )


def _eight_bit(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        levels = np.asarray(image)
        pixels = _stretch_to_bytes(levels)
        pixels[levels == image.info.get("transparency", math.nan)] = 255
        return pixels
    if image.has_transparency_data:
        image = _on_paper(image.convert("RGBA"))
    if image.mode == "P":
        palette = np.reshape(image.getpalette() or [], (-1, 3))
        image = image.convert("L" if (palette == palette[:, :1]).all() else "RGB")
    if image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    return _array_of(image)


def _array_of(image: Image.Image) -> Pixels:
    if math.prod(image.size) <= _LARGE:
        return np.asarray(image)
    # All at once, Pillow would hold two more copies on the way.
    pixels = np.empty((image.height, image.width, 3)[: 2 + (image.mode == "RGB")], np.uint8)
    for top in range(0, image.height, 256):
        strip = image.crop((0, top, image.width, min(top + 256, image.height)))
        pixels[top : top + 256] = np.asarray(strip)
    return pixels


def _on_paper(image: Image.Image) -> Image.Image:
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    if np.min(paper.getextrema()) > 230:  # white ink, made for a dark page
        return ImageOps.invert(image.getchannel("A"))
    return paper


def _stretch_to_bytes(levels: np.ndarray) -> Pixels:
    """Take for white the least of 1, 255, 1023 and so on that holds the values."""
    if levels.dtype == np.uint8:
        return levels
    with np.errstate(over="ignore"):
        scaled = levels.astype(np.float32)
    finite = np.abs(scaled) < _WILDEST  # and so no difference of two can overflow
    scaled[~finite] = 0
    scaled -= scaled.min(initial=0, where=finite)
    top = float(scaled.max(initial=0, where=finite))
    white = max(top, 1) if top < 2 else max(255, 2.0 ** math.ceil(math.log2(top + 1)) - 1)
    scaled *= 255 / white
    scaled[~finite] = 255
    return np.rint(scaled, out=scaled).astype(np.uint8)
