import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from sigapp.engines.radon_hmm.evidence import sinograms
from tests.gui.driver import LEFT, rows_of, wait_until


@pytest.fixture
def retinas(user, scans):
    user.examine(scans / "genuine.png")
    user.press("Ctrl+3")
    user.click_tab("Radon")
    return user.workspace.page


def click_retina(retinas, number):
    view = retinas.zoning
    QTest.mouseClick(view.viewport(), LEFT, pos=view.mapFromScene(view.centre_of(number)))


def test_the_deciding_engines_retinas_are_shown_and_switched_off(user, scans):
    user.examine(scans / "stranger.png")
    user.press("Ctrl+3")
    page, result = user.workspace.page, user.session.subject.pictures.examined.result
    evidence = result.evidence
    QTest.mouseClick(
        page.view.viewport(), LEFT, pos=page.view.mapFromScene(*map(float, evidence.points[20]))
    )
    number = page.number
    assert np.hypot(*(evidence.points[number] - evidence.points[20])) < 3
    assert f"added {evidence.contributions[number]:+.3f}" in user.text()
    assert len(rows_of(page.cues)) == len(evidence.cues) > 0
    matches = [one.points[one.partners[number]].tolist() for one in evidence.alignments]
    assert [list(tile.spot[0].toTuple()) for tile in page.tiles.tiles[1:]] == matches
    assert f"The score is {result.score:.2f}" in user.text()

    user.click("With those in its ring")
    user.press("S")
    assert page.off[number]
    assert 1 < page.off.sum() < len(page.off) / 2
    assert f"it would be {evidence.score_without(page.off):.2f}" in user.text()
    user.click("All On")
    assert "would be" not in user.text()


def test_a_click_shows_that_retinas_evidence(user, retinas, tmp_path):
    subject, detail = user.session.subject, retinas.detail
    evidence = subject.writer.examine(subject.signature, "radon-hmm").evidence
    assert evidence.summary in user.text()
    click_retina(retinas, 8)
    assert f"z = {evidence.z_scores[8]:.2f}" in user.text()
    final = sinograms(evidence.zoning, 8).final
    np.testing.assert_array_equal(detail.final.picture.image, final.T)
    np.testing.assert_array_equal(detail.path.curve.getData()[1], evidence.paths[8])
    first = detail.known.picture.image
    user.pick("Beside", f"Reference {2 if detail.reference.currentIndex() == 0 else 1}")
    assert detail.known.picture.image.shape == first.shape
    assert not np.array_equal(detail.known.picture.image, first)
    # What is drawn as the difference is what was scored.
    cost = (detail.difference.picture.image**2).sum(axis=0).mean()
    assert evidence.model.z_scores(cost)[8] == pytest.approx(evidence.z_scores[8], abs=1e-3)

    QTest.keyClick(detail.angle, Qt.Key.Key_PageUp)
    assert detail.patch.degrees == 22.5
    np.testing.assert_array_equal(detail.projection.curve.getData()[1], final[16])
    QTest.mouseClick(detail.final.view.viewport(), LEFT)
    assert detail.patch.degrees == pytest.approx(180, abs=10)
    user.press("]")
    assert detail.choice.currentText() == "9: row 2, column 4"

    with user.answering(tmp_path / "view.png"):
        user.click("Export as Picture")
    assert QImage(str(tmp_path / "view.png")).width() == 2 * retinas.width()


def test_a_preview_redraws_at_once_and_leaves_the_model_alone(user, retinas):
    enrolled, subject = retinas.enrolled, user.session.subject
    click_retina(retinas, 8)
    QTest.keyClick(retinas.controls.radius, Qt.Key.Key_Down)
    QTest.keyClick(retinas.controls.columns[2], Qt.Key.Key_PageUp)
    assert retinas.zoning.zoning.columns[2] > enrolled.zoning.columns[2]
    assert retinas.detail.final.picture.image.shape == (230, 256)
    assert retinas.detail.means.picture.image is None
    wait_until(lambda: retinas.evidence)
    assert "Preview only" in user.text()
    assert retinas.detail.means.picture.image.shape == (230, 256)
    again = subject.writer.examine(subject.signature, "radon-hmm")
    np.testing.assert_array_equal(again.measures, enrolled.z_scores)
    user.click("Reset")
    assert retinas.evidence is enrolled


def test_nothing_stays_once_the_writer_is_left(user, retinas):
    QTest.keyClick(retinas.controls.radius, Qt.Key.Key_Down)
    user.session.choose_writer("Bo")
    user.settle()
    assert "Examine a signature first" in user.text()
    assert retinas.zoning.zoning is retinas.detail.final.picture.image is None


def test_blind_mode_hides_the_votes(user, scans):
    user.switch_blind_mode()
    user.examine(scans / "genuine.png")
    user.press("Ctrl+3")
    assert "Hidden in blind mode" in user.text()
    assert user.workspace.page is None


def test_too_few_references_are_explained(user, scans):
    user.bench.references.add("Cy", [scans / "bo" / "0.png"])
    user.session.writers_changed.emit()
    user.settle()
    user.session.choose_writer("Cy")
    user.examine(scans / "stranger.png")
    user.press("Ctrl+3")
    user.click_tab("Radon")
    assert "needs at least 3" in user.text()
