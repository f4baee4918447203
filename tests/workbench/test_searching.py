import sqlite3
from contextlib import closing

import pypdfium2 as pdfium

from tests.workbench.support import ANA, BEN, scan


def test_an_examination_says_that_its_writer_came_from_a_search(bench, tmp_path):
    searched, other = scan(tmp_path, 1, 8), scan(tmp_path, 1, 9)
    (found,) = bench.searches.identify(searched)
    assert (found.match, found.among, bench.examinations.history()) == (BEN, 2, [])
    notes = [bench.examinations.examine(BEN, one).record.finding.notes for one in (searched, other)]
    assert ["candidate 1 of 2 writers" in " ".join(some) for some in notes] == [True, False]


def test_the_index_follows_the_writers_and_goes_with_them(bench, library, tmp_path):
    def match(seed):
        return bench.searches.identify(scan(tmp_path, seed, 8))[0].match

    bench.writers.rename(BEN, "Benedict")
    assert match(1) == "Benedict"
    bench.references.set_aside("Benedict", 1, 2, 3, 4)
    assert match(1) is None
    bench.references.add("Benedict", [scan(tmp_path, 2, index) for index in range(3)])
    assert (match(1), match(2)) == (None, "Benedict")
    with closing(sqlite3.connect(library)) as db:
        (shapes,) = db.execute(
            "SELECT data FROM cache WHERE kind = 'shapes' AND writer_id = 2"
        ).fetchone()
    bench.writers.erase("Benedict")
    assert (match(2), shapes[:64] in library.read_bytes(), bench.check().problems) == (
        None,
        False,
        (),
    )


def test_enrolling_warns_of_signatures_that_are_another_writers(bench, tmp_path):
    def warnings(name, seed):
        notes = bench.references.add(name, [scan(tmp_path, seed, n) for n in (5, 6)]).notes
        return [note for note in notes if "already enrolled" in note]

    assert (warnings("Cy", 2), warnings(BEN, 1)) == ([], [])
    (warning,) = warnings("A. Quintero", 0)
    assert ANA in warning


def test_a_cases_comparison_goes_into_its_report_on_request(bench, tmp_path):
    def report():
        bench.reports.of_case("C1", tmp_path / "report.pdf")
        with closing(pdfium.PdfDocument((tmp_path / "report.pdf").read_bytes())) as pdf:
            return " ".join(" ".join(p.get_textpage().get_text_range() for p in pdf).split())

    for label, (seed, index) in {"Q1": (0, 7), "Q2": (1, 7), "Q3": (0, 8)}.items():
        bench.cases.add_documents("C1", [scan(tmp_path, seed, index)], exhibit=label)
    bench.comparisons.keep("C1", bench.comparisons.of_case("C1"))
    bench.cases.add_documents("C1", [scan(tmp_path, 2, 7)])
    text = report()
    for words in ("Group 1: Q1; Q3", "In no group: Q2", "not a common hand", "have changed since"):
        assert words in text
    bench.comparisons.keep("C1", None)
    assert "Group 1" not in report()
