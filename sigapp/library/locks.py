"""Locks on the library that last, whatever else this process does with the file.

SQLite uses POSIX locks, and a process loses all of those when it closes any descriptor of the
file: a file dialog that sniffs it is enough. A lock of an open file description goes only with
that description, and other programs' SQLite sees it too. So each lock that SQLite relies on is
doubled by one of these. Windows needs none, since its locks belong to their handle.
"""

import os
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

if sys.platform != "win32":
    import fcntl

PATIENCE = 60.0  # seconds to wait for another program
_RETRY = 0.002
_LOCK_PAGE = 0x4000_0000  # SQLite stores nothing here, and locks its first 512 bytes


class Span(NamedTuple):
    start: int
    length: int = 1


CONNECTED = Span(_LOCK_PAGE + 2, 510)  # SQLite's: whoever can have it alone deletes the journal
INDEXED = Span(128)  # SQLite's, in `-shm`: whoever can have it alone empties that file
OPEN = Span(_LOCK_PAGE + 512)  # shared while the library is open; a restore has it alone
READING = Span(_LOCK_PAGE + 513)  # shared by readers; a checkpoint has it alone
WRITING = Span(_LOCK_PAGE + 514)


class Locks:
    """One holder's locks on a file. Those of two holders conflict, also within a process."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.file = path.open("r+b" if writable else "rb", buffering=0)

    def take(self, span: Span, *, alone: bool = False, wait: float | None = None) -> None:
        """Raises `TimeoutError` if another holder stays in the way for `wait` seconds."""
        deadline = time.monotonic() + (PATIENCE if wait is None else wait)
        while not self._set(span, "F_WRLCK" if alone else "F_RDLCK"):
            if time.monotonic() >= deadline:
                raise TimeoutError
            time.sleep(_RETRY)

    def release(self, span: Span) -> None:
        self._set(span, "F_UNLCK")

    @contextmanager
    def held(self, span: Span, *, alone: bool = False, wait: float | None = None) -> Iterator[None]:
        self.take(span, alone=alone, wait=wait)
        try:
            yield
        finally:
            self.release(span)

    def close(self) -> None:
        self.file.close()

    def _set(self, span: Span, kind: str) -> bool:
        if sys.platform == "win32":
            return True
        how = getattr(fcntl, kind), os.SEEK_SET
        if sys.platform == "darwin":
            # Its F_OFD_SETLK, which a Python that was built with older headers has no name for.
            command, request = 90, struct.pack("qqihh", *span, 0, *how)
        else:
            command, request = fcntl.F_OFD_SETLK, struct.pack("hhqqi0q", *how, *span, 0)
        try:
            fcntl.fcntl(self.file, command, request)
        except BlockingIOError:
            return False
        return True
