"""From a questioned document to a recorded examination and its report."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QTabWidget

from sigapp.gui.examine.cards import RequestCard
from sigapp.gui.examine.findings import Findings
from sigapp.gui.examine.history_tab import HistoryTab
from sigapp.gui.examine.start_page import StartPage
from sigapp.gui.images import pad_document, pasted_document
from sigapp.gui.likeness.identify import IdentifyDialog
from sigapp.gui.picker.picker import Picker
from sigapp.gui.picker.selection import Selection
from sigapp.gui.pictures import Pictures, prepare
from sigapp.gui.reporting import save_report
from sigapp.gui.session import Session, Subject
from sigapp.gui.widgets import basic, files
from sigapp.gui.widgets.basic import action, column, holder, row, tool_button
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.pad import PadDialog
from sigapp.gui.workspace import Workspace
from sigapp.imaging.document import Document, open_document
from sigapp.imaging.region import Box
from sigapp.library.records import Examination, Filing, Scan
from sigapp.progress import Progress
from sigapp.report.standing import since
from sigapp.workbench import BatchItem, Examined


class ExamineWorkspace(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pictures: Pictures | None = None
        self.record: Examination | None = None
        self._examinations = session.workbench.examinations
        self._opening, self._examining = self.new_job(), self.new_job()
        self._asking = self.new_job(quiet=True)
        self._reporting = self.new_job()
        self._examine = action(self, "&Examine", self.examine, "run", "Ctrl+E")
        self._report = action(self, "Save &Report…", self._report_current, "report", "Ctrl+R")
        self._again = action(self, "Examine &Again", self._start_over)
        self._identify = action(self, "&Whose Is It?", self._search, "search", "Ctrl+I")
        self._another = action(self, "&Open a Document…", self.choose_files, "open")
        action(self, "Sign on the &Pad…", self._open_pad, "pen")
        self._close = action(self, "&Close Document", self.close_document, "close", "Ctrl+W")
        self._build()
        self.progress.follow(self.picker.search_job)
        self.picker.selection_changed.connect(self._selection_changed)
        self.picker.lifted.connect(self.request.show_ink)
        self.picker.view.confirmed.connect(self._examine.trigger)
        for field in (self.request.case_number, self.request.exhibit):
            field.returnPressed.connect(self._examine.trigger)
        self.findings.opinion.changed.connect(self._opinion_changed)
        self.history.opened.connect(self.reopen)
        self.history.report_wanted.connect(self._save_report)
        for part in (self.picker, self.history, self.findings.compare):
            part.failed.connect(self.banner.show_error)
        self._examining.busy_changed.connect(self._update)
        session.writer_changed.connect(self._start_over)
        session.writers_changed.connect(self._update)
        session.writer_erased.connect(self.close_document)
        session.case_erased.connect(self.close_document)
        session.settings_changed.connect(self._present)
        self._update()

    def _build(self) -> None:
        """From the outside in: Qt restyles a whole branch each time that it is given a parent."""
        self.tabs, self._document_page = basic.named(QTabWidget(), "Views"), basic.stack()
        cards = column()
        self._file = basic.ElidedLabel("heading")
        whose = tool_button(self._identify, with_text=True)
        heading = row(self._file, None, whose, *map(tool_button, (self._another, self._close)))
        self.report_button = basic.button("Save Report…", self._report_current, "report")
        again = basic.button("Examine Again", self._start_over)
        self._closing = holder(row(again, self.report_button))
        self._cards = basic.scrolling(holder(cards))
        self._side = holder(column(heading, self._cards, self._closing))
        self._side.setMinimumWidth(300)
        self.body.addWidget(basic.splitter("examine", (self.tabs, 760), (self._side, 340)))
        self.tabs.addTab(self._document_page, "Document")

        self.picker, self.history = Picker(), HistoryTab(self.session)
        self.start_page = StartPage(
            self.session, self.choose_files, self._open_pad, lambda path: self.open_files([path])
        )
        self.request = RequestCard(self.examine)
        self.findings = Findings(self.session, self.tabs)
        self.tabs.addTab(self.history, "History")
        for page in (self.start_page, self.picker):
            self._document_page.addWidget(page)
        for view in (self.picker, self.history):
            view.setContentsMargins(0, 8, 0, 0)
        cards.addWidget(self.request)
        cards.addWidget(self.findings)
        cards.addStretch()

    def edit_actions(self) -> list[QAction]:
        return [self.picker.tools.undo, self.picker.tools.redo]

    def choose_files(self) -> None:
        if path := files.ask_file(self, "Open a Questioned Document", files.scan_kinds()):
            self.open_files([path])

    def open_files(self, paths: Sequence[Path]) -> None:
        if len(paths) > 1 or paths[0].is_dir():
            self._offer_batch(paths)
        else:
            self._open(lambda: open_document(paths[0]))

    def open_image(self, image: QImage) -> None:
        self._open(lambda: pasted_document(image))

    def open_item(self, item: BatchItem) -> None:
        """A batch's item that got no result, for the user to pick its signature."""
        chosen = Selection(item.page or 1, item.box) if item.box else None
        self._open(lambda: open_document(item.file), chosen)
        self._file_under(item.filing)

    def open_scan(self, scan: Scan, filing: Filing) -> None:
        """An exhibit's scan, from the library."""
        self._open(lambda: self.session.workbench.references.document(scan.sha256, scan.file))
        self._file_under(filing)

    def _file_under(self, filing: Filing) -> None:
        self.request.case_number.setText(filing.case)
        self.request.exhibit.setText(filing.exhibit)

    def close_document(self) -> None:
        self._opening.cancel()
        self.picker.open(None)
        self._file_under(Filing())  # or the next document would be filed there unnoticed
        self.tabs.setCurrentIndex(0)

    def examine(self) -> None:
        writer, document = self.session.writer_name, self.picker.document
        chosen, filing = self.picker.selection, self.request.filing
        engine = self.request.engine.currentData()
        if not (writer and document and chosen):
            return

        def work(progress: Progress) -> Pictures:
            examined = self._examinations.examine(
                writer, document, **vars(chosen), engine=engine, filing=filing, progress=progress
            )
            return prepare(self.session.workbench, examined)

        def done(pictures: Pictures) -> None:
            self._take(pictures)
            self.session.examination_changed.emit(pictures.examined.record)

        self.banner.clear()
        self._examining.start(work, done, "Examining")

    def reopen(self, record: Examination) -> None:
        bench = self.session.workbench

        def work(progress: Progress) -> tuple[Pictures, str]:
            pictures = prepare(bench, self._examinations.reopen(record.id, progress))
            return pictures, bench.revisions.why_outdated(record.id)

        def done(loaded: tuple[Pictures, str]) -> None:
            (pictures, outdated), item = loaded, record.item
            self.picker.open(pictures.examined.document, Selection(item.page, item.box, item.edits))
            self._file_under(pictures.examined.record.filing)
            self._take(pictures)
            notices = [outdated] if outdated else []
            notices += [] if self.session.concealed else since(pictures.examined.record)
            if not pictures.examined.reproduced:
                notices.append(
                    "The result is as it was recorded. The engine has changed since, so the "
                    "pictures show what it sees today."
                )
            if notices:
                self.banner.show_notice("\n".join(notices))

        self.close_document()
        self._examining.start(work, done, "Opening the examination")

    def _open(self, read: Callable[[], Document], chosen: Selection | None = None) -> None:
        def show(document: Document) -> None:
            self.picker.open(document, chosen)
            self.picker.setFocus()

        self.close_document()
        self._opening.start(lambda _: read(), show, "Opening")

    def _search(self) -> None:
        def verify(name: str) -> None:
            self.session.choose_writer(name)
            self.examine()

        if (document := self.picker.document) and (chosen := self.picker.selection):
            IdentifyDialog(self, self.session.workbench, document, chosen, verify).open()

    def _offer_batch(self, paths: Sequence[Path]) -> None:
        """It asks first, as references dropped here by mistake would be on record for good."""
        question = "Examine takes one document. Examine these as a batch, and record each result?"
        dialog = Dialog(self, "Several Documents", basic.label(question, wrap=True))
        dialog.offer("Run as a Batch", dialog.accept)
        dialog.accepted.connect(lambda: self.session.batch_requested.emit(list(paths)))
        dialog.open()

    def _open_pad(self) -> None:
        def take(images: list[QImage]) -> None:
            whole = Selection(1, Box(0, 0, images[0].width(), images[0].height()))
            self._open(lambda: pad_document(images[0]), whole)

        PadDialog(self, take, several=False).open()

    def _selection_changed(self) -> None:
        self.request.clear_ink()
        self._start_over()

    def _start_over(self) -> None:
        """The writer, the file or the ink has changed, so no result may stay or arrive."""
        for job in (self._examining, self._asking):
            job.cancel()
        self.pictures = self.record = None
        self.banner.clear()
        self.findings.clear()
        if self.session.subject:
            self.session.set_subject(None)
        self._update()

    def _take(self, pictures: Pictures) -> None:
        self.pictures, self.record = pictures, pictures.examined.record
        self._present()
        self._cards.verticalScrollBar().setValue(0)  # the verdict comes first
        self.tabs.setCurrentWidget(self.findings.heat)
        self.findings.heat.view.setFocus()

    def _present(self) -> None:
        pictures, record = self.pictures, self.record
        if pictures is None or record is None:
            return
        examined, concealed = pictures.examined, self.session.conceals(record)
        self.findings.present(pictures, record, concealed)
        subject = Subject(examined.result.signature, examined.writer, pictures)
        self.session.set_subject(subject, concealed=concealed)
        self._asking.cancel()
        if not concealed:
            self.findings.present_engines(examined)

            def ask(progress: Progress) -> Examined:
                return self._examinations.ask_other_engines(examined, progress)

            self.session.mark_seen([record])
            self._asking.start(ask, self.findings.present_engines)
        self._update()

    def _opinion_changed(self, updated: Examination) -> None:
        self.record = updated
        self._present()
        self.session.examination_changed.emit(updated)

    def _report_current(self) -> None:
        if self.record:
            self._save_report([self.record])

    def _save_report(self, records: Sequence[Examination]) -> None:
        self.findings.notebook.flush()
        save_report(self, self._reporting, records)

    def _update(self) -> None:
        document, writer = self.picker.document, self.session.writer_name
        examined = self.record is not None
        ready = bool(writer and self.picker.selection) and not (examined or self._examining.busy)
        self._document_page.setCurrentWidget(self.picker if document else self.start_page)
        self._side.setVisible(document is not None)
        self._file.setText(PurePath(document.name).name if document else "")
        self.request.setVisible(not examined)
        self.request.against.setText(
            f"Compares it with the references of {writer}, and records the result."
            if writer
            else "Choose a writer on the left to compare it with."
        )
        self._closing.setVisible(examined)
        self._again.setEnabled(examined)
        self._identify.setEnabled(self.picker.selection is not None)
        self._close.setEnabled(document is not None)
        for control in (self._examine, self.request.examine_button):
            control.setEnabled(ready)
        for control in (self._report, self.report_button):
            control.setEnabled(examined and not self.session.concealed)
