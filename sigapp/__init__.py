"""Off-line signature verification: enroll a writer, verify a signature, see why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sigapp.errors import Cancelled, InputError
from sigapp.flags import Flag

if TYPE_CHECKING:
    from sigapp.imaging.reading import locate
    from sigapp.imaging.region import Region
    from sigapp.verdict.scale import Band, Verdict
    from sigapp.writer import Result, Writer, enroll

__version__ = "0.3.0"
__all__ = [
    "Band",
    "Cancelled",
    "Flag",
    "InputError",
    "Region",
    "Result",
    "Verdict",
    "Writer",
    "enroll",
    "locate",
]

# Loaded on first use, so that `sigapp --help` and the window do not wait for numba.
_HOMES = {
    "Band": "sigapp.verdict.scale",
    "Region": "sigapp.imaging.region",
    "Result": "sigapp.writer",
    "Verdict": "sigapp.verdict.scale",
    "Writer": "sigapp.writer",
    "enroll": "sigapp.writer",
    "locate": "sigapp.imaging.reading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sigapp' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
