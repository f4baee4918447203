"""Asking before a writer or a case is erased."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sigapp.gui.widgets.basic import label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.library.records import Erasure


def confirm_erasure(
    parent: QWidget,
    title: str,
    erasure: Erasure,
    erase: Callable[[], object],
    erased: Callable[[], object],
) -> None:
    dialog = Dialog(
        parent,
        title,
        label("Erase for good? This cannot be undone.", "heading"),
        label(erasure.summary, wrap=True),
        label("Backups, exports and reports made earlier are not touched.", "muted", wrap=True),
    )
    dialog.offer("Erase", lambda: dialog.run(lambda _: erase(), lambda _: erased(), "Erasing"))
    dialog.accept_button.setProperty("role", "danger")
    dialog.dismiss_button.setDefault(True)  # a stray Enter must not erase anything
    dialog.dismiss_button.setFocus()
    dialog.open()
