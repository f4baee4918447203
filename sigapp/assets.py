"""Finds the files in `resources/`, however the program was installed."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource(*parts: str) -> Path:
    """A wheel carries the folder inside the package; a checkout has it beside."""
    home = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
    return home.joinpath("resources", *parts)
