"""The keys and buttons that decide an item, each with its reason."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from sigapp.gui.widgets.basic import action, button, plain_tip, row
from sigapp.library.entries import Action
from sigapp.workbench.queue import Reasons

_KEYS = {Action.PAY: "P", Action.RETURN: "R", Action.REFER: "F"}


class DecisionKeys(QWidget):
    """A letter decides with the usual reason, and a digit with any of the first nine."""

    def __init__(
        self, owner: QWidget, decide: Callable[[Action, str], None], edit: Callable[[], None]
    ) -> None:
        super().__init__()
        self.reasons: Reasons = ()
        self.allowed = False  # the buttons stay enabled, as disabling one would move the focus
        self._decide, self._edit = decide, edit
        self._buttons = {
            kind: button(f"{kind.capitalize()} ({key})", partial(self._usual, kind))
            for kind, key in _KEYS.items()
        }
        self._keys = [
            action(owner, kind.capitalize(), partial(self._usual, kind), shortcut=key)
            for kind, key in _KEYS.items()
        ]
        self._digits = [
            action(owner, f"Reason {place + 1}", partial(self._listed, place), "", str(place + 1))
            for place in range(9)
        ]
        for key in (*self._keys, *self._digits):
            key.setAutoRepeat(False)  # a key that is held down must not pay the whole queue
        self._menu = QMenu(self)
        self._more = QPushButton("With a Reason (1–9)")
        self._more.setMenu(self._menu)
        self.setLayout(row(*self._buttons.values(), self._more))

    def offer(self, reasons: Reasons) -> None:
        if reasons == self.reasons and not self._menu.isEmpty():
            return
        self.reasons = reasons
        self._menu.clear()
        for place, (kind, text) in enumerate(reasons):
            title = f"{kind.capitalize()}: {text.replace('&', '&&')}"
            entry = QAction(f"{title}\t{place + 1}" if place < 9 else title, self._menu)
            entry.triggered.connect(lambda _=False, place=place: self._listed(place))
            self._menu.addAction(entry)
        self._menu.addSeparator()
        self._menu.addAction("Edit Reasons…", self._edit)
        for kind, widget in self._buttons.items():
            widget.setToolTip(plain_tip(self._usual_reason(kind)))

    def _usual_reason(self, kind: Action) -> str:
        return next((text for one, text in self.reasons if one == kind), "")

    def _usual(self, kind: Action) -> None:
        if self.allowed:
            self._decide(kind, self._usual_reason(kind))

    def _listed(self, place: int) -> None:
        if self.allowed and place < len(self.reasons):
            self._decide(*self.reasons[place])
