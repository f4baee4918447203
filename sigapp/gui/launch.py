"""Opens the window. Qt is imported only once it is known to work."""

import sys
from pathlib import Path

from sigapp.gui.display import display_problem
lazy from sigapp.gui.application import run


def launch(library_path: Path | None = None, *, demo_folder: Path | None = None) -> int:
    """Run until the window closes, and return the exit status.

    `demo_folder` is where `fill_demo` wrote its samples, if the library is the demo's.
    """
    if problem := display_problem():
        print(problem, file=sys.stderr)
        return 1
    return run(library_path, demo_folder)
