"""The item under the cursor beside a reference, for a first look without leaving the queue."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sigapp.gui.batch.queue import short_error
from sigapp.gui.images import Picture
from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import card, column, label, row
from sigapp.gui.widgets.image_view import ImageView
from sigapp.gui.words import headline
from sigapp.progress import Progress
from sigapp.workbench import BatchResult


class Preview(QWidget):
    def __init__(self, session: Session, *buttons: QWidget) -> None:
        super().__init__()
        self._session = session
        self._result: BatchResult | None = None
        self._job = Job(self)
        self._views = ImageView("Questioned", paper=True), ImageView("A reference", paper=True)
        self.notes = label(wrap=True)
        self._job.failed.connect(self.notes.setText)
        self._settled = QTimer(self, singleShot=True, interval=120)
        self._settled.timeout.connect(self._load)
        pictures = [column(label(view.accessibleName(), "muted"), view) for view in self._views]
        layout = row(*pictures, column(self.notes, None, row(None, *buttons)), spacing=12)
        for place in range(layout.count()):
            layout.setStretch(place, 1)
        self.setLayout(column(card(layout)))

    def present(self, result: BatchResult | None) -> None:
        self._job.cancel()
        self._result = result
        for view in self._views:
            view.clear()
        if result is None or result.examination is None:
            self.notes.setText(short_error(result) if result else "")
        elif self._session.conceals(result.examination):
            self.notes.setText("Open it to record your opinion and see the result.")
        else:
            finding = result.examination.finding
            self.notes.setText("\n".join((f"{headline(finding)}.", *finding.notes[:1])))
        for view in self._views:
            view.placeholder = "" if result and result.examination else "Nothing to show"
        self._settled.start()

    def _load(self) -> None:
        record = self._result.examination if self._result else None
        examinations = self._session.workbench.examinations
        if record is None:
            return

        def load(progress: Progress) -> list[Picture]:
            result = examinations.reopen(record.id, progress).result
            return [Picture.of_ink(one.ink) for one in (result.signature, result.references[0])]

        self._job.start(load, self._show)

    def _show(self, pictures: list[Picture]) -> None:
        for view, picture in zip(self._views, pictures, strict=True):
            view.show_image(picture)
