"""The changes that can be made to a case, to an exhibit and to an examination."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from sigapp.gui.cases.forms import REASON, case_fields, changed, exhibit_fields
from sigapp.gui.erasing import confirm_erasure
from sigapp.gui.session import Session
from sigapp.gui.widgets.form import Field, Form
from sigapp.library.records import Case, Erasure, Examination, Exhibit, Filing


class Commands:
    """Each opens a dialog, and calls `done` once the library has changed."""

    def __init__(self, owner: QWidget, session: Session, done: Callable[[], None]) -> None:
        self._owner, self._session, self._done = owner, session, done
        self._cases, self._revisions = session.workbench.cases, session.workbench.revisions

    def new_case(self, created: Callable[[Case], object]) -> None:
        def create(texts: dict[str, str]) -> Case:
            return self._cases.create(**texts)

        Form(self._owner, "New Case", case_fields(None), create, created, verb="Create").open()

    def edit_case(self, case: Case) -> None:
        fields = case_fields(case)
        change = partial(self._cases.change, case.id)
        self._ask("Case Details", fields, lambda texts: change(**changed(texts, fields)))

    def toggle_hold(self, case: Case) -> None:
        self._ask(
            "Lift the Legal Hold" if case.on_hold else "Legal Hold",
            [REASON],
            lambda texts: self._cases.set_hold(case.id, not case.on_hold, **texts),
            "Lift the Hold" if case.on_hold else "Place the Hold",
            "While a case is on hold, neither it nor a writer examined in it can be erased.",
        )

    def erase_case(self, case: Case, erasure: Erasure) -> None:
        erase = partial(self._cases.erase, case.id)
        confirm_erasure(self._owner, "Erase Case", erasure, erase, self._session.case_erased.emit)

    def edit_exhibit(self, exhibit: Exhibit) -> None:
        fields = exhibit_fields(exhibit)
        change = partial(self._cases.change_exhibit, exhibit.id)
        self._ask("Exhibit Details", fields, lambda texts: change(**changed(texts, fields)))

    def move_exhibit(self, exhibit: Exhibit) -> None:
        self._ask(
            "Move to Another Case",
            [Field("case", "&Case", hint="Its number"), REASON],
            lambda texts: self._cases.move_exhibit(exhibit.id, **texts),
            "Move",
            f"{exhibit.title} moves with its scans and examinations.",
        )

    def remove_exhibit(self, exhibit: Exhibit) -> None:
        self._ask(
            "Remove Exhibit",
            [REASON],
            lambda texts: self._cases.remove_exhibit(exhibit.id, **texts),
            "Remove",
            f"The scans of {exhibit.title} leave the library. The case records that it was here.",
        )

    def void(self, record: Examination) -> None:
        self._revise(
            f"Void Examination {record.id}",
            [REASON],
            lambda texts: self._revisions.void(record.id, **texts),
            "Void",
            "It stays on record, but no longer counts as a result. This cannot be undone.",
        )

    def refile(self, record: Examination) -> None:
        def refile(texts: dict[str, str]) -> Examination:
            filing = Filing(texts["case"], texts["exhibit"])
            return self._revisions.refile(record.id, filing, texts["reason"])

        labels = (
            Field("case", "&Case", record.filing.case),
            Field("exhibit", "E&xhibit", record.filing.exhibit),
        )
        self._revise(f"File Examination {record.id}", [*labels, REASON], refile, "File")

    def correct_writer(self, record: Examination) -> None:
        def correct(texts: dict[str, str]) -> Examination:
            return self._revisions.correct_writer(record.id, texts["writer"], texts["reason"])

        self._revise(
            "Correct the Writer",
            [Field("writer", "&Writer", hint="The right one's name"), REASON],
            correct,
            "Examine",
            f"Examination {record.id}, against {record.writer}, becomes void, and the signature "
            "is examined against the right writer.",
        )

    def _ask(
        self,
        title: str,
        fields: list[Field],
        save: Callable[[dict[str, str]], object],
        verb: str = "Save",
        explanation: str = "",
    ) -> None:
        Form(self._owner, title, fields, save, lambda _: self._done(), verb, explanation).open()

    def _revise(
        self,
        title: str,
        fields: list[Field],
        save: Callable[[dict[str, str]], Examination],
        verb: str,
        explanation: str = "",
    ) -> None:
        tell = self._session.examination_changed.emit
        Form(self._owner, title, fields, save, tell, verb, explanation).open()
