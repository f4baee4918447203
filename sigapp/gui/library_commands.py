"""Checking and backing up the library, its audit log, and the specimen sheet."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sigapp.gui.jobs import in_handfuls
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.table import Table
from sigapp.gui.words import local_time
from sigapp.gui.writer_commands import LIBRARY_KINDS
from sigapp.library.records import Inspection, LogEntry
from sigapp.progress import Progress
from sigapp.words import counted
from sigapp.workbench import Workbench
lazy from sigapp.workbench.specimen_sheet import write_specimen_sheet

_PROBLEMS_SHOWN = 10
_LOG_ENTRIES_SHOWN = 2000


def check(parent: QWidget, bench: Workbench) -> None:
    _tell(parent, "Check Library", "Checking", lambda progress: _describe(bench.check(progress)))


def self_test(parent: QWidget, bench: Workbench) -> None:
    def work(progress: Progress) -> str:
        test, failures, record = bench.selftests.run(progress=progress)
        return "\n".join([test.statement, *failures[:_PROBLEMS_SHOWN], f"Its record is {record}."])

    _tell(parent, "Self-Test", "Testing", work)


def back_up(parent: QWidget, bench: Workbench) -> None:
    def work(path: Path, progress: Progress) -> str:
        bench.backup(path, progress, overwrite=True)
        return f"The library is backed up as {path}."

    name = f"{bench.path.stem} {date.today()}.sigapp"
    if path := files.ask_destination(parent, "Back Up Library", name, LIBRARY_KINDS):
        _tell(parent, "Back Up Library", "Copying", lambda progress: work(path, progress))


def save_specimen_sheet(parent: QWidget, bench: Workbench) -> None:
    def work(path: Path) -> str:
        write_specimen_sheet(path, library=bench.path, overwrite=True)
        return (
            f"The sheet is saved as {path}. Print it, have the writer sign in each box, and drop "
            "the scan on Enroll."
        )

    if path := files.ask_destination(parent, "Specimen Sheet", "Specimen sheet.pdf", "PDF (*.pdf)"):
        _tell(parent, "Specimen Sheet", "Saving", lambda _: work(path))


def show_log(parent: QWidget, bench: Workbench) -> None:
    table = Table(
        "Audit log", {"No.": 60, "Time": 140, "Who": 130, "Action": 290, "Writer no.": 80}
    )
    note = label(f"The latest entries, up to {_LOG_ENTRIES_SHOWN:,}.", "muted")
    dialog = Dialog(parent, "Audit Log", note, table, width=780, height=520)

    def append(entries: Sequence[LogEntry]) -> None:
        for entry in entries:
            time, writer = local_time(entry.time), str(entry.writer_id or "")
            table.add([str(entry.number), time, entry.actor, entry.action, writer])

    dialog.job.stream(lambda _: in_handfuls(bench.log(_LOG_ENTRIES_SHOWN)), append)
    dialog.open()


def _tell(parent: QWidget, title: str, activity: str, work: Callable[[Progress], str]) -> None:
    """Do the work in a dialog that then shows its outcome. Closing it cancels."""
    outcome = label(wrap=True)
    outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    dialog = Dialog(parent, title, outcome, width=560)
    dialog.dismiss_button.setDefault(True)
    dialog.job.start(work, outcome.setText, activity)
    dialog.open()


def _describe(inspection: Inspection) -> str:
    if problems := inspection.problems:
        found = f"The check found {counted(len(problems), 'problem')}:"
        return "\n".join([found, *problems[:_PROBLEMS_SHOWN]])
    return (
        f"The library is intact: {counted(inspection.documents, 'document')} and the audit log "
        "match their hashes.\n\nKept somewhere else, this hash vouches for the log up to entry "
        f"{inspection.entries:,}:\n{inspection.head}"
    )
