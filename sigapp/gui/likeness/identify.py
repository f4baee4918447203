"""A questioned signature beside the writers whom it is most like."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sigapp.gui.images import Picture
from sigapp.gui.picker.selection import Selection
from sigapp.gui.widgets.basic import ElidedLabel, button, column, holder, label, named, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.image_view import ImageView
from sigapp.imaging.document import Document
from sigapp.progress import Progress
from sigapp.workbench import Workbench
from sigapp.workbench.searching import NO_VERDICT, outcome_of
from sigapp.writer.identifying import Identification

_SHOWN = 4


class IdentifyDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        bench: Workbench,
        document: Document,
        chosen: Selection,
        verify: Callable[[str], None],
    ) -> None:
        self._verify = verify
        self._outcome, self._questioned = label(role="heading", wrap=True), _view("Questioned")
        self._candidates = row(spacing=12)
        parts = (
            self._outcome,
            self._questioned,
            holder(self._candidates),
            label(NO_VERDICT, "muted"),
        )
        super().__init__(parent, "Whose Signature Is This?", *parts, width=900, height=540)

        def search(progress: Progress) -> tuple[Identification, list[Picture]]:
            (found,) = bench.searches.identify(document, **vars(chosen), progress=progress)
            shown = found.signature, *(one.reference for one in found.candidates[:_SHOWN])
            return found, [Picture.of_ink(one.ink) for one in shown]

        self.job.start(search, lambda outcome: self._show(*outcome), "Searching")

    def _show(self, found: Identification, pictures: list[Picture]) -> None:
        self._outcome.setText(outcome_of(found))
        self._questioned.show_image(pictures[0])
        for candidate, picture in zip(found.candidates, pictures[1:], strict=False):
            name, view = ElidedLabel("heading"), _view("Closest reference")
            name.setText(candidate.name)
            is_match = candidate.name == found.match
            verify = button("Examine", partial(self._choose, candidate.name), primary=is_match)
            named(verify, f"Examine against {candidate.name}")
            foot = row(label(f"Score {candidate.score:.1f}", "muted"), None, verify)
            self._candidates.addWidget(tile := holder(column(name, view, foot, spacing=4)), 1)
            tile.show()
            view.show_image(picture)
            if is_match:
                verify.setDefault(True)

    def _choose(self, name: str) -> None:
        self.accept()
        self._verify(name)


def _view(name: str) -> ImageView:
    view = ImageView(name, paper=True)
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return view
