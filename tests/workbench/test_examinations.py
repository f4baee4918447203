from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from sigapp import Band, Flag, InputError, Verdict
from sigapp.imaging.region import Edit
from sigapp.library import fingerprints
from sigapp.library.records import Filing, Settings
from sigapp.verdict.calibration import shipped_calibration
from sigapp.workbench import Workbench
from tests.workbench.support import ANA, BEN, photocopy, scan


def flags(bench, writer, file):
    return bench.examinations.examine(writer, file).record.finding.flags


def test_an_examination_reads_back_as_it_was_made_whatever_changes_later(bench, tmp_path):
    file, filing = scan(tmp_path, 0, 4), Filing("2026/17", "Q1", "R. Vos")
    examined = bench.examinations.examine(
        ANA,
        file,
        filing=filing,
    )
    record, original = examined.record, file.read_bytes()
    assert (record.filing, record.references) == (filing, (1, 2, 3, 4))
    assert record.finding.calibration_version == shipped_calibration("strokes").version
    file.unlink()
    bench.references.set_aside(ANA, 1)
    bench.references.add(ANA, [scan(tmp_path, 0, 5)])
    bench.save_settings(Settings(band=Band(-3, 3)))
    reopened = bench.examinations.reopen(record.id)
    assert (reopened.record, reopened.document.data) == (record, original)
    assert (reopened.reproduced, reopened.result.verdict) == (True, record.finding.verdict)
    assert bench.examinations.history(ANA) == bench.examinations.history(case="2026/17") == [record]
    assert bench.examinations.history(BEN) == []


def test_a_manual_clean_up_is_recorded_after_the_unedited_result(bench, tmp_path):
    file = scan(tmp_path, 0, 4)
    for radius in (20.0, 30.0):
        edits = (Edit(True, radius, ((200.0, 0.0), (200.0, 250.0))),)
        record = bench.examinations.examine(ANA, file, edits=edits).record
    attempts = bench.examinations.attempts(record.id)
    assert [len(attempt.item.edits) for attempt in attempts] == [0, 1, 1]
    assert len({attempt.finding.score for attempt in attempts}) == 3
    assert Flag.COPY not in record.finding.flags
    assert bench.examinations.reopen(record.id).reproduced


def test_a_copy_of_an_earlier_item_is_flagged_but_the_same_file_is_not(bench, library, tmp_path):
    first = scan(tmp_path, 0, 4, name="cheque-1.png")
    assert Flag.COPY not in flags(bench, ANA, first)
    with Workbench(library) as another_program:
        examined = another_program.examinations.examine(ANA, photocopy(first))
        others = another_program.examinations.ask_other_engines(examined).record.other_findings
    finding = examined.record.finding
    assert (Flag.COPY in finding.flags, finding.verdict) == (True, Verdict.INCONCLUSIVE)
    assert "cheque-1.png (examination 1 " in finding.notes[0]
    assert {other.verdict for other in others} == {Verdict.INCONCLUSIVE}
    assert Flag.COPY not in flags(bench, ANA, first)
    assert Flag.COPY in flags(bench, ANA, photocopy(first))
    assert Flag.COPY not in flags(bench, ANA, scan(tmp_path, 0, 5))


def test_a_copy_is_caught_across_writers_until_the_first_is_erased(bench, tmp_path):
    first = scan(tmp_path, 0, 4, name="private.png")
    bench.examinations.examine(BEN, scan(tmp_path, 1, 4))
    bench.examinations.examine(ANA, first)
    note = bench.examinations.examine(BEN, photocopy(first)).record.finding.notes[0]
    assert "another writer" in note
    assert "private" not in note
    bench.writers.erase(ANA)
    note = bench.examinations.examine(BEN, photocopy(first, 3)).record.finding.notes[0]
    assert "examination 3 " in note


def test_a_writers_own_items_are_searched_however_old(bench, library, tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "RECENT", 1)
    first = scan(tmp_path, 0, 4)
    for writer, file in [
        (ANA, first),
        (BEN, scan(tmp_path, 1, 4)),
        (BEN, scan(tmp_path, 1, 5)),
    ]:
        bench.examinations.examine(writer, file)
    with Workbench(library) as later:
        assert Flag.COPY in flags(later, ANA, photocopy(first))


def test_copies_examined_at_the_same_moment_cannot_both_pass(bench, tmp_path):
    first = scan(tmp_path, 0, 4)
    files = [first, *(photocopy(first, angle) for angle in (1, 2, 3))]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda file: Flag.COPY in flags(bench, ANA, file), files))
    assert sorted(found) == [False, True, True, True]
    assert bench.check().problems == ()


def test_opinions_are_added_beside_the_result(bench, tmp_path):
    bench.save_settings(Settings(examiner="R. Vos", blind=True))
    examined = bench.examinations.examine(ANA, scan(tmp_path, 0, 4))
    for _ in range(2):
        asked = bench.examinations.ask_other_engines(examined).record
    bench.opinions.record(1, Verdict.FORGED, "Tremor.", blind=True)
    record = bench.opinions.record(1, Verdict.INCONCLUSIVE)
    assert record.finding == examined.record.finding
    assert record.other_findings == asked.other_findings != ()
    assert [(one.text, one.blind) for one in record.opinions] == [("Tremor.", True), ("", False)]
    assert record.opinion.examiner == record.filing.examiner == "R. Vos"
    with pytest.raises(InputError, match="no examination 9"):
        bench.opinions.record(9, Verdict.GENUINE)


def test_an_engine_with_too_few_references_says_so(bench, tmp_path):
    bench.references.set_aside(ANA, 1, 2)
    examined = bench.examinations.examine(ANA, scan(tmp_path, 0, 4))
    asked = bench.examinations.ask_other_engines(examined)
    assert asked.record.other_findings == ()
    assert ["at least 3" in str(why) for why in asked.others.values()] == [True] * 2


def test_a_reference_that_is_set_aside_is_still_no_new_signature(bench, tmp_path):
    bench.references.set_aside(ANA, 1)
    for file in (scan(tmp_path, 0, 0), photocopy(scan(tmp_path, 0, 0))):
        record = bench.examinations.examine(ANA, file).record
        assert (Flag.COPY in record.finding.flags, record.finding.verdict) == (True, "inconclusive")
        assert Flag.COPY in bench.examinations.reopen(record.id).result.flags


def test_settings_and_adopted_calibrations_reach_the_result(bench, tmp_path):
    file, shipped = scan(tmp_path, 0, 4), shipped_calibration("gmm")
    before = bench.examinations.examine(ANA, file, engine="gmm").result
    bench.save_settings(Settings(band=Band(-4, 4), gmm_components=3))
    after = bench.examinations.examine(ANA, file, engine="gmm").result
    assert after.band == Band(-4, 4)
    assert after.engine_version != before.engine_version
    own = replace(
        shipped, pipeline=shipped.pipeline.replace(before.engine_version, after.engine_version)
    )
    bench.adopt_calibration(own)
    assert bench.calibrations()["gmm"].version == own.version
    finding = bench.examinations.examine(ANA, file, engine="gmm").record.finding
    assert finding.calibration_version == own.version
    assert [bench.remove_calibration("gmm") for _ in range(2)] == [True, False]
    assert bench.check().problems == ()
