"""Putting a backup in a library's place."""

import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path

from sigapp.errors import InputError
from sigapp.library import audit, integrity, transfer, writers
from sigapp.library.connections import COMPANIONS, LibraryError, beside
from sigapp.library.database import Database
from sigapp.library.files import new_library
from sigapp.library.locks import CONNECTED, OPEN, Locks
from sigapp.progress import Progress, silent
from sigapp.words import counted

_PATIENCE = 3.0  # seconds, for work that has just been cancelled to let go


@dataclass(frozen=True)
class CheckedBackup:
    """A backup that is fit to replace a library."""

    path: Path
    library: Path
    summary: str


@dataclass(frozen=True)
class Restored:
    library: Path
    kept: Path | None  # what it replaced, which may be too damaged to open

    @property
    def summary(self) -> str:
        kept = f" What it replaced is kept as {self.kept}." if self.kept else ""
        return f"{self.library} is restored.{kept}"


def check_backup(library: Path, backup: Path, progress: Progress = silent) -> CheckedBackup:
    if library.exists() and backup.exists() and backup.samefile(library):
        raise InputError(f"{backup} is the library itself; name a backup of it.")
    with transfer.brought(backup) as source, source.reading() as db:
        if problems := integrity.inspect(db, progress).problems:
            raise InputError(f"{backup} fails its check, so it is not used: {problems[0]}")
        held = counted(len(writers.search(db, "", archived=True)), "writer")
        when = [f", as of {last.time.astimezone():%Y-%m-%d %H:%M}" for last in audit.entries(db, 1)]
    return CheckedBackup(backup, library, f"{backup} is sound, and holds {held}{''.join(when)}.")


def restore(backup: CheckedBackup, progress: Progress = silent) -> Restored:
    """Raises `LibraryError` while any program has the library open, this one included."""
    library, kept = backup.library.resolve(), None
    library.parent.mkdir(0o700, parents=True, exist_ok=True)
    with transfer.brought(backup.path) as source, ExitStack() as held:
        if library.is_file():
            _hold_alone(library, held)
        with new_library(library) as target:
            transfer.copy_all(source, target, progress)
            if library.exists():
                kept = _keep(library)
        for ending in COMPANIONS:
            beside(library, ending).unlink(missing_ok=True)
    with closing(Database(library)) as database, database.writing() as db:
        audit.record(db, "restored from a backup")
    return Restored(library, kept)


def _hold_alone(library: Path, held: ExitStack) -> None:
    if sys.platform == "win32":  # it refuses to replace a file that anyone has open
        return
    try:
        locks = held.enter_context(closing(Locks(library, writable=True)))
        for span in (OPEN, CONNECTED):
            locks.take(span, alone=True, wait=_PATIENCE)
    except TimeoutError:
        raise LibraryError(f"{library} is open in another program; close that first.") from None
    except OSError as error:
        raise LibraryError(f"{library} cannot be replaced: {error.strerror}.") from error


def _keep(library: Path) -> Path:
    """Give it and its journal a second name, so that a kill never leaves the first one empty."""
    stem = f"{library.stem} replaced {date.today()}"
    names = (library.with_stem(f"{stem} ({n})" if n > 1 else stem) for n in count(1))
    kept = next(name for name in names if not name.exists())
    for ending in ("", "-wal", "-journal"):
        old, new = beside(library, ending), beside(kept, ending)
        if old.exists():
            try:
                new.hardlink_to(old)
            except OSError:  # FAT has no links
                old.copy(new, preserve_metadata=True)
    return kept
