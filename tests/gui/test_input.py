import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPointingDevice, QTabletEvent
from PySide6.QtWidgets import QApplication

from sigapp.gui.widgets.pad import Pad
from tests.gui.driver import LEFT, PLAIN

COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


def test_only_the_tip_of_a_stylus_draws(qtbot):
    qtbot.addWidget(pad := Pad())
    press, move, release = QEvent.TabletPress, QEvent.TabletMove, QEvent.TabletRelease
    barrel, none = Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
    in_the_air = [(press, barrel), (move, none), (release, barrel)]
    steps = [*in_the_air, (press, LEFT), *in_the_air, (move, none), (release, LEFT), (move, none)]
    for x, (kind, button) in enumerate(steps):
        place, device = QPointF(x, 9), QPointingDevice.primaryPointingDevice()
        state = 0.5, 0, 0, 0, 0, 0, PLAIN, button, button
        pad.tabletEvent(QTabletEvent(kind, device, place, place, *state))
    assert [[point.x() for point in stroke] for stroke in pad.strokes] == [[3, 5, 7]]


@pytest.mark.parametrize(("offered", "taken"), [(COPY | MOVE, True), (MOVE, False)])
def test_a_dropped_file_is_never_moved(newcomer, tmp_path, offered, taken):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(tmp_path / "scan.png"))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(600, 300), offered, content, LEFT, Qt.KeyboardModifier.ShiftModifier)
        assert event.proposedAction() == MOVE
        QApplication.sendEvent(newcomer.window, event)
        assert event.isAccepted() == taken
        assert event.dropAction() == COPY or not taken
    newcomer.settle()
