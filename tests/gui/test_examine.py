import hashlib
import math
import threading
from types import SimpleNamespace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF

from sigapp.demo.pages import blank_page, letter
from sigapp.gui.examine.engines_tab import disagreement
from sigapp.gui.examine.scales import rank_sentence
from sigapp.verdict.scale import Verdict, odds
from tests.gui.driver import rows_of, wait_until


def history(user):
    return user.bench.examinations.history()


def test_nothing_is_recorded_until_asked_and_then_the_verdict_is_in_words(user, scans):
    user.click_tab("Examine")
    with user.answering(scans / "genuine.png"):
        user.press("Ctrl+O")
    user.fill("Case", "C-17")
    assert history(user) == []
    user.fill("Exhibit", "Q1")
    user.press("Return")

    (record,) = history(user)
    assert (record.writer, record.filing.case, record.filing.exhibit) == ("Ada", "C-17", "Q1")
    assert record.finding.wording in user.text()
    assert odds(record.finding.log10_lr) in user.text()
    assert user.session.subject.signature.sha256 == record.item.sha256


def test_no_one_reads_the_word_forged_and_a_copy_is_called_one(user, scans):
    user.examine(scans / "stranger.png")
    assert history(user)[0].finding.log10_lr < 0
    assert "support for imitation or disguise" in user.text()
    assert "forged" not in user.text().lower()

    user.examine(scans / "ada" / "0.png")
    assert "appears to be a copy" in user.text()


def test_a_click_on_a_stroke_shows_the_same_place_in_each_reference(user, scans):
    user.examine(scans / "genuine.png")
    heat, evidence = user.workspace.findings.heat, user.workspace.pictures.evidence
    user.drag(heat.view.viewport(), heat.view.mapFromScene(*evidence.points[40].tolist()))

    retina = np.hypot(*(evidence.points - heat.view.spot[0].toTuple()).T).argmin()
    assert math.dist(evidence.points[retina], evidence.points[40]) < 3
    for tile, alignment in zip(heat.tiles.tiles, evidence.alignments, strict=True):
        centre, radius = tile.spot
        aligned = alignment.affine @ (*evidence.points[retina], 1)
        assert math.dist(centre.toTuple(), aligned) < 1.5 * radius
    user.press("Esc")
    assert not any(tile.spot for tile in heat.tiles.tiles)


def test_linked_zoom_ruler_and_overlay(user, scans):
    user.examine(scans / "genuine.png")
    user.click_tab("Compare")
    compare, pictures = user.workspace.findings.compare, user.workspace.pictures
    view = compare.questioned
    user.drag(view.viewport(), QPoint(300, 100), QPoint(250, 90), QPoint(200, 80))
    before = compare.reference.zoom
    user.press("+")
    affine = pictures.evidence.alignments[pictures.evidence.closest].affine
    assert compare.reference.zoom == pytest.approx(1.25 * before)
    assert compare.reference.centre.toTuple() == pytest.approx(affine @ (*view.centre.toTuple(), 1))

    user.press("M")
    user.drag(view.viewport(), QPoint(100, 150), QPoint(200, 50))
    length, unit, angle = view.reading.split()
    assert (unit, angle) == ("px,", "45.0°")
    assert float(length) == pytest.approx(141 / view.zoom * pictures.ink.to_page[0, 0], rel=0.02)

    compare.look.setFocus()
    for _ in ("Original scans", "Heat maps"):
        shown = compare.reference.grab().toImage()
        user.press("Down")
        assert compare.reference.grab().toImage() != shown

    user.click("Overlay")
    user.click("Blink")
    wait_until(lambda: compare.fade.value() == 0)
    alone = compare.overlay.grab().toImage()
    wait_until(lambda: compare.fade.value() == 100)
    assert compare.overlay.grab().toImage() != alone


def test_each_engine_gives_its_opinion(user, scans):
    user.examine(scans / "genuine.png")
    user.click_tab("Engines")
    (record,) = history(user)
    engines = user.workspace.findings.engines
    assert len(record.other_findings) == 2
    for finding in (record.finding, *record.other_findings):
        assert finding.wording in engines.cards[finding.engine].wording.text()
    assert "Aspect ratio" in user.text()


def test_another_engine_can_give_the_verdict(user, scans):
    user.press("Ctrl+2")
    user.drop(scans / "genuine.png")
    user.workspace.request.engine.setFocus()
    user.press("Down")
    user.press("Ctrl+E")
    assert history(user)[0].finding.engine == "radon-hmm"
    assert len(user.workspace.findings.heat.tiles.tiles) == 6


def test_one_documents_case_is_not_carried_to_the_next(user, scans):
    user.press("Ctrl+2")
    user.drop(scans / "genuine.png")
    user.fill("Case", "7")
    user.fill("Exhibit", "Q1")
    user.click("Examine")
    user.examine(scans / "another.png")
    assert [(one.filing.case, one.filing.exhibit) for one in history(user)] == [
        ("", ""),
        ("7", "Q1"),
    ]


def test_only_opposite_verdicts_are_a_disagreement():
    def findings(*verdicts):
        pairs = zip(("strokes", "gmm"), verdicts, strict=True)
        return [SimpleNamespace(engine=engine, verdict=verdict) for engine, verdict in pairs]

    assert disagreement(findings(Verdict.GENUINE, Verdict.INCONCLUSIVE)) == ""
    assert "disguise: Global features" in disagreement(findings(Verdict.GENUINE, Verdict.FORGED))


