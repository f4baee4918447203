import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from sigapp import Flag, InputError, Verdict
from sigapp.library.records import Filing, Settings
from sigapp.library.tables import TABLES
from sigapp.workbench import BatchItem, Workbench
from sigapp.workbench.staleness import Change
from tests.workbench.support import ANA, BEN, library_bytes, photocopy, scan


@pytest.fixture
def examine(bench):
    def examined(file, case="7", exhibit="Q1", writer=ANA):
        return bench.examinations.examine(writer, file, filing=Filing(case, exhibit)).record

    yield examined
    assert bench.check().problems == ()


def is_copy(record):
    return Flag.COPY in record.finding.flags


def numbers(bench, case):
    return [record.id for record in bench.cases.file(case).results]


def test_labels_make_records_that_can_be_found(bench, examine, tmp_path):
    examine(scan(tmp_path, 0, 4), "Will 7")
    examine(scan(tmp_path, 1, 4), " will  7", "", BEN)
    bench.cases.create("8", title="Estate of Müller", requester="County court")
    will = bench.cases.get("WILL 7")
    assert (will.number, will.status, will.exhibits, will.examinations) == ("Will 7", "open", 2, 2)
    assert [one.title for one in bench.cases.file(will.id).exhibits] == ["Q1", "writer1-own4.png"]
    for words, found in {"": ["8", "Will 7"], "muller court": ["8"], "okoro": ["Will 7"]}.items():
        assert [case.number for case in bench.cases.search(words)] == found
    with pytest.raises(InputError, match="already a case 'Will 7'"):
        bench.cases.create("will 7")


def test_documents_go_in_though_some_are_bad(bench, tmp_path):
    good, bad = scan(tmp_path, 0, 4), tmp_path / "torn.png"
    bad.write_bytes(good.read_bytes()[:900])
    added, problems = bench.cases.add_documents("7", [bad, good, tmp_path / "absent.png", good])
    assert [one.title for one in added] == [good.name]
    assert len(problems) == 3
    exhibit = bench.cases.change_exhibit(added[0].id, label="Q1", dated="2019-4")
    assert bench.examinations.examine(ANA, good, filing=Filing("7")).record.filing.exhibit == "Q1"
    assert bench.examinations.reopen(1).result.signature.signed_on == exhibit.dated == "2019-04"
    with pytest.raises(InputError, match="has been examined"):
        bench.cases.remove_exhibit(exhibit.id, "A slip")
    (stray,), _ = bench.cases.add_documents("7", [scan(tmp_path, 0, 5)])
    bench.cases.remove_exhibit(stray.id, "A slip")
    assert (bench.check().problems, bench.check().documents) == ((), 9)


def test_a_better_scan_is_no_copy_but_another_exhibit_is_and_both_are_told(
    bench, examine, tmp_path
):
    file = scan(tmp_path, 0, 4)
    first, better = examine(file), examine(photocopy(file))
    pasted = examine(photocopy(file, 3), exhibit="Q2")
    assert [is_copy(one) for one in (first, better, pasted)] == [False, False, True]
    assert numbers(bench, "7") == [better.id, pasted.id]
    assert bench.examinations.get(better.id).later_copies == ((pasted.id, pasted.filing),)
    assert not is_copy(examine(photocopy(file, 1)))
    assert is_copy(examine(photocopy(file, 4), exhibit="Q2"))
    assert is_copy(examine(photocopy(file, -1), case="8"))


def test_a_mistyped_exhibit_is_corrected_and_then_no_copy(bench, examine, tmp_path):
    file = scan(tmp_path, 0, 4)
    examine(file)
    slip = examine(photocopy(file), "77", "Ql")
    with pytest.raises(InputError, match="reason"):
        bench.revisions.refile(slip.id, Filing("7", "Q1"), " ")
    moved = bench.revisions.refile(slip.id, Filing("7", "Q1", "R. Vos"), "Mistyped")
    assert [(c.was, c.became, c.reason, c.examiner) for c in moved.corrections] == [
        ("77", "7", "Mistyped", "R. Vos"),
        ("Ql", "Q1", "Mistyped", "R. Vos"),
    ]
    assert [case.number for case in bench.cases.search()] == ["7"]
    (again,), _ = bench.revisions.examine_stale("7")
    assert (is_copy(slip), is_copy(again), numbers(bench, "7")) == (True, False, [again.id])
    assert bench.examinations.get(1).later_copies == ()


