import json
import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.gui.theme import Appearance, theme
from tests.evaluation.support import corpus_folder
from tests.gui.driver import LEFT

__all__ = ["corpus_folder"]


@pytest.fixture
def evaluator(newcomer):
    """At the Evaluate workspace, with the quickest engine chosen."""
    newcomer.press("Ctrl+5")
    newcomer.workspace.engine.setFocus()
    newcomer.press("End")
    return newcomer


def drag_marker(plot, marker, offset):
    start = plot.view.mapFromScene(marker.scenePos())
    viewport = plot.view.viewport()
    QTest.mouseMove(viewport, start)
    QTest.mousePress(viewport, LEFT, pos=start)
    for step in (0.5, 1):
        QTest.qWait(20)  # pyqtgraph drops moves that come faster than a hand makes them
        QTest.mouseMove(viewport, start + offset * step)
    QTest.mouseRelease(viewport, LEFT, pos=start + offset)


def test_a_corpus_is_run_explored_and_saved(evaluator, corpus_folder, tmp_path):
    with evaluator.answering(corpus_folder):
        evaluator.click("Choose Corpus")
    evaluation, curves = evaluator.workspace.shown.evaluation, evaluator.workspace.results.curves
    assert f"{evaluation.mean.eer:.1%} equal error rate" in evaluator.text()

    curves.slider.setFocus()
    evaluator.press("End")
    assert (curves.accepted.text(), curves.rejected.text()) == ("0.0%", "100.0%")
    roc, strictest = curves.plots[0], curves.cursor_line.value()
    drag_marker(roc, curves.markers[0], QPoint(roc.width(), -roc.height()))
    assert (curves.accepted.text(), curves.rejected.text()) == ("100.0%", "0.0%")
    assert curves.cursor_line.value() < strictest
    theme.apply(Appearance.DARK)
    assert curves.markers[0].pos().x() == pytest.approx(1)
    evaluator.click("Equal Errors")
    assert curves.accepted.text() == f"{evaluation.mean.at_eer_threshold.skilled_accepted:.1%}"

    evaluator.click_tab("Writers")
    assert "drawn | synthetic-002 | 2 | 2" in evaluator.text()
    with evaluator.answering(tmp_path):
        evaluator.click("Save Results")
    assert json.loads((tmp_path / "evaluation.json").read_text())[0]["engine"] == "gmm"


def test_errors_are_pictured_and_unreadable_files_listed(evaluator, corpus_folder, tmp_path):
    folder = shutil.copytree(corpus_folder, tmp_path / "mixed")
    first = folder / "synthetic-000"
    for number in range(4):
        SyntheticWriter(0).genuine(20 + number).save(first / f"forged/honest-{number}.png")
    (first / "forged/broken.png").write_text("not a picture")
    evaluator.drop(folder)
    evaluator.click_tab("Worst Errors")
    mistakes = evaluator.workspace.results.mistakes
    evaluator.click_row(mistakes.list, mistakes.list.count() - 1)
    assert "synthetic-00" in mistakes.account.text()
    assert [not view.bounds.isEmpty() for view in mistakes.references] == [True] * 3 + [False]
    assert not mistakes.scan.bounds.isEmpty()
    evaluator.click_tab("Left Out")
    assert "Unreadable | mixed/synthetic-000/forged/broken.png" in evaluator.text()


def test_the_ensembles_tab_offers_the_engine_that_has_them(evaluator, corpus_folder):
    evaluator.drop(corpus_folder)
    evaluator.click_tab("Ensembles")
    evaluator.click("Run with Radon–HMM")
    ensembles = evaluator.workspace.results.ensembles
    assert "Of 65,535 ensembles" in evaluator.text()
    assert list(ensembles.sizes.item.listDataItems()[-1].xData) == [*range(1, 16, 2), 16]


def test_a_calibration_is_adopted_and_given_up_again(evaluator, corpus_folder):
    evaluator.drop(corpus_folder)
    evaluator.click("Adopt Calibration")
    assert list(evaluator.bench.calibrations()) == ["gmm"]
    assert "your own calibration, from 3 writers of drawn" in evaluator.text()
    evaluator.click("Use Shipped")
    assert evaluator.bench.calibrations() == {}
    assert "In force: the shipped calibration" in evaluator.text()

    evaluator.click("Adopt Calibration", settle=False)
    evaluator.workspace.progress.cancel()
    evaluator.settle()
    assert evaluator.bench.calibrations() == {}


def test_a_wrong_folder_is_explained_and_replaces_the_run_before(
    evaluator, corpus_folder, tmp_path
):
    evaluator.drop(corpus_folder, settle=False)
    evaluator.drop(tmp_path)
    assert "no genuine and forged signatures" in evaluator.text()
    assert evaluator.workspace.shown is None
