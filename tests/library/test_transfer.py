import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from sigapp import InputError, Verdict
from sigapp.library import transfer
from sigapp.workbench import Workbench
from tests.workbench.support import ANA, BEN, scan


def test_an_exported_writer_arrives_whole_and_alone(bench, tmp_path):
    bench.examinations.examine(ANA, scan(tmp_path, 0, 4))
    number = bench.examinations.examine(BEN, scan(tmp_path, 1, 4)).record.id
    record = bench.opinions.record(number, Verdict.GENUINE, "Fluent.")
    bench.references.set_aside(BEN, 2)
    bench.writers.set_hold(BEN, True)
    export = tmp_path / "ben.sigapp"
    bench.writers.export(BEN, export)
    assert b"Quintero" not in export.read_bytes()
    with Workbench(tmp_path / "other.sigapp") as other:
        assert other.writers.import_(export).on_hold
        assert other.references.of(BEN) == bench.references.of(BEN)
        assert other.examinations.history() == [
            replace(record, id=1, writer_id=1, item_id=1, imported_as=2)
        ]
        assert other.examinations.reopen(1).reproduced
        assert other.check().problems == ()
        with pytest.raises(InputError, match="already a writer"):
            other.writers.import_(export)


def test_a_changed_export_or_a_whole_library_is_not_imported(bench, tmp_path):
    export = tmp_path / "export"
    bench.backup(export)
    with pytest.raises(InputError, match="holds 2 writers"):
        bench.writers.import_(export)
    bench.writers.export(BEN, export, overwrite=True)
    with closing(sqlite3.connect(export, isolation_level=None)) as db:
        db.execute("UPDATE known_signatures SET source = 'passport'")
    with pytest.raises(InputError, match="fails its check"):
        bench.writers.import_(export, "New")
    assert len(bench.writers.search()) == 2


def test_a_backup_is_one_moment_though_writing_goes_on(bench, tmp_path, monkeypatch):
    monkeypatch.setattr(transfer, "_PAGES_A_STEP", 100)
    bench.writers.create("Before")
    bench.backup(tmp_path / "copy", lambda _, done, total: bench.writers.create(f"During {done}"))
    assert len(bench.writers.search("During")) > 1
    with Workbench(tmp_path / "copy") as copy:
        assert [writer.name for writer in copy.writers.search()] == [ANA, "Before", BEN]
        assert copy.check().problems == ()


def test_nothing_is_written_over_the_library(bench, library):
    with pytest.raises(InputError, match="library itself"):
        bench.writers.export(ANA, library)
    with pytest.raises(InputError, match="library itself"):
        bench.backup(library)