def test_corrections_keep_what_was_there(bench, examine, tmp_path):
    record = examine(scan(tmp_path, 0, 4))
    with pytest.raises(InputError, match="reason"):
        bench.cases.change("7", number="2026/7")
    bench.cases.change("7", number="2026/7", reason="Year missing")
    bench.cases.change_exhibit(record.exhibit_id, label="Q2", reason="Mislabelled")
    assert bench.examinations.get(1).filing == replace(record.filing, case="2026/7", exhibit="Q2")
    assert [one.was for _, one in bench.cases.corrections("2026/7")] == ["7", "Q1"]
    bench.cases.move_exhibit(record.exhibit_id, "9", "Another matter")
    assert (numbers(bench, "2026/7"), numbers(bench, "9")) == ([], [1])
    bench.writers.rename(ANA, "Anna", "Spelling")
    assert [(one.was, one.reason) for one in bench.writers.corrections("Anna")] == [
        (ANA, "Spelling")
    ]


def test_voiding_brings_back_the_result_before(bench, examine, tmp_path):
    file = scan(tmp_path, 0, 4)
    first, second = examine(file), examine(file)
    assert bench.examinations.current(first.id) == second
    assert bench.revisions.void(second.id, "Wrong box").finding == second.finding
    assert (numbers(bench, "7"), bench.cases.get("7").examinations) == ([first.id], 1)
    with pytest.raises(InputError, match="void"):
        bench.opinions.record(second.id, Verdict.GENUINE)
    right = bench.revisions.correct_writer(first.id, BEN, "Wrong person")
    assert (right.writer, numbers(bench, "7"), is_copy(right)) == (BEN, [right.id], False)
    assert bench.examinations.get(first.id).voided.startswith("Wrong person")


def test_a_closed_case_takes_nothing(bench, examine, tmp_path):
    bench.cases.create("7")
    bench.cases.change("7", status="closed")
    with pytest.raises(InputError, match="closed"):
        examine(scan(tmp_path, 0, 4))
    (result,) = bench.batch([BatchItem(scan(tmp_path, 0, 4), ANA, filing=Filing("7"))])
    assert ("closed" in result.error, bench.examinations.history()) == (True, [])


def test_results_go_stale_and_are_renewed_together(bench, examine, tmp_path):
    examine(scan(tmp_path, 0, 4))
    other = examine(scan(tmp_path, 1, 4), exhibit="Q2", writer=BEN)
    assert bench.cases.file("7").stale == {}
    bench.references.set_aside(ANA, 1)
    bench.references.describe(BEN, 1, 2, signed_on="2019")
    assert bench.cases.file("7").stale == {1: Change.REFERENCES, 2: Change.DATES}
    reopened = bench.examinations.reopen(other.id)
    assert [one.signed_on for one in reopened.writer.references] == [None] * 4
    renewed, problems = bench.revisions.examine_stale("7")
    assert (renewed[0].references, renewed[1].reference_dates[0]) == ((2, 3, 4), "2019")
    assert (numbers(bench, "7"), bench.cases.file("7").stale, problems) == ([3, 4], {}, [])
    bench.references.set_aside(ANA, 2, 3, 4)
    assert "no references" in bench.revisions.examine_stale("7")[1][0]


def test_a_resumed_batch_gives_what_was_corrected_by_hand(bench, examine, tmp_path):
    items = [BatchItem(scan(tmp_path, 0, 4), ANA, filing=Filing("7", "Q1"))]
    list(bench.batch(items))
    corrected = examine(items[0].file)
    assert [one.examination for one in bench.batch(items)] == [corrected]
    for number in (1, 2):
        bench.revisions.void(number, "Wrong scan")
    assert [one.examination.id for one in bench.batch(items)] == [3]


def test_opinions_belong_to_their_examiner(bench, examine, tmp_path):
    examine(scan(tmp_path, 0, 4))
    for verdict, examiner in (("genuine", "Vos"), ("forged", "Ito"), ("inconclusive", "vos")):
        record = bench.opinions.record(1, Verdict(verdict), examiner=examiner)
    assert [one.verdict for one in record.standing_opinions] == ["inconclusive", "forged"]
    assert (record.opinion_of("Ito").verdict, record.opinion_of("Lee")) == ("forged", None)


def test_what_was_seen_is_remembered_after_a_restart(bench, library, examine, tmp_path):
    bench.save_settings(Settings("Vos", blind=True))
    files = [scan(tmp_path, 0, index) for index in (4, 5, 6)]
    for index, file in enumerate(files):
        examine(file, exhibit=f"Q{index}")
    bench.opinions.mark_seen([1])
    again = examine(files[0], exhibit="Q0")

    def counts_as_blind(number, examiner=""):
        with Workbench(library) as later:
            given = later.opinions.record(number, Verdict.GENUINE, blind=True, examiner=examiner)
        return given.opinion.blind

    assert [counts_as_blind(number) for number in (again.id, 2, 2)] == [False, True, False]
    assert counts_as_blind(again.id, "Ito")
    bench.save_settings(Settings("Vos"))
    bench.save_settings(Settings("Vos", blind=True))
    assert not counts_as_blind(3)


