"""Every workspace on a 1920 x 1080 screen at 200%, and by keyboard alone."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLineEdit,
    QTreeView,
    QWidget,
)

from sigapp.library.records import Filing

PLACES = (
    *("Enroll", "Batch", "Evaluate", "Cases", "Report", "Examine", "Compare", "Worksheet"),
    *("Measure", "Chart", "Engines", "History", "Retinas", "Radon"),
)
CONTROLS = QAbstractButton | QComboBox | QLineEdit | QTreeView


def reached_by_tab(window):
    seen = []
    while window.focusWidget() not in seen[1:]:
        seen.append(window.focusWidget())
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
    return seen


def test_every_place_fits_and_its_controls_can_be_reached(user, scans):
    window, filing = user.window, Filing("7", "Q1")
    record = user.bench.examinations.examine("Ada", scans / "stranger.png", filing=filing).record
    user.session.examination_requested.emit(record)
    window.view.show_sidebar(False)
    user.settle()
    for place in PLACES:
        user.click_tab(place)
        reached = reached_by_tab(window)
        missed = [
            one.accessibleName() or one
            for one in user.workspace.findChildren(QWidget)
            if isinstance(one, CONTROLS) and one.isVisible() and one.isEnabled()
            if one not in reached and not stands_in(one)
        ]
        assert (place, missed) == (place, [])
    least = window.minimumSizeHint()
    assert least.width() <= 960
    assert least.height() <= 500


def stands_in(widget):
    """Part of another control, or one of a group through which the arrows move."""
    inner = widget.parent().inherits("QAbstractSpinBox") or widget.parent().inherits("QTabBar")
    grouped = isinstance(widget, QAbstractButton) and widget.group()
    return inner or grouped or isinstance(widget.parent(), QLineEdit)
