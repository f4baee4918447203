import io
import re
from contextlib import closing
from dataclasses import replace

import docx
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from sigapp import InputError
from sigapp.imaging.page import Page
from sigapp.library.records import Filing, Laboratory, Outcome
from sigapp.library.worksheets import Entry, Mark, Shape, Worksheet
from sigapp.report import pdf
from sigapp.report.figures import Shown, at_one_scale
from sigapp.report.plates import plate_of
from sigapp.workbench import Workbench
from sigapp.workbench.laboratory import read_logo
from tests.report.test_pdf import missing, squeezed
from tests.workbench.support import ANA, scan

CASE = "2027/4"
ARROW = ((20.0, 20.0), (120.0, 90.0))


@pytest.fixture
def case(bench, tmp_path):
    bench.cases.create(CASE, title="Estate of Quintero", question="Did she sign the will?")
    for label, index in (("Q1", 4), ("Q2", 5)):
        bench.cases.add_exhibit(CASE, label, nature="copy" if label == "Q2" else "original")
        bench.examinations.examine(ANA, scan(tmp_path, 0, index), filing=Filing(CASE, label))
    return bench


def pages_of(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return [page.get_textpage().get_text_bounded() for page in document]


def conclude(bench, examiner="R. Vos"):
    bench.opinions.record(1, "probably-not", "Slow.", cause="simulation", examiner=examiner)
    bench.opinions.record(2, "identification", examiner=examiner)


def test_a_report_is_a_draft_until_concluded_and_reviewed_and_is_then_kept(case, tmp_path):
    path = tmp_path / "report.pdf"
    case.laboratory.save(Laboratory(review=True))
    assert "no conclusion on Q1 and Q2" in case.reports.of_case(CASE, path)
    assert all("DRAFT" in page for page in pages_of(path))
    conclude(case)
    assert "awaits its review" in case.reports.of_case(CASE, path)
    assert case.reports.issued(CASE) == []
    conclude(case, "A. Berg")
    for number in (1, 2):
        case.opinions.review(number, Outcome.AGREES, examiner="A. Berg")
    head = case.log(1)[0].hash
    assert "as report 1" in case.reports.of_case(CASE, path)
    pages = pages_of(path)
    assert not any("DRAFT" in page for page in pages)
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, start=1))
    assert not missing(squeezed("".join(pages)), head, "A. Berg Reviewer")
    assert [report.log_hash for report in case.reports.issued(CASE)] == [head]

    case.writers.export(ANA, tmp_path / "export")
    with Workbench(tmp_path / "other.sigapp") as other:
        other.writers.import_(tmp_path / "export")
        other.reports.copy_issued(CASE, 1, tmp_path / "copy.pdf")
        assert other.examinations.get(1).reviews == case.examinations.get(1).reviews
    assert (tmp_path / "copy.pdf").read_bytes() == path.read_bytes()
    case.writers.erase(ANA)
    assert b"%PDF" not in case.path.read_bytes()
    assert case.check().problems == ()


