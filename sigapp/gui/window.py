"""The main window: it shows one library at a time."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QImage,
)
from PySide6.QtWidgets import QMainWindow

from sigapp.assets import resource
from sigapp.gui import jobs, memory, workspaces
from sigapp.gui.library_view import LibraryView
from sigapp.gui.menus import Menus
from sigapp.gui.restoring import restore_dialog
from sigapp.gui.session import Session
from sigapp.gui.settings_dialog import SettingsDialog
from sigapp.gui.theme import theme
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import button, label
from sigapp.gui.widgets.feedback import ProgressStrip
from sigapp.gui.writer_commands import LIBRARY_KINDS
from sigapp.progress import Progress
from sigapp.workbench import Workbench, library_path
lazy from sigapp.workbench.demo import fill_demo

_MESSAGE_MS = 8000


class MainWindow(QMainWindow):
    """It takes over the workbench. `release` closes it, once the window has closed."""

    def __init__(self, bench: Workbench, demo_folder: Path | None = None) -> None:
        super().__init__()
        theme.apply(memory.recall_appearance())
        self.setWindowIcon(QIcon(str(resource("icons", "sigapp.svg"))))
        self.setAcceptDrops(True)
        self._home = library_path() if demo_folder else bench.path
        self._scratch: list[TemporaryDirectory[str]] = []
        self._opening = jobs.Job(self)
        self._opening.failed.connect(self.show_error)
        self._menus = Menus(self, self)
        self.activity = label(role="muted")
        self._mode = label(role="warning")
        self.leave_demo_button = button("Leave the Demo", self._leave_demo)
        self.leave_demo_button.setProperty("role", "small")
        self._examiner = button("", self.edit_settings)
        self._examiner.setProperty("role", "small")
        self._examiner.setToolTip("Opinions and worksheets are recorded under this name")
        progress = ProgressStrip()
        progress.cancel_button.setProperty("role", "small")
        progress.follow(self._opening)
        for widget in (progress, self.activity, self._mode, self._examiner, self.leave_demo_button):
            self.statusBar().addPermanentWidget(widget)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(6, 0, 8, 0)
        self.statusBar().setFixedHeight(self.fontMetrics().height() + 12)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        self.restoreGeometry(memory.recall_bytes("geometry"))
        self._install(bench, demo_folder)

    def show_error(self, message: str) -> None:
        self.view.banner.show_error(message)

    def go_to(self, name: str) -> None:
        self.view.go_to(name, lambda workspace: workspace.take_focus())

    def find_writer(self) -> None:
        self.view.show_sidebar(True)
        self.view.sidebar.search.setFocus()
        self.view.sidebar.search.selectAll()

    def edit_settings(self) -> None:
        SettingsDialog(self, self.view.session).open()

    def choose_files(self) -> None:
        self.view.receive(lambda workspace: workspace.choose_files())

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content is None or not self._receive(content):
            self.statusBar().showMessage("The clipboard holds no picture or file.", _MESSAGE_MS)

    def new_library(self) -> None:
        if path := files.ask_destination(self, "New Library", "Library.sigapp", LIBRARY_KINDS):
            if path.exists():
                self.show_error(f"{path} exists, and is left as it is. Choose another name.")
            else:
                self.open_library(path)

    def choose_library(self) -> None:
        if path := files.ask_file(self, "Open Library", LIBRARY_KINDS):
            self.open_library(path)

    def open_library(self, path: Path) -> None:
        self._switch(lambda _: Workbench(path), None, "Opening the library")

    def restore_backup(self) -> None:
        session, bench = self.view.session, self.view.session.workbench

        def let_go() -> None:
            self.view.setEnabled(False)
            self._cancel_work()
            session.close()

        def take_up_again() -> None:
            if not self.view.isEnabled():
                self.open_library(bench.path)

        if dialog := restore_dialog(self, bench.path, let_go):
            dialog.finished.connect(take_up_again)
            dialog.open()

    def start_demo(self) -> None:
        """In a scratch library, so that no synthetic writer ever enters a real one."""
        self._scratch.append(TemporaryDirectory(prefix="sigapp-demo-", ignore_cleanup_errors=True))
        folder = Path(self._scratch[-1].name)

        def make(progress: Progress) -> Workbench:
            with Workbench(folder / "demo.sigapp") as bench:
                fill_demo(bench, folder, progress)
            return Workbench(bench.path)

        self._switch(make, folder, "Making the demo")

    def release(self) -> bool:
        """Stop all work and close the library. False if a job would not stop in time."""
        stopped = jobs.stop_all()
        self.view.session.close()
        for folder in self._scratch:
            folder.cleanup()
        return stopped

    def closeEvent(self, event: QCloseEvent) -> None:
        memory.remember("geometry", self.saveGeometry())
        memory.remember("workspace", self.view.current_name)
        memory.remember_splitters(self.view)
        jobs.cancel_all()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.view.sidebar.reload()  # a command may have changed the library meanwhile
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _paths_in(event.mimeData()) or event.mimeData().hasImage():
            _accept_as_a_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_a_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if event.possibleActions() & Qt.DropAction.CopyAction and self._receive(event.mimeData()):
            _accept_as_a_copy(event)

    def _receive(self, content: QMimeData) -> bool:
        if paths := _paths_in(content):
            self.view.receive(lambda workspace: workspace.open_files(paths))
        elif content.hasImage() and not (image := QImage(content.imageData())).isNull():
            self.view.receive(lambda workspace: workspace.open_image(image))
        else:
            return False
        return True

    def _leave_demo(self) -> None:
        self.open_library(self._home)

    def _switch(
        self, open_: Callable[[Progress], Workbench], demo_folder: Path | None, activity: str
    ) -> None:
        def opened(bench: Workbench) -> None:
            memory.remember_splitters(self.view)
            old = self.view.session
            self._cancel_work()
            self._install(bench, demo_folder)
            jobs.Job(self).start(lambda _: old.close(), lambda _: None)

        self._opening.start(open_, opened, activity)

    def _cancel_work(self) -> None:
        for job in self.view.findChildren(jobs.Job):
            job.cancel()

    def _install(self, bench: Workbench, demo_folder: Path | None) -> None:
        session = Session(bench)
        if demo_folder:
            session.demo_manifest = demo_folder / "manifest.csv"
        else:
            self._home = bench.path
            memory.remember_library(bench.path)
        self.view = LibraryView(session, self.start_demo)
        self.setCentralWidget(self.view)
        self.setWindowTitle(f"{'Demo' if demo_folder else bench.path.stem} — sigapp")
        self.leave_demo_button.setVisible(demo_folder is not None)
        session.announced.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE_MS))
        session.settings_changed.connect(self._show_mode)
        self.view.workspace_changed.connect(self._menus.follow_view)
        self._show_mode()
        last = memory.recall_text("workspace")
        self.go_to("Examine" if demo_folder else last if last in workspaces.ALL else "Enroll")

    def _show_mode(self) -> None:
        session = self.view.session
        self._examiner.setText(f"Examiner: {session.examiner[:30]}".replace("&", "&&"))
        modes = {
            "Blind mode": session.settings.blind,
            "Demo: synthetic writers, in a library that is discarded": session.demo_manifest,
        }
        self._mode.setText("  ·  ".join(filter(modes.get, modes)))


def _accept_as_a_copy(event: QDropEvent) -> None:
    """After a move, the file manager would delete the evidence."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)


def _paths_in(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
