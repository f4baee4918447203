"""Whether a window can open. Qt aborts the process where it cannot, so this is asked first."""

import ctypes
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)
_COMMANDS = "The commands need no window: see 'sigapp --help'."


def display_problem() -> str | None:
    """What stands in the way and what to do about it, or None. It may point Qt at X."""
    if sys.platform != "linux":
        return None
    platform, display = os.environ.get("QT_QPA_PLATFORM") or "wayland", os.environ.get("DISPLAY")
    if platform.startswith("wayland") and not _wayland_answers():
        platform = os.environ["QT_QPA_PLATFORM"] = "xcb"
    uses_x = platform == "xcb"
    if uses_x and not display:
        return f"There is no display. Run sigapp on a desktop, or through 'ssh -X'. {_COMMANDS}"
    try:
        from PySide6.QtCore import QLibraryInfo
        from PySide6.QtWidgets import QApplication  # noqa: F401

        if not uses_x:
            return None
        plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        connected = _connects()
    except (ImportError, OSError) as error:
        return (
            f"The window needs a system library that is missing ({error}). On Debian or Ubuntu, "
            f"run: sudo apt install {_PACKAGES}"
        )
    return None if connected else f"The display '{display}' does not answer. {_COMMANDS}"


def _wayland_answers() -> bool:
    """`WAYLAND_DISPLAY` outlives its desktop, as in a terminal that was attached again."""
    name = os.environ.get("WAYLAND_DISPLAY")
    with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
        if name:
            probe.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)))
            return True
    return False


def _connects() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: an X server that loses its only client restarts, and would
    # refuse Qt a moment later.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
