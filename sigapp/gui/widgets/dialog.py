"""The one kind of dialog: it does its work in the background and shows errors in place."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.widgets.basic import Part, button, column
from sigapp.gui.widgets.feedback import Banner, ProgressStrip
from sigapp.progress import Progress


class Dialog(QDialog):
    """Add a button with `offer`, then call `open`. It deletes itself on closing."""

    def __init__(
        self, parent: QWidget | None, title: str, *parts: Part, width: int = 440, height: int = 0
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._snug = not height
        if height:
            self.resize(
                QSize(width, height).boundedTo(self.screen().availableSize() - QSize(20, 50))
            )
        else:
            self.setMinimumWidth(width)
        self._changes_library = False
        self.banner = Banner()
        self.job = Job(self)
        self.job.failed.connect(self.banner.show_error)
        self.finished.connect(self.job.cancel)
        progress = ProgressStrip()
        progress.cancel_button.hide()
        progress.follow(self.job)
        self.buttons = QDialogButtonBox()
        self.dismiss_button = button("Close", self.reject)
        self.buttons.addButton(self.dismiss_button, QDialogButtonBox.ButtonRole.RejectRole)
        layout = column(*parts, self.banner, progress, self.buttons, spacing=12)
        layout.setContentsMargins(18, 16, 18, 16)
        self.setLayout(layout)

    def offer(self, text: str, chosen: Callable[[], object]) -> None:
        self._changes_library = True
        self.accept_button = button(text, lambda: self.job.busy or chosen(), primary=True)
        self.buttons.addButton(self.accept_button, QDialogButtonBox.ButtonRole.AcceptRole)
        self.accept_button.setDefault(True)
        self.dismiss_button.setText("Cancel")

    def run[Outcome](
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object],
        activity: str = "",
    ) -> None:
        """Close if the work succeeds; otherwise stay open with everything that was typed."""

        def succeed(outcome: Outcome) -> None:
            self.accept()
            done(outcome)

        self.banner.clear()
        self.job.start(work, succeed, activity)

    def event(self, event: QEvent) -> bool:
        """Keep the height that the wrapped text needs, which Qt does not do for a window."""
        handled = super().event(event)
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            needed = self.heightForWidth(self.width())
            if needed > self.height() or (needed > 0 and self._snug):
                self.resize(self.width(), needed)
        return handled

    def reject(self) -> None:
        # A change to the library cannot be called back, so its outcome must be waited for.
        if not (self.job.busy and self._changes_library):
            super().reject()
