from contextlib import closing
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import pytest
from PIL import Image

from sigapp import Flag
from sigapp.workbench import BatchItem, batch
from sigapp.workbench.deputies import Deputies
from tests.workbench.support import ANA, BEN, scan


@pytest.fixture
def items(tmp_path):
    pairs = [(0, ANA), (1, BEN)]
    return [BatchItem(scan(tmp_path, seed, n), name) for n in (4, 5) for seed, name in pairs]


def hire_and_wait(deputies, prepare, hire=Deputies.hire):
    with patch("joblib.cpu_count", return_value=2):
        hire(deputies, prepare)
    deputies._room.put(deputies._room.get(timeout=120))


def hired(prepare):
    deputies = Deputies()
    hire_and_wait(deputies, prepare)
    return deputies


def test_results_come_in_order_past_bad_items(bench, items, monkeypatch):
    monkeypatch.setattr(batch, "_WINDOW", 4)
    items[1:1] = [BatchItem(Path("absent.png"), BEN), BatchItem(items[0].file, "Nobody")]
    results = list(bench.batch(items))
    assert [result.item for result in results] == items
    assert [bool(result.error) for result in results] == [False, True, True, False, False, False]
    assert [result.examination.writer for result in results[3:]] == [BEN, ANA, BEN]
    assert min(results, key=lambda result: result.urgency).error


@pytest.fixture
def with_a_deputy(monkeypatch):
    monkeypatch.setattr(batch, "_WORTH_DEPUTIES", 1)
    monkeypatch.setattr(Deputies, "hire", hire_and_wait)


def test_a_deputy_finds_what_the_batch_itself_would(bench, items, request):
    items.insert(0, BatchItem(Path("absent.png"), BEN))
    expected = list(bench.batch(items, resume=False))
    request.getfixturevalue("with_a_deputy")
    missing, *results = bench.batch(items, resume=False)
    assert "absent.png" in missing.error
    scores = [[each.examination.finding.score for each in run] for run in (results, expected[1:])]
    assert scores[0] == pytest.approx(scores[1])


def test_a_deputy_that_dies_leaves_the_work_to_the_caller():
    with closing(hired(partial(resolve_name, "os._exit"))) as deputies:
        assert list(deputies.share(str, range(1, 20))) == [str(n) for n in range(1, 20)]


def test_a_file_that_changes_under_a_deputy_is_recorded_as_it_is_now(
    bench, items, with_a_deputy, monkeypatch, tmp_path
):
    share = Deputies.share

    def and_replace_the_file(*arguments):
        for outcome in share(*arguments):
            scan(tmp_path, 0, 6, name=items[0].file.name)
            yield outcome

    monkeypatch.setattr(Deputies, "share", and_replace_the_file)
    (result,) = bench.batch(items[:1])
    reopened = bench.examinations.reopen(result.examination.id)
    assert reopened.reproduced
    assert reopened.document.data == items[0].file.read_bytes()


def test_a_long_batch_is_recorded_whole_and_in_order(bench, items, with_a_deputy):
    results = list(bench.batch(items * 2))
    assert [result.item for result in results] == items * 2
    findings = [result.examination.finding for result in results]
    assert [each.basis for each in findings[:4]] == [each.basis for each in findings[4:]]
    assert len(bench.examinations.history()) == 8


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
