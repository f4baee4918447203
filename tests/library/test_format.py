import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sigapp import InputError
from sigapp.library import schema
from sigapp.workbench import Workbench
from tests.workbench.support import ANA, scan

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")


def version_of(path):
    with closing(sqlite3.connect(path)) as db:
        return schema.format_version(db)


def add_a_column(db):
    db.execute("ALTER TABLE examinations ADD COLUMN branch TEXT")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_library_its_journal_and_its_copies(tmp_path):
    folder = tmp_path / "new"
    with Workbench(folder / "a?b#c%20.sigapp") as bench:
        bench.writers.create("A")
        bench.backup(folder / "backup")
        bench.writers.export("A", folder / "export")
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}
    assert {"a?b#c%20.sigapp", "a?b#c%20.sigapp-wal", "backup", "export"} <= set(modes)
    assert set(modes.values()) == {0o600}
    assert len(list(folder.iterdir())) == 3


@pytest.mark.parametrize("kind", ["text", "one byte", "another database", "newer"])
def test_a_foreign_or_newer_file_is_refused_untouched(tmp_path, kind):
    path = tmp_path / "file"
    if kind == "newer":
        Workbench(path).close()
    if kind in ("text", "one byte"):
        path.write_text("minutes of a meeting\n" * 99 if kind == "text" else "\n")
    else:
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99" if kind == "newer" else "CREATE TABLE t (a)")
    before = path.read_bytes(), path.stat().st_mode
    with pytest.raises(InputError, match="newer" if kind == "newer" else "not a sigapp library"):
        Workbench(path)
    assert (path.read_bytes(), path.stat().st_mode) == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_or_a_truncated_library_gets_a_sentence(tmp_path, library):
    with pytest.raises(InputError, match="cannot be opened"):
        Workbench(tmp_path)
    library.write_bytes(library.read_bytes()[:9000])
    with pytest.raises(InputError, match="damaged"), Workbench(library) as bench:
        bench.check()


@pytest.mark.parametrize("later_steps", [[], [add_a_column]])
def test_a_library_of_format_1_opens_and_works(tmp_path, monkeypatch, later_steps):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, *later_steps])
    path = shutil.copy(FORMAT_1, tmp_path / "old.sigapp")
    with Workbench(path) as bench:
        assert bench.check().problems == ()
        (record,) = bench.examinations.history()
        assert (record.filing.case, record.opinion.text) == ("2026/17", "Fluent throughout.")
        assert bench.examinations.reopen(record.id).record == record
        assert bench.examinations.examine(record.writer, scan(tmp_path, 0, 5)).record.id == 2
    assert version_of(path) == len(schema.MIGRATIONS)


def test_an_old_export_is_migrated_on_import_and_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_column])
    path = shutil.copy(FORMAT_1, tmp_path / "old.sigapp")
    with Workbench(tmp_path / "new.sigapp") as bench:
        assert bench.writers.import_(path).references == 3
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_a_migration_that_fails_leaves_the_old_format(library, monkeypatch):
    def failing(db):
        db.execute("DELETE FROM writers")
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, add_a_column, failing])
        with pytest.raises(RuntimeError):
            Workbench(library)
    assert version_of(library) == len(schema.MIGRATIONS)
    with Workbench(library) as bench:
        assert bench.writers.get(ANA).references == 4
