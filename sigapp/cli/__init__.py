"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from sigapp.errors import InputError


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0, with 1 if some input was unusable, or with 2 for a wrong call."""
    # The work is spread over threads already; more inside each matrix product only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise a fifth of a short run goes on searching the imported modules for garbage.
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")

    from sigapp.cli.app import app
    from sigapp.cli.common import warn

    try:
        app(arguments, prog_name="sigapp")
    except (InputError, OSError) as error:  # the latter, say, when the output fills the disk
        warn(str(error))
        sys.exit(1)
