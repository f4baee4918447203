"""What PDFium does not tell of a PDF, read with pikepdf: its annotations, and any damage."""

import io
import math
import warnings
import zlib
from collections.abc import Iterator
from itertools import batched
from typing import Any

import pikepdf
from pikepdf import Name
from PIL import Image

from sigapp.imaging.damage import jbig2_is_whole, jpeg_is_whole
from sigapp.imaging.page import check_pixels
lazy from sigapp.imaging import fax

warnings.filterwarnings("ignore", module="pikepdf")  # of odd content, which PDFium skips too

_INKS = {"/DeviceRGB": 3, "/CalRGB": 3, "/Lab": 3, "/DeviceCMYK": 4}
_HIDDEN = 2 | 32  # an annotation's flags
_PIECE = 1 << 14  # of packed data: it unpacks to 17 MB at most


def flattened(pdf: pikepdf.Pdf, page: pikepdf.Page) -> pikepdf.Pdf:
    """The page alone, with its stamps and form fields drawn as part of its content."""
    alone = pikepdf.new()
    page.remove_unreferenced_resources()
    alone.pages.append(pikepdf.Page(alone.copy_foreign(page.obj)))
    if Name.OCProperties in pdf.Root:  # which layers are hidden
        alone.Root.OCProperties = alone.copy_foreign(pdf.make_indirect(pdf.Root.OCProperties))
    alone.flatten_annotations("screen")
    return alone


def annotations(page: pikepdf.Page) -> list[Any]:
    listed: Any = page.obj.get(Name.Annots)
    listed = listed if isinstance(listed, pikepdf.Array) else ()
    kept = (each for each in listed if isinstance(each, pikepdf.Dictionary))
    return [each for each in kept if each.get(Name.Subtype) != Name.Link]


def drawn_by_hand(page: pikepdf.Page) -> list[list[tuple[float, ...]]]:
    """The points of each stroke of the ink annotations."""
    return [
        list(batched(map(float, stroke), 2, strict=True))
        for each in annotations(page)
        if each.get(Name.Subtype) == Name.Ink and not int(each.get(Name.F, 0)) & _HIDDEN
        for stroke in each.get(Name.InkList, ())
        if len(stroke)
    ]


def is_whole(page: pikepdf.Page, name: str) -> bool:
    """Whether all the data of the page's pictures and drawings is there."""
    try:
        return all(_stream_is_whole(stream, name) for stream in _streams(page))
    except zlib.error, OSError, pikepdf.PdfError, pikepdf.DataDecodingError:
        return False


def _streams(page: pikepdf.Page) -> Iterator[Any]:
    """Only those that are drawn, as all the pages may share one list of pictures."""
    contents: Any = page.obj.get(Name.Contents, pikepdf.Array())
    yield from contents if isinstance(contents, pikepdf.Array) else [contents]
    seen = set()
    waiting: list[Any] = [(page, page.obj.get(Name.Resources, {}))]
    while waiting:
        content, resources = waiting.pop()
        for instruction in pikepdf.parse_content_stream(content, "Do"):
            for key in instruction.operands:
                drawn = resources.get("/XObject", {}).get(str(key))
                if isinstance(drawn, pikepdf.Stream) and drawn.objgen not in seen:
                    seen.add(drawn.objgen)
                    yield from (drawn, drawn.get(Name.SMask), drawn.get(Name.Mask))
                    if drawn.get(Name.Subtype) == Name.Form:
                        waiting.append((drawn, drawn.get(Name.Resources, resources)))


def _stream_is_whole(stream: Any, name: str) -> bool:
    if not isinstance(stream, pikepdf.Stream):
        return True
    filters, options = _listed(stream.get(Name.Filter)), _listed(stream.get(Name.DecodeParms))
    last = str(filters[-1]) if filters else ""
    settings = (options[-1] if options else None) or {}
    if Name.Width not in stream:
        # Some programs get the checksum wrong, so only the end of the data is looked for.
        return last != "/FlateDecode" or _unpacked(_packed(stream, filters)[2:], -zlib.MAX_WBITS)[1]
    width, height = int(stream.Width), int(stream.Height)
    check_pixels(name, width, height)
    match last:
        case "/DCTDecode":
            data = _packed(stream, filters)
            with Image.open(io.BytesIO(data), formats=["JPEG"]) as header:
                check_pixels(name, *header.size)
            return jpeg_is_whole(data)
        case "/CCITTFaxDecode":
            coding = fax.Coding(max(-1, min(int(settings.get("/K", 0)), 1)))
            width = min(int(settings.get("/Columns", 1728)), 1 << 16)
            aligned = bool(settings.get("/EncodedByteAlign", False))
            return fax.is_whole(_packed(stream, filters), width, height, coding, aligned=aligned)
        case "/JPXDecode":
            return b"\xff\xd9" in _packed(stream, filters)[-4096:]  # the mark of its end
        case "/JBIG2Decode":
            return jbig2_is_whole(_packed(stream, filters))
    row = math.ceil(width * _inks(stream) * int(stream.get("/BitsPerComponent", 1)) / 8)
    if last == "/FlateDecode":
        row += int(settings.get("/Predictor", 1)) >= 10
        return _unpacked(_packed(stream, filters))[0] >= row * height
    return len(stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)) >= row * height


def _listed(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, pikepdf.Array) else [value]


def _packed(stream: pikepdf.Stream, filters: list[Any]) -> bytes:
    """The data as the last of its filters gets it."""
    if len(filters) == 1:
        return stream.read_raw_bytes()
    with pikepdf.new() as pdf:
        outer = pikepdf.Array([Name(str(each)) for each in filters[:-1]])
        wrapped = pikepdf.Stream(pdf, stream.read_raw_bytes(), Filter=outer)
        return wrapped.read_bytes(pikepdf.StreamDecodeLevel.specialized)


def _unpacked(data: bytes, wbits: int = zlib.MAX_WBITS) -> tuple[int, bool]:
    """How many bytes the data unpacks to, and whether it comes to its end."""
    unpacker = zlib.decompressobj(wbits)
    pieces = (data[start : start + _PIECE] for start in range(0, len(data), _PIECE))
    size = sum(len(unpacker.decompress(piece)) for piece in pieces)
    return size, unpacker.eof or not data


def _inks(image: pikepdf.Stream) -> int:
    family, *details = _listed(image.get(Name.ColorSpace)) or [""]
    return int(details[0].get("/N", 1)) if family == Name.ICCBased else _INKS.get(str(family), 1)
