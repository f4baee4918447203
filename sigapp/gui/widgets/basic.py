"""Labels, buttons and layouts in the application's style."""

import html
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sigapp.gui.theme import set_icon

Part = QWidget | QLayout | None  # None is a stretching gap
TextRole = Literal["", "title", "heading", "muted", "warning"]
TEXT_BESIDE_ICON = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


def label(text: str = "", role: TextRole = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup. Use it for every label."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    widget.setText(text)
    return widget


def plain_tip(text: str) -> str:
    """Users' text made safe for a tool tip, which Qt would read as markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


class ElidedLabel(QLabel):
    """One line of users' text, shortened in the middle to fit."""

    def __init__(self, role: TextRole = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideMiddle, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def named[Named: QWidget](widget: Named, name: str) -> Named:
    """Give a widget the name by which screen readers announce it."""
    widget.setAccessibleName(name)
    return widget


def button(
    text: str, clicked: Callable[[], object], icon: str = "", *, primary: bool = False
) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("role", "primary" if primary else "")
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: clicked())
    if icon:
        set_icon(widget, icon)
    return widget


def action(
    owner: QWidget,
    text: str,
    triggered: Callable[[], object],
    icon: str = "",
    shortcut: str | QKeySequence.StandardKey = "",
) -> QAction:
    """An action whose shortcut works while `owner` is on show."""
    result = QAction(text, owner)
    result.setShortcut(QKeySequence(shortcut))
    keys = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    result.setToolTip(f"{result.iconText()} ({keys})" if keys else result.iconText())
    result.triggered.connect(lambda: triggered())
    if icon:
        set_icon(result, icon)
    owner.addAction(result)
    return result


def tool_button(source: QAction, *, with_text: bool = False) -> QToolButton:
    widget = named(QToolButton(), source.iconText())
    widget.setDefaultAction(source)
    widget.setIconSize(QSize(18, 18))
    if with_text:
        widget.setToolButtonStyle(TEXT_BESIDE_ICON)
    return widget


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    """Labelled fields. An ampersand in a label marks its Alt key."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(8)
    for text, field in fields:
        layout.addRow(text, named(field, text.replace("&", "")))
    return layout


class _Chooser(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change an answer


def chooser() -> QComboBox:
    """A drop-down list that its longest entry does not widen."""
    widget = _Chooser(minimumContentsLength=8, maxVisibleItems=15)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget


def say(widget: QLabel, text: str) -> None:
    """Without a text, the label takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


def show_text(field: QLineEdit, text: str) -> None:
    """Leaves the cursor alone if the user has just typed this."""
    if field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)


def search_field(name: str, changed: Callable[[], object]) -> QLineEdit:
    field = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
    set_icon(field.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition), "search")
    field.textChanged.connect(lambda: changed())
    return field


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def stack(*pages: QWidget) -> QStackedWidget:
    widget = QStackedWidget()
    for page in pages:
        widget.addWidget(page)
    return widget


def splitter(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Parts with their first sizes. The largest takes any spare room; `name` is for memory."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setObjectName(name)
    widget.setChildrenCollapsible(False)
    widget.setHandleWidth(10)
    sizes = [size for _, size in parts]
    for part, _ in parts:
        widget.addWidget(part)
    widget.setStretchFactor(sizes.index(max(sizes)), 1)
    widget.setSizes(sizes)
    return widget


def row(*parts: Part, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing)


def column(*parts: Part, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing)


def holder(layout: QLayout) -> QWidget:
    """A layout as a widget, to go in a splitter or a stack, or to be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*parts: Part, title: str = "") -> QFrame:
    """A raised panel with its parts one above another."""
    frame = QFrame()
    frame.setProperty("role", "card")
    layout = column(*([label(title, "heading")] if title else []), *parts)
    layout.setContentsMargins(12, 10, 12, 12)
    frame.setLayout(layout)
    return frame


def _fill[Layout: QBoxLayout](layout: Layout, parts: tuple[Part, ...], spacing: int) -> Layout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
