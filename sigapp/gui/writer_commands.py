"""Creating, renaming, archiving, holding, exporting, importing and erasing a writer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from sigapp.gui.erasing import confirm_erasure
from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets import files
from sigapp.gui.widgets.basic import action, form
from sigapp.gui.widgets.dialog import Dialog
from sigapp.library.records import Erasure, WriterRecord

LIBRARY_KINDS = "Libraries (*.sigapp);;All files (*)"


def ask_name[Outcome](
    parent: QWidget,
    title: str,
    verb: str,
    work: Callable[[str], Outcome],
    done: Callable[[Outcome], object],
    name: str = "",
    hint: str = "",
) -> None:
    field = QLineEdit(name, placeholderText=hint)
    field.selectAll()
    dialog = Dialog(parent, title, form(("&Name", field)))

    def submit() -> None:
        typed = field.text().strip()
        dialog.run(lambda _: work(typed), done)

    dialog.offer(verb, submit)
    dialog.open()


def ask_new_writer(parent: QWidget, session: Session, then: Callable[[str], object]) -> None:
    def created(writer: WriterRecord) -> None:
        session.choose_writer(writer.name)
        session.writers_changed.emit()
        then(writer.name)

    ask_name(parent, "New Writer", "Create", session.workbench.writers.create, created)


class WriterCommands:
    """The actions of the Writer menu, which apply to `writer`."""

    def __init__(self, owner: QWidget, session: Session, created: Callable[[str], object]) -> None:
        self._owner, self._session = owner, session
        self._writers = session.workbench.writers
        self._writer: WriterRecord | None = None
        self.new = action(
            owner, "&New Writer…", lambda: ask_new_writer(owner, session, created), "add", "Ctrl+N"
        )
        self.import_ = action(owner, "&Import Writer…", self._import)
        self.rename = action(owner, "&Rename…", self._on_writer(self._rename), shortcut="F2")
        self.archive = action(owner, "&Archived", self._on_writer(self._toggle_archived))
        self.hold = action(owner, "On Legal &Hold", self._on_writer(self._toggle_hold))
        self.export = action(owner, "E&xport Writer…", self._on_writer(self._export))
        self.erase = action(owner, "&Erase…", self._on_writer(self._preview_erasure))
        self.on_writer = (self.rename, self.archive, self.hold, self.export, self.erase)
        self.archive.setCheckable(True)
        self.hold.setCheckable(True)
        self.aim_at(None)

    def aim_at(self, writer: WriterRecord | None) -> None:
        self._writer = writer
        for command in self.on_writer:
            command.setEnabled(writer is not None)
        self.archive.setChecked(bool(writer and writer.archived))
        self.hold.setChecked(bool(writer and writer.on_hold))

    def _on_writer(self, command: Callable[[WriterRecord], None]) -> Callable[[], None]:
        return lambda: command(self._writer) if self._writer else None

    def _run[Outcome](self, work: Callable[[], Outcome], done: Callable[[Outcome], object]) -> None:
        job = Job(self._owner)
        job.failed.connect(self._session.failed)
        job.ended.connect(self._session.writers_changed)
        job.ended.connect(job.deleteLater)
        job.start(lambda _: work(), done)

    def _rename(self, writer: WriterRecord) -> None:
        def renamed(record: WriterRecord) -> None:
            if self._session.writer_name == writer.name:
                self._session.writer_name = record.name  # the same writer, so their results stay
            self._session.writers_changed.emit()

        def rename(name: str) -> WriterRecord:
            return self._writers.rename(writer.id, name)

        ask_name(self._owner, "Rename Writer", "Rename", rename, renamed, writer.name)

    def _toggle_archived(self, writer: WriterRecord) -> None:
        state = "out of the archive" if writer.archived else "archived"
        self._run(
            lambda: self._writers.set_archived(writer.id, not writer.archived),
            lambda _: self._session.announced.emit(f"{writer.name} is {state}."),
        )

    def _toggle_hold(self, writer: WriterRecord) -> None:
        state = "no longer on legal hold" if writer.on_hold else "on legal hold"
        self._run(
            lambda: self._writers.set_hold(writer.id, not writer.on_hold),
            lambda _: self._session.announced.emit(f"{writer.name} is {state}."),
        )

    def _export(self, writer: WriterRecord) -> None:
        name = f"{writer.name}.sigapp"
        if path := files.ask_destination(self._owner, "Export Writer", name, LIBRARY_KINDS):
            self._run(
                lambda: self._writers.export(writer.id, path, overwrite=True),
                lambda _: self._session.announced.emit(f"{writer.name} is exported to {path}."),
            )

    def _import(self) -> None:
        path: Path | None = files.ask_file(self._owner, "Import Writer", LIBRARY_KINDS)
        if path is None:
            return

        def imported(writer: WriterRecord) -> None:
            self._session.choose_writer(writer.name)
            self._session.writers_changed.emit()

        def import_(name: str) -> WriterRecord:
            return self._writers.import_(path, name or None)

        hint = "Leave empty to keep the name in the file"
        ask_name(self._owner, "Import Writer", "Import", import_, imported, hint=hint)

    def _preview_erasure(self, writer: WriterRecord) -> None:
        self._run(lambda: self._writers.preview_erasure(writer.id), self._confirm_erasure)

    def _confirm_erasure(self, erasure: Erasure) -> None:
        session, writer = self._session, erasure.writer
        assert writer

        def erased() -> None:
            session.choose_writer(None)
            session.writer_erased.emit(writer.id)
            session.writers_changed.emit()
            session.announced.emit("The writer is erased.")

        erase = partial(self._writers.erase, writer.id)
        confirm_erasure(self._owner, "Erase Writer", erasure, erase, erased)
