"""The command line. Its heavy imports are lazy, so `--help` is quick."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from sigapp.cli.stopping import stoppable
from sigapp.errors import InputError, WouldReplace
from sigapp.progress import collect_garbage_rarely
lazy from sigapp.cli.app import app as commands
lazy from sigapp.cli.common import warn


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits with 0, with 1 if some input was unusable, or with 2 for a wrong call."""
    # The work is spread over threads already; more inside each matrix product only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_rarely()
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as in a Windows program without a console
            setattr(sys, name, io.StringIO())
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")

    with stoppable():
        try:
            commands(arguments, prog_name="sigapp")
        except (InputError, OSError) as error:  # the latter, say, when the output fills the disk
            warn(f"{error} Or give --overwrite." if isinstance(error, WouldReplace) else str(error))
            sys.exit(1)
        finally:
            with suppress(OSError):
                sys.stdout.flush()
