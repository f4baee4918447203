"""Finds the file that a manifest's cell names, however it was typed or pasted."""

import glob
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
lazy from urllib.parse import unquote

from sigapp.errors import InputError

_QUOTED = re.compile(r"""["'“‘„](.+)["'”’“]""")
_ON_A_SERVER = re.compile(r"//([^/]+)/([^/]+)/(.+)")
_ON_A_DRIVE = re.compile(r"[A-Za-z]:/")


def find_file(cell: str, folder: Path) -> Path:
    """The file, or its likeliest path if there is none."""
    name = _plain(cell)
    if found := next(filter(os.path.exists, _places(cell, name, folder)), None):
        return found
    if os.name != "nt" and (_ON_A_SERVER.match(name) or _ON_A_DRIVE.match(name)):
        raise InputError(f"{cell} is on a Windows drive or share that is not connected here")
    return folder / name


def _plain(cell: str) -> str:
    if quoted := _QUOTED.fullmatch(cell):  # as "Copy as path" gives it
        cell = quoted[1]
    if cell.startswith("file:/"):
        cell = re.sub(r"^file:(///(?=\w:)|//(localhost)?(?=/))?", "", unquote(cell))
    if "\0" in cell:
        raise InputError("its file's name holds a null character")
    return os.path.expanduser(cell.replace("\\", "/"))  # noqa: PTH111 - Path raises on ~nobody


def _places(cell: str, name: str, folder: Path) -> Iterator[Path]:
    yield folder / name
    for form in ("NFC", "NFD"):  # macOS keeps accents apart from their letters
        yield folder / unicodedata.normalize(form, name)
    yield folder / cell
    if remote := _ON_A_SERVER.fullmatch(name):  # where macOS and GNOME put a connected share
        server, share, rest = remote.groups()
        yield Path("/Volumes", share, rest)
        mounts = Path(os.environ.get("XDG_RUNTIME_DIR", "/run"), "gvfs")
        mount = glob.escape(f"server={server},share={share}".lower())
        for pattern in (f"smb-share:*{mount}", f"smb-share:*{mount},*"):
            yield from (each / rest for each in mounts.glob(pattern))
