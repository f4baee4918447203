"""Finds the damage that decoders pass over, as a verdict on half a signature would accuse."""

import re
from collections.abc import Iterator

from PIL import TiffImagePlugin
lazy import pikepdf

lazy from sigapp.imaging import fax

_TURNED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_MARKER = re.compile(rb"\xff([^\x00\xff])")
_END, _SCAN, _PROGRESSIVE = b"\xff\xd9", 0xDA, (0xC2, 0xCA)
_SHORTEST_JBIG2_HEADER = 11
_TIFF_FAX = _RUN_LENGTH, _GROUP_3, _GROUP_4 = 2, 3, 4


def jpeg_is_whole(data: bytes) -> bool:
    """Of the decoders at hand, only qpdf's fails where the data ends early or is out of step."""
    with pikepdf.new() as pdf:
        for version in _bare_jpegs(data):
            stream = pikepdf.Stream(pdf, version, Filter=pikepdf.Name.DCTDecode)
            try:
                stream.get_stream_buffer(pikepdf.StreamDecodeLevel.all)
            except pikepdf.DataDecodingError, pikepdf.PdfError, RuntimeError:
                continue
            return True
    return False


def jbig2_is_whole(data: bytes) -> bool:
    """Whether each segment has the length that its header states (ITU-T T.88, 7.2)."""
    at = 0
    while len(data) - at >= _SHORTEST_JBIG2_HEADER:
        number, flags, referred = int.from_bytes(data[at : at + 4]), data[at + 4], data[at + 5] >> 5
        at += 6
        if referred == 7:  # the long form of that count, with a flag for each
            referred = int.from_bytes(data[at - 1 : at + 3]) & (1 << 29) - 1
            at += 3 + (referred + 8) // 8
        at += referred * (1 if number <= 256 else 2 if number <= 65536 else 4)
        at += 4 if flags & 64 else 1  # its page
        if data[at : at + 4] == b"\xff" * 4:  # a length that the scanner did not know yet
            return True
        at += 4 + int.from_bytes(data[at : at + 4])
    return at <= len(data) and not data[at:].strip(b"\0\r\n")


def tiff_is_whole(image: TiffImagePlugin.TiffImageFile, data: bytes) -> bool:
    """Of the current frame. The decoders of other compressions than a fax's report damage."""
    tags = image.tag_v2
    compression = tags.get(TiffImagePlugin.COMPRESSION)
    if compression not in _TIFF_FAX:
        return True
    is_mixed = compression == _GROUP_3 and tags.get(292, 0) & 1  # T4Options
    coding = fax.Coding(-1 if compression == _GROUP_4 else int(is_mixed))
    width, left = tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH]
    if is_tiled := TiffImagePlugin.TILEOFFSETS in tags:
        width, rows = tags[TiffImagePlugin.TILEWIDTH], tags[TiffImagePlugin.TILELENGTH]
        starts, sizes = tags[TiffImagePlugin.TILEOFFSETS], tags[TiffImagePlugin.TILEBYTECOUNTS]
    else:
        rows, starts = tags.get(TiffImagePlugin.ROWSPERSTRIP, left), tags[273]  # StripOffsets
        sizes = tags.get(TiffImagePlugin.STRIPBYTECOUNTS, [len(data)] * len(starts))
    for start, size in zip(starts, sizes, strict=True):
        strip = data[start : start + (size or len(data))]
        if tags.get(TiffImagePlugin.FILLORDER) == 2:
            strip = strip.translate(_TURNED_BYTES)
        height = rows if is_tiled else min(rows, left)
        if not fax.is_whole(strip, width, height, coding, aligned=compression == _RUN_LENGTH):
            return False
        left -= rows
    return True


def _bare_jpegs(data: bytes) -> Iterator[bytes]:
    """The file without the harmless oddities of cameras, which a strict decoder minds too."""
    head, at, is_progressive = bytearray(data[:2]), 2, False
    while marker := _MARKER.search(data, at):
        kind, start = marker[1][0], marker.start()
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        is_progressive |= kind in _PROGRESSIVE
        if kind < 0xE0:  # the rest is metadata
            head += data[start:at]
        if kind == _SCAN:
            if not is_progressive:
                head[-3:] = b"\x00\x3f\x00"  # the only values allowed, which some leave at zero
            break
    end = data.find(_END, at)
    body = data[at:end] if end >= 0 else data[at:]
    yield bytes(head) + body + _END
    if len(unpadded := body.rstrip(b"\0")) < len(body) - 2:
        yield bytes(head) + unpadded + bytes(2) + _END
