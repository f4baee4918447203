"""Marking the comparison chart, choosing its references, and exporting it."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from sigapp.gui.examine.marking_tab import MarkingTab
from sigapp.gui.examine.notebook import Notebook
from sigapp.gui.images import Picture
from sigapp.gui.widgets import basic, files
from sigapp.gui.widgets.basic import action, button, column, holder, named, row, tool_button
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.image_view import ImageView
from sigapp.gui.widgets.table import Table
from sigapp.gui.widgets.tiles import Tile, TileView
from sigapp.library.worksheets import QUESTIONED, Mark, Points, Shape
from sigapp.progress import Progress
from sigapp.report.chart import caption_of, chart_printout, shown_on
from sigapp.report.figures import Drawn
from sigapp.workbench.unusual import offered_marks
lazy from sigapp.report.pdf import png_of

_COLUMNS = {"Mark": 50, "Caption": 300, "On": 120}
_HINTS = {
    Shape.ARROW: "Drag from the arrow's tail to its head",
    Shape.CIRCLE: "Drag from the circle's centre outwards",
}


class ChartTab(MarkingTab):
    def panel(self) -> QWidget:
        self.table = Table("Marks", _COLUMNS)
        self.table.selectionModel().currentChanged.connect(self._chosen)
        self.caption = named(QLineEdit(placeholderText="What it shows"), "Caption")
        self.caption.textEdited.connect(lambda text: self._replace(caption=text))
        self.caption.returnPressed.connect(self.questioned.setFocus)
        self.suggest = action(self, "Suggest", self._take_suggestions, "retina")
        self.suggest.setToolTip("Circle the strokes that the engine finds most unusual")
        self._remove = action(self, "Remove the Mark", self._remove_chosen, "erase")
        tools = (
            action(self, "Arrow", partial(self._add, Shape.ARROW), "pointer"),
            action(self, "Circle", partial(self._add, Shape.CIRCLE), "circle"),
            self.suggest,
            action(self, "References…", self._choose_references, "writer"),
            action(self, "Preview…", partial(_preview, self, self.notebook), "export"),
        )
        top = row(*(tool_button(one, with_text=True) for one in tools), None, spacing=2)
        return holder(
            column(top, self.table, row(self.caption, tool_button(self._remove)), spacing=4)
        )

    @property
    def _current(self) -> Mark | None:
        every, place = self.notebook.sheet.marks, self.table.currentIndex().row()
        return every[place] if 0 <= place < len(every) else None

    def present(self) -> None:
        sheet = self.notebook.sheet
        numbered = enumerate(sheet.marks, start=1)
        self.table.refill([str(n), mark.caption, shown_on(mark, sheet)] for n, mark in numbered)
        self.suggest.setEnabled(not self.notebook.concealed)
        self._chosen()

    def marks_on(self, number: int) -> tuple[list[Drawn], Shape | None]:
        numbered = enumerate(self.notebook.sheet.marks, start=1)
        marks = [
            Drawn(str(n), m.shape, m.places[number]) for n, m in numbered if number in m.places
        ]
        return marks, self._current.shape if self._current else None

    def place(self, number: int, points: Points) -> None:
        if current := self._current:
            sheet = self.notebook.sheet
            if points and not sheet.charts(number):
                self.notebook.change(charted=(*(sheet.charted or ()), number))
            self._replace(
                places={n: at for n, at in {**current.places, number: points}.items() if at}
            )

    def _chosen(self) -> None:
        current = self._current
        basic.show_text(self.caption, current.caption if current else "")
        for control in (self.caption, self._remove):
            control.setEnabled(current is not None)
        self.hint.setText(_HINTS[current.shape] if current else "Questioned")
        self.redraw()

    def _add(self, shape: Shape) -> None:
        self._append([Mark(shape)])
        self.caption.setFocus()

    def _take_suggestions(self) -> None:
        if pictures := self.notebook.pictures:
            used = {
                n: one.ink for n, one in zip(pictures.numbers, pictures.references, strict=True)
            }
            have = [mark.places.get(QUESTIONED) for mark in self.notebook.sheet.marks]
            offered = offered_marks(pictures.evidence, pictures.ink, used)
            if new := [mark for mark in offered if mark.places[QUESTIONED] not in have]:
                self._append(new)
            else:
                self.hint.setText("The engine finds no further stroke unusual")

    def _append(self, marks: Sequence[Mark]) -> None:
        before = self.notebook.sheet.marks
        self.notebook.change(marks=(*before, *marks))
        self.table.choose(len(before))

    def _replace(self, **parts: Any) -> None:
        current, every = self._current, self.notebook.sheet.marks
        self.notebook.change(marks=tuple(replace(m, **parts) if m is current else m for m in every))

    def _remove_chosen(self) -> None:
        current = self._current
        self.notebook.change(marks=tuple(m for m in self.notebook.sheet.marks if m is not current))

    def _choose_references(self) -> None:
        if (scans := self.notebook.scans) is None:
            return
        tiles = TileView("References on the chart", 180, 84, lines=1)
        tiles.setSelectionMode(TileView.SelectionMode.MultiSelection)
        tiles.set_tiles(
            [Tile(scans.pictures[one.number], caption_of(one)) for one in scans.references]
        )
        for place, one in enumerate(scans.references):
            if self.notebook.sheet.charts(one.number):
                tiles.tick(place)
        ticks = row(
            button("Tick &All", tiles.selectAll), button("Tick &None", tiles.clearSelection), None
        )
        dialog = Dialog(self, "References on the Chart", tiles, ticks, width=820, height=560)

        def finish() -> None:
            self.notebook.change(
                charted=tuple(scans.references[n].number for n in tiles.chosen_rows())
            )
            dialog.accept()

        dialog.offer("Use These", finish)
        dialog.open()


def _preview(parent: QWidget, notebook: Notebook) -> None:
    session, sheet, scans = notebook.session, notebook.sheet, notebook.scans
    if notebook.pictures is None or scans is None:
        return
    record, view = notebook.pictures.examined.record, ImageView("Comparison chart")
    dialog = Dialog(parent, "Comparison Chart", view, width=760, height=760)

    def draw(_: Progress) -> Picture:
        png = png_of(chart_printout(record, sheet, scans.references, scans.plates))
        return Picture.of(np.asarray(Image.open(io.BytesIO(png))))

    def export(suffix: str) -> None:
        name, kinds = f"Chart {record.id}.{suffix}", f"{suffix.upper()} (*.{suffix})"
        if path := files.ask_destination(dialog, "Export the Chart", name, kinds):

            def write(_: Progress) -> None:
                session.finish_storing()
                session.workbench.reports.chart(record.id, path, overwrite=True)

            dialog.run(write, lambda _: session.announced.emit(f"The chart is saved as {path}."))

    notebook.flush()
    as_png = button("Export as PNG…", partial(export, "png"))
    dialog.buttons.addButton(as_png, QDialogButtonBox.ButtonRole.ActionRole)
    dialog.offer("Export as PDF…", partial(export, "pdf"))
    dialog.job.start(draw, view.show_image, "Drawing the chart")
    dialog.open()