def test_the_first_page_answers_the_question_and_the_rest_shows_the_work(case, tmp_path):
    Image.new("RGBA", (300, 100), "navy").save(tmp_path / "logo.png")
    logo = read_logo(tmp_path / "logo.png")
    case.laboratory.save(Laboratory("Vos & Berg", logo, "My duty is to the court."))
    entries = {"sufficiency": Entry("limited"), "slant": Entry("different", "Upright.", ARROW)}
    marks = (Mark(Shape.ARROW, "A blunt start", {0: ARROW, 2: ARROW}),)
    case.worksheets.save(1, Worksheet(entries, marks=marks, charted=(2,)), "R. Vos")
    conclude(case)
    # Its note names the file that it is a copy of.
    case.examinations.examine(ANA, scan(tmp_path, 0, 0), filing=Filing(CASE, "Q3"))
    for name in ("report.pdf", "report.docx"):
        case.reports.of_case(CASE, tmp_path / name)
    first, *rest = pages_of(tmp_path / "report.pdf")
    answers = (
        *("Vos & Berg", "Did she sign the will?", f"{ANA} probably did not write", "simulation"),
        *(
            f"{ANA} wrote the signature",
            "For Q1, the references are limited",
            "For Q2, only a copy",
        ),
    )
    work = (
        "Upright.",
        "A blunt start",
        "300 dots per inch",
        "My duty is to the court.",
        "Kalera",
        "other days",
    )
    assert not missing(squeezed(first), *answers)
    assert not missing(squeezed("".join(rest)), *work)
    whole = "".join([first, *rest])
    assert tmp_path.name not in squeezed(whole)
    plain = whole.partition("Technical appendix")[0]
    assert not re.search("engine|log10|retina|equal error|conform|ISO", plain)

    document = docx.Document(tmp_path / "report.docx")
    assert not missing(squeezed("".join(document.element.xpath("//w:t/text()"))), *answers, *work)
    assert document.sections[0].header.paragraphs[0].text == "DRAFT"
    assert len(document.inline_shapes) > 10
    case.reports.of_case(CASE, tmp_path / "report.docx")
    document.core_properties.last_modified_by = "R. Vos"
    document.save(tmp_path / "report.docx")
    with pytest.raises(InputError, match="not an earlier report"):
        case.reports.of_case(CASE, tmp_path / "report.docx")


def test_a_chart_shows_the_chosen_references_in_order_of_date(bench, tmp_path):
    for number, year in ((1, "2021"), (2, "2015-03"), (3, "2019")):
        bench.references.describe(ANA, number, signed_on=year)
    bench.examinations.examine(ANA, scan(tmp_path, 0, 4))
    marks = (Mark(Shape.CIRCLE, "Tremor", {0: ARROW}),)
    bench.worksheets.save(1, Worksheet(marks=marks, charted=(1, 2, 4)))
    for name in ("chart.pdf", "chart.png", "chart.png"):
        bench.reports.chart(1, tmp_path / name)
    (page,) = pages_of(tmp_path / "chart.pdf")
    assert re.findall(r"Reference (\d)", page) == ["2", "1", "4"]
    assert "Tremor" in page
    red, green, _ = np.asarray(Image.open(tmp_path / "chart.png")).astype(int).T
    assert (red - green > 120).sum() > 500


def test_scans_of_any_resolution_are_shown_at_one_scale_with_a_true_bar():
    def plate(width, height, dpi):
        page = Page(1, np.full((height, width), 255, np.uint8), dpi)
        return Shown(plate_of(page, page.box), "")

    # Each is 2 by 1 inches, but for the last, which is half as wide.
    plates = plate(600, 300, (300, 300)), plate(408, 98, (204, 98)), plate(600, 600, (600, 600))
    grid, sentence = at_one_scale(plates, 2)
    times = float(re.search(r"([\d.]+) times", sentence)[1])
    assert [one.width / times for one in grid.pictures] == pytest.approx([50.8, 50.8, 25.4], 0.01)
    assert grid.pictures[0].height == pytest.approx(grid.pictures[1].height, 0.02)
    dark = np.asarray(Image.open(io.BytesIO(grid.pictures[0].data))) < 128
    edges = np.flatnonzero(np.diff(dark[dark.sum(axis=1).argmax()]))
    assert (edges[1] - edges[0]) / dark.shape[1] * 50.8 == pytest.approx(10, 0.02)
    unknown = Shown(replace(plates[0].plate, dpi=None), "")
    assert "not to scale" in at_one_scale([plates[0], unknown], 2)[1]


def test_a_report_that_is_set_in_parts_is_still_one(case, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "_AT_ONCE", 20)
    monkeypatch.setattr(pdf, "_IN_A_PART", 20)
    for _ in range(2):  # the second must know the first for a report
        case.reports.of_case(CASE, tmp_path / "report.pdf")
    pages = pages_of(tmp_path / "report.pdf")
    for number, page in enumerate(pages, start=1):
        assert not missing(squeezed(page), "DRAFT", f"Page {number} of {len(pages)}")
    assert sum("Signature examination report" in page for page in pages) == 1
    assert "Q2: examination 2" in "".join(pages)