@pytest.mark.parametrize(
    ("score", "words"), [(0, "below all 3"), (2.5, "above 2 of"), (9, "above all")]
)
def test_the_rank_among_the_writers_own(score, words):
    assert words in rank_sentence(score, [1, 2, 3])


def test_erasing_undo_and_adjusting_never_touch_the_original(user, scans):
    original = hashlib.sha256((scans / "genuine.png").read_bytes()).hexdigest()
    user.examine(scans / "genuine.png")
    whole = user.workspace.pictures.ink.mask.sum()
    user.click_tab("Document")
    picker, view = user.workspace.picker, user.workspace.picker.view
    user.click("Erase Ink")
    user.drag(view.viewport(), view.mapFromScene(100, 130), view.mapFromScene(350, 130))
    assert "Likelihood ratio" not in user.text()
    user.press("Ctrl+Z")
    assert picker.selection.edits == ()
    user.click("Redo")
    user.click("Examine")

    edited, plain = history(user)
    assert user.workspace.pictures.ink.mask.sum() < whole
    assert (len(edited.item.edits), plain.item.edits) == (1, ())
    assert edited.item.sha256 == original

    user.click_tab("Document")
    user.click("Select")
    box = picker.selection.box
    edge = view.mapFromScene(QPointF(box.x + box.width, box.y + box.height / 2))
    user.drag(view.viewport(), edge, edge - QPoint(60, 0))
    assert picker.selection.box.width == pytest.approx(box.width - 60 / view.zoom, abs=2)
    assert picker.selection.edits == edited.item.edits


def test_the_signatures_of_a_pdf_are_offered_with_thumbnails(user, scans, tmp_path):
    signed, boxes = letter([Image.open(scans / name) for name in ("genuine.png", "stranger.png")])
    blank_page().save(tmp_path / "two.pdf", save_all=True, append_images=[signed], resolution=300)
    user.press("Ctrl+2")
    user.drop(tmp_path / "two.pdf")
    picker = user.workspace.picker
    wait_until(lambda: all(tile.picture for tile in picker.strip.tiles))
    assert (picker.page, len(picker.places), picker.selection.page) == (2, 2, 2)

    first = picker.selection.box
    user.press("N")
    assert picker.selection.box != first
    centre = boxes[0].x + boxes[0].width / 2, boxes[0].y + boxes[0].height / 2
    user.drag(picker.view.viewport(), picker.view.mapFromScene(QPointF(*centre)))
    user.press("Return")
    item = history(user)[0].item
    assert item.page == 2
    assert item.box.x < centre[0] < item.box.x + item.box.width


def test_an_unusable_file_is_explained_in_place(user, scans, tmp_path):
    user.examine(scans / "genuine.png")
    user.drop(scans / "broken.png")
    assert "broken.png is damaged" in user.text()
    assert "Likelihood ratio" not in user.text()

    Image.new("L", (600, 300), 255).save(tmp_path / "blank.png")
    user.drop(tmp_path / "blank.png")
    assert "no signature" in user.workspace.banner.text().lower()


def test_a_result_never_appears_under_the_next_writer(user, scans, monkeypatch):
    examine, finished, go_on = user.bench.examinations.examine, threading.Event(), threading.Event()

    def slow_examine(*arguments, **options):
        examined = examine(*arguments, **options)
        finished.set()
        go_on.wait()
        return examined

    monkeypatch.setattr(user.bench.examinations, "examine", slow_examine)
    user.press("Ctrl+2")
    user.drop(scans / "genuine.png")
    user.click("Examine", settle=False)
    wait_until(finished.is_set)
    user.window.view.sidebar.list.setFocus()
    user.press("Down", settle=False)
    go_on.set()
    user.settle()

    assert user.session.writer_name == "Bo"
    assert user.session.subject is None
    assert "Likelihood ratio" not in user.text()


def test_blind_mode_hides_every_result_until_the_opinion_is_recorded(user, scans):
    user.switch_blind_mode()
    user.examine(scans / "stranger.png")
    for tab in ("Strokes", "Compare", "Chart", "Engines", "History", "Retinas", "Examine"):
        user.click_tab(tab)
        for telltale in ("support for", "Likelihood ratio", "closest", "Unusual for", "accept"):
            assert telltale not in user.text()
    assert not user.button("Save Report").isEnabled()

    user.give_opinion("No conclusion", "Too faint")

    (record,) = history(user)
    opinion = record.opinion
    assert (opinion.verdict, opinion.text, opinion.blind) == (
        Verdict.INCONCLUSIVE,
        "Too faint",
        True,
    )
    assert record.finding.wording in user.text()
    assert not user.session.concealed


def test_an_opinion_on_a_signature_whose_result_was_seen_is_not_blind(user, scans):
    user.examine(scans / "genuine.png")
    user.switch_blind_mode()
    assert "Likelihood ratio" not in user.text()
    user.click("Examine Again")
    user.click("Examine")
    user.give_opinion("Probable")
    assert history(user)[0].opinion.blind is False


def test_an_earlier_examination_is_reopened_and_reported(user, scans, tmp_path):
    user.examine(scans / "stranger.png")
    user.examine(scans / "genuine.png")
    user.click_tab("History")
    table = user.workspace.history.table
    assert [row[2] for row in rows_of(table)] == ["genuine.png", "stranger.png"]
    user.click_row(table, 1)
    user.press("Return")
    assert user.workspace.record.id == history(user)[1].id
    assert len(history(user)) == 2

    with user.answering(tmp_path / "report"):
        user.press("Ctrl+R")
    pages = pypdfium2.PdfDocument(tmp_path / "report.pdf")
    assert "stranger.png" in "".join(page.get_textpage().get_text_range() for page in pages)
