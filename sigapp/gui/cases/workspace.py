"""Finding a case, seeing where it stands, and adding to it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QImage, QShowEvent
from PySide6.QtWidgets import QWidget

from sigapp.errors import InputError
from sigapp.gui.cases.case_list import CaseList
from sigapp.gui.cases.case_page import CasePage
from sigapp.gui.cases.commands import Commands
from sigapp.gui.cases.notes import DRAFT
from sigapp.gui.images import pasted_document
from sigapp.gui.likeness.compare import CompareDialog
from sigapp.gui.session import Session
from sigapp.gui.widgets import basic, files
from sigapp.gui.widgets.basic import action, button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.workspace import Workspace
from sigapp.imaging.document import Source
from sigapp.library.database import LibraryError
from sigapp.library.records import Case, Correction, Examination, Exhibit, Filing, Status
from sigapp.progress import Progress
from sigapp.words import counted
from sigapp.workbench import CaseFile
from sigapp.workbench.new_exhibits import examine_new

type Loaded = tuple[CaseFile, list[tuple[str, Correction]], str | None]  # with the notes' draft


class CasesWorkspace(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._case_id = 0
        self._announcing = False
        self._cases = session.workbench.cases
        self._loading, self._working = self.new_job(), self.new_job()
        self._working.ended.connect(self.invalidate)
        self._commands = Commands(self, session, self.invalidate)
        self._make_actions()
        self._build()
        self.list.chosen.connect(self.show_case)
        self.list.listed.connect(self._listed)
        self.panel.record_changed.connect(self._update)
        for view in (self.tiles, self.panel.table):
            view.activated.connect(self._open)
        session.case_erased.connect(partial(self.show_case, 0))
        session.writer_changed.connect(self._update)
        for signal in (
            *(session.examination_changed, session.references_changed, session.writers_changed),
            *(session.settings_changed, session.case_erased),
        ):
            signal.connect(self._library_changed)
        self._update()

    def _make_actions(self) -> None:
        def on[Record](
            get: Callable[[], Record | None],
            text: str,
            do: Callable[[Record], object],
            icon: str = "",
        ) -> QAction:
            return action(self, text, lambda: (record := get()) and do(record), icon)

        commands = self._commands
        of_case = partial(on, lambda: self.file.case if self.file else None)
        of_exhibit = partial(on, lambda: self.panel.exhibit)
        of_record = partial(on, lambda: self.panel.record)
        action(self, "&New Case…", self.new_case, "add", "Ctrl+Shift+N")
        self._add = action(self, "&Add Documents…", self.choose_files, "add")
        self._examine_new = of_case("Examine Ne&w Exhibits", self._examine_all_new, "run")
        self._compare = of_case("Com&pare Exhibits", self._compare_exhibits, "copy")
        self._renew = of_case("Examine &Stale Items Again", self._examine_stale, "redo")
        self._of_case = (
            of_case("Case &Details…", commands.edit_case, "info"),
            of_case("&Close the Case", self._toggle_status),
            of_case("Legal &Hold…", commands.toggle_hold),
            of_case("Erase the Case…", self._erase),
        )
        self._of_exhibit = (
            of_exhibit("&Examine…", self._examine, "run"),
            of_exhibit("E&xhibit Details…", commands.edit_exhibit, "info"),
            of_exhibit("Add a &Better Scan…", self._add_scan),
            of_exhibit("&Move to Another Case…", commands.move_exhibit),
            of_exhibit("Remove the Exhibit…", commands.remove_exhibit),
        )
        self._of_record = (
            of_record("&Open", self.session.examination_requested.emit, "open"),
            of_record("&File the Examination Elsewhere…", commands.refile),
            of_record("Correct the Wr&iter…", commands.correct_writer),
            of_record("&Void the Examination…", commands.void),
        )

    def _build(self) -> None:
        self.list = CaseList(self.session, self.new_case)
        self._pages, self._blank = basic.stack(), QWidget()
        self.body.addWidget(basic.splitter("cases", (self.list, 220), (self._pages, 880)))
        self._empty = EmptyState("folder", "", "", button("New Case…", self.new_case, primary=True))
        self.page = CasePage(self.session, self._save_notes)
        self.tiles, self.panel = self.page.tiles, self.page.panel
        for page in (self._blank, self._empty, self.page):
            self._pages.addWidget(page)
        tools = self._add, self._examine_new, self._renew, self._compare
        self.page.offer(tools, self._of_case, self._of_exhibit, self._of_record)

    @property
    def file(self) -> CaseFile | None:
        return self.page.file

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # a batch or a command may have added to the case meanwhile

    def refresh(self) -> None:
        self.list.reload()
        self._load()

    def show_case(self, case_id: int) -> None:
        self._case_id = case_id
        self.banner.clear()
        self.list.mark(case_id)
        self._present(None)
        self._load()

    def new_case(self, then: Callable[[], object] = lambda: None) -> None:
        def created(case: Case) -> None:
            self.show_case(case.id)
            self.list.reload()
            then()

        self._commands.new_case(created)

    def choose_files(self) -> None:
        if paths := files.ask_scans(self, "Add Documents to the Case"):
            self.open_files(paths)

    def open_files(self, paths: Sequence[Path]) -> None:
        self._take(lambda: paths)

    def open_image(self, image: QImage) -> None:
        self._take(lambda: [pasted_document(image)])

    def _load(self) -> None:
        case_id, session = self._case_id, self.session

        def load(_: Progress) -> Loaded | None:
            session.finish_storing()
            try:
                file, corrections = self._cases.file(case_id), self._cases.corrections(case_id)
            except LibraryError:
                raise
            except InputError:  # erased meanwhile
                return None
            return file, corrections, session.workbench.drafts.load("case", case_id, DRAFT)

        def done(loaded: Loaded | None) -> None:
            self._case_id = case_id if loaded else 0
            self._present(loaded)

        self._loading.start(load, done, "Opening the case")

    def _listed(self) -> None:
        if self._case_id:
            return
        if self.list.cases and not self.list.search.text():
            self.show_case(self.list.cases[0].id)
        else:
            self._present(None)

    def _present(self, loaded: Loaded | None) -> None:
        self.page.present(*loaded or (None,))
        self._empty.say(*_INVITATIONS[bool(self.list.search.text())])
        waiting = self._blank if self._case_id else self._empty
        self._pages.setCurrentWidget(self.page if loaded else waiting)
        self._update()

    def _library_changed(self) -> None:
        if not self._announcing:
            self.invalidate()

    def _open(self) -> None:
        if self.panel.record:
            self.session.examination_requested.emit(self.panel.record)
        elif self.panel.exhibit:
            self._examine(self.panel.exhibit)

    def _examine(self, exhibit: Exhibit) -> None:
        if self.file and exhibit.scans:
            filing = Filing(self.file.case.number, exhibit.label)
            self.session.scan_requested.emit(exhibit.scans[-1], filing)

    def _take(self, sources: Callable[[], Sequence[Source]], exhibit: int | str = "") -> None:
        if not (case_id := self._case_id):
            self.new_case(partial(self._take, sources))
            return

        def add(progress: Progress) -> tuple[Sequence[Exhibit], Sequence[str]]:
            return self._cases.add_documents(case_id, sources(), exhibit=exhibit, progress=progress)

        def done(outcome: tuple[Sequence[Exhibit], Sequence[str]]) -> None:
            self.page.wanted_exhibit = next((one.id for one in outcome[0]), None)
            self.page.tabs.setCurrentIndex(0)
            self._tell("Added", "document", outcome)

        self._start(add, done, "Adding documents")

    def _add_scan(self, exhibit: Exhibit) -> None:
        if paths := files.ask_scans(self, "Add a Scan of the Same Paper"):
            self._take(lambda: paths, exhibit.id)

    def _examine_all_new(self, case: Case) -> None:
        if writer := self.session.writer_name:
            work = partial(examine_new, self.session.workbench, case.id, writer, "")
            self._start(work, self._examined, "Examining")

    def _examine_stale(self, case: Case) -> None:
        work = partial(self.session.workbench.revisions.examine_stale, case.id, "")
        self._start(work, self._examined, "Examining again")

    def _compare_exhibits(self, case: Case) -> None:
        bench = self.session.workbench
        CompareDialog(self, bench, partial(bench.comparisons.of_case, case.id), case.id).open()

    def _examined(self, outcome: tuple[Sequence[Examination], Sequence[str]]) -> None:
        self._tell("Examined", "item", outcome)
        self._announcing = True  # the case is loaded once, when the job has ended
        for record in outcome[0]:
            self.session.examination_changed.emit(record)
        self._announcing = False

    def _tell(self, verb: str, noun: str, outcome: tuple[Sequence[object], Sequence[str]]) -> None:
        done, problems = outcome
        self.session.announced.emit(f"{verb} {counted(len(done), noun)}.")
        if problems:
            self.banner.show_problems(problems)

    def _toggle_status(self, case: Case) -> None:
        status = Status.CLOSED if case.status == Status.OPEN else Status.OPEN
        self._start(lambda _: self._cases.change(case.id, status=status))

    def _save_notes(self, text: str) -> None:
        case_id, session = self._case_id, self.session

        def save(_: Progress) -> None:
            self._cases.change(case_id, notes=text)
            session.store(partial(session.workbench.drafts.save, "case", case_id, DRAFT, None))

        self._start(save)

    def _erase(self, case: Case) -> None:
        confirm = partial(self._commands.erase_case, case)
        self._start(lambda _: self._cases.preview_erasure(case.id), confirm)

    def _start[Outcome](
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object] = lambda _: None,
        activity: str = "",
    ) -> None:
        if self._working.busy:
            self.banner.show_notice("Wait for the work in hand, or press Cancel.")
        else:
            self.banner.clear()
            self._working.start(work, done, activity)

    def _update(self) -> None:
        file, exhibit, record = self.file, self.panel.exhibit, self.panel.record
        is_open, writer = bool(file and file.case.status == Status.OPEN), self.session.writer_name
        for actions, subject in (
            (self._of_case, file),
            (self._of_exhibit, exhibit),
            (self._of_record, record),
        ):
            for one in actions:
                one.setEnabled(subject is not None)
        self._add.setEnabled(is_open)
        self._examine_new.setEnabled(is_open and bool(writer and file and file.unexamined))
        self._examine_new.setToolTip(
            basic.plain_tip(f"Examine each new scan against {writer or 'the chosen writer'}")
        )
        self._compare.setEnabled(bool(file and file.exhibits))
        self._renew.setEnabled(is_open and bool(file and file.stale))
        self._of_case[1].setText("&Close the Case" if is_open else "Open the &Case Again")
        self._of_exhibit[0].setEnabled(is_open and bool(exhibit and exhibit.scans))
        self._of_record[-1].setEnabled(bool(record and not record.voided))


_INVITATIONS = (
    (
        "Keep a matter together",
        "A case holds its exhibits, their results and your opinions. Open one, or drop its "
        "documents here.",
    ),
    ("No case is open", "Choose one on the left, or open a new one."),
)
