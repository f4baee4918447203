"""The worksheet, the measurements, the chart, the opinion and its review, in the window."""

import pytest
from PySide6.QtCore import QPoint

from sigapp.library.records import Filing, Laboratory
from sigapp.library.worksheets import Entry
from tests.gui.driver import rows_of


@pytest.fixture
def examiner(user, scans):
    user.examine(scans / "stranger.png")
    return user


def draw(user, view, *offsets):
    middle = view.viewport().rect().center()
    user.drag(view.viewport(), *(middle + QPoint(*one) for one in offsets))


def saved(user):
    user.click_tab("Heat Map")
    user.session.finish_storing()
    return user.bench.worksheets.load(1)


def become(user, name):
    user.press("Ctrl+,")
    user.fill("Examiner", name)
    user.click("Save")


def test_the_worksheet_keeps_what_is_entered_for_its_own_signature(examiner, scans):
    user, tab = examiner, examiner.workspace.findings.worksheet
    user.click_tab("Worksheet")
    user.pick("Original or copy", "Copy")
    user.pick("Line quality", "Different")
    user.fill("Note on line quality", "Tremor")
    user.click("Place of line quality")
    draw(user, tab.questioned, (0, 0), (20, -20))
    user.examine(scans / "genuine.png")
    user.click_tab("Worksheet")
    assert tab.notes["line quality"].text() == ""

    entries = saved(user).entries
    assert entries["original"] == Entry("copy")
    assert (entries["line quality"].answer, entries["line quality"].note) == ("different", "Tremor")
    x, y, width, height = user.bench.examinations.get(1).item.box
    assert entries["line quality"].place[0] == pytest.approx(
        (x + width / 2, y + height / 2), abs=40
    )


def test_a_measurement_is_repeated_on_references_by_mouse_or_keyboard(examiner):
    user, tab = examiner, examiner.workspace.findings.measure
    user.click_tab("Measure")
    user.click("Angle")
    user.fill("Name of the measurement", "First stroke")
    draw(user, tab.questioned, (0, 0), (0, -30))
    draw(user, tab.reference, (0, 0), (30, -30))
    user.press("PgDown")
    tab.reference.setFocus()
    for key in ("Space", "Right", "Space"):
        user.press(key)
    assert rows_of(tab.table) == [
        ["First stroke", "90.0°", "0.0° to 45.0°, on 2", "Above their range"]
    ]
    user.click("Ratio")
    draw(user, tab.questioned, (0, 0), (60, 0))
    draw(user, tab.questioned, (0, 0), (0, 30))
    user.click("Automatic")
    first, ratio, *automatic = saved(user).measurements
    assert (list(first.readings), str(ratio.readings[0])) == ([0, 1, 2], "2.00")
    assert {len(one.readings) for one in automatic} == {7}


def test_a_chart_is_marked_and_exported(examiner, tmp_path):
    user, tab = examiner, examiner.workspace.findings.chart
    user.click_tab("Chart")
    user.click("Suggest")
    user.click("Arrow")
    user.fill("Caption", "Blunt end")
    draw(user, tab.questioned, (40, 30), (0, 0))
    user.click("References")
    user.click("Tick None")
    user.click("Use These")
    draw(user, tab.reference, (40, 30), (0, 0))
    assert rows_of(tab.table)[-1][1:] == ["Blunt end", "Questioned and 1"]
    user.click("Preview")
    with user.answering(tmp_path / "chart.pdf"):
        user.click("Export as PDF")
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
    assert len(saved(user).marks[0].places) == 7


def test_an_unrecorded_opinion_survives_switching_items(examiner, scans):
    user = examiner
    user.pick("Opinion", "Probably did not")
    user.examine(scans / "genuine.png")
    assert "probably did not" not in user.text()
    user.session.examination_requested.emit(user.bench.examinations.get(1))
    user.settle()
    assert "Ada probably did not write" in user.text()


def test_a_reviewer_works_blind_and_the_case_shows_the_disagreement(user, scans, tmp_path):
    user.bench.laboratory.save(Laboratory(review=True))
    user.session.apply_settings(user.session.settings, Laboratory(review=True))
    examined = user.bench.examinations.examine(
        "Ada", scans / "genuine.png", filing=Filing("7", "Q")
    )
    user.session.examination_requested.emit(examined.record)
    user.settle()
    user.give_opinion("Identification", "Fluent")
    become(user, "Berg")
    for tab in ("History", "Cases", "Examine"):
        user.click_tab(tab)
        assert not {"Identification", "Fluent", "Likelihood"} & set(
            user.text().replace(".", " ").split()
        )
    user.give_opinion("Elimination")
    assert user.workspace.record.opinion.blind
    assert "Identification. Fluent" in user.text()
    user.click_tab("Cases")
    assert "Examiners disagree" in user.text()
    user.click_tab("Report")
    assert "will say DRAFT" in user.text()

    user.click_tab("Examine")
    user.give_opinion("Probable")
    user.click("Agree")
    user.click("Agree")
    user.click_tab("Cases")
    with user.answering(tmp_path / "report.pdf"):
        user.click("Save as PDF")
    assert "keeps it as report 1" in user.text()
    assert [row[0] for row in rows_of(user.workspace.page.reports.table)] == ["1"]

    user.click_tab("Examine")
    user.click("Make It a Reference")
    user.click("Confirm")
    assert user.bench.writers.get("Ada").references == 7


def test_bad_files_are_listed_by_name_and_the_sidebar_hides(user, tmp_path):
    for number in range(30):
        (tmp_path / f"bad {number}.png").write_text("no picture")
    user.press("Ctrl+1")
    user.drop(*tmp_path.glob("bad*"))
    assert "30 could not be used" in user.text()
    assert "bad 29.png" in user.text()
    assert str(tmp_path) not in user.text()
    assert user.workspace.banner.height() < 120
    before = user.window.view.sidebar.isVisible()
    user.press("F9")
    assert user.window.view.sidebar.isVisible() != before
