"""Choosing which signatures become references, and describing one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sigapp.dates import parse_date
from sigapp.errors import InputError
from sigapp.gui.enroll.intake import Intake
from sigapp.gui.picker.picker import Picker
from sigapp.gui.picker.selection import Selection
from sigapp.gui.widgets.basic import button, form, label, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.gui.words import DATE_HINT, KIND_TITLES
from sigapp.imaging.document import Document
from sigapp.imaging.region import Region
from sigapp.library.records import Reference
from sigapp.words import counted


class ReviewDialog(Dialog):
    """Shows what was found when a file held several signatures, or some held none."""

    def __init__(
        self, parent: QWidget, writer: str, intake: Intake, chosen: Callable[[list[Region]], None]
    ) -> None:
        self.tiles = TileView("Signatures found", 180, 84, lines=1)
        self.tiles.setSelectionMode(TileView.SelectionMode.MultiSelection)
        self.tiles.set_tiles([Tile(c.picture, c.title) for c in intake.candidates])
        question = label(
            f"{counted(len(intake.candidates), 'signature')} found. Keep ticked only those known "
            f"to be by {writer}.",
            wrap=True,
        )
        ticks = row(
            button("Tick &All", self.tiles.selectAll),
            button("Tick &None", self.tiles.clearSelection),
            None,
        )
        super().__init__(
            parent, "Choose the References", question, self.tiles, ticks, width=820, height=560
        )
        if intake.problems:
            self.banner.show_problems(intake.problems)

        def finish() -> None:
            self.accept()
            chosen([intake.candidates[index].region for index in self.tiles.chosen_rows()])

        self.offer("Add", finish)
        self.tiles.selectionModel().selectionChanged.connect(self._count)
        self.tiles.selectAll()

    def _count(self) -> None:
        ticked = len(self.tiles.chosen_rows())
        self.accept_button.setText(f"Add {counted(ticked, 'Reference')}")
        self.accept_button.setEnabled(ticked > 0)


class PickDialog(Dialog):
    """Box and clean one signature by hand."""

    def __init__(
        self, parent: QWidget, document: Document, chosen: Callable[[Selection], None]
    ) -> None:
        self.picker = Picker()
        super().__init__(parent, "Pick a Reference from a Page", self.picker, width=980, height=660)

        def finish() -> None:
            if self.picker.selection:
                self.accept()
                chosen(self.picker.selection)

        self.offer("Add Reference", finish)
        self.picker.failed.connect(self.banner.show_error)
        self.picker.selection_changed.connect(self._selection_changed)
        self.finished.connect(self.picker.search_job.cancel)
        self.picker.open(document)

    def _selection_changed(self) -> None:
        self.banner.clear()
        self.accept_button.setEnabled(self.picker.selection is not None)


class DetailsDialog(Dialog):
    """When some references were signed, and how they were come by. Only changes are saved."""

    def __init__(
        self,
        parent: QWidget,
        references: Sequence[Reference],
        saved: Callable[[dict[str, str]], None],
    ) -> None:
        def shared(field: str) -> str:
            values = {getattr(reference, field) or "" for reference in references}
            return values.pop() if len(values) == 1 else ""

        self._before = {field: shared(field) for field in ("signed_on", "source", "kind")}
        self.signed_on = QLineEdit(self._before["signed_on"], placeholderText=DATE_HINT)
        self.source = QLineEdit(self._before["source"], placeholderText="Such as: passport")
        self.kind = QComboBox()
        for kind, title in KIND_TITLES.items():
            self.kind.addItem(title, kind)
        self.kind.setCurrentIndex(self.kind.findData(self._before["kind"]))
        fields = form(
            ("&Signed on", self.signed_on), ("&Kind", self.kind), ("S&ource", self.source)
        )
        several = counted(len(references), "Reference")
        title = several if len(references) > 1 else f"Reference {references[0].number}"
        super().__init__(parent, title, fields)
        self._saved = saved
        self.offer("Save", self._save)

    def _save(self) -> None:
        try:
            signed_on = parse_date(self.signed_on.text()) or ""
        except InputError as error:
            self.banner.show_error(str(error))
            return
        self.accept()
        source, kind = self.source.text().strip(), self.kind.currentData()
        after = {"signed_on": signed_on, "source": source, "kind": kind}
        self._saved({field: text for field, text in after.items() if text != self._before[field]})
