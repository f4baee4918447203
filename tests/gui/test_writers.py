from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from tests.gui.driver import rows_of


def listed(user):
    return [row[0] for row in rows_of(user.window.view.sidebar.list)]


def test_searching_keeps_the_chosen_writer_until_another_is_picked(user):
    user.press("Ctrl+F")
    assert user.window.focusWidget() is user.window.view.sidebar.search
    user.fill("Search writers", "bO")
    assert (listed(user), user.session.writer_name) == (["Bo"], "Ada")
    user.press("Return")
    assert user.session.writer_name == "Bo"
    assert "3 references in use" in user.text()


def test_renaming_refuses_a_taken_name_in_place_and_names_stay_text(user, scans):
    user.examine(scans / "genuine.png")
    user.press("F2")
    user.fill("Name", "Bo")
    user.press("Return")
    assert "Bo" in user.front.banner.text()

    user.fill("Name", "<b>Zed</b> & co")
    user.press("Return")
    assert listed(user) == ["<b>Zed</b> & co", "Bo"]
    assert user.workspace.record is not None
    naming = [one for one in user.window.findChildren(QLabel) if "<b>Zed" in one.text()]
    assert {one.textFormat() for one in naming} == {Qt.TextFormat.PlainText}


def test_archiving(user):
    user.choose("Writer", "Archived")
    assert listed(user) == ["Bo"]
    user.click("Show archived")
    assert listed(user) == ["Ada", "Bo"]


def test_erasing_says_what_will_go_and_respects_a_hold(user, scans):
    user.examine(scans / "genuine.png")
    user.choose("Writer", "On Legal Hold")
    user.choose("Writer", "Erase…")
    assert "hold" in user.window.view.banner.text()

    user.choose("Writer", "On Legal Hold")
    user.choose("Writer", "Erase…")
    assert "6 references, 1 examination" in user.text()
    user.press("Return")
    assert listed(user) == ["Ada", "Bo"]

    user.choose("Writer", "Erase…")
    user.click("Erase")
    assert [writer.name for writer in user.bench.writers.search()] == ["Bo"]
    assert "Ada" not in user.text()
    assert user.workspace.picker.document is None


def test_a_writer_is_exported_and_imported_under_another_name(user, tmp_path):
    with user.answering(tmp_path / "ada.sigapp"):
        user.choose("Writer", "Export Writer…")
    with user.answering(tmp_path / "ada.sigapp"):
        user.choose("Writer", "Import Writer…")
    user.fill("Name", "Ada again")
    user.click("Import")
    assert user.session.writer_name == "Ada again"
    assert "6 references in use" in user.text()
