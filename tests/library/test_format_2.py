"""A library that release 0.3.0 wrote: see `write_format_1.py`."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sigapp import Flag, Verdict
from sigapp.workbench import Workbench
from tests.workbench.support import start

RELEASED = Path(__file__).with_name("format-1-cases.sqlite")


def rows(path, query):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchall()


@pytest.fixture
def old(tmp_path):
    return shutil.copy(RELEASED, tmp_path / "old.sigapp")


def test_its_labels_become_records(old):
    with Workbench(old) as bench:
        odd, will = bench.cases.search()
        assert (will.number, will.exhibits, will.examinations) == ("2026/17", 3, 5)
        assert bench.cases.change(odd.id, title="A cheque").number == odd.number
        file = bench.cases.file("2026/17")
        assert [(one.title, len(one.scans)) for one in file.exhibits] == [
            ("Q1", 2),
            ("Q2", 1),
            ("witness.jpg", 1),
        ]
        assert [record.id for record in file.results] == [3, 4, 5]
        assert [number for number, _ in file.results[0].later_copies] == [4]
        assert bench.examinations.get(6).filing.exhibit == "Q9"


def test_every_examination_and_every_hash_stands(old, tmp_path):
    findings = rows(old, "SELECT id, finding FROM examinations ORDER BY id DESC")
    hashes = rows(old, "SELECT number, hash FROM log ORDER BY number")
    with Workbench(old) as bench:
        assert bench.check().problems == ()
        assert [(one.number, one.hash) for one in bench.log()[::-1]][: len(hashes)] == hashes
        for record, (number, text) in zip(bench.examinations.history(), findings, strict=True):
            stored = json.loads(text)
            assert (record.id, record.finding.wording) == (number, stored["wording"])
            assert (record.finding.score, record.finding.log10_lr) == (
                stored["score"],
                stored["log10_lr"],
            )
        first = bench.examinations.get(1)
        assert len(first.other_findings) == 2
        assert [one.verdict for one in first.standing_opinions] == [Verdict.GENUINE, Verdict.FORGED]
        bench.reports.of_examinations([1], tmp_path / "report.pdf")
        assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
        bench.writers.erase("Ana")
        assert bench.check().problems == ()


def test_a_backup_of_it_is_read_with_the_hash_that_it_was_given(old):
    with closing(sqlite3.connect(old)) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    ((head,),) = rows(old, "SELECT hash FROM log ORDER BY number DESC LIMIT 1")
    with Workbench(old) as bench:
        assert (bench.check().head, bench.log(1)[0].hash, len(bench.cases.search())) == (
            head,
            head,
            2,
        )
    assert rows(old, "PRAGMA user_version") == [(1,)]


def test_a_rescan_that_it_took_for_a_copy_is_cleared_by_examining_it_again(old):
    with Workbench(old) as bench:
        assert Flag.COPY in bench.examinations.get(3).finding.flags
        bench.references.describe("Ana", 1, signed_on="2011")
        bench.cases.change_exhibit(bench.cases.exhibit("2026/17", "Q1").id, dated="2021")
        bench.revisions.examine_stale("2026/17")
        rescan, copy, _ = bench.cases.file("2026/17").results
    assert (Flag.COPY in rescan.finding.flags, Flag.COPY in copy.finding.flags) == (False, True)


def test_a_record_that_was_altered_before_the_migration_is_still_noticed(old):
    with closing(sqlite3.connect(old)) as db:
        db.executescript("DROP TRIGGER no_update_examinations; UPDATE examinations SET box = '['")
    with Workbench(old) as bench:
        assert "Examination 1 has been altered." in bench.check().problems


@pytest.mark.parametrize("entries", [1, 15])
def test_a_kill_during_the_migration_leaves_format_1_whole(old, entries):
    before = rows(old, "SELECT * FROM log")
    code = """
        import itertools, os, sys
        from sigapp.library import audit
        from sigapp.workbench import Workbench

        record, count = audit.record, itertools.count(1)

        def dying(db, *entry):
            db.execute("PRAGMA cache_size = 1")  # so that half-done pages reach the disk
            record(db, *entry)
            if next(count) == int(sys.argv[2]):
                os._exit(9)

        audit.record = dying
        Workbench(sys.argv[1])
    """
    with start(code, old, entries) as process:
        assert process.wait() == 9
    assert rows(old, "PRAGMA user_version") == [(1,)]
    assert rows(old, "SELECT * FROM log") == before
    with Workbench(old) as bench:
        assert (len(bench.cases.search()), bench.check().problems) == (2, ())
