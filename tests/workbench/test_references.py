import sqlite3
from contextlib import closing
from datetime import date

import pytest
from PIL import Image

from sigapp import Cancelled, InputError, imaging
from sigapp.demo.pages import specimen_sheet
from sigapp.engines.strokes.engine import StrokesEngine
from sigapp.imaging import reading
from sigapp.workbench import Workbench
from tests.workbench.support import ANA, BEN, png, scan


def calls_of(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def counting(*values, **options):
        calls.append(name)
        return original(*values, **options)

    monkeypatch.setattr(owner, name, counting)
    return calls


def test_a_reference_keeps_its_original_date_and_source(bench, tmp_path):
    file, day = scan(tmp_path, 0, 4), date(2024, 3, 4)
    enrolment = bench.references.add(ANA, [file], signed_on=day, source="passport")
    file.unlink()
    (added,) = enrolment.added
    assert (added.number, added.signed_on, added.source) == (5, day.isoformat(), "passport")
    assert bench.references.document(added.item.sha256, "x").data == png(0, 4)


def test_references_of_one_day_count_as_one_sitting(bench):
    def is_noted():
        return any("one day" in note for note in bench.references.gallery(ANA).notes)

    assert not is_noted()
    for reference in bench.references.of(ANA):
        bench.references.describe(ANA, reference.number, signed_on=date(2024, 3, 4))
    assert is_noted()


def test_enrolling_a_folder_again_adds_only_what_is_new(bench, tmp_path):
    for index in range(2, 5):
        scan(tmp_path, 0, index)
    enrolment = bench.references.add(ANA, [tmp_path])
    assert enrolment.writer.references == 5
    assert "duplicate of reference 3" in enrolment.notes[0]


def test_a_bad_file_too_few_references_or_cancelling_stores_nothing(bench, tmp_path):
    good, blank = scan(tmp_path, 0, 4), tmp_path / "blank.png"
    Image.new("L", (300, 100), 255).save(blank)
    before = bench.check()

    def cancel(activity, done, total):
        if activity == "Saving":
            raise Cancelled

    with pytest.raises(InputError, match=r"blank\.png"):
        bench.references.add("New", [good, blank])
    with pytest.raises(InputError, match="at least 3"):
        bench.references.add("New", [good], engine="gmm")
    with pytest.raises(Cancelled):
        bench.references.add("New", [good], progress=cancel)
    assert bench.check() == before


def test_a_sheet_is_stored_once_for_all_its_signatures(bench, tmp_path):
    sheet, _ = specimen_sheet([Image.open(scan(tmp_path, 1, index)) for index in range(4, 7)])
    documents = bench.check().documents
    assert len(bench.references.add(BEN, [sheet], every=True).added) == 3
    assert bench.check().documents == documents + 1


def test_a_reference_set_aside_is_kept_but_not_used(bench, tmp_path):
    file = scan(tmp_path, 0, 4)
    before = bench.examinations.examine(ANA, file).record
    bench.references.set_aside(ANA, 2)
    statuses = [entry.status for entry in bench.references.gallery(ANA).entries]
    assert statuses == ["in use", "set aside", "in use", "in use"]
    without = bench.examinations.examine(ANA, file).record
    assert without.used == (1, 3, 4)
    assert without.finding.score != before.finding.score
    bench.references.restore(ANA, 2)
    assert bench.examinations.examine(ANA, file).record.finding == before.finding
    bench.references.set_aside(ANA, 1, 2, 3, 4)
    with pytest.raises(InputError, match="no references in use"):
        bench.examinations.examine(ANA, file)


def test_caches_spare_the_work_and_are_rebuilt_when_lost_or_stale(library, tmp_path, monkeypatch):
    file = scan(tmp_path, 0, 4)
    read = calls_of(monkeypatch, reading, "lift_closely")
    trained = calls_of(monkeypatch, StrokesEngine, "train")

    def verify():
        read.clear()
        trained.clear()
        with Workbench(library) as bench:
            return bench.examinations.examine(ANA, file).result.score, len(read), bool(trained)

    score, *work = verify()
    assert work == [1, False]
    with closing(sqlite3.connect(library, isolation_level=None)) as db:
        db.execute("UPDATE cache SET data = substr(data, 1, 100)")
    assert verify() == (score, 5, True)
    assert verify() == (score, 1, False)
    monkeypatch.setattr(imaging, "LIFT_VERSION", -1)
    assert verify() == (score, 5, True)
