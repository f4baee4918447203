"""Off-line signature verification: enroll a writer, verify a signature, see why."""

from sigapp.errors import Cancelled, InputError
from sigapp.flags import Flag
lazy from sigapp.imaging.reading import locate
lazy from sigapp.imaging.region import Region
lazy from sigapp.verdict.scale import Band, Verdict
lazy from sigapp.writer import Result, Writer, enroll
lazy from sigapp.writer.comparing import compare
lazy from sigapp.writer.identifying import identify

__version__ = "0.4.0"
__all__ = [
    "Band",
    "Cancelled",
    "Flag",
    "InputError",
    "Region",
    "Result",
    "Verdict",
    "Writer",
    "compare",
    "enroll",
    "identify",
    "locate",
]
