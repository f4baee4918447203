"""One's own graded opinion, the other examiners', and the review."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sigapp.gui.jobs import Job
from sigapp.gui.session import Session
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import button, card, column, label, named, row
from sigapp.gui.widgets.form import Field, Form
from sigapp.gui.words import local_time
from sigapp.library import reviews
from sigapp.library.grades import GRADES, Cause, grades_of
from sigapp.library.records import Examination, Opinion, Outcome
from sigapp.progress import Progress
from sigapp.workbench.references import why_not_confirmed

_DRAFT = "opinion"
_REVIEWING = {  # the button, and the dialog's question
    Outcome.AGREES: ("Agree", "Remarks, if any"),
    Outcome.DISAGREES: ("Disagree", "Why you disagree"),
    Outcome.RESOLVED: ("Resolve", "How it was resolved"),
}


class OpinionCard(QWidget):
    changed = Signal(object)  # the Examination, with its new opinion or review

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._record: Examination | None = None
        self._examiner = ""
        self._typed = False
        self._loading, self._recording = Job(self), Job(self)
        self._problem = label(role="warning", wrap=True)
        for job in (self._loading, self._recording):
            job.failed.connect(partial(basic.say, self._problem))
        self.grade = named(basic.chooser(), "Opinion")
        self.cause = named(basic.chooser(), "How it was made")
        self.cause.addItem("No cause named", "")
        for cause in Cause:
            self.cause.addItem(cause.capitalize(), cause.value)
        self.reasons = named(QPlainTextEdit(tabChangesFocus=True), "Reasons")
        self.reasons.setPlaceholderText("Reasons")
        self.reasons.setFixedHeight(4 * self.fontMetrics().height() + 8)
        for signal in (self.grade.activated, self.cause.activated, self.reasons.textChanged):
            signal.connect(self._edited)
        self._statement, self._recorded = label(wrap=True), label(role="muted", wrap=True)
        self.record_button = button("Record", self._record_opinion)
        self._confirm = button("Make It a Reference…", self._ask_to_confirm)
        self._standing, self._others = label(role="heading", wrap=True), label(wrap=True)
        self._reviewing = {
            outcome: button(f"{verb}…", partial(self._ask_for_review, outcome))
            for outcome, (verb, _) in _REVIEWING.items()
        }
        self._review = card(self._standing, self._others, row(*self._reviewing.values(), spacing=4))
        fields = self.grade, self.cause, self._statement, self.reasons, self._problem
        own = card(self._recorded, *fields, self.record_button, self._confirm, title="Your opinion")
        self.setLayout(column(self._review, own))

    def present(self, record: Examination | None, concealed: bool = False) -> None:
        session = self._session
        self._record, self._examiner = record, session.examiner
        if record is None:
            for job in (self._loading, self._recording):
                job.cancel()
            return
        own = record.opinion_of(self._examiner)
        self.grade.clear()
        self.grade.addItem("Choose a grade", "")
        for grade in grades_of(session.laboratory.scale):
            self.grade.addItem(grade.title, grade.code)
        self._fill([own.grade, own.cause, own.text] if own else None)
        basic.say(self._recorded, _account(own) if own else "")
        self.record_button.setText("Revise" if own else "Record")
        self._confirm.setVisible(not why_not_confirmed(record, self._examiner))
        self._present_review(record, concealed)

        def load(_: Progress) -> list[str] | None:
            session.finish_storing()
            draft: list[str] | None = session.workbench.drafts.load(
                "examination", record.id, _DRAFT
            )
            return draft

        def restore(draft: list[str] | None) -> None:
            if draft and not self._typed:
                self._fill(draft, typed=True)

        self._loading.start(load, restore)

    def _present_review(self, record: Examination, concealed: bool) -> None:
        own, standing = record.opinion_of(self._examiner), reviews.standing(record)
        others = [one for one in record.standing_opinions if one is not own]
        self._review.setVisible(bool(others))
        lines = [f"{one.examiner}: {one.wording}. {one.text}".strip() for one in others]
        lines += [
            f"{one.examiner} {one.outcome}d. {one.text}".strip() for one in record.reviews[-2:]
        ]
        hidden = "Another examiner's opinion stays hidden until you record your own."
        self._standing.setText("Review" if concealed else standing.capitalize())
        self._others.setText(hidden if concealed else "\n".join(lines))
        for outcome, control in self._reviewing.items():
            control.setVisible(outcome in reviews.open_to(record, self._examiner))

    @property
    def _entered(self) -> list[str]:
        return [self.grade.currentData(), self.cause.currentData(), self.reasons.toPlainText()]

    def _fill(self, entered: list[str] | None, typed: bool = False) -> None:
        grade, cause, text = entered or ("", "", "")
        self.grade.setCurrentIndex(max(self.grade.findData(grade), 0))
        self.cause.setCurrentIndex(self.cause.findData(cause))
        self.reasons.blockSignals(True)
        self.reasons.setPlainText(text)
        self.reasons.blockSignals(False)
        self._typed = typed
        self._update()

    def _edited(self) -> None:
        self._typed = True
        self._update()
        if self._record:
            self._keep_draft(self._record, self._entered)

    def _keep_draft(self, record: Examination, draft: list[str] | None) -> None:
        save = self._session.workbench.drafts.save
        self._session.store(partial(save, "examination", record.id, _DRAFT, draft))

    def _update(self) -> None:
        grade, record = GRADES.get(self.grade.currentData()), self._record
        basic.say(self._statement, grade.sentence.format(record.writer) if grade and record else "")
        basic.say(self._problem, "")
        self.record_button.setEnabled(bool(grade and record and self._typed and not record.voided))

    def _record_opinion(self) -> None:
        if (record := self._record) is None or self._recording.busy:
            return
        session, (grade, cause, text) = self._session, self._entered
        give = partial(session.workbench.opinions.record, cause=cause, blind=session.concealed)

        def work(_: Progress) -> Examination:
            session.finish_storing()  # so that what has been seen is on record
            updated = give(record.id, grade, text.strip())
            self._keep_draft(record, None)
            return updated

        self._recording.start(work, self.changed.emit)

    def _ask_for_review(self, outcome: Outcome) -> None:
        if record := self._record:
            verb, question = _REVIEWING[outcome]
            review = partial(self._session.workbench.opinions.review, record.id, outcome)
            fields = [Field("text", question, hint="Goes into the report")]
            Form(
                self, "Review", fields, lambda got: review(got["text"]), self.changed.emit, verb
            ).open()

    def _ask_to_confirm(self) -> None:
        if (record := self._record) is None:
            return
        session = self._session

        def done(_: object) -> None:
            session.announced.emit(f"It is now a reference of {record.writer}.")
            session.writers_changed.emit()
            session.references_changed.emit()

        warning = (
            f"Later signatures will be compared with this one as {record.writer}'s own, and "
            "earlier results become stale. The record will say that you confirmed it."
        )
        confirm = partial(session.workbench.references.confirm, record.id)
        Form(self, "Make It a Reference", [], lambda _: confirm(), done, "Confirm", warning).open()


def _account(opinion: Opinion) -> str:
    how = "Recorded blind" if opinion.blind else "Recorded"
    return f"{how} by {opinion.examiner}, {local_time(opinion.recorded)}: {opinion.wording}"