def test_a_draft_is_kept_for_its_record_and_its_examiner(bench, library):
    case = bench.cases.create("7")
    bench.drafts.save("case", case.id, "notes", {"text": "Half a tho"})
    with Workbench(library) as later:
        assert later.drafts.load("case", case.id, "notes") == {"text": "Half a tho"}
        later.save_settings(Settings("Ito"))
        assert later.drafts.load("case", case.id, "notes") is None


def test_erasing_a_writer_takes_what_concerns_nobody_else(bench, library, examine, tmp_path):
    file = scan(tmp_path, 0, 4)
    examine(file, "Only-hers")
    bench.cases.change("Only-hers", notes="Confidential")
    bench.cases.add_documents("Only-hers", [scan(tmp_path, 0, 6, name="unexamined.png")])
    examine(scan(tmp_path, 0, 5), "Shared", "Her-paper")
    examine(photocopy(file), "Shared", "His-paper", BEN)
    bench.cases.set_hold("Shared", True)
    with pytest.raises(InputError, match="case 'Shared', which is on legal hold"):
        bench.writers.erase(ANA)
    bench.cases.set_hold("Shared", False)
    erasure = bench.writers.erase(ANA)
    assert (erasure.cases, erasure.exhibits, erasure.documents) == (("Only-hers",), 3, 7)
    assert [one.label for one in bench.cases.file("Shared").exhibits] == ["His-paper"]
    left = library_bytes(library)
    assert not any(w in left for w in (b"Only-hers", b"Confidential", b"unexamined", b"Her-paper"))


def test_erasing_a_case_leaves_its_writers(bench, library, examine, tmp_path):
    file = scan(tmp_path, 0, 4)
    examine(file, "Secret-matter")
    examine(scan(tmp_path, 0, 5), "Secret-matter", "Q2")
    bench.opinions.record(1, Verdict.GENUINE, "Confidential")
    kept = examine(file, "8")
    bench.writers.set_hold(ANA, True)
    with pytest.raises(InputError, match="legal hold"):
        bench.cases.erase("Secret-matter")
    bench.writers.set_hold(ANA, False)
    erasure = bench.cases.erase("Secret-matter")
    assert (erasure.examinations, erasure.documents, len(erasure.kept)) == (2, 1, 2)
    assert (bench.examinations.history(), bench.writers.get(ANA).references) == ([kept], 4)
    assert not any(word in library_bytes(library) for word in (b"Secret-matter", b"Confidential"))


def test_exported_writers_bring_their_cases_and_meet_again_in_one(bench, examine, tmp_path):
    examine(scan(tmp_path, 0, 4), "Hers")
    bench.cases.change("Hers", notes="Her notes")
    bench.cases.add_documents("Hers", [scan(tmp_path, 0, 6)], exhibit="Q2")
    bench.revisions.void(examine(scan(tmp_path, 0, 5), "Shared").id, "Blurred")
    examine(scan(tmp_path, 1, 4), "Shared", "Q2", BEN)
    bench.cases.change("Shared", notes="About Okoro")
    for name in (ANA, BEN):
        bench.writers.export(name, tmp_path / name)
    assert b"Okoro" not in (tmp_path / ANA).read_bytes()
    with Workbench(tmp_path / "other.sigapp") as other:
        for name in (ANA, BEN):
            other.writers.import_(tmp_path / name)
        assert other.cases.file("Hers").exhibits == bench.cases.file("Hers").exhibits
        assert other.cases.corrections("Hers") == bench.cases.corrections("Hers")
        assert [one.label for one in other.cases.file("Shared").exhibits] == ["Q1", "Q2"]
        assert (other.examinations.get(2).voided, other.check().problems) == ("Blurred", ())


def test_check_covers_the_records_of_a_case(bench, library, tmp_path):
    bench.examinations.examine(ANA, scan(tmp_path, 0, 4), filing=Filing("7", "Q1"))
    bench.revisions.void(1, "Blurred")
    with closing(sqlite3.connect(library)) as db:
        db.executescript(
            """UPDATE cases SET notes = 'x'; UPDATE exhibits SET dated = '2001';
            UPDATE filings SET voided = NULL; DELETE FROM corrections"""
        )
        stored = {
            name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type='table'")
        }
    assert len(bench.check().problems) == 4
    apart = {"documents", "cache", "log", "unscrubbed", "sqlite_sequence"}
    assert stored - apart == {table.name for table in TABLES}
