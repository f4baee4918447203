"""Ctrl-C and SIGTERM end a command quietly, whatever it is doing."""

import atexit
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_GRACE = 5.0  # seconds to unwind; the library and the outputs also survive being cut off
_asked: list[int] = []


def stop_if_asked() -> None:
    """Native code can swallow the first `KeyboardInterrupt`, or turn it into another error."""
    if _asked:
        raise KeyboardInterrupt


@contextmanager
def stoppable() -> Iterator[None]:
    """After a signal the block ends with the status that shells give it: 130 or 143."""
    before = {one: signal.getsignal(one) for one in (signal.SIGINT, signal.SIGTERM)}
    atexit.register(_leave)
    try:
        for request in before:
            if before[request] != signal.SIG_IGN:  # as in a shell's background job
                signal.signal(request, _interrupt)
        yield
    finally:
        if _asked:
            raise SystemExit(128 + _asked[0])
        for request, handler in before.items():
            signal.signal(request, handler)


def _interrupt(request: int, frame: object) -> None:
    if not _asked:  # a second would break into the tidying up
        _asked.append(request)
        sys.unraisablehook = lambda _: None
        deadline = threading.Timer(_GRACE, _leave)
        deadline.daemon = True
        deadline.start()
        raise KeyboardInterrupt


def _leave() -> None:
    """Python's own last steps abort the process if a thread is still inside native code."""
    if _asked:
        os._exit(128 + _asked[0])
