"""Everything that one run has to show. The slower tabs are made when first opened."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from sigapp.evaluation import tables
from sigapp.gui.evaluate.curves import Curves
from sigapp.gui.evaluate.ensembles import ENGINE, Ensembles, Selection, select
from sigapp.gui.evaluate.mistakes import Mistakes, find_mistakes
from sigapp.gui.evaluate.summary import Summary, TableView
from sigapp.gui.evaluate.work import Run
from sigapp.gui.jobs import Job
from sigapp.gui.widgets.basic import button, column, holder, label, named, row, splitter
from sigapp.gui.widgets.feedback import EmptyState
from sigapp.gui.words import ENGINE_TITLES


class Results(QWidget):
    engine_wanted = Signal(str)

    def __init__(self, new_job: Callable[[], Job]) -> None:
        super().__init__()
        self._run: Run | None = None
        self._false_accepts: float | None = None
        self._drawing, self._selecting = new_job(), new_job()
        self._made: set[QWidget] = set()

        self.summary, self.curves = Summary(), Curves()
        self._mistakes_layout = column()
        self._mistakes_page = holder(self._mistakes_layout)
        self.writers, self.omissions = TableView("Writers"), TableView("Left out")
        self._left_out = label(role="muted", wrap=True)
        title = ENGINE_TITLES[ENGINE]
        wanted = partial(self.engine_wanted.emit, ENGINE)
        self.radon_button = button(f"Run with {title}", wanted, "run")
        self._selection = QStackedWidget()
        explanation = f"Only the {title} engine selects which of its retinas vote."
        self._selection.addWidget(EmptyState("retina", "Ensembles", explanation, self.radon_button))
        note = "Rejected and accepted are counted at the threshold of the equal error rate."
        self._writers_page = _page(self.writers, label(note, "muted", wrap=True))

        self.tabs = named(QTabWidget(), "Results")
        self.tabs.addTab(self.curves, "Curves")
        self.tabs.addTab(self._selection, "Ensembles")
        self.tabs.addTab(self._mistakes_page, "Worst Errors")
        self.tabs.addTab(self._writers_page, "Writers")
        self.tabs.addTab(_page(self.omissions, self._left_out), "Left Out")
        self.tabs.currentChanged.connect(self._make_current)
        self.setLayout(row(splitter("evaluation", (self.summary, 300), (self.tabs, 800))))

    @cached_property
    def mistakes(self) -> Mistakes:
        view = Mistakes()
        self._mistakes_layout.addWidget(view)
        return view

    @cached_property
    def ensembles(self) -> Ensembles:
        view = Ensembles()
        self._selection.addWidget(view)
        return view

    def present(self, run: Run | None) -> None:
        self._run = run
        self._drawing.cancel()
        self._selecting.cancel()
        self._made.clear()
        if run:
            omissions = run.evaluation.omissions
            self.summary.present(run.evaluation)
            self.curves.present(run)
            self.tabs.setTabText(self.tabs.count() - 1, f"Left Out ({len(omissions):,})")
            self._left_out.setText(tables.omissions_in_brief(omissions))
            self._make_current()

    def select_at(self, false_accepts: float | None) -> None:
        self._false_accepts = false_accepts
        self._made.discard(self._selection)
        self._selecting.cancel()
        self._make_current()

    def _make_current(self) -> None:
        run, page = self._run, self.tabs.currentWidget()
        if run is None or page in self._made:
            return
        if page is self._mistakes_page:
            self.mistakes.clear()
            self._drawing.stream(partial(find_mistakes, run), self.mistakes.add, self._drawn)
        elif page is self._selection:
            self._select(run)
        elif page is self._writers_page:
            self.writers.fill(tables.writers_table(run.evaluation.writers))
        elif page is not self.curves:
            self.omissions.fill(tables.omissions_table(run.evaluation.omissions))

    def _drawn(self) -> None:
        self._made.add(self._mistakes_page)
        self.mistakes.finish()

    def _select(self, run: Run) -> None:
        self.ensembles.clear()
        if run.evaluation.engine != ENGINE:
            self._selection.setCurrentIndex(0)
            return
        self._selection.setCurrentWidget(self.ensembles)
        work = partial(select, run, self._false_accepts)
        self._selecting.start(work, self._selected, "Selecting ensembles")

    def _selected(self, selection: Selection) -> None:
        self._made.add(self._selection)
        self.ensembles.present(selection)


def _page(*parts: QWidget) -> QWidget:
    layout = column(*parts)
    layout.setContentsMargins(0, 8, 0, 0)
    return holder(layout)
