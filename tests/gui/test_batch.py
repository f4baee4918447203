import csv
import threading

import pytest
from PIL import Image

from sigapp.demo.pages import letter
from tests.gui.driver import rows_of, wait_until

ROWS = [
    ("genuine.png", "Ada"),
    ("stranger.png", "Ada"),
    ("ada/0.png", "Ada"),
    ("broken.png", "Ada"),
    ("bo/1.png", "Nobody"),
    ("another.png", "Bo"),
]


@pytest.fixture
def manifest(scans, tmp_path):
    with (tmp_path / "manifest.csv").open("w", newline="") as file:
        rows = [(scans / name, writer, f"row {n}") for n, (name, writer) in enumerate(ROWS)]
        csv.writer(file).writerows([("file", "writer", "remark"), *rows])
    return tmp_path / "manifest.csv"


def numbers(user):
    return [int(row[0]) for row in rows_of(user.workspace.results)]


def test_the_last_batch_is_most_doubtful_first_and_sorts_filters_and_exports(
    user, manifest, tmp_path
):
    user.press("Ctrl+4")
    with user.answering(manifest):
        user.click("Open a Manifest")
    assert "1 row could not be queued" in user.workspace.banner.text()
    user.click_tab("Last Batch")
    order = numbers(user)
    assert (set(order[:2]), order[5]) == ({4, 5}, 1)
    urgencies = [user.workspace.results.listed[number - 1].urgency for number in order]
    assert urgencies == sorted(urgencies)

    header = user.workspace.results.header().viewport()
    user.drag(header, header.rect().topLeft() + header.rect().center() * 0.04)
    assert numbers(user) in ([1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1])
    user.fill("Filter by file, writer or case", "STRANGER")
    assert numbers(user) == [2]
    user.fill("Filter by file, writer or case", "")
    user.workspace.kinds.setFocus()
    user.press("U")
    assert sorted(numbers(user)) == [4, 5]

    with user.answering(tmp_path / "out.csv"):
        user.click("Export Table")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["remark"] for row in csv.DictReader(file)] == [f"row {n}" for n in range(6)]


def test_enter_opens_an_item_under_its_own_writer_and_the_opinion_comes_back(user, manifest):
    user.press("Ctrl+4")
    user.drop(manifest)
    user.click_tab("Last Batch")
    user.click_row(user.workspace.results, numbers(user).index(6))
    user.press("Return")
    assert (user.window.view.current_name, user.session.writer_name) == ("Examine", "Bo")
    assert user.workspace.record.item.file.endswith("another.png")

    user.give_opinion("Elimination")
    user.press("Ctrl+4")
    assert rows_of(user.workspace.results)[numbers(user).index(6)][-1] == "Elimination"
    assert len(user.bench.examinations.history()) == 4


def test_several_files_dropped_on_examine_become_a_batch(user, scans):
    user.press("Ctrl+2")
    user.drop(scans / "genuine.png", scans / "stranger.png")
    assert user.bench.examinations.history() == []
    user.click("Run as a Batch")
    assert (user.window.view.current_name, numbers(user)) == ("Batch", [2, 1])


def test_every_signature_on_a_page_is_examined_only_on_request(user, scans, tmp_path):
    page, _ = letter([Image.open(scans / name) for name in ("genuine.png", "stranger.png")])
    page.save(tmp_path / "two.png", compress_level=1)
    user.press("Ctrl+4")
    user.drop(tmp_path / "two.png")
    assert "holds 2 signatures" in user.text()

    user.click("Every signature")
    user.fill("Case", "C-9")
    user.drop(tmp_path / "two.png")
    assert user.workspace.case_number.text() == ""
    assert [one.filing.case for one in user.bench.examinations.history()] == ["C-9", "C-9"]


def test_blind_mode_hides_the_results_their_order_and_their_export(user, manifest):
    user.switch_blind_mode()
    user.press("Ctrl+4")
    user.drop(manifest)
    assert numbers(user) == [1, 2, 3, 4, 5, 6]
    for tab in ("Queue", "Last Batch"):
        user.click_tab(tab)
        for telltale in ("support", "Copy", "copy", "flagged", "for genuine", " to 1"):
            assert telltale not in user.text()
    user.click("Export Table")
    assert "record an opinion" in user.workspace.banner.text()


def test_results_come_as_they_are_ready_and_a_cancelled_batch_resumes(user, manifest, monkeypatch):
    batch, go_on = user.bench.batch, threading.Event()

    def slow_batch(*arguments, **options):
        for result in batch(*arguments, **options):
            yield result
            go_on.wait()

    monkeypatch.setattr(user.bench, "batch", slow_batch)
    user.press("Ctrl+4")
    user.drop(manifest, settle=False)
    wait_until(lambda: numbers(user) == [1] and user.workspace.progress.isVisible())
    user.click("Cancel", settle=False)
    go_on.set()
    user.settle()
    assert numbers(user) == [1]

    user.click("Resume")
    assert len(numbers(user)) == 6
    assert len(user.bench.examinations.history()) == 4
