import sqlite3
from contextlib import closing

import pytest

from sigapp import Verdict
from tests.workbench.support import ANA, scan


@pytest.fixture
def db(bench, library, tmp_path):
    record = bench.examinations.examine(ANA, scan(tmp_path, 0, 4)).record
    bench.opinions.record(record.id, Verdict.GENUINE)
    with closing(sqlite3.connect(library, isolation_level=None)) as connection:
        yield connection


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("UPDATE examinations SET exhibit = 'B'", "Examination 1 has been altered"),
        ("DELETE FROM opinions", "Examiner's opinion 1 has been removed"),
        ("UPDATE writers SET name = 'X' WHERE id = 2", "Writer 2 has been altered"),
        (
            "UPDATE known_signatures SET writer_id = 2, number = 9 WHERE id = 1",
            "record 1 has been altered",
        ),
        ("UPDATE documents SET data = x'00' WHERE rowid = 1", "no longer matches its SHA-256"),
        ("DELETE FROM documents WHERE rowid = 1", "'documents' that is missing"),
        ("UPDATE log SET actor = 'nobody' WHERE number = 2", "broken at entry 2"),
        ("DELETE FROM log WHERE number = 3", "broken at entry 4"),
        ("DELETE FROM log WHERE number > 10", "Examination 1 is not in the audit log"),
    ],
)
def test_check_notices_a_change_made_behind_its_back(bench, db, change, problem):
    assert bench.check().problems == ()
    for (trigger,) in db.execute("SELECT name FROM sqlite_master WHERE type='trigger'").fetchall():
        db.execute(f"DROP TRIGGER {trigger}")
    db.execute(change)
    assert problem in " ".join(bench.check().problems)


def test_results_and_the_log_refuse_to_change(db):
    for change in ("UPDATE examinations SET finding = ''", "DELETE FROM log"):
        with pytest.raises(sqlite3.IntegrityError, match="never changes"):
            db.execute(change)


def test_the_log_says_who_did_what_but_names_no_writer_or_file(bench, db):
    latest = bench.log(3)
    actions = ["opinion recorded", "examination filed", "signature examined"]
    assert [entry.action for entry in latest] == actions
    assert latest[0].actor
    assert bench.check().head == latest[0].hash
    text = repr(db.execute("SELECT * FROM log").fetchall())
    private = ["Quintero", ".png", *(sha for (sha,) in db.execute("SELECT sha256 FROM documents"))]
    assert [word for word in private if word in text] == []
