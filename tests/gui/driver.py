"""Uses the window as a person does: by what is on show, with the mouse and the keyboard."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QMessageBox,
    QTabBar,
)

from sigapp.gui import jobs
from sigapp.gui.window import MainWindow
from sigapp.workbench import Workbench

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 300  # seconds; a first run compiles the kernels


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        assert time.monotonic() < deadline
        time.sleep(0.003)


class Driver:
    def __init__(self, library, demo_folder=None):
        self.window = MainWindow(Workbench(library), demo_folder)
        self.window.resize(1366, 730)
        self.window.view.show_sidebar(True)  # the off-screen display is narrow
        self.window.show()
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        while dialog := QApplication.activeModalWidget():
            dialog.done(0)
        self.window.close()
        jobs.stop_all(PATIENCE)
        self.window.release()
        self.window.deleteLater()
        wait_until(jobs.idle)

    @property
    def session(self):
        return self.window.view.session

    @property
    def bench(self):
        return self.session.workbench

    @property
    def workspace(self):
        return self.window.view.workspace

    @property
    def front(self):
        return QApplication.activeModalWidget() or self.window

    def settle(self):
        wait_until(jobs.idle)
        if not self.front.isActiveWindow():  # there is no window manager to do it
            self.front.activateWindow()
            wait_until(lambda: self.front.isActiveWindow() and jobs.idle())

    def text(self):
        """Everything that can be read in the foremost window."""
        lines = [one.text() for one in self._shown(QLabel)]
        for view in self._shown(QAbstractItemView):
            lines += [" | ".join(cells) for cells in rows_of(view)]
        return "\n".join(lines)

    def button(self, text):
        def names(one):
            return one.text().replace("&", "").rstrip("…"), one.accessibleName()

        return next(one for one in self._shown(QAbstractButton) if text in names(one))

    def click(self, text, settle=True):
        button = self.button(text)
        assert button.isEnabled()
        QTest.mouseClick(button, LEFT, pos=QPoint(9, button.height() // 2))
        if settle:
            self.settle()

    def click_tab(self, text):
        for bar in self._shown(QTabBar):
            for place in range(bar.count()):
                if bar.tabText(place).startswith(text):
                    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
                    return self.settle()
        raise LookupError(text)

    def click_row(self, view, row):
        centre = view.visualRect(view.model().index(row, 0)).center()
        QTest.mouseClick(view.viewport(), LEFT, pos=centre)
        self.settle()

    def choose(self, menu_title, text):
        """Pick an entry from the menu bar."""
        bar = self.window.menuBar()
        heading = next(one for one in bar.actions() if one.iconText() == menu_title)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(heading).center())
        menu = QApplication.activePopupWidget()
        entry = next(one for one in menu.actions() if one.iconText() == text.rstrip("…"))
        assert entry.isEnabled()
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
        self.settle()

    def press(self, keys, settle=True):
        QTest.keySequence(self.front.focusWidget() or self.front, QKeySequence(keys))
        if settle:
            self.settle()

    def fill(self, name, text):
        field = next(one for one in self._shown(QLineEdit) if one.accessibleName() == name)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        self.settle()

    def pick(self, name, text):
        """Choose from a drop-down list, by its arrow keys."""
        box = next(one for one in self._shown(QComboBox) if one.accessibleName() == name)
        box.setFocus()
        QTest.keyClick(box, Qt.Key.Key_Home)
        for _ in range(box.findText(text, Qt.MatchFlag.MatchStartsWith)):
            QTest.keyClick(box, Qt.Key.Key_Down)
        assert box.currentText().startswith(text)
        self.settle()

    def give_opinion(self, grade, reasons=""):
        self.pick("Opinion", grade)
        QTest.keyClicks(self.workspace.findings.opinion.reasons, reasons)
        self.click(self.workspace.findings.opinion.record_button.text())

    def drag(self, widget, *points):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        self.settle()

    def drop(self, *paths, settle=True):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        details = Qt.DropAction.CopyAction, content, LEFT, PLAIN
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(600, 300), *details))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(600, 300), *details))
        if settle:
            self.settle()

    @contextmanager
    def answering(self, path):
        """Give this path to the file dialog that the block opens."""

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog and (field := dialog.findChild(QLineEdit, "fileNameEdit")):
                asked.append(dialog.windowTitle())
                field.setText(str(path))
                QTimer.singleShot(0, dialog, dialog.accept)
            elif asked and isinstance(dialog, QMessageBox):
                dialog.reject()
                dialog.parent().reject()

        asked = []
        timer = QTimer(interval=5)
        timer.timeout.connect(answer)
        timer.start()
        yield
        timer.stop()
        assert asked, "no file was asked for"

    def examine(self, path):
        self.press("Ctrl+2")
        self.drop(path)
        self.click("Examine")

    def switch_blind_mode(self):
        self.press("Ctrl+,")
        self.click("Blind mode: hide each result until I record my own opinion")
        self.click("Save")

    def _shown(self, kind):
        return [one for one in self.front.findChildren(kind) if one.isVisible()]


def rows_of(view):
    """The text of the cells that are not hidden."""
    model = view.model()
    if view.inherits("QHeaderView"):
        return []
    columns = [0]
    if view.inherits("QTreeView"):
        columns = [n for n in range(model.columnCount()) if not view.isColumnHidden(n)]
    return [[model.index(row, n).data() or "" for n in columns] for row in range(model.rowCount())]
