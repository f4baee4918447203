"""Errors, progress and empty states, shown in place."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QListWidget, QProgressBar, QSizePolicy, QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.theme import icon, theme
from sigapp.gui.widgets.basic import action, button, column, label, named, row, tool_button
from sigapp.words import without_folders


class Glyph(QWidget):
    """An icon on its own. `colour` names a field of the theme's colours."""

    def __init__(self, name: str, colour: str = "muted", size: int = 18) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.change(name, colour)

    def change(self, name: str, colour: str) -> None:
        self._name, self._colour = name, colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icon(self._name, getattr(theme.colours, self._colour)).paint(painter, self.rect())


class Banner(QFrame):
    """A message that stays until it is dismissed or replaced."""

    def __init__(self) -> None:
        super().__init__()
        self._glyph = Glyph("warning")
        self._message = named(label(wrap=True), "Message")
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        dismiss = tool_button(action(self, "Dismiss", self.clear, "close"))
        self._problems = named(QListWidget(), "Problems")
        self._problems.setWordWrap(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._problems.setProperty("role", "bare")
        self._problems.setFixedHeight(3 * self.fontMetrics().height() + 12)
        layout = row(self._glyph, column(self._message, self._problems, spacing=2), dismiss)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self._message.text()

    def show_error(self, message: str) -> None:
        self._glyph.change("warning", "warning")
        self._present(message, "banner")

    def show_problems(self, problems: Sequence[str]) -> None:
        """However many there are, they take the same room."""
        brief = [without_folders(problem) for problem in problems]
        self.show_error(brief[0] if len(brief) == 1 else f"{len(brief):,} could not be used:")
        self._problems.addItems(brief)
        self._problems.setVisible(len(brief) > 1)

    def show_notice(self, message: str) -> None:
        self._glyph.change("info", "accent")
        self._present(message, "notice")

    def clear(self) -> None:
        self._message.clear()
        self.hide()

    def _present(self, message: str, role: str) -> None:
        self._problems.clear()
        self._problems.hide()
        self._message.setText(message)
        self._message.setAccessibleDescription(message)
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()


class ProgressStrip(QWidget):
    """What the followed jobs are doing, with Cancel. Work that ends quickly never shows it."""

    def __init__(self) -> None:
        super().__init__()
        self._busy: set[Job] = set()
        self._activity = label(role="muted")
        self._bar = named(QProgressBar(), "Progress")
        self._bar.setTextVisible(False)
        self.cancel_button = button("Cancel", self.cancel)
        self._delay = QTimer(self, singleShot=True, interval=250)
        self._delay.timeout.connect(self.show)
        self.setLayout(row(self._activity, self._bar, self.cancel_button, spacing=12))
        self.hide()

    def follow(self, job: Job) -> None:
        job.progressed.connect(self._advance)
        job.busy_changed.connect(partial(self._set_busy, job))

    def cancel(self) -> None:
        for job in list(self._busy):
            job.cancel()

    def _advance(self, activity: str, done: int, total: int) -> None:
        text = activity or "Working"
        self._activity.setText(f"{text}: {done:,} of {total:,}" if total > 1 else f"{text}…")
        self._bar.setRange(0, total if total > 1 else 0)
        self._bar.setValue(done)

    def _set_busy(self, job: Job, busy: bool) -> None:
        (self._busy.add if busy else self._busy.discard)(job)
        if not self._busy:
            self._delay.stop()
            self.hide()
        elif not self._delay.isActive():
            self._delay.start()


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, glyph: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title = label(role="title", wrap=True)
        self._text = label(role="muted", wrap=True)
        for line in (self.title, self._text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            line.setFixedWidth(480)
        middle = column(
            None,
            row(None, Glyph(glyph, size=56), None),
            self.title,
            self._text,
            row(None, *buttons, None),
            None,
            spacing=14,
        )
        self.setLayout(row(None, middle, None))
        self.say(title, text)

    def say(self, title: str, text: str) -> None:
        self.title.setText(title)
        self._text.setText(text)
