from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QSplitter,
    QWidget,
)

from sigapp.gui import workspaces
from sigapp.gui.theme import DARK, LIGHT, Appearance, theme
from sigapp.verdict.scale import Band
from sigapp.workbench import Workbench
from tests.gui.driver import Driver

CONTROLS = QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QGraphicsView, QLineEdit


def test_the_demo_leaves_the_users_library_alone(newcomer):
    home = newcomer.bench.path
    newcomer.click("Try the Demo")
    assert "synthetic" in newcomer.text()
    newcomer.click_row(newcomer.workspace.start_page.samples, 0)
    newcomer.press("Return")
    assert "Likelihood ratio" in newcomer.text()

    newcomer.click("Leave the Demo")
    assert (newcomer.bench.path, newcomer.bench.writers.search()) == (home, [])
    assert "Begin with a writer" in newcomer.text()


def test_every_workspace_fits_a_small_screen_and_names_its_controls(user, scans):
    user.examine(scans / "genuine.png")
    for name in workspaces.ALL:
        user.click_tab(name)
        assert user.workspace.isVisible()
        assert user.workspace.banner.text() == ""
    for (
        name
    ) in workspaces.ALL:  # the menus borrow each workspace's actions, and must give them back
        before = len(user.window.view.built[name].actions())
        user.click_tab(name)
        user.click_tab("Enroll")
        assert len(user.window.view.built[name].actions()) == before > 0
    least = user.window.minimumSizeHint()
    assert least.width() <= 1366
    assert least.height() <= 700
    unnamed = [
        one
        for one in user.window.findChildren(QWidget)
        if isinstance(one, CONTROLS)
        and one.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not isinstance(one.parent(), QComboBox)
        and not one.inherits("QTabBar")
        and one.window() is user.window
        and not one.objectName().startswith(("qt_", "Scroll"))
        and not (one.accessibleName() or (isinstance(one, QAbstractButton) and one.text()))
    ]
    assert unnamed == []


def test_the_layout_is_remembered(qtbot, tmp_path):
    with Workbench(tmp_path / "one.sigapp") as bench:
        bench.writers.create("Ada")
    with Driver(bench.path) as first:
        first.press("Ctrl+4")
        first.window.findChild(QSplitter, "library").moveSplitter(260, 1)
    with Driver(bench.path) as second:
        assert second.window.view.current_name == "Batch"
        assert second.window.view.sidebar.width() == 260


def test_the_theme_changes_everything_on_show(user):
    def background():
        return user.window.view.sidebar.grab().toImage().pixelColor(3, 300).name()

    theme.apply(Appearance.DARK)
    assert background() == DARK.panel
    theme.apply(Appearance.SYSTEM)
    assert background() == LIGHT.panel


def test_the_band_and_the_examiner_apply_to_the_next_examination(user, scans):
    user.press("Ctrl+,")
    user.fill("Examiner", "E. Locard")
    user.front.upper_end.setFocus()
    user.press("PgUp")
    user.click("Save")
    user.examine(scans / "genuine.png")
    record = user.workspace.record
    assert (record.filing.examiner, record.settings.band) == ("E. Locard", Band(-1, 2))


def test_check_log_backup_and_opening_the_backup(user, tmp_path):
    user.choose("Library", "Check…")
    assert "The library is intact" in user.text()
    user.press("Esc")
    user.choose("Library", "Audit Log…")
    assert "reference added" in user.text()
    user.press("Esc")

    with user.answering(tmp_path / "copy.sigapp"):
        user.choose("Library", "Back Up…")
    user.press("Esc")
    with user.answering(tmp_path / "fresh.sigapp"):
        user.choose("Library", "New Library…")
    assert "Begin with a writer" in user.text()
    with user.answering(tmp_path / "copy.sigapp"):
        user.choose("Library", "Open Library…")
    assert (user.bench.path.name, user.session.writer_name) == ("copy.sigapp", "Ada")


def test_a_file_that_is_no_library_is_refused_and_the_open_one_stays(user, scans):
    with user.answering(scans / "broken.png"):
        user.choose("Library", "Open Library…")
    assert "broken.png" in user.window.view.banner.text()
    assert "6 references in use" in user.text()


def test_a_view_and_the_specimen_sheet_are_saved(user, tmp_path):
    with user.answering(tmp_path / "view.png"):
        user.choose("File", "Export View as Picture…")
    assert QImage(str(tmp_path / "view.png")).size() == user.workspace.size() * 2
    with user.answering(tmp_path / "sheet.pdf"):
        user.choose("File", "Save a Blank Specimen Sheet…")
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")


def test_closing_during_a_batch_leaves_the_library_whole(user, scans):
    user.press("Ctrl+4")
    user.drop(*[scans / "genuine.png"] * 2000, settle=False)
    user.window.close()
    assert user.window.release()
    with Workbench(user.bench.path) as bench:
        assert bench.check().problems == ()
        assert len(bench.examinations.history()) < 2000


def test_a_backup_is_restored_and_shown(user, tmp_path):
    user.bench.backup(tmp_path / "backup.sigapp")
    user.bench.writers.rename("Bo", "Renamed")
    with user.answering(tmp_path / "backup.sigapp"):
        user.choose("Library", "Restore a Backup…")
    assert "is sound, and holds 2 writers" in user.text()
    user.click("Restore")
    assert "is kept as" in user.text()
    user.click("Close")
    assert [writer.name for writer in user.bench.writers.search()] == ["Ada", "Bo"]
    assert user.window.view.isEnabled()
