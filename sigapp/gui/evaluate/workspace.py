"""Runs an engine on a labelled corpus, shows how it fared, and adopts a calibration from it."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSpinBox

from sigapp.arrays import Arrays
from sigapp.engines import ENGINES
from sigapp.evaluation.modes import Fitting
from sigapp.gui.evaluate import work
from sigapp.gui.evaluate.results import Results
from sigapp.gui.session import Session
from sigapp.gui.widgets.basic import (
    ElidedLabel,
    action,
    button,
    holder,
    label,
    named,
    plain_tip,
    row,
    stack,
)
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.widgets.files import ask_folder
from sigapp.gui.words import ENGINE_TITLES
from sigapp.gui.workspace import Workspace
lazy from sigapp.evaluation.calibrating import Calibrated
lazy from sigapp.verdict.calibration import support_statement

_FITTINGS = {"Calibration in force": Fitting.IN_FORCE, "Cross-fitted here": Fitting.WRITERS}
_RATES = {"At equal errors": None} | {
    f"At {rate * 100:g}% false accepts": rate for rate in (0.05, 0.01, 0.005, 0.001)
}
_INTRODUCTION = (
    "Choose a corpus of signatures whose truth you know: a folder for each writer, holding "
    "“genuine” and “forged” folders. CEDAR, BHSig260 and SigComp work as downloaded. "
    "Nothing from it enters your library."
)


class EvaluateWorkspace(Workspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: work.Run | None = None
        self._folder: Path | None = None
        self._trials: dict[str, Arrays] = {}  # of this corpus, for later runs and calibrations
        self._running, self._fitting, self._saving = (self.new_job() for _ in range(3))
        self._storing, self._describing = (self.new_job(quiet=True) for _ in range(2))

        self.corpus = ElidedLabel("heading")
        self.engine = _choice("Engine", {ENGINE_TITLES[name]: name for name in ENGINES})
        self.references = named(QSpinBox(), "References")
        self.references.setSpecialValueText("Standard")
        self.references.setToolTip("Standard is 12, or fewer if most writers have too few.")
        self.fitting = _choice("Calibration", _FITTINGS)
        self.fitting.setToolTip("Cross-fitting shows what a calibration on this corpus would give.")
        self.run_button = button("Run", self.run, "run", primary=True)
        self.run_button.setToolTip("Run (F5)")
        action(self, "Run the Evaluation", self.run, "run", "F5")
        self.in_force = label(role="muted", wrap=True)
        self.remove_button = button("Use Shipped", self._remove, "restore")
        self.remove_button.hide()
        self.rate = _choice("Select the ensemble and thresholds", _RATES)
        self.adopt_button = button("Adopt Calibration", self._adopt, "chart")
        self.adopt_button.setToolTip("Fit this engine to this corpus, for every later verdict.")
        self.save_button = button("Save Results…", self._save, "export")
        self.choose_button = button("Choose Corpus…", self.choose_files, "folder", primary=True)
        self.empty = EmptyState(
            "chart", "How far can I trust it?", _INTRODUCTION, self.choose_button
        )
        self.results = Results(self.new_job)
        self._pages = stack(self.empty, self.results)
        self._arrange()

        self.engine.currentIndexChanged.connect(self.invalidate)
        self.rate.currentIndexChanged.connect(self._rate_changed)
        self.results.engine_wanted.connect(self._run_with)
        self._running.busy_changed.connect(self._enable)
        self._fitting.busy_changed.connect(self._enable)
        session.settings_changed.connect(self.invalidate)
        self._show(None)

    def _arrange(self) -> None:
        choose = button("Corpus…", self.choose_files, "folder")
        options = (label("Engine"), self.engine, label("References"), self.references, self.fitting)
        top = row(choose, self.corpus, *options, self.run_button)
        top.setStretch(1, 1)
        self._adoption = holder(row(self.rate, self.adopt_button, self.save_button))
        bottom = row(self.in_force, self.remove_button, self._adoption)
        bottom.setStretch(0, 1)
        self.body.addLayout(top)
        self.body.addWidget(self._pages, 1)
        self.body.addLayout(bottom)

    def refresh(self) -> None:
        bench, engine = self.session.workbench, self.engine.currentData()
        self._describing.start(lambda _: work.in_force(bench, engine), self._describe)

    def choose_files(self) -> None:
        if folder := ask_folder(self, "Choose a Corpus"):
            self.open_files([folder])

    def open_files(self, paths: Sequence[Path]) -> None:
        if len(paths) != 1 or not paths[0].is_dir():
            self.banner.show_error("A corpus is one folder; drop the one that holds the writers.")
            return
        if paths[0] != self._folder:
            self._folder, self._trials = paths[0], {}
        self.corpus.setText(paths[0].name)
        self.corpus.setToolTip(plain_tip(str(paths[0])))
        self.run()

    def run(self) -> None:
        if self._folder is None:
            return
        self.banner.clear()
        self._fitting.cancel()
        self._show(None)
        references, fitting = self.references.value() or None, Fitting(self.fitting.currentData())
        request = work.Request(self._folder, self.engine.currentData(), references, fitting)
        job = partial(work.run, self.session.workbench, request, self._trials)
        self._running.start(job, self._show, "Reading the corpus")

    def _run_with(self, engine: str) -> None:
        self.engine.setCurrentText(ENGINE_TITLES[engine])
        self.run()

    def _show(self, run: work.Run | None) -> None:
        self.shown = run
        self.results.present(run)
        self._pages.setCurrentWidget(self.results if run else self.empty)
        if run and run.evaluation.notes:
            self.banner.show_notice(" ".join(run.evaluation.notes))
        self._enable()

    def _enable(self) -> None:
        self.run_button.setEnabled(self._folder is not None)
        self.choose_button.setVisible(not self._running.busy)
        if self._running.busy:
            self.empty.say("Evaluating", "You can use the other workspaces while this runs.")
        else:
            self.empty.say("How far can I trust it?", _INTRODUCTION)
        self._adoption.setVisible(self.shown is not None)
        # The bar speaks of the chosen engine, so it must not adopt for another.
        chosen = self.shown and self.shown.evaluation.engine == self.engine.currentData()
        self.adopt_button.setEnabled(bool(chosen) and not self._fitting.busy)

    def _describe(self, in_force: tuple[str, bool]) -> None:
        self.in_force.setText(in_force[0])
        self.remove_button.setVisible(in_force[1])
        self._enable()

    def _rate_changed(self) -> None:
        self.results.select_at(self.rate.currentData())

    def _adopt(self) -> None:
        if self.shown:
            job = partial(
                work.calibrate, self.session.workbench, self.shown, self.rate.currentData()
            )
            self._fitting.start(job, self._store, "Fitting the calibration")

    def _store(self, fitted: Calibrated) -> None:
        """Apart from the fitting, so that one that was cancelled is never adopted."""
        bench, calibration = self.session.workbench, fitted.calibration
        support = support_statement(calibration, calibration.fits[-1].references)
        message = " ".join(["The calibration was adopted.", support, *fitted.notes])
        done = partial(self._changed, message)
        self._storing.start(lambda _: bench.adopt_calibration(calibration), done)

    def _remove(self) -> None:
        bench, engine = self.session.workbench, self.engine.currentData()
        done = partial(self._changed, "The shipped calibration is in force again.")
        self._storing.start(lambda _: bench.remove_calibration(engine), done)

    def _changed(self, message: str, _: object) -> None:
        self.banner.show_notice(message)
        self.session.settings_changed.emit()

    def _save(self) -> None:
        shown = self.shown
        if shown and (folder := ask_folder(self, "Save the Results In")):
            message = f"Saved the figures, scores and plots in {folder}."
            self._saving.start(
                lambda _: work.save(self.session.workbench, shown, folder),
                lambda _: self.session.announced.emit(message),
                "Saving the results",
            )


def _choice(name: str, options: Mapping[str, object]) -> QComboBox:
    box = named(QComboBox(), name)
    for text, value in options.items():
        box.addItem(text, value)
    return box
