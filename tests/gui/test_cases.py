import shutil

import pytest
from PySide6.QtTest import QTest

from sigapp.library.records import Filing
from tests.gui.driver import Driver


@pytest.fixture
def at_a_case(user, scans):
    user.bench.examinations.examine("Ada", scans / "genuine.png", filing=Filing("7", "Q1"))
    user.press("Ctrl+0")
    return user


def captions(user):
    return [tile.caption for tile in user.workspace.tiles.tiles]


def test_dropped_documents_become_a_case_and_are_examined(user, scans):
    user.press("Ctrl+0")
    assert "Keep a matter together" in user.text()
    user.drop(scans / "genuine.png", scans / "broken.png", scans / "another.png")
    user.fill("Number", "2026/17")
    user.fill("Title", "<b>A will</b>")
    user.click("Create")
    assert "Case 2026/17: <b>A will</b>" in user.text()
    assert "broken.png" in user.workspace.banner.text()
    assert captions(user) == ["Not examined"] * 2
    assert all(tile.picture for tile in user.workspace.tiles.tiles)

    user.click("Exhibit Details")
    user.fill("Label", "Q1")
    user.fill("Date it bears", "spring")
    user.click("Save")
    assert "not a date" in user.text()
    user.fill("Date it bears", "2019")
    user.click("Save")
    user.click("Examine")
    user.click("Examine")
    user.press("Ctrl+0")
    user.click("Examine New Exhibits")
    results = user.bench.cases.file("2026/17").results
    assert [(one.filing.exhibit, one.signed_on) for one in results] == [("Q1", "2019"), ("", None)]
    tiles = user.workspace.tiles.tiles
    assert [tile.glyph for tile in tiles] == [one.finding.verdict for one in results]
    user.click("Open")
    assert user.workspace.record.id == 1


def test_stale_results_are_examined_again_in_one_go(at_a_case):
    user = at_a_case
    user.press("Ctrl+1")
    user.click("Set Aside")
    user.press("Ctrl+0")
    assert "The references have changed since" in user.text()
    user.click("Open")
    assert "The references have changed since" in user.workspace.banner.text()
    user.press("Ctrl+0")
    user.click("Examine Stale Items Again")
    assert "is examination 2" in user.bench.revisions.why_outdated(1)
    assert [one.id for one in user.bench.cases.file("7").results] == [2]
    assert not user.button("Examine Stale Items Again").isEnabled()


def test_corrections_need_a_reason_and_are_listed(at_a_case):
    user = at_a_case
    user.choose("Actions", "Void the Examination")
    user.click("Void")
    assert "Give a reason" in user.text()
    user.fill("Reason", "Wrong page")
    user.click("Void")
    assert captions(user) == ["Not examined"]
    user.click("Case Details")
    user.fill("Number", "8")
    user.fill("Reason", "Typo")
    user.click("Save")
    user.click_tab("Changes")
    assert "Number changed from '7' to '8' | Typo" in user.text()
    assert "Voided | Wrong page" in user.text()
    user.choose("Actions", "Erase the Case")
    user.click("Erase")
    assert ("Keep a matter together" in user.text(), user.bench.cases.search()) == (True, [])


def test_an_examination_outside_any_case_is_filed_from_the_history(user, scans):
    user.examine(scans / "genuine.png")
    user.click_tab("History")
    user.click_row(user.workspace.history.table, 0)
    user.click("File in a Case")
    user.fill("Case", "7")
    user.click("File")
    assert [one.id for one in user.bench.cases.file("7").results] == [1]


def test_a_draft_survives_another_case_and_closing_the_window(qtbot, tmp_path, enrolled_library):
    library = shutil.copy(enrolled_library, tmp_path / "library.sigapp")
    with Driver(library) as user:
        for number in ("1", "2"):
            user.bench.cases.create(number)
        user.press("Ctrl+0")
        user.click_tab("Notes")
        editor = user.workspace.page.notes.editor
        QTest.keyClicks(editor, "Ask for")
        user.click_row(user.workspace.list.table, 1)
        assert editor.toPlainText() == ""
        user.click_row(user.workspace.list.table, 0)
        editor.appendPlainText("the original")
    with Driver(library) as user:
        user.click_tab("Notes")
        assert user.bench.cases.get("2").notes == ""
        user.click("Save Notes")
        assert user.bench.cases.get("2").notes == "Ask for\nthe original"


def test_blind_mode_keeps_results_and_other_opinions_back(user, scans):
    user.switch_blind_mode()
    user.bench.examinations.examine("Ada", scans / "genuine.png", filing=Filing("7", "Q1"))
    record = user.bench.opinions.record(1, "forged", examiner="M. Ito")
    user.press("Ctrl+0")
    user.session.finish_storing()
    assert captions(user) == ["Awaits your opinion"]
    assert not any(word in user.text() for word in (record.finding.wording, "M. Ito"))
    assert not user.bench.opinions.has_seen(record)


def test_a_case_is_found_by_its_writer(at_a_case):
    user = at_a_case
    user.bench.cases.create("8")
    user.fill("Search cases", "ada")
    assert [case.number for case in user.workspace.list.cases] == ["7"]
