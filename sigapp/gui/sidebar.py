"""The list of writers."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sigapp.errors import InputError
from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.theme import icon, theme
from sigapp.gui.widgets.basic import column, label, named, row, search_field, tool_button
from sigapp.gui.widgets.tiles import Index, draw_line
from sigapp.gui.writer_commands import WriterCommands
from sigapp.library.records import WriterRecord
from sigapp.progress import Progress
from sigapp.words import counted


def describe(writer: WriterRecord) -> str:
    marks = {"synthetic": writer.synthetic, "archived": writer.archived, "on hold": writer.on_hold}
    return " · ".join([counted(writer.references, "reference"), *filter(marks.get, marks)])


class Sidebar(QFrame):
    chosen = Signal(object)  # the chosen writer's fresh record, or None
    listed = Signal(bool)  # whether the library has any writer at all

    def __init__(self, session: Session, created: Callable[[str], object]) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self.setMinimumWidth(190)
        self.writers: list[WriterRecord] = []
        self._session = session
        self._first_listing = True
        self._job = Job(self)
        self._job.failed.connect(session.failed)
        self.commands = WriterCommands(self, session, created)
        self.search = search_field("Search writers", self.reload)
        self.search.returnPressed.connect(self._choose_first)
        self.archived = QCheckBox("Show archived")
        self.archived.toggled.connect(self.reload)
        self._count = label(role="muted")
        self._names = QStringListModel(self)
        self.list = named(QListView(uniformItemSizes=True), "Writers")
        self.list.setProperty("role", "bare")
        self.list.setModel(self._names)
        self.list.setItemDelegate(_WriterDelegate(self))
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions(self.commands.on_writer)
        self.list.selectionModel().selectionChanged.connect(self._selection_changed)
        heading = row(
            label("Writers", "heading"), self._count, None, tool_button(self.commands.new)
        )
        layout = column(heading, self.search, self.list, self.archived)
        layout.setContentsMargins(10, 8, 10, 10)
        self.setLayout(layout)
        session.writers_changed.connect(self.reload)
        session.writer_changed.connect(self._follow_session)
        self.reload()

    def reload(self) -> None:
        text, archived = self.search.text().strip(), self.archived.isChecked()
        writers, name = self._session.workbench.writers, self._session.writer_name

        def load(_: Progress) -> tuple[list[WriterRecord], WriterRecord | None, bool]:
            found = writers.search(text, archived=archived)
            try:
                current = writers.get(name) if name else None
            except InputError:  # erased or renamed by another program
                current = None
            return found, current, bool(found or current or writers.search(archived=True))

        self._job.start(load, lambda loaded: self._present(*loaded))

    def _present(self, found: list[WriterRecord], current: WriterRecord | None, any_: bool) -> None:
        self.writers, names = found, [writer.name for writer in found]
        if names != self._names.stringList():  # or else the list would lose its place
            self._names.setStringList(names)
        self.list.viewport().update()
        self._count.setText(f"{len(found):,}")
        if self._first_listing and found and current is None:
            current = found[0]
        self._first_listing = False
        self._session.choose_writer(current.name if current else None)
        self._highlight()
        self._announce(current)
        self.listed.emit(any_)

    def _follow_session(self) -> None:
        writer = self._highlight()
        self._announce(writer)
        if self._session.writer_name and (writer is None or self._job.busy):
            self.reload()

    def _highlight(self) -> WriterRecord | None:
        name = self._session.writer_name
        place = next((n for n, writer in enumerate(self.writers) if writer.name == name), None)
        self.list.setCurrentIndex(QModelIndex() if place is None else self._names.index(place))
        return None if place is None else self.writers[place]

    def _announce(self, writer: WriterRecord | None) -> None:
        self.commands.aim_at(writer)
        self.chosen.emit(writer)

    def _selection_changed(self) -> None:
        for index in self.list.selectedIndexes():
            self._session.choose_writer(self.writers[index.row()].name)

    def _choose_first(self) -> None:
        if self.writers and not self._job.busy:
            self._session.choose_writer(self.writers[0].name)
            self.list.setFocus()


class _WriterDelegate(QStyledItemDelegate):
    def __init__(self, sidebar: Sidebar) -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        writer, colours = self._sidebar.writers[index.row()], theme.colours
        area, line = option.rect.adjusted(1, 1, -1, -1), option.fontMetrics.height()
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if focused else "transparent"))
        painter.setBrush(QColor(colours.selection if selected else "transparent"))
        painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        text = QRect(area.left() + 9, area.top() + 6, area.width() - 18, line)
        draw_line(painter, text.translated(0, line), describe(writer), colours.muted)
        if writer.on_hold:
            icon("lock", colours.muted).paint(painter, text.right() - 14, text.top(), 15, 15)
            text.adjust(0, 0, -18, 0)
        draw_line(painter, text, writer.name, colours.muted if writer.archived else colours.text)
        painter.restore()
