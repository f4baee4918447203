import os
from pathlib import Path

import pytest
from PIL import Image

from sigapp import Flag, progress
from sigapp.workbench import BatchItem, batch
from tests.workbench.support import ANA, BEN, scan


@pytest.fixture
def items(tmp_path):
    pairs = [(0, ANA), (1, BEN)]
    return [BatchItem(scan(tmp_path, seed, n), name) for n in (4, 5) for seed, name in pairs]


def test_results_come_in_order_past_bad_items(bench, items, monkeypatch):
    monkeypatch.setattr(batch, "_WINDOW", 4)
    items[1:1] = [BatchItem(Path("absent.png"), BEN), BatchItem(items[0].file, "Nobody")]
    results = list(bench.batch(items))
    assert [result.item for result in results] == items
    assert [bool(result.error) for result in results] == [False, True, True, False, False, False]
    assert [result.examination.writer for result in results[3:]] == [BEN, ANA, BEN]
    assert min(results, key=lambda result: result.urgency).error


def test_processes_find_what_threads_would(bench, items, monkeypatch):
    items = [BatchItem(Path("absent.png"), BEN), *items]
    expected = list(bench.batch(items, resume=False))
    monkeypatch.setattr(batch, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(batch, "_SHARE", 2)
    monkeypatch.setattr(batch, "read", None)  # so this process cannot do the work
    monkeypatch.setattr(progress, "cpu_count", lambda: 2)
    missing, *results = bench.batch(items, resume=False)
    assert "absent.png" in missing.error
    assert [result.item for result in results] == items[1:]
    scores = [[each.examination.finding.score for each in run] for run in (results, expected[1:])]
    assert scores[0] == pytest.approx(scores[1])
    assert bench.check().problems == ()


def test_a_process_that_dies_leaves_the_work_to_the_caller(bench, items, monkeypatch):
    monkeypatch.setattr(batch, "_WORTH_PROCESSES", 1)
    monkeypatch.setattr(batch, "_attempt_all", lambda *_: os._exit(1))
    monkeypatch.setattr(progress, "cpu_count", lambda: 2)
    assert [result.examination.writer for result in bench.batch(items)] == [ANA, BEN] * 2


def test_a_file_that_changes_meanwhile_is_not_recorded(bench, items, monkeypatch, tmp_path):
    read = batch.read

    def and_replace_the_file(*arguments, **options):
        scan(tmp_path, 0, 6, name=items[0].file.name)
        return read(*arguments, **options)

    monkeypatch.setattr(batch, "read", and_replace_the_file)
    (result,) = bench.batch(items[:1])
    assert "changed while" in result.error
    assert bench.examinations.history() == []


def test_a_batch_resumes_by_another_path(bench, items, tmp_path):
    (tmp_path / "inner").mkdir()
    list(bench.batch(items[:1]))
    (result,) = bench.batch([BatchItem(tmp_path / "inner" / ".." / items[0].file.name, ANA)])
    assert result.resumed


def test_a_fault_on_one_file_does_not_stop_the_rest(bench, items, monkeypatch):
    read = batch.read

    def faulty(document, *place, every):
        if document.name == str(items[1].file):
            raise MemoryError
        return read(document, *place, every=every)

    monkeypatch.setattr(batch, "read", faulty)
    errors = [result.error for result in bench.batch(items)]
    assert ["MemoryError" in error for error in errors] == [False, True, False, False]


def test_resuming_repeats_only_what_has_changed(bench, items, tmp_path):
    items.append(items[0])
    stream = bench.batch(items[:2])
    first = next(stream)
    stream.close()
    results = list(bench.batch(items))
    assert [result.resumed for result in results] == [True, False, False, False, False]
    assert results[0].examination == first.examination
    scan(tmp_path, 0, 6, name=items[2].file.name)
    bench.references.set_aside(BEN, 1)
    assert [result.resumed for result in bench.batch(items)] == [True, False, False, False, True]
    assert not any(result.resumed for result in bench.batch(items, resume=False))


def test_the_later_of_two_copies_in_one_batch_is_flagged(bench, items, tmp_path):
    page, file = Image.open(items[0].file), tmp_path / "cheques.tif"
    page.save(file, save_all=True, append_images=[page])
    results = bench.batch([BatchItem(file, ANA, page=1), BatchItem(file, ANA, page=2)])
    assert [Flag.COPY in result.examination.finding.flags for result in results] == [False, True]
