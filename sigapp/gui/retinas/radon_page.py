"""The retinas of the Radon-HMM engine, their votes, and a preview of another grid."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from sigapp.engines.radon_hmm.engine import RadonHmmEngine
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.zoning import GLOBAL, Zoning, zone
from sigapp.gui.jobs import Job
from sigapp.gui.retinas.controls import GridControls
from sigapp.gui.retinas.detail import RetinaDetail
from sigapp.gui.retinas.views import InkView, ZoningView
from sigapp.gui.retinas.votes import Votes
from sigapp.gui.session import Session, Subject
from sigapp.gui.theme import theme
from sigapp.gui.widgets.basic import (
    ElidedLabel,
    button,
    column,
    holder,
    label,
    row,
    say,
    splitter,
    stack,
)
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.plot import Plot
from sigapp.gui.workspace import Workspace
from sigapp.progress import Progress

_PAUSE_BEFORE_TRAINING = 150  # milliseconds after the last change to the grid


def _examine(subject: Subject, progress: Progress) -> tuple[RadonEvidence, list[Zoning]]:
    """With each reference as the engine would turn it."""
    subject.writer.model(RadonHmmEngine.name, progress)
    evidence: RadonEvidence = subject.writer.examine(
        subject.signature, RadonHmmEngine.name
    ).evidence
    engine, tuning = RadonHmmEngine(evidence.zoning.settings), evidence.ensemble.to_tuning()
    known = [engine.compare(evidence.model, one.ink, tuning) for one in subject.pictures.references]
    return evidence, [one.evidence.zoning for one in known]


def _try_grid(
    subject: Subject, settings: Settings, enrolled: RadonEvidence, progress: Progress
) -> RadonEvidence:
    """On a model of its own, which is stored nowhere, with the enrolled thresholds."""
    engine = RadonHmmEngine(settings)
    model = engine.train([reference.ink for reference in subject.writer.used], progress)
    tuning = enrolled.ensemble.to_tuning()
    evidence: RadonEvidence = engine.compare(model, subject.signature.ink, tuning).evidence
    return evidence


class RadonPage(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session, margins=False)
        self.enrolled: RadonEvidence | None = None
        self.evidence: RadonEvidence | None = None  # on show; None while a preview trains
        self.number = GLOBAL
        settings = Settings()
        self.zoning, self.controls = ZoningView(), GridControls(settings)
        self.before, self.after = InkView("As it lay"), InkView("Turned upright")
        self.detail = RetinaDetail(settings)
        self._summary = ElidedLabel()
        self._turn, self._hint = ElidedLabel("muted"), label(role="muted", wrap=True)
        self._retry = button("Try Again", self.refresh)
        self._empty = EmptyState("retina", "", "", self._retry)
        self.votes = Votes(settings)
        self._content = self._lay_out()
        self._pages = stack(self._empty, self._content)
        self.body.addWidget(self._pages)

        self._examining, self._previewing = Job(self), self.new_job(quiet=True)
        self.progress.follow(self._examining)
        self._examining.failed.connect(partial(self._say, "No retinas to show", retry=True))
        self._examining.busy_changed.connect(self._note_work)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_BEFORE_TRAINING)
        self._pause.timeout.connect(self._train_preview)
        self.controls.changed.connect(self._preview)
        self.zoning.chosen.connect(self.choose)
        self.detail.chosen.connect(self.choose)
        self.votes.chosen.connect(self.choose)
        self.detail.reference.activated.connect(self._draw)
        self._known: list[Zoning] = []
        self._building, self._showing = True, Job(self)
        self._note_work(busy=True)
        Job(self).pace(self.detail.building(), self._built)

    def _built(self) -> None:
        self._building = False
        self.session.subject_changed.connect(self._start_over)
        theme.changed.connect(self._draw)
        self._start_over()

    def _lay_out(self) -> QWidget:
        for view in (self.before, self.after):
            view.setMinimumSize(70, 50)
        rotation = row(
            column(label("As it lay", "muted"), self.before, spacing=2),
            column(self._turn, self.after, spacing=2),
            self.votes,
        )
        rotation.setStretch(0, 1)
        rotation.setStretch(1, 1)
        left = column(self.zoning, rotation, self.controls, self._hint)
        left.setStretch(0, 3)
        left.setStretch(1, 1)
        self.views = splitter("retinas", (holder(left), 420), (self.detail, 680))
        self.views.setStretchFactor(0, 1)
        layout = column(self._summary, self.views, spacing=4)
        layout.setStretch(1, 1)
        return holder(layout)

    def refresh(self) -> None:
        subject = self.session.subject
        if subject and not (self.session.concealed or self._building):
            self._examining.start(partial(_examine, subject), self._take, "Reading the retinas")

    def choose(self, number: int) -> None:
        self.number = number
        self.detail.patch.fit()
        self.detail.known_patch.fit()
        self._draw()

    def _start_over(self) -> None:
        """Nothing of the last signature may stay, even while this workspace is hidden."""
        self._pause.stop()
        self._examining.cancel()
        self._showing.cancel()
        self._previewing.cancel()
        self.enrolled = self.evidence = None
        self.controls.reset()
        for part in (self.zoning, self.before, self.after, self.detail, self.banner):
            part.clear()
        self._note_work(busy=True)
        self.invalidate()

    def _say(self, title: str, text: str, *, retry: bool = False) -> None:
        self._empty.say(title, text)
        self._retry.setVisible(retry)
        self._pages.setCurrentWidget(self._empty)

    def _note_work(self, busy: bool) -> None:
        """A result or an error follows at once, unless the work was cancelled."""
        if busy:
            self._say("Reading the retinas…", "The engine is trained when it is first needed.")
        else:
            self._say("Cancelled", "The retinas were not read.", retry=True)

    def _take(self, examined: tuple[RadonEvidence, list[Zoning]]) -> None:
        evidence, self._known = examined
        self.enrolled, subject = evidence, self.session.subject
        self.detail.reference.clear()
        if subject:
            self.detail.reference.addItems([f"Reference {n}" for n in subject.pictures.numbers])
            self.detail.reference.setCurrentIndex(subject.pictures.evidence.closest)
        settings = evidence.zoning.settings
        self.before.show_ink(evidence.trace.fitted(settings.size).points, settings.pen_width)
        self.after.show_ink(evidence.zoning.trace.points, settings.pen_width)
        way = "right" if evidence.rotation > 0 else "left"
        self._turn.setText(f"Turned {abs(evidence.rotation):.1f}° {way}")
        self._showing.pace(self._appearing(evidence), lambda: None)

    def _appearing(self, evidence: RadonEvidence) -> Iterator[None]:
        """Filling, laying out and painting every plot in one go would stall the window."""
        plots = self.detail.findChildren(Plot)
        for plot in plots:
            plot.hide()
        self._present(evidence)
        yield
        self._pages.setCurrentWidget(self._content)
        for plot in plots:
            yield
            plot.show()
        for view in (self.zoning, self.before, self.after):
            view.fit()

    def _present(self, evidence: RadonEvidence | None) -> None:
        self.evidence = evidence
        previewing = evidence is not self.enrolled
        self.controls.reset_button.setEnabled(previewing)
        summary = evidence.summary if evidence else "training a trial model…"
        self._summary.setText(f"{'Preview only' if previewing else 'Radon–HMM vote'}: {summary}")
        unchanged = "The verdict is unchanged. The thresholds were not fitted for this grid."
        say(self._hint, unchanged * previewing)
        self._draw()

    def _draw(self) -> None:
        if self.enrolled is None:
            return
        if self.evidence:
            zoning = self.evidence.zoning
        else:
            zoning = zone(self.enrolled.zoning.trace, self.controls.settings())
        self.zoning.present(zoning, self.evidence, self.number)
        self.votes.present(self.evidence, self.number)
        known = zone(self._known[self.detail.reference.currentIndex()].trace, zoning.settings)
        self.detail.present(zoning, known, self.evidence, self.number)

    def _preview(self) -> None:
        self._previewing.cancel()
        self._pause.stop()
        if self.enrolled and self.controls.settings() != self.enrolled.zoning.settings:
            self._present(None)
            self._pause.start()
        else:
            self._present(self.enrolled)

    def _train_preview(self) -> None:
        if self.session.subject and self.enrolled:
            work = partial(_try_grid, self.session.subject, self.controls.settings(), self.enrolled)
            self._previewing.start(work, self._present)

    def step(self, by: int) -> None:
        if self.enrolled:
            self.choose((self.number + by) % self.detail.choice.count())
