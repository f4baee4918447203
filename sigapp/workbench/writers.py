"""Looking after writers."""

import os
from pathlib import Path

from sigapp.library import corrections, erasure, transfer, writers
from sigapp.library.database import Database
from sigapp.library.records import Correction, Erasure, WriterKey, WriterRecord
from sigapp.workbench.loader import Loader
from sigapp.workbench.outputs import EXPORT, check_output


class Writers:
    def __init__(self, database: Database, loader: Loader) -> None:
        self._database, self._loader = database, loader

    def search(self, text: str = "", *, archived: bool = False) -> list[WriterRecord]:
        """By name. Archived writers are left out unless asked for."""
        with self._database.reading() as db:
            return writers.search(db, text, archived)

    def get(self, writer: WriterKey) -> WriterRecord:
        with self._database.reading() as db:
            return writers.get(db, writer)

    def create(self, name: str) -> WriterRecord:
        """A writer who has no references yet."""
        with self._database.writing() as db:
            return writers.get(db, writers.create(db, name))

    def rename(self, writer: WriterKey, name: str, reason: str = "") -> WriterRecord:
        """The earlier name stays on record, until the writer is erased."""
        with self._database.writing() as db:
            was = writers.get(db, writer)
            columns = writers.name_columns(db, name, holder=was.id)
            corrections.add(db, "writer", was.id, {"name": (was.name, columns["name"])}, reason)
            writers.update(db, was.id, "writer renamed", **columns)
            return writers.get(db, was.id)

    def corrections(self, writer: WriterKey) -> tuple[Correction, ...]:
        with self._database.reading() as db:
            return corrections.of(db, "writer", writers.get(db, writer).id)

    def set_archived(self, writer: WriterKey, archived: bool) -> WriterRecord:
        action = "writer archived" if archived else "writer taken out of the archive"
        return self._update(writer, action, archived=archived)

    def set_hold(self, writer: WriterKey, on_hold: bool) -> WriterRecord:
        action = "legal hold placed" if on_hold else "legal hold lifted"
        return self._update(writer, action, on_hold=on_hold)

    def preview_erasure(self, writer: WriterKey) -> Erasure:
        """What `erase` would remove and keep. Both refuse a writer who is on legal hold."""
        with self._database.reading() as db:
            return erasure.of_writer(db, writer).erasure

    def erase(self, writer: WriterKey) -> Erasure:
        """This rewrites the whole file, so it takes about as long as a backup."""
        try:
            return erasure.erase(self._database, lambda db: erasure.of_writer(db, writer))
        finally:
            self._loader.forget()

    def export(
        self, writer: WriterKey, path: str | os.PathLike[str], *, overwrite: bool = False
    ) -> None:
        check_output(Path(path), EXPORT, library=self._database.path, overwrite=overwrite)
        transfer.export_writer(self._database, writer, Path(path))

    def import_(self, path: str | os.PathLike[str], name: str | None = None) -> WriterRecord:
        """Add an exported writer, under `name` if their own is taken."""
        return transfer.import_writer(self._database, Path(path), name)

    def _update(self, writer: WriterKey, action: str, **columns: object) -> WriterRecord:
        with self._database.writing() as db:
            writer_id = writers.get(db, writer).id
            writers.update(db, writer_id, action, **columns)
            return writers.get(db, writer_id)
