"""The pictures in a report."""

import io
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PIL import Image

from sigapp.arrays import Pixels
from sigapp.errors import InputError
from sigapp.imaging.raster import shrunk
from sigapp.imaging.reading import read_signature
from sigapp.imaging.region import Box
from sigapp.report.content import Dossier
from sigapp.report.pictures import LEGEND_ENDS, heat_legend, heat_map, ink_picture
from sigapp.report.retina_picture import RETINA_LEGEND, retina_picture

_LONGEST = 1400  # pixels; 200 dpi across the page
_MARGIN = 0.15  # of the box's longer side, so that the reader sees what lies around it


class Figures:
    """Gathers the pictures as files for the template, in memory."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def of(self, dossier: Dossier) -> dict[str, Any]:
        """The name of each of the dossier's pictures; None where an engine drew nothing."""
        record = dossier.record
        signature = dossier.results[record.finding.engine].signature
        figures: dict[str, Any] = dict.fromkeys(("unedited", "heat", "retinas"))
        figures["original"] = self._add(_surroundings(dossier))
        figures["questioned"] = self._add(ink_picture(signature.ink))
        figures["references"] = [
            self._add(ink_picture(known.ink)) for _, known in dossier.references
        ]
        if record.item.edits:
            with suppress(InputError):  # all of the ink may have been restored by hand
                plain = read_signature(dossier.document, page=record.item.page, box=record.item.box)
                figures["unedited"] = self._add(ink_picture(plain.ink))
        if strokes := dossier.results.get("strokes"):
            evidence = strokes.evidence
            closest = strokes.references[evidence.closest]
            figures["heat"] = {
                "picture": self._add(heat_map(signature.ink, evidence.points, evidence.mismatch)),
                "legend": self._add(heat_legend()),
                "ends": LEGEND_ENDS,
                "closest": [known is closest for _, known in dossier.references].index(True),
            }
        if radon := dossier.results.get("radon-hmm"):
            figures["retinas"] = {
                "picture": self._add(retina_picture(radon.evidence)),
                "caption": f"{RETINA_LEGEND} {radon.evidence.summary}",
            }
        return figures

    def _add(self, pixels: Pixels) -> str:
        image, buffer = Image.fromarray(pixels), io.BytesIO()
        image.thumbnail((_LONGEST, _LONGEST))
        image.save(buffer, "PNG", compress_level=1)
        # In memory typst takes only text, and a signature should not pass through a scratch file.
        size = f'width="{image.width}" height="{image.height}"'
        png = f"data:image/png;base64,{b64encode(buffer.getvalue()).decode()}"
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{png}"/></svg>'
        name = f"{len(self.files)}.svg"
        self.files[name] = svg.encode()
        return name


def _surroundings(dossier: Dossier) -> Pixels:
    """The signature as it lies on the page, in square pixels."""
    page, box = dossier.document.page(dossier.record.item.page), dossier.record.item.box
    height, width = page.pixels.shape[:2]
    view = box.grown(round(_MARGIN * max(box.width, box.height))).within(Box(0, 0, width, height))
    return shrunk(replace(page, pixels=page.pixels[view.slices]), _LONGEST)
