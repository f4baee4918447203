"""The process around the window: start-up, signals, uncaught errors and shutting down."""

import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from sigapp.errors import InputError
from sigapp.gui import memory
from sigapp.gui.jobs import Job, explain
from sigapp.gui.theme import theme
from sigapp.gui.warm_up import warm_up
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import label
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.window import MainWindow
from sigapp.gui.writer_commands import LIBRARY_KINDS
from sigapp.workbench import Workbench

# Qt calls into Python many times a frame, and each call waits this long for a busy thread.
_SWITCH_INTERVAL = 0.0005
_HOUSEKEEPING_MS = 200


def run(library_path: Path | None, demo_folder: Path | None) -> int:
    application = create_application()
    bench = _open_library(library_path)
    if bench is None:
        return 1
    window = MainWindow(bench, demo_folder)
    sys.excepthook = lambda kind, error, trace: window.show_error(explain(error))
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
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


def _open_library(path: Path | None) -> Workbench | None:
    """Someone who started from a desktop icon has no terminal in which to read the refusal."""
    while True:
        try:
            return Workbench(path)
        except InputError as error:
            print(error, file=sys.stderr)
            dialog = Dialog(None, "sigapp", label(str(error), wrap=True))
            dialog.offer("Open Another Library…", dialog.accept)
            path = files.ask_file(None, "Open Library", LIBRARY_KINDS) if dialog.exec() else None
            if path is None:
                return None
