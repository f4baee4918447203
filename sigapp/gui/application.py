"""The process around the window: start-up, signals, uncaught errors and shutting down."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from sigapp.assets import resource
from sigapp.errors import InputError
from sigapp.gui import memory
from sigapp.gui.jobs import Job, explain
from sigapp.gui.restoring import restore_dialog
from sigapp.gui.theme import icon, theme
from sigapp.gui.warm_up import warm_up
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.window import MainWindow
from sigapp.gui.writer_commands import LIBRARY_KINDS
from sigapp.workbench import Workbench, library_path

# Qt calls into Python many times a frame, and each call waits this long for a busy thread.
_SWITCH_INTERVAL = 0.0005
_HOUSEKEEPING_MS = 200
_RESTORE = 2  # a dialog's answer, after Qt's own two


def run(library: Path | None, demo_folder: Path | None) -> int:
    application = create_application()
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    bench = _open_library(library)
    if bench is None:
        return 1
    window = MainWindow(bench, demo_folder)
    sys.excepthook = lambda kind, error, trace: window.show_error(explain(error))
    window.show()
    start_warm_up(window)
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    if not window.release():
        os._exit(status)  # a compiler cannot be interrupted; the library rolls back what is open
    return status


def create_application() -> QApplication:
    application = QApplication(["sigapp"])
    application.setDesktopFileName("sigapp")
    theme.apply(memory.recall_appearance())
    sys.setswitchinterval(_SWITCH_INTERVAL)
    collect_garbage_on_this_thread(application)
    return application


def collect_garbage_on_this_thread(owner: QObject) -> None:
    """A widget freed on a job's thread would crash Qt. The timer also lets Ctrl-C be noticed."""

    def collect() -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        if counts[0] > limits[0]:
            gc.collect(max(age for age in range(3) if counts[age] > limits[age]))

    gc.disable()
    timer = QTimer(owner, interval=_HOUSEKEEPING_MS)
    timer.timeout.connect(collect)
    timer.start()


def start_warm_up(window: MainWindow) -> None:
    def finish() -> None:
        window.activity.clear()
        gc.freeze()  # modules and compiled code stay for good, and would slow every collection

    job = Job(window)
    job.progressed.connect(lambda activity, *_: window.activity.setText(activity))
    job.failed.connect(window.show_error)
    job.ended.connect(finish)
    job.start(warm_up, lambda _: None)
    # One at a time now, or they would be a fifth of the wait on first visiting a workspace.
    names = [file.stem for file in resource("icons").glob("*.svg")]
    Job(window).stream(lambda _: names, lambda name: icon(name, theme.colours.text))


def _open_library(named: Path | None) -> Workbench | None:
    """Someone who started from a desktop icon has no terminal in which to read the refusal."""
    path: Path | None = library_path(named)
    while path:
        try:
            return Workbench(path)
        except InputError as error:
            print(error, file=sys.stderr)
            path = _way_out(path, str(error))
    return None


def _way_out(path: Path, problem: str) -> Path | None:
    """The library to try next."""
    dialog = Dialog(None, "sigapp", label(problem, wrap=True))
    dialog.offer("Restore a Backup…", lambda: dialog.done(_RESTORE))
    dialog.offer("Open Another Library…", dialog.accept)
    answer = dialog.exec()
    if answer != _RESTORE:
        return files.ask_file(None, "Open Library", LIBRARY_KINDS) if answer else None
    if restoring := restore_dialog(None, path):
        restoring.exec()
    return path
