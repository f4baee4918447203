"""Adding references to a writer and looking after them."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sigapp.gui.enroll.dialogs import DetailsDialog, PickDialog, ReviewDialog
from sigapp.gui.enroll.gallery import GalleryView
from sigapp.gui.enroll.intake import Intake, read_intake
from sigapp.gui.images import Picture, pad_document, pasted_document
from sigapp.gui.picker.selection import Selection
from sigapp.gui.session import Session
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import action, button, row, stack, tool_button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.pad import PadDialog
from sigapp.gui.workspace import Workspace
from sigapp.gui.writer_commands import ask_new_writer
from sigapp.imaging.document import Document, open_document
from sigapp.imaging.region import Edit, Region
from sigapp.library.records import ReferenceKind
from sigapp.progress import Progress
from sigapp.words import counted
from sigapp.workbench import Enrolment, Gallery

Sources = Callable[[], Sequence[Path | Document]]  # called on the job's thread


class EnrollWorkspace(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._loading, self._enrolling = self.new_job(), self.new_job()
        self._enrolling.ended.connect(self._library_changed)
        others = (
            action(self, "Add a &Folder…", self._choose_folder, "folder"),
            action(self, "Pick from a &Page…", self._choose_page, "box"),
            action(self, "Sign on the Pa&d…", self._open_pad, "pen"),
        )
        self._set_aside = action(self, "Set &Aside or Restore", self._toggle_aside, shortcut="Del")
        self._set_aside.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self._details = action(self, "Date and &Source…", self._edit_details)
        self.aside_button = button("Set Aside", self._toggle_aside)
        self.gallery = GalleryView(
            (self.aside_button, button("Date and Source…", self._edit_details)),
            (self._set_aside, self._details),
        )
        self.gallery.tiles.selectionModel().currentChanged.connect(self._update_actions)
        self._empty = EmptyState("document", "", "")
        self._blank = QWidget()
        self._pages = stack(self._blank, self._empty, self.gallery)
        add = button("Add Scans…", self.choose_files, "add", primary=True)
        self.body.addLayout(row(add, *(tool_button(a, with_text=True) for a in others), None))
        self.body.addWidget(self._pages, 1)
        self.body.setSpacing(10)
        session.writer_changed.connect(self._leave_writer)
        session.references_changed.connect(self.invalidate)
        session.settings_changed.connect(self.invalidate)
        self._update_actions()

    def refresh(self) -> None:
        writer, references = self.session.writer_name, self.session.workbench.references
        if writer is None:
            self._show_empty("No writer chosen", "Choose one on the left, or add a new one.")
            return

        def load(progress: Progress) -> tuple[Gallery, list[Picture]]:
            gallery = references.gallery(writer, progress=progress)
            return gallery, [Picture.of_ink(entry.signature.ink) for entry in gallery.entries]

        self._loading.start(load, lambda loaded: self._present(*loaded), "Loading the references")

    def choose_files(self) -> None:
        if paths := files.ask_scans(self, "Add Known Signatures"):
            self.open_files(paths)

    def open_files(self, paths: Sequence[Path]) -> None:
        self._with_writer(partial(self._take, lambda: paths))

    def open_image(self, image: QImage) -> None:
        self._with_writer(partial(self._take, lambda: [pasted_document(image)]))

    def _choose_folder(self) -> None:
        if folder := files.ask_folder(self, "Add a Folder of Known Signatures"):
            self.open_files([folder])

    def _choose_page(self) -> None:
        def read(writer: str) -> None:
            if path := files.ask_file(self, "Pick a Reference from a Page", files.scan_kinds()):
                self._enrolling.start(lambda _: open_document(path), partial(pick, writer))

        def pick(writer: str, document: Document) -> None:
            def store(chosen: Selection) -> None:
                self._store(
                    writer, [Region(chosen.page, *chosen.box, source=document)], chosen.edits
                )

            PickDialog(self, document, store).open()

        self._with_writer(read)

    def _open_pad(self) -> None:
        def take(writer: str, images: list[QImage]) -> None:
            def whole_pads(_: Progress) -> list[Region]:
                return [
                    Region(1, 0, 0, one.width(), one.height(), source=pad_document(one))
                    for one in images
                ]

            # The date tells the safeguards that these were signed in one sitting.
            store = partial(
                self._store, writer, signed_on=date.today(), kind=ReferenceKind.REQUESTED
            )
            self._enrolling.start(whole_pads, store, "Reading")

        self._with_writer(
            lambda writer: PadDialog(self, partial(take, writer), several=True).open()
        )

    def _with_writer(self, proceed: Callable[[str], None]) -> None:
        self.banner.clear()
        if self._enrolling.busy:
            self.banner.show_notice("Wait for the signatures being added, or press Cancel.")
        elif self.session.writer_name is None:
            ask_new_writer(self, self.session, proceed)
        else:
            proceed(self.session.writer_name)

    def _take(self, sources: Sources, writer: str) -> None:
        def review(intake: Intake) -> None:
            if not intake.candidates:
                self.banner.show_problems(intake.problems)
            elif intake.needs_review:
                ReviewDialog(self, writer, intake, partial(self._store, writer)).open()
            else:
                self._store(writer, [candidate.region for candidate in intake.candidates])

        self._enrolling.start(lambda progress: read_intake(sources(), progress), review, "Reading")

    def _store(
        self,
        writer: str,
        regions: Sequence[Region],
        edits: Sequence[Edit] = (),
        signed_on: date | None = None,
        kind: str = "",
    ) -> None:
        bench = self.session.workbench

        def enroll(progress: Progress) -> Enrolment:
            # By id, so that a writer renamed or erased meanwhile is not created afresh.
            key = bench.writers.get(writer).id
            return bench.references.add(
                key, regions, edits=edits, signed_on=signed_on, kind=kind, progress=progress
            )

        self._enrolling.start(enroll, self._enrolled, "Enrolling")

    def _enrolled(self, enrolment: Enrolment) -> None:
        name = enrolment.writer.name
        self.session.announced.emit(
            f"Added {counted(len(enrolment.added), 'reference')} to {name}."
        )
        if enrolment.notes and name == self.session.writer_name:
            self.banner.show_notice("\n".join(enrolment.notes[:3]))

    def _toggle_aside(self) -> None:
        entry, writer = self.gallery.current, self.session.writer_name
        if entry and writer:
            references = self.session.workbench.references
            change = references.restore if entry.reference.set_aside else references.set_aside
            self._change(partial(change, writer, *(one.number for one in self.gallery.chosen)))

    def _edit_details(self) -> None:
        chosen, writer = self.gallery.chosen, self.session.writer_name
        if chosen and writer:
            numbers = [reference.number for reference in chosen]
            describe = partial(self.session.workbench.references.describe, writer, *numbers)
            DetailsDialog(self, chosen, lambda new: self._change(partial(describe, **new))).open()

    def _change(self, change: Callable[[], object]) -> None:
        job = self.new_job(quiet=True)
        job.ended.connect(job.deleteLater)
        job.start(lambda _: change(), lambda _: self._library_changed())

    def _library_changed(self) -> None:
        if not self._enrolling.busy:
            self.session.writers_changed.emit()
            self.session.references_changed.emit()

    def _leave_writer(self) -> None:
        self._loading.cancel()
        self.banner.clear()
        self.gallery.clear()
        self._pages.setCurrentWidget(self._blank)
        self._update_actions()
        self.invalidate()

    def _present(self, gallery: Gallery, pictures: list[Picture]) -> None:
        if gallery.entries:
            self.gallery.present(gallery, pictures)
            self._pages.setCurrentWidget(self.gallery)
        else:
            self._show_empty(
                "Add known signatures",
                "Drop or paste scans, folders, PDFs or a specimen sheet here. One signature is a "
                "start; ten or more, from different days, support a much firmer result.",
            )

    def _show_empty(self, title: str, text: str) -> None:
        self._empty.say(title, text)
        self._pages.setCurrentWidget(self._empty)

    def _update_actions(self) -> None:
        entry = self.gallery.current
        self._set_aside.setEnabled(entry is not None)
        self._details.setEnabled(entry is not None)
        self.aside_button.setText("Restore" if entry and entry.reference.set_aside else "Set Aside")
