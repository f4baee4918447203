"""Writing a file so that it appears whole or not at all, and a kill leaves no copy behind."""

import os
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from sigapp.errors import InputError
from sigapp.library.connections import address, connect, explained

_DRAFTS = ".sigapp-*.part"
_ABANDONED = 120  # seconds since a draft was last written to


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A nameless file, readable only by its owner, that becomes `path` if the block succeeds."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} cannot be written: it is a folder or a device.")
        target = path.resolve()
        _remove_abandoned_drafts(target.parent)
        with _nameless(target.parent) as nameless:
            # Whoever writes may close what they are given, as a text wrapper does.
            with open(nameless.fileno(), "r+b", closefd=False) as stream:
                yield stream
            with _draft(target.parent) as draft:
                _give_name(nameless, draft)
                try:
                    draft.replace(target)
                except PermissionError as error:  # Windows keeps a file that a viewer has open
                    advice = "close it in any other program, or choose another name"
                    raise InputError(f"{path} cannot be replaced: {advice}.") from error
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def write_file(path: Path, contents: bytes) -> None:
    with replacing(path) as stream:
        stream.write(contents)


@contextmanager
def new_library(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty database that becomes `path` if the block succeeds, with no journal."""
    with replacing(path) as stream, _draft(path.resolve().parent) as draft:
        draft.touch(0o600, exist_ok=False)
        with draft.open("r+b") as built:
            with explained(path), closing(connect(address(draft), "journal_mode = OFF")) as db:
                # SQLite needs a name only to open a file. Windows keeps it until the file closes.
                with suppress(PermissionError):
                    draft.unlink()
                db.execute("PRAGMA synchronous = OFF")
                yield db
            built.seek(18)
            built.write(b"\1\1")  # a copy's header still speaks of its source's journal
            built.seek(0)
            shutil.copyfileobj(built, stream)


def _remove_abandoned_drafts(folder: Path) -> None:
    """A kill leaves one only where the system cannot name a nameless file, as on a FAT disk."""
    for draft in folder.glob(_DRAFTS):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED:
                draft.unlink()


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    draft = folder / _DRAFTS.replace("*", uuid4().hex[:12])
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _nameless(folder: Path) -> BinaryIO:
    if sys.platform == "linux":
        with suppress(OSError):  # `TemporaryFile` would forbid naming it later
            return open(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o600), "r+b")  # noqa: PTH123
    return tempfile.TemporaryFile(dir=folder)


def _give_name(nameless: BinaryIO, name: Path) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.fsync(nameless.fileno())
            os.link(f"/proc/self/fd/{nameless.fileno()}", name, follow_symlinks=True)
            return
    name.touch(0o600, exist_ok=False)
    with name.open("wb") as copy:
        nameless.seek(0)
        shutil.copyfileobj(nameless, copy)
        copy.flush()
        os.fsync(copy.fileno())
