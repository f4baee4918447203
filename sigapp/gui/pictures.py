"""An examination with its pictures ready. Everything here runs on a job's thread."""

from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.engines.strokes.evidence import StrokesEvidence
from sigapp.gui.images import Picture
from sigapp.imaging.document import Document
from sigapp.imaging.ink import Ink, Signature
from sigapp.report.pictures import heat_map
from sigapp.workbench import Examined, Workbench
from sigapp.writer import Result

_LARGEST_ORIGINAL = 3000


@dataclass(frozen=True, eq=False)
class Pictures:
    examined: Examined
    evidence: StrokesEvidence
    questioned: Picture
    heat: Picture
    references: tuple[Signature, ...]  # in the order of the evidence
    reference_pictures: tuple[Picture, ...]
    numbers: tuple[int, ...]  # by which the library knows them

    @property
    def ink(self) -> Ink:
        return self.examined.result.signature.ink


def prepare(bench: Workbench, examined: Examined) -> Pictures:
    """The pictures come from the strokes engine, whichever engine gave the verdict."""
    if not isinstance(examined.result.evidence, StrokesEvidence):
        examined = bench.examinations.ask_other_engines(examined)
    results = [examined.result, *(r for r in examined.others.values() if isinstance(r, Result))]
    result = next(one for one in results if isinstance(one.evidence, StrokesEvidence))
    evidence, ink = result.evidence, result.signature.ink
    return Pictures(
        examined,
        evidence,
        Picture.of_ink(ink),
        Picture.of(heat_map(ink, evidence.points, evidence.mismatch), ink.dpi),
        result.references,
        tuple(Picture.of_ink(reference.ink) for reference in result.references),
        examined.record.used,
    )


def missing_strokes(pictures: Pictures, place: int) -> Picture:
    """A reference coloured by how far the questioned signature lacks each of its strokes."""
    alignment = pictures.evidence.alignments[place]
    ink = pictures.references[place].ink
    return Picture.of(heat_map(ink, alignment.points, alignment.missing), ink.dpi)


def original_of(signature: Signature, document: Document) -> Picture:
    """The untouched scan under the cleaned ink, in the ink's frame at the scan's resolution."""
    ink = signature.ink
    height, width = ink.density.shape
    scale = min(max(page_scale(ink), 1), _LARGEST_ORIGINAL / max(height, width))
    to_page = ink.to_page.astype(float) / (scale, scale, 1)
    pixels = cv2.warpAffine(
        document.page(signature.page).pixels,
        to_page,
        (round(width * scale), round(height * scale)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(255, 255, 255),
    )
    return Picture.of(np.asarray(pixels, np.uint8))


def page_scale(ink: Ink) -> float:
    """The page's pixels across, to one of the ink's."""
    return float(np.hypot(*ink.to_page[:, 0]))
