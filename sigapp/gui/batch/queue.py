"""The queue, decided with one key."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from sigapp.gui.batch import dialogs
from sigapp.gui.batch.desk import Desk, Sheet, draw_sheet
from sigapp.gui.batch.keys import DecisionKeys
from sigapp.gui.widgets import basic, files
from sigapp.gui.widgets.basic import action, column, holder, row, tool_button
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.table import Table, cell, mark
from sigapp.gui.workspace import Workspace
from sigapp.library.entries import Action
from sigapp.progress import Progress
from sigapp.words import counted
from sigapp.workbench import BatchItem
from sigapp.workbench.entry import Entry
from sigapp.workbench.queue import Reasons, Standing

_VIEWS = _WAITING, _REFERRED, _DECIDED = "Waiting", "Referred", "Decided"
_MOST_DECIDED = 500  # that are listed; an export has them all
_AHEAD = 4  # items whose pictures are made before they are wanted
_LOOK_MS = 4000  # between looks at what others have done


class QueuePage(QWidget):
    def __init__(self, workspace: Workspace, invitation: QWidget) -> None:
        super().__init__()
        self._session = session = workspace.session
        self._banner, self._queue = workspace.banner, session.workbench.queue
        self.entries: list[Entry] = []
        self.current: Entry | None = None
        self._standing: Standing | None = None
        self._sheets: dict[tuple[int, ...], Sheet] = {}
        self._done: list[Sequence[Entry]] = []  # for undoing, the latest last
        self._loading, self._deciding = workspace.new_job(), workspace.new_job(quiet=True)
        self._drawing, self._looking = workspace.new_job(quiet=True), workspace.new_job(quiet=True)
        self._saving = workspace.new_job()
        self.keys = DecisionKeys(self, self._decide, self._edit_reasons)
        self.undo = action(self, "&Undo Decision", self._undo, "undo", "Ctrl+Z")
        self._open = action(self, "Open in E&xamine", self._open_current, "eye")
        self._accept = action(self, "Accept &Together…", self._accept_together, "genuine")
        self._export = action(self, "Export &Decisions…", self._export_decisions, "export")
        self._build(invitation)
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._deciding.failed.connect(lambda: self.reload())
        self._deciding.busy_changed.connect(self._update)
        self.table.selectionModel().currentRowChanged.connect(lambda now: self._chosen(now.row()))
        self.table.activated.connect(self._open_current)
        self.view.currentIndexChanged.connect(lambda: self.reload())
        self._update()

    def _build(self, invitation: QWidget) -> None:
        self.view = basic.named(QComboBox(), "Items")
        self.view.addItems(_VIEWS)
        self.counts = basic.ElidedLabel("muted")
        self.table = Table("Queue", {"Amount": 112, "Writer or account": 100})
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.desk = Desk()
        self._clear = EmptyState("queue", "", "")
        extras = (tool_button(one, with_text=True) for one in (self.undo, self._open))
        desk = column(self.desk, row(self.keys, None, *extras))
        desk.setStretch(0, 1)
        self._desk_page = holder(desk)
        self._right = basic.stack(QWidget(), self._desk_page, self._clear)
        outputs = (tool_button(one, with_text=True) for one in (self._accept, self._export))
        heading = row(self.view, self.counts, *outputs)
        heading.setStretch(1, 1)
        body = column(heading, basic.splitter("queue", (self.table, 280), (self._right, 830)))
        body.setStretch(1, 1)
        self._pages = basic.stack(holder(body), invitation)
        self.setLayout(column(self._pages))

    def menu_actions(self) -> list[QAction]:
        return [self._open, self._accept, self._export]

    def forget(self) -> None:
        """After an erasure."""
        self._drawing.cancel()
        self._sheets, self._done = {}, []
        self._list([], None)

    def reload(self, keep: int | None = None) -> None:
        """Stays with the item on show if it is still listed, unless told to `keep` another."""
        view, queue = self.view.currentText(), self._queue
        wanted = keep or (self.current.id if self.current else None)

        def load(_: Progress) -> tuple[Standing, Reasons, list[Entry], int | None]:
            standing = queue.standing()
            if view == _WAITING:
                found = queue.waiting()
            else:
                found = queue.decided(Action.REFER if view == _REFERRED else None, _MOST_DECIDED)
            order = sorted((entry.id for entry in found), key=lambda item: item != wanted)
            return standing, queue.reasons(), found, queue.take(order)

        def show(loaded: tuple[Standing, Reasons, list[Entry], int | None]) -> None:
            self._standing, reasons, found, taken = loaded
            self.keys.offer(reasons)
            self._list(found, taken)

        self._looking.cancel()
        self._loading.start(load, show, "Loading the queue")

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self.reload()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _list(self, entries: list[Entry], shown: int | None) -> None:
        self.entries = []  # or clearing the table would choose each row in turn
        self.table.clear()
        for entry in entries:
            amount = cell(entry.amount.text or entry.slip.label, tip=entry.slip.label)
            if not self._conceals(entry):
                amount.setIcon(mark(_mark_of(entry)))
            self.table.add([amount, entry.signer])
        self._show(entries, shown)

    def _show(self, entries: list[Entry], item: int | None) -> None:
        self.entries = entries
        self.current = next((entry for entry in entries if entry.id == item), None)
        if self.current:
            self.table.setCurrentIndex(self.table.model().index(entries.index(self.current), 0))
            self.desk.present(self.current, self._conceals(self.current))
            if sheet := self._sheets.get(_key(self.current)):
                self.desk.show_sheet(sheet)
        self._draw_ahead()
        self._update()

    def _chosen(self, place: int) -> None:
        if not 0 <= place < len(self.entries) or (entry := self.entries[place]) is self.current:
            return

        def taken(item: int | None) -> None:
            if item is None:
                self._banner.show_notice(f"Someone else is looking at item {entry.id}.")

        self._banner.clear()
        self._show(self.entries, entry.id)
        self._looking.start(lambda _: self._queue.take([entry.id]), taken)

    def _from_current(self) -> list[Entry]:
        place = self.entries.index(self.current) if self.current else 0
        return self.entries[place:] + self.entries[:place]

    def _draw_ahead(self) -> None:
        near = {_key(entry): entry for entry in self._from_current()[: _AHEAD + 1]}
        self._sheets = {key: sheet for key, sheet in self._sheets.items() if key in near}
        key = next((key for key in near if key not in self._sheets), None)
        if key is None or self._drawing.busy:
            return

        def drawn(sheet: Sheet) -> None:
            self._sheets[key] = sheet
            if self.current and _key(self.current) == key:
                self.desk.show_sheet(sheet)
                self._update()
            self._draw_ahead()

        self._drawing.start(partial(draw_sheet, self._session.workbench, near[key]), drawn)

    def _look(self) -> None:
        """Keep hold of the item on show, and notice what others have queued or decided."""
        if self._loading.busy or self._deciding.busy:
            return
        held = [self.current.id] if self.current else []

        def look(_: Progress) -> Standing:
            self._queue.take(held)
            return self._queue.standing()

        def compare(standing: Standing) -> None:
            if standing != self._standing or (self.entries and not self.current):
                self.reload()

        self._looking.start(look, compare)

    def _decide(self, chosen: Action, reason: str) -> None:
        if (seen := self.current) is None:
            return
        following = [entry.id for entry in self._from_current()[1:]]

        def decide(_: Progress) -> tuple[Entry, int | None, Standing]:
            entry = self._queue.decide(seen, chosen, reason)
            return entry, self._queue.take(following), self._queue.standing()

        def decided(outcome: tuple[Entry, int | None, Standing]) -> None:
            entry, taken, standing = outcome
            self._standing = standing
            self._done.append([entry])
            self._session.announced.emit(f"Item {entry.id}, {entry.slip.label}, is {chosen.done}.")
            if self.view.currentText() != _WAITING or taken not in {*standing.waiting, None}:
                self.current = None
                self.reload(taken)
                return
            before, self.entries = self.entries, []
            for place in reversed(range(len(before))):
                if before[place].id not in standing.waiting:
                    self.table.cells.removeRow(place)
            self._show([one for one in before if one.id in standing.waiting], taken)
            if len(self.entries) != len(standing.waiting):
                self.reload()

        self._change(decide, decided)

    def _undo(self) -> None:
        """The decision on show, or else the last that was made here."""
        on_show = self.current and self.current.decision
        seen = [self.current] if self.current and on_show else self._done[-1]
        self._done = [some for some in self._done if some[0].id != seen[0].id]

        def undone(_: None) -> None:
            self._session.announced.emit(f"Undone: {counted(len(seen), 'item')} back in the queue.")
            self.view.setCurrentText(_WAITING)
            self.reload(seen[0].id)

        self._change(lambda _: self._queue.undo(seen), undone)

    def _change[Outcome](
        self, work: Callable[[Progress], Outcome], done: Callable[[Outcome], None]
    ) -> None:
        self._banner.clear()
        for job in (self._loading, self._looking):
            job.cancel()
        self._deciding.start(work, done)

    def _open_current(self) -> None:
        if (entry := self.current) is None:
            return
        slip = entry.slip
        signers = entry.rule.account.writer_ids if entry.rule else (entry.signer,)
        if wanted := entry.examination or (
            signers and BatchItem(Path(slip.path), signers[0], slip.page, filing=slip.filing)
        ):
            self._session.examination_requested.emit(wanted)

    def _accept_together(self) -> None:
        def accepted(paid: list[Entry]) -> None:
            self._done += [paid] if paid else []
            self._banner.show_notice(f"{counted(len(paid), 'item')} paid.")
            self.reload()

        dialogs.AcceptDialog(self, self._queue, accepted).open()

    def _edit_reasons(self) -> None:
        dialogs.edit_reasons(self, self._queue, self.keys.reasons, self.reload)

    def _export_decisions(self) -> None:
        kinds = "Tables (*.csv *.xlsx *.json)"
        if path := files.ask_destination(self, "Export Decisions", "Decisions.xlsx", kinds):
            self._saving.start(
                lambda _: self._queue.export(path, overwrite=True),
                lambda count: self._banner.show_notice(
                    f"{counted(count, 'decision')} saved as {path}."
                ),
            )

    def _conceals(self, entry: Entry) -> bool:
        return any(map(self._session.conceals, entry.examinations))

    def _update(self) -> None:
        current, idle = self.current, not self._deciding.busy
        # Nothing is decided before it has been on show.
        self.keys.allowed = bool(current and idle and _key(current) in self._sheets)
        self.undo.setEnabled(idle and bool(self._done or (current and current.decision)))
        self._open.setEnabled(current is not None)
        if (standing := self._standing) is None:
            return
        counts = [f"{count:,} {kind.done}" for kind, count in standing.decided.items() if count]
        self.counts.setText("  ·  ".join([f"{len(standing.waiting):,} waiting", *counts]))
        self._accept.setEnabled(bool(standing.waiting))
        self._export.setEnabled(bool(counts))
        self._pages.setCurrentIndex(0 if standing.waiting or counts else 1)
        self._right.setCurrentWidget(self._desk_page if current else self._clear)
        if self.entries:
            self._clear.say("Others have the rest", "Each item left is on show in another window.")
        elif self.view.currentText() == _WAITING:
            self._clear.say("The queue is clear", "Every item has a decision.")
        else:
            self._clear.say(f"Nothing is {self.view.currentText().lower()}", "")


def _key(entry: Entry) -> tuple[int, ...]:
    return entry.id, *(record.id for record in entry.examinations)


def _mark_of(entry: Entry) -> str:
    verdict = entry.examination.finding.verdict if entry.examination else "warning"
    return "warning" if entry.is_doubtful and verdict == "genuine" else verdict
