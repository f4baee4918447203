"""Circumstances of a comparison that a program or an examiner should know about."""

from enum import StrEnum


class Flag(StrEnum):
    COPY = "copy"  # a copy or tracing of a reference, or of a signature examined earlier
    CLUTTER = "clutter"  # foreign marks could not be separated from the signature
    CROSSED = "crossed"  # print, a line or a stamp hides some of the strokes
    CUT = "cut"  # by the box or by the edge of the scan
    EXTRA_INK = "extra-ink"  # the writer's strokes seem to lie among other ink
    SIMPLE = "simple"  # too little writing to carry much evidence
    LOW_RESOLUTION = "low-resolution"
    UNCALIBRATED = "uncalibrated"  # the calibration does not cover this kind of comparison
    ONE_SITTING = "one-sitting"  # the references do not show how the writer varies between days
    DUPLICATE_REFERENCE = "duplicate-reference"
    OUTLIER_REFERENCE = "outlier-reference"
    DISCORDANT_REFERENCES = "discordant-references"  # no majority of them is of one signature

    @property
    def cause(self) -> str:
        """Words that fit after "because of"."""
        return _CAUSES.get(self, self.value.replace("-", " "))


_CAUSES = {
    Flag.CLUTTER: "foreign marks",
    Flag.CROSSED: "the marks across it",
    Flag.CUT: "the part cut off",
    Flag.SIMPLE: "the simple signature",
    Flag.ONE_SITTING: "references from one sitting",
}
