"""Putting a backup in the library's place."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.writer_commands import LIBRARY_KINDS
from sigapp.library.restoring import CheckedBackup, check_backup, restore

_TITLE = "Restore a Backup"


def restore_dialog(
    parent: QWidget | None, library: Path, let_go: Callable[[], object] = lambda: None
) -> Dialog | None:
    """Asks for the backup and checks it. Only once the user agrees is `let_go` of the library."""
    backup = files.ask_file(parent, _TITLE, LIBRARY_KINDS)
    if backup is None:
        return None
    message = label(wrap=True)
    dialog = Dialog(parent, _TITLE, message, width=560)

    def offer(checked: CheckedBackup) -> None:
        message.setText(f"{checked.summary}\n\nIt will replace {library}, which is kept beside it.")
        dialog.offer("Restore", lambda: begin(checked))

    def begin(checked: CheckedBackup) -> None:
        let_go()
        dialog.banner.clear()
        dialog.job.start(lambda progress: restore(checked, progress).summary, finish, "Restoring")

    def finish(summary: str) -> None:
        message.setText(summary)
        dialog.accept_button.hide()
        dialog.dismiss_button.setText("Close")

    dialog.job.start(lambda progress: check_backup(library, backup, progress), offer, "Checking")
    return dialog
