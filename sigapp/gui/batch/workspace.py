"""Running many items, and working through what they gave."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QTabWidget

from sigapp.gui.batch.accounts import AccountsDialog
from sigapp.gui.batch.queue import QueuePage
from sigapp.gui.batch.request import MANIFEST_SUFFIXES, Request
from sigapp.gui.batch.results import Kind, Results
from sigapp.gui.likeness.compare import CompareDialog
from sigapp.gui.reporting import save_report
from sigapp.gui.session import Session
from sigapp.gui.widgets import basic, files
from sigapp.gui.widgets.basic import action, button, column, holder, row, tool_button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.words import ENGINE_TITLES
from sigapp.gui.workspace import Workspace
from sigapp.library.records import Examination
from sigapp.progress import Progress
from sigapp.report.tables import write_table
from sigapp.words import counted
from sigapp.workbench import BatchResult
from sigapp.workbench.comparing import compare_files
from sigapp.workbench.outputs import RESULTS, check_output

_FILTERS = {
    "All items": tuple(Kind),
    "Needing attention": tuple(kind for kind in Kind if kind != Kind.GENUINE),
    **{kind.capitalize(): (kind,) for kind in Kind},
}


class BatchWorkspace(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._running, self._saving = self.new_job(), self.new_job()
        self._request: Request | None = None
        self._unfinished = False
        self._blind: bool | None = None
        self._manifest = action(self, "Open a &Manifest…", self._choose_manifest, "queue")
        self._scans = action(self, "Examine &Scans…", self.choose_files, "open")
        self._folder = action(self, "Examine a &Folder…", self._choose_folder, "folder")
        self.resume = action(self, "Res&ume", self._run, "run")
        self._export = action(self, "&Export Table…", self._export_table, "export")
        self._report = action(self, "Save &Report…", self._save_report, "report", "Ctrl+R")
        self._compare = action(self, "&Compare…", self._compare_scans, "copy")
        self._compare.setToolTip("Compare questioned signatures with each other")
        self._accounts = action(self, "&Accounts…", self._show_accounts, "writer")
        self._build()
        self.addActions(self.queue.menu_actions())
        self._running.busy_changed.connect(self._update)
        self.results.activated.connect(self._open_current)
        self._running.ended.connect(self._reload_queue)
        self.results.selectionModel().selectionChanged.connect(self._update)
        session.examination_changed.connect(self._record_changed)
        session.writer_erased.connect(self._clear)
        session.case_erased.connect(self._clear)
        session.settings_changed.connect(self._apply_blind_mode)
        self._apply_blind_mode()

    def _build(self) -> None:
        self.results = Results(self.session)
        self.engine = basic.named(QComboBox(), "Engine")
        for name, title in ENGINE_TITLES.items():
            self.engine.addItem(f"{title} engine", name)
        self.every = QCheckBox("Every signature")
        self.every.setToolTip("Examine all that a document holds, instead of asking which.")
        self.case_number = basic.named(QLineEdit(placeholderText="Case"), "Case")
        self.case_number.setFixedWidth(110)
        self.search = basic.search_field("Filter by file, writer or case", self._narrow)
        self.search.setFixedWidth(220)
        self.kinds = basic.named(QComboBox(), "Show")
        self.kinds.addItems(list(_FILTERS))
        self.kinds.currentIndexChanged.connect(self._narrow)
        self.summary = basic.ElidedLabel("muted")
        outputs = (tool_button(one, with_text=True) for one in (self._export, self._report))
        self._listing = holder(
            column(row(self.search, self.kinds, self.summary, None, *outputs), self.results)
        )
        demo = self.session.demo_manifest
        self.start_button = (
            button("Run the Demo's Batch", lambda: self.open_files([demo]), "run", primary=True)
            if demo
            else button("Open a Manifest…", self._choose_manifest, "queue", primary=True)
        )
        invitation = EmptyState(
            "queue",
            "Examine many signatures at once",
            "Drop scans or a folder to compare them all with the chosen writer. For many writers, "
            "open a manifest: a table with the columns file, and writer or account.",
            self.start_button,
        )
        self.queue = QueuePage(self, invitation)
        self.tabs = basic.named(QTabWidget(), "Views")
        for page, title in ((self.queue, "Queue"), (self._listing, "Last Batch")):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, title)
        sources = (self._scans, self._folder, self._manifest, self._compare, self._accounts)
        options = self.every, self.case_number, self.engine
        self._resume_button = tool_button(self.resume, with_text=True)
        buttons = (tool_button(one, with_text=True) for one in sources)
        tools = row(*buttons, self._resume_button, None, spacing=4)
        self.tabs.setCornerWidget(holder(row(*options)))
        self.body.addLayout(tools)
        self.body.addWidget(self.tabs, 1)

    def edit_actions(self) -> list[QAction]:
        return [self.queue.undo]

    def _compare_scans(self) -> None:
        if paths := files.ask_scans(self, "Compare Signatures with Each Other"):
            CompareDialog(self, self.session.workbench, partial(compare_files, paths)).open()

    def _show_accounts(self) -> None:
        AccountsDialog(self, self.session.workbench).open()

    def _reload_queue(self) -> None:
        if self.queue.isVisible():  # otherwise it will when it is next shown
            self.queue.reload()

    def choose_files(self) -> None:
        if paths := files.ask_scans(self, "Examine Scans against the Chosen Writer"):
            self.open_files(paths)

    def open_files(self, paths: Sequence[Path]) -> None:
        if self._running.busy:
            self.banner.show_notice("Wait for the batch that is running, or press Cancel.")
        else:
            self._request = Request(
                paths,
                self.session.writer_name,
                self.engine.currentData(),
                self.case_number.text().strip(),
                self.every.isChecked(),
            )
            self.case_number.clear()  # the next batch is not of this case unless it is typed again
            self._run()

    def _choose_folder(self) -> None:
        if folder := files.ask_folder(self, "Examine a Folder against the Chosen Writer"):
            self.open_files([folder])

    def _choose_manifest(self) -> None:
        kinds = f"Manifests ({' '.join('*' + suffix for suffix in MANIFEST_SUFFIXES)})"
        if path := files.ask_file(self, "Open a Manifest", kinds):
            self.open_files([path])

    def _run(self) -> None:
        if self._request is None:
            return
        run = partial(self._request.run, self.session.workbench)
        self.banner.clear()
        self.results.clear()
        self._unfinished = True
        self._running.stream(run, self._append, self._finished, "Examining")
        self.tabs.setCurrentWidget(self._listing)

    def _append(self, result: BatchResult) -> None:
        self.results.append(result)
        if len(self.results.listed) == 1:
            self._update()
        self._summarise()

    def _finished(self) -> None:
        self._unfinished = False
        self._update()
        self.session.announced.emit("The batch is done.")
        left_out = sum(not result.queued for result in self.results.listed)
        if left_out < len(self.results.listed):
            self.queue.current = None  # begin with the most urgent
            self.tabs.setCurrentWidget(self.queue)
            if self.isVisible():
                self.queue.table.setFocus()
        if left_out:
            self.banner.show_error(
                f"{counted(left_out, 'row')} could not be queued. Last Batch says why."
            )

    def _clear(self) -> None:
        self._running.cancel()
        self._request, self._unfinished = None, False
        self.results.clear()
        self.queue.forget()
        self._reload_queue()
        self._update()

    def _record_changed(self, record: Examination) -> None:
        self.results.update_record(record)
        self._summarise()

    def _open_current(self) -> None:
        if (result := self.results.current()) and (result.examination or result.item.writer):
            self.session.examination_requested.emit(result.examination or result.item)

    def _narrow(self) -> None:
        self.results.narrow(self.search.text().strip(), _FILTERS[self.kinds.currentText()])

    def _export_table(self) -> None:
        results, bench = list(self.results.listed), self.session.workbench
        if any(self.session.conceals(one.examination) for one in results if one.examination):
            self.banner.show_notice("In blind mode, record an opinion on each item first.")
        elif path := files.ask_destination(
            self, "Export", "Results.csv", "Tables (*.csv *.xlsx *.json)"
        ):

            def export(_: Progress) -> None:
                inputs = (one.item.file for one in results)
                check_output(path, RESULTS, library=bench.path, inputs=inputs, overwrite=True)
                extra = dict.fromkeys(name for one in results for name in one.item.extra)
                extra = {"rule": None} | extra if any(one.rule for one in results) else extra
                write_table(path, (one.row() for one in results), list(extra))

            self._saving.start(
                export, lambda _: self.banner.show_notice(f"The table is saved as {path}.")
            )

    def _save_report(self) -> None:
        records = [one.examination for one in self.results.chosen() if one.examination]
        if any(map(self.session.conceals, records)):
            self.banner.show_notice("In blind mode, record an opinion on each item first.")
        elif records:
            save_report(self, self._saving, records)
        else:
            self.banner.show_notice("An unreadable item has no examination to report on.")

    def _apply_blind_mode(self) -> None:
        judged = [
            one.examination
            for one in self.results.listed
            if one.examination and one.examination.opinions
        ]
        for record in judged:  # the examiner may be another now, who is to review these
            self.results.update_record(record)
        blind = self.session.settings.blind or any(map(self.session.conceals, judged))
        if self._blind != blind:
            self._blind = blind
            self.kinds.setCurrentIndex(0)
            self.kinds.setEnabled(not self._blind)
            self.results.conceal(self._blind)
            self._update()
        self._reload_queue()

    def _summarise(self) -> None:
        tally = self.results.tally
        kinds = [Kind.UNREADABLE] if self._blind else list(Kind)
        counts = [f"{tally[kind]:,} {kind}" for kind in kinds if tally[kind]]
        self.summary.setText("  ·  ".join([counted(len(self.results.listed), "item"), *counts]))

    def _update(self) -> None:
        filled, busy = bool(self.results.listed), self._running.busy
        self.tabs.setTabEnabled(1, filled or busy)
        self.resume.setEnabled(self._unfinished and not busy)
        self._resume_button.setVisible(self.resume.isEnabled())
        self._export.setEnabled(filled)
        selected = self.results.selectionModel().hasSelection()
        self._report.setEnabled(selected)
        self._summarise()
