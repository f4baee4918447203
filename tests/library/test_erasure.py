import hashlib
import sqlite3
from contextlib import closing

import pytest

from sigapp import InputError, Verdict
from sigapp.library.records import Filing
from sigapp.workbench import Workbench
from tests.workbench.support import ANA, BEN, library_bytes, png, scan


def pieces(data):
    """Short runs from all through it, as SQLite splits long values over pages."""
    return [data[start : start + 24] for start in range(200, len(data) - 200, len(data) // 9)]


def test_erasing_leaves_none_of_the_writers_bytes(bench, library, tmp_path):
    file = scan(tmp_path, 0, 4, name="mortgage-deed.png")
    record = bench.examinations.examine(ANA, file, filing=Filing("CASE-7781", "EXHIBIT-Q")).record
    bench.opinions.record(record.id, Verdict.GENUINE, "A confidential remark")
    bench.writers.rename(ANA, "Ana 安娜 Marchetti")
    for number in range(100):  # enough to split pages, which leaves stale copies of rows
        bench.writers.create(f"Ana {number} " + "x" * 150)
    with closing(sqlite3.connect(library)) as db:
        derived = db.execute(
            "SELECT data FROM cache WHERE writer_id = 1 UNION SELECT data FROM fingerprints"
        ).fetchall()
    words = ("安娜", "Marchetti", "marchetti", "mortgage-deed", "CASE-7781", "confidential remark")
    traces = [word.encode() for word in (*words, ANA, record.item.sha256)]
    for data in (*(png(0, index) for index in range(5)), *(row[0] for row in derived)):
        traces += pieces(data)
    before = library_bytes(library)
    present = [trace for trace in traces if trace in before]
    assert len(present) > 0.9 * len(traces)

    with Workbench(library) as window:  # a second program has it open
        window.writers.search()
        erasure = bench.writers.erase("ana 安娜 marchetti")
        after = library_bytes(library)

    assert (erasure.references, erasure.examinations, erasure.documents) == (4, 1, 5)
    # Archives of arrays share their headers with those of the writer who stays.
    with closing(sqlite3.connect(library)) as db:
        others = b"".join(data for (data,) in db.execute("SELECT data FROM cache"))
    assert [trace for trace in present if trace in after and trace not in others] == []
    assert bench.log(1)[0].action == "writer erased"
    assert bench.check().problems == ()
    assert bench.examinations.examine(BEN, scan(tmp_path, 1, 4)).record.id == 2


def test_a_document_that_another_record_needs_stays_and_is_named(bench, tmp_path):
    shared = scan(tmp_path, 0, 0, name="disputed.png")
    record = bench.examinations.examine(BEN, shared).record
    erasure = bench.writers.preview_erasure(ANA)
    ((file, other),) = erasure.kept
    assert (erasure.documents, other) == (3, BEN)
    assert file in erasure.summary
    assert bench.writers.erase(ANA) == erasure
    assert bench.examinations.reopen(record.id).document.data == shared.read_bytes()
    with pytest.raises(InputError, match="not in the library"):
        bench.references.document(hashlib.sha256(png(0, 1)).hexdigest(), "gone.png")


def test_a_legal_hold_forbids_erasing(bench):
    bench.writers.set_hold(ANA, True)
    with pytest.raises(InputError, match="legal hold"):
        bench.writers.erase(ANA)
    bench.writers.set_hold(ANA, False)
    assert bench.writers.erase(ANA).references == 4
