"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import os
import sys
from collections.abc import Sequence

from sigapp.errors import InputError
from sigapp.progress import collect_garbage_rarely


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0, with 1 if some input was unusable, or with 2 for a wrong call."""
    # The work is spread over threads already; more inside each matrix product only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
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
