"""A document viewer that offers the signatures found and yields the one chosen, cleaned."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from sigapp.errors import InputError
from sigapp.gui.images import Picture, to_qtransform
from sigapp.gui.jobs import Job
from sigapp.gui.picker.page_strip import PageStrip
from sigapp.gui.picker.page_view import PageView, Tool
from sigapp.gui.picker.selection import Place, Selection, UndoHistory
from sigapp.gui.picker.tools import PageTools
from sigapp.gui.widgets.basic import column, row
from sigapp.imaging.document import Document
from sigapp.imaging.ink import Signature
from sigapp.imaging.region import Box, Edit
from sigapp.progress import Progress
from sigapp.words import counted
lazy from sigapp.imaging.reading import locate_page, read_signature

_KEPT_INK_COLOUR = "#123f9c"
_SEARCHING = "Looking for signatures"


class Picker(QWidget):
    selection_changed = Signal()
    lifted = Signal(object, object)  # the selection's Ink, and a Picture of it
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.page = 0
        self.places: list[Place] = []
        self._history = UndoHistory()
        self._unsearched: set[int] = set()
        self._untouched = True  # so the first signature found may be chosen for the user
        self.view = PageView()
        self.view.box_picked.connect(self._pick)
        self.view.box_adjusted.connect(self._adjust)
        self.view.brushed.connect(self._brush)
        self.strip = PageStrip()
        self.strip.selectionModel().currentChanged.connect(self._turn_to)
        self.tools = PageTools(self.view, self._travel, self._browse)
        self.search_job, self._page_job, self._lift_job = Job(self), Job(self), Job(self)
        for job in (self.search_job, self._page_job, self._lift_job):
            job.failed.connect(self.failed)
        self.search_job.busy_changed.connect(self._update_tools)
        self.setLayout(column(self.tools, row(self.strip, self.view, spacing=0), self.tools.hint))
        self.setFocusProxy(self.view)

    @property
    def selection(self) -> Selection | None:
        return self._history.current

    def open(self, document: Document | None, selection: Selection | None = None) -> None:
        for job in (self.search_job, self._page_job, self._lift_job):
            job.cancel()
        self.document, self.page, self.places = document, 0, []
        self._history = UndoHistory()
        self._unsearched = set(range(1, document.page_count + 1)) if document else set()
        self._untouched = selection is None
        self.view.clear()
        self.strip.show_document(document)
        self.tools.use(Tool.SELECT)
        if selection:
            self._history.push(selection)
        self._present_selection()
        if document:
            self._show_page(selection.page if selection else 1)
            self._search(document, sorted(self._unsearched))

    def select(self, selection: Selection) -> None:
        self._untouched = False
        if selection != self.selection:
            self._history.push(selection)
            self._present_selection()

    def _search(self, document: Document, pages: list[int]) -> None:
        def search(progress: Progress) -> Iterator[tuple[int, list[Box] | InputError]]:
            waiting = list(pages)
            while waiting:
                progress(_SEARCHING, len(pages) - len(waiting), len(pages))
                page = self.page if self.page in waiting else waiting[0]  # the one on show first
                waiting.remove(page)
                try:
                    yield page, [region.box for region in locate_page(document, page)]
                except InputError as error:
                    yield page, error

        def found(outcome: tuple[int, list[Box] | InputError]) -> None:
            page, boxes = outcome
            self._unsearched.discard(page)
            if isinstance(boxes, InputError):
                self.failed.emit(str(boxes))
            else:
                self._offer(page, boxes)

        self.search_job.stream(search, found, self._search_ended, _SEARCHING)

    def _offer(self, page: int, boxes: list[Box]) -> None:
        self.places = sorted([*self.places, *(Place(page, box.y, box) for box in boxes)])
        self.strip.mark(page, len(boxes))
        if boxes and self._untouched:
            self.select(Selection(page, boxes[0]))
        self._update_tools()

    def _search_ended(self) -> None:
        if self.document and not (self._unsearched or self.places or self.selection):
            self.tools.use(Tool.BOX)
            self.failed.emit(
                f"No signature was found on {self.document.name}. If there is one, draw a box "
                "around it."
            )

    def _turn_to(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() + 1 != self.page:
            self._untouched = False
            self._show_page(index.row() + 1)
            if self.document and self.page in self._unsearched and not self.search_job.busy:
                self._search(self.document, [self.page])  # the search of them all was cancelled

    def _show_page(self, number: int) -> None:
        document = self.document
        if document is None or number == self.page:
            return
        self.page = number
        self.view.clear()
        self.strip.choose(number - 1)
        self._update_tools()

        def read(_: Progress) -> tuple[Picture, float]:
            page = document.page(number)
            return Picture.of(page.pixels, page.dpi[0] if page.dpi else None), page.pixel_height

        self._page_job.start(read, lambda shown: self.view.show_page(*shown))

    def _pick(self, box: Box) -> None:
        self.select(Selection(self.page, box))
        self.tools.use(Tool.SELECT)

    def _adjust(self, box: Box) -> None:
        here = self.selection if self.view.box else None
        self.select(Selection(self.page, box, here.edits if here else ()))

    def _brush(self, edit: Edit) -> None:
        if self.selection:
            self.select(replace(self.selection, edits=(*self.selection.edits, edit)))

    def _travel(self, steps: int) -> None:
        self._history.step(steps)
        self._present_selection()

    def _browse(self, step: int) -> None:
        position = self._position()
        place = self.places[0 if position is None else (position + step) % len(self.places)]
        self.select(Selection(place.page, place.box))
        self._show_page(place.page)

    def _position(self) -> int | None:
        chosen = self.selection
        place = chosen and Place(chosen.page, chosen.box.y, chosen.box)
        return self.places.index(place) if place in self.places else None

    def _present_selection(self) -> None:
        document, chosen = self.document, self.selection
        if chosen is None or (chosen.page, chosen.box) != (self.page, self.view.box):
            self.view.kept_ink = None
        if document and chosen:
            self._show_page(chosen.page)

            def lift(_: Progress) -> tuple[Signature, Picture, Picture]:
                signature = read_signature(
                    document, page=chosen.page, box=chosen.box, edits=chosen.edits
                )
                ink = signature.ink
                return (
                    signature,
                    Picture.of_ink(ink),
                    Picture.tinted(ink, _KEPT_INK_COLOUR, unsure=True),
                )

            self._lift_job.start(lift, lambda outcome: self._show_ink(*outcome))
        self._update_tools()
        self.selection_changed.emit()

    def _show_ink(self, signature: Signature, plain: Picture, tinted: Picture) -> None:
        self.view.kept_ink = tinted, to_qtransform(signature.ink.to_page)
        self.view.viewport().update()
        self.lifted.emit(signature.ink, plain)

    def _update_tools(self) -> None:
        chosen, position, count = self.selection, self._position(), len(self.places)
        self.view.box = chosen.box if chosen and chosen.page == self.page else None
        self.view.candidates = [place.box for place in self.places if place.page == self.page]
        self.view.viewport().update()
        self.tools.undo.setEnabled(self._history.can_undo)
        self.tools.redo.setEnabled(self._history.can_redo)
        for step in (self.tools.previous, self.tools.next):
            step.setEnabled(count > (position is not None))
        if position is not None:
            self.tools.found.setText(f"Signature {position + 1} of {count}")
        elif count or not self.search_job.busy:
            self.tools.found.setText(f"{counted(count, 'signature')} found")
        else:
            self.tools.found.setText("Searching…")
