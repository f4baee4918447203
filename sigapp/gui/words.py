"""How the window names things."""

from datetime import datetime
from pathlib import PurePath

from sigapp.flags import Flag
from sigapp.library.records import Finding, Item, ReferenceKind

ENGINE_TITLES = {"strokes": "Strokes", "radon-hmm": "Radon–HMM", "gmm": "Global features"}
KIND_TITLES = {
    "": "Not known",
    ReferenceKind.COLLECTED: "Collected",
    ReferenceKind.REQUESTED: "Requested",
}
DATE_HINT = "2019, 2019-04 or 2019-04-30"
_FLAG_TITLES = {
    Flag.COPY: "Copy",
    Flag.CLUTTER: "Foreign marks",
    Flag.CROSSED: "Crossed by print or a stamp",
    Flag.CUT: "Cut off",
    Flag.SIMPLE: "Little writing",
    Flag.LOW_RESOLUTION: "Low resolution",
    Flag.UNCALIBRATED: "Outside the calibration",
    Flag.ONE_SITTING: "References from one sitting",
    Flag.DUPLICATE_REFERENCE: "Duplicate reference",
    Flag.OUTLIER_REFERENCE: "Outlying reference",
    Flag.EXTRA_INK: "Extra ink",
    Flag.DISCORDANT_REFERENCES: "References disagree",
}


def headline(finding: Finding) -> str:
    """A copy matches perfectly and proves nothing, which the ratio's wording alone would hide."""
    return (
        "Inconclusive: it appears to be a copy" if Flag.COPY in finding.flags else finding.wording
    )


def flag_titles(finding: Finding) -> str:
    return ", ".join(_FLAG_TITLES.get(flag, flag) for flag in Flag if flag in finding.flags)


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def item_title(item: Item) -> str:
    name = PurePath(item.file).name
    return name if item.page == 1 else f"{name}, page {item.page}"
