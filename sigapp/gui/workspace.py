"""The base of the workspaces."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMargins
from PySide6.QtGui import QAction, QImage, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets.feedback import Banner, ProgressStrip


class Workspace(QWidget):
    """A banner for errors, then `body` for the subclass to fill, then a progress strip.

    The window builds a workspace when it is first shown, and remembers the position of every
    QSplitter in it that has an object name.
    """

    def __init__(self, session: Session, *, margins: bool = True) -> None:
        super().__init__()
        self.session = session
        self.banner = Banner()
        self.progress = ProgressStrip()
        self.body = QVBoxLayout()
        self._stale = True
        layout = QVBoxLayout(self)
        layout.setContentsMargins(QMargins(14, 10, 14, 10) if margins else QMargins())
        layout.setSpacing(10)
        layout.addWidget(self.banner)
        layout.addLayout(self.body, 1)
        layout.addWidget(self.progress)

    def new_job(self, *, quiet: bool = False) -> Job:
        """A job whose errors go to the banner. Unless quiet, it shows progress and Cancel."""
        job = Job(self)
        job.failed.connect(self.banner.show_error)
        if not quiet:
            self.progress.follow(job)
        return job

    def invalidate(self) -> None:
        """Have `refresh` called: now if the workspace is on show, otherwise when it next is."""
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def refresh(self) -> None:
        """Bring the contents up to date with the session."""

    def open_files(self, paths: Sequence[Path]) -> None:
        """Take files or folders that were dropped on the window."""
        self.banner.show_notice("Drop scans on the Cases, Enroll, Examine or Batch workspace.")

    def choose_files(self) -> None:
        """Answer File > Open."""
        self.banner.show_notice("Open scans from the Cases, Enroll, Examine or Batch workspace.")

    def open_image(self, image: QImage) -> None:
        """Take a picture that was pasted or dropped."""
        self.banner.show_notice("Paste pictures into the Cases, Enroll or Examine workspace.")

    def edit_actions(self) -> list[QAction]:
        """What the Edit menu gains. The workspace's own `actions` fill the Actions menu."""
        return []

    def take_focus(self) -> None:
        """Put the keyboard where it last was in this workspace, or on its first control."""
        if self.isVisible():
            (self.focusWidget() or self).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.invalidate()
