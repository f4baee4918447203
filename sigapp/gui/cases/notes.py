"""A case's notes. What is typed is kept as a draft until it is saved."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import button, column, label, named, row
from sigapp.library.records import Case

DRAFT = "notes"


class Notes(QWidget):
    def __init__(self, session: Session, save: Callable[[str], None]) -> None:
        super().__init__()
        self._session = session
        self._case: Case | None = None
        self.editor = named(QPlainTextEdit(tabChangesFocus=True), "Notes")
        self.editor.textChanged.connect(self._typed)
        self._state = label(role="muted")
        self._save = button("Save Notes", lambda: save(self.editor.toPlainText()))
        self._discard = button("Discard Draft", self._revert)
        self.setLayout(column(self.editor, row(self._state, None, self._discard, self._save)))

    def present(self, case: Case | None, draft: str | None = None) -> None:
        """The same case again leaves what is being typed alone."""
        same = case and self._case and case.id == self._case.id
        typing, self._case = same and self._unsaved, None
        if not typing:
            text = (case.notes if case else "") if same or draft is None else draft
            if text != self.editor.toPlainText():
                self.editor.setPlainText(text)
        self._case = case
        self._update()

    @property
    def _unsaved(self) -> bool:
        return self._case is not None and self.editor.toPlainText().strip() != self._case.notes

    def _revert(self) -> None:
        self.editor.setPlainText(self._case.notes if self._case else "")

    def _typed(self) -> None:
        if self._case:
            draft = self.editor.toPlainText() if self._unsaved else None
            save = self._session.workbench.drafts.save
            self._session.store(partial(save, "case", self._case.id, DRAFT, draft))
            self._update()

    def _update(self) -> None:
        self._state.setText("A draft: kept, but not yet on record" if self._unsaved else "")
        for control in (self._save, self._discard):
            control.setEnabled(self._unsaved)
