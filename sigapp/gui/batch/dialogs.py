"""Accepting items together, and editing the reasons."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.widgets.basic import form, label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.table import Table
from sigapp.library.entries import Action
from sigapp.words import counted
from sigapp.workbench.entry import Entry
from sigapp.workbench.queue import Queue, Reasons


class AcceptDialog(Dialog):
    """Pays only what it has listed."""

    def __init__(self, parent: QWidget, queue: Queue, done: Callable[[list[Entry]], None]) -> None:
        self._queue, self._done = queue, done
        self._listed: list[Entry] = []
        self.limit = QLineEdit(placeholderText="Such as 500 or €1.250,00")
        self._table = Table("Items", {"Amount": 120, "Writer or account": 200, "File": 150})
        self._outcome = label(role="muted", wrap=True)
        rule = label(
            "Pays every item that the machine takes for genuine, with no flag, whose amount is "
            "plainly under the limit. All others wait for you.",
            wrap=True,
        )
        parts = rule, form(("&Limit", self.limit)), self._table, self._outcome
        super().__init__(parent, "Accept Together", *parts, width=560, height=460)
        self._listing = Job(self)
        self._listing.failed.connect(self._outcome.setText)
        self._typed = QTimer(self, singleShot=True, interval=250)
        self._typed.timeout.connect(self._look_up)
        self.offer("Pay", self._pay)
        self.limit.textChanged.connect(self._limit_changed)
        self._show([])

    def _limit_changed(self) -> None:
        self._listing.cancel()
        self._show([])
        self._typed.start()

    def _look_up(self) -> None:
        def found(entries: list[Entry]) -> None:
            self._show(entries)
            self._outcome.setText(f"{counted(len(entries), 'item')} can be paid.")

        if limit := self.limit.text().strip():
            self._listing.start(lambda _: self._queue.acceptable(limit), found)

    def _show(self, entries: list[Entry]) -> None:
        self._listed = entries
        self._outcome.clear()
        self._table.clear()
        for entry in entries:
            self._table.add([entry.amount.text, entry.signer, entry.slip.label])
        self.accept_button.setEnabled(bool(entries))

    def _pay(self) -> None:
        limit, items = self.limit.text().strip(), [entry.id for entry in self._listed]
        self.run(lambda _: self._queue.accept(limit, items), self._done, "Paying")


def edit_reasons(parent: QWidget, queue: Queue, reasons: Reasons, done: Callable[[], None]) -> None:
    fields = {kind: QPlainTextEdit(tabChangesFocus=True) for kind in Action}
    for kind, field in fields.items():
        field.setPlainText("\n".join(text for one, text in reasons if one == kind))

    def save() -> None:
        typed = [
            (k, line) for k, field in fields.items() for line in field.toPlainText().split("\n")
        ]
        dialog.run(lambda _: queue.set_reasons(typed), lambda _: done())

    advice = label("One on each line. The first of each is given by the key P, R or F.", "muted")
    boxes = form(*((kind.capitalize(), field) for kind, field in fields.items()))
    dialog = Dialog(parent, "Reasons", advice, boxes, width=500, height=440)
    dialog.offer("Save", save)
    dialog.open()
