import math
import threading

from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from sigapp.demo.pages import specimen_sheet
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.ink import Medium
from tests.gui.driver import rows_of, wait_until


def captions(user):
    return [row[0] for row in rows_of(user.workspace.gallery.tiles)]


def test_scans_dropped_on_an_empty_library_make_its_first_writer(newcomer, scans):
    assert "Begin with a writer" in newcomer.text()
    newcomer.drop(scans / "ada")
    newcomer.fill("Name", "Ada")
    newcomer.press("Return")

    assert newcomer.bench.writers.get("Ada").references == 6
    assert "6 references in use" in newcomer.text()
    assert newcomer.bench.references.gallery("Ada").support in newcomer.text()
    assert ["Agreement" in caption for caption in captions(newcomer)] == [True] * 6


def test_scans_are_opened_and_pasted(user, scans):
    with user.answering(scans / "genuine.png"):
        user.click("Add Scans")
    QApplication.clipboard().setImage(QImage(str(scans / "another.png")))
    user.press("Ctrl+V")
    QApplication.clipboard().clear()

    assert "genuine.png" in captions(user)[6]
    assert "Pasted picture" in captions(user)[7]


def test_a_sheet_is_reviewed_and_only_what_is_ticked_is_added(user, tmp_path):
    hand = SyntheticWriter(0)
    page, boxes = specimen_sheet([hand.genuine(20 + index) for index in range(3)])
    page.save(tmp_path / "sheet.png", compress_level=1)
    user.drop(tmp_path / "sheet.png")
    assert "3 signatures found" in user.text()

    user.click_row(user.front.tiles, 0)
    user.click("Add 2 References")

    added = [reference.item.box for reference in user.bench.references.of("Ada")[6:]]
    assert len(added) == 2
    assert all(abs(box.x - boxes[0].x) + abs(box.y - boxes[0].y) > 100 for box in added)


def test_an_unreadable_file_is_named_and_nothing_is_stored_unasked(user, scans):
    user.drop(scans / "broken.png")
    assert "broken.png" in user.workspace.banner.text()

    user.drop(scans / "broken.png", scans / "genuine.png")
    assert "broken.png" in user.front.banner.text()
    user.press("Esc")
    assert user.bench.writers.get("Ada").references == 6


def test_a_resaved_reference_is_shown_as_a_duplicate(user, scans, tmp_path):
    Image.open(scans / "ada" / "1.png").save(tmp_path / "again.jpg", quality=90)
    user.drop(tmp_path / "again.jpg")
    assert captions(user)[6].endswith("Duplicate of 2")


def test_a_reference_is_set_aside_restored_and_described(user):
    user.click_row(user.workspace.gallery.tiles, 2)
    user.press("Del")
    assert captions(user)[2].endswith("Set aside")
    assert "5 references in use" in user.text()
    user.click("Restore")
    assert user.bench.writers.get("Ada").references == 6

    user.click("Date and Source")
    user.fill("Signed on", "last May")
    user.fill("Source", "Passport")
    user.click("Save")
    assert "is not a date" in user.text()
    user.fill("Signed on", "2024-05-01")
    user.click("Save")
    reference = user.bench.references.of("Ada")[2]
    assert (reference.signed_on, reference.source) == ("2024-05-01", "Passport")


def test_misfiled_signatures_show_as_a_form_of_their_own(user, scans):
    user.session.choose_writer("Bo")
    user.drop(scans / "ada")
    assert "9 references in use, in 2 forms" in user.text()
    titles = [tile.title for tile in user.workspace.gallery.tiles.tiles]
    assert [title[:6] for title in titles] == ["Form 1"] * 6 + ["Form 2"] * 3
    assert [entry.form for entry in user.bench.references.gallery("Bo").entries][:4] == [2, 2, 2, 1]


def test_signing_on_the_pad(newcomer):
    def sign(loops):
        turns = (step / 4 for step in range(25 * loops))
        points = [
            QPoint(int(90 + 11 * t + 30 * math.cos(t)), int(140 + 55 * math.sin(t))) for t in turns
        ]
        newcomer.drag(newcomer.front.pad, *points)

    newcomer.click("New Writer")
    newcomer.fill("Name", "Cy")
    newcomer.click("Create")
    newcomer.click("Sign on the Pad")
    assert not newcomer.button("Add to References").isEnabled()
    sign(5)
    newcomer.click("Keep and Sign Again")
    sign(2)
    newcomer.click("Undo Stroke")
    assert newcomer.front.pad.strokes == []
    sign(7)
    newcomer.click("Add to References")

    entries = newcomer.bench.references.gallery("Cy").entries
    assert [entry.signature.medium for entry in entries] == [Medium.SCREEN] * 2


def test_a_reference_is_boxed_by_hand(user, scans):
    with user.answering(scans / "genuine.png"):
        user.click("Pick from a Page")
    view = user.front.picker.view
    user.click("Draw a Box")
    user.drag(view.viewport(), view.mapFromScene(30, 30), view.mapFromScene(430, 200))
    user.click("Add Reference")

    box = user.bench.references.of("Ada")[-1].item.box
    assert math.dist(box, (30, 30, 400, 170)) < 4


def test_cancel_stores_nothing(user, scans, monkeypatch):
    add, go_on = user.bench.references.add, threading.Event()

    def slow_add(*arguments, **options):
        go_on.wait()
        return add(*arguments, **options)

    monkeypatch.setattr(user.bench.references, "add", slow_add)
    user.drop(scans / "genuine.png", settle=False)
    wait_until(user.workspace.progress.isVisible)
    user.click("Cancel", settle=False)
    go_on.set()
    user.settle()

    assert user.bench.writers.get("Ada").references == 6
    assert not user.workspace.progress.isVisible()
