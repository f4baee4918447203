import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import sigapp
from sigapp import InputError, imaging
from sigapp.engines import ENGINES, get_engine
from sigapp.evaluation import scoring
from sigapp.evaluation.calibrating import calibrate
from sigapp.evaluation.corpus import read_corpus
from sigapp.evaluation.evaluating import evaluate
from sigapp.evaluation.held_out import read_held_out
from sigapp.evaluation.overlap import optimism
from sigapp.evaluation.protocol import Protocol
from sigapp.evaluation.scoring import Study, score
from sigapp.evaluation.trial_store import TrialFolder
from sigapp.verdict.calibration import shipped_calibration

GMM = get_engine("gmm")


@pytest.fixture
def copy(corpus_folder, tmp_path):
    return shutil.copytree(corpus_folder, tmp_path / "drawn")


@pytest.fixture
def reads(monkeypatch):
    paths, read = [], scoring.read_signature
    monkeypatch.setattr(scoring, "read_signature", lambda path: paths.append(path) or read(path))
    return paths


@pytest.mark.parametrize("name", ENGINES)
def test_the_figures_are_those_of_the_product(corpus_folder, name):
    corpus = read_corpus(corpus_folder, writers=1)
    (evaluation,) = evaluate(Study((corpus,)), [get_engine(name)])
    drawn = Protocol().draw(corpus.writers[0], 3)
    writer = sigapp.enroll([sample.path for sample in drawn[:3]], name)
    results, outcomes = [writer.verify(sample.path) for sample in drawn[3:]], evaluation.outcomes
    assert outcomes.file.tolist() == [sample.file for sample in drawn[3:]]
    assert outcomes.score == pytest.approx([result.score for result in results], abs=1e-5)
    assert outcomes.log10_lr == pytest.approx([result.log10_lr for result in results], abs=1e-5)
    assert outcomes.verdict.tolist() == [result.verdict for result in results]


def test_each_file_is_read_once_for_all_engines_and_counts(corpus_folder, reads):
    strokes = get_engine("strokes")
    score(Study((read_corpus(corpus_folder, 1),)), [(strokes, 1), (strokes, 3), (GMM, 3)])
    assert len(reads) == len(set(reads)) == 7


def test_what_cannot_take_part_is_reported_and_the_rest_goes_on(copy):
    first = copy / "synthetic-000"
    (first / "genuine" / "broken.png").write_bytes(b"not a picture")
    with Image.open(first / "forged" / "01.png") as image:
        image.save(first / "forged" / "again.tif", dpi=image.info["dpi"])
    (copy / "synthetic-001" / "genuine" / "01.png").unlink()
    (evaluation,) = evaluate(Study((read_corpus(copy, 2),)), [GMM], [3])
    assert [(o.reason, o.writer) for o in evaluation.omissions] == [
        ("duplicate", "synthetic-000"),
        ("too few signatures", "synthetic-001"),
        ("unreadable", "synthetic-000"),
    ]
    assert evaluation.mean.questioned == {"genuine": 2, "skilled": 2, "random": 1}


def test_stored_trials_are_reused_until_what_they_depend_on_changes(copy, reads, monkeypatch):
    folder = copy.parent / "trials"
    folder.mkdir()

    def measures(seed=0):
        reads.clear()
        study = Study((read_corpus(copy, 1),), Protocol(seed), store=TrialFolder(folder))
        return score(study, [(GMM, 3)])[GMM, 3].trials.measures

    first = measures()
    assert np.array_equal(measures(), first)
    assert not reads
    next(folder.iterdir()).write_bytes(b"damaged")
    assert np.array_equal(measures(), first)
    assert not np.array_equal(measures(seed=1), first)
    shutil.copy(copy / "synthetic-001/forged/01.png", copy / "synthetic-000/forged/01.png")
    assert not np.array_equal(measures(), first)
    monkeypatch.setattr(imaging, "LIFT_VERSION", "next")
    measures()
    assert reads


def test_a_cancelled_pass_stops_within_a_writer(corpus_folder, reads):
    def cancel_soon(*_):
        if reads:
            raise sigapp.Cancelled

    with pytest.raises(sigapp.Cancelled):
        score(Study((read_corpus(corpus_folder),)), [(GMM, 3)], cancel_soon)
    assert len(reads) <= 9


def test_listed_writers_are_scored_by_their_own_network(corpus_folder, tmp_path):
    other = Path(__file__).parents[2] / "training" / "held_out" / "without-third-1.onnx"
    listing = {"networks": [{"file": str(other), "writers": ["drawn/synthetic-001"]}]}
    (tmp_path / "held.json").write_text(json.dumps(listing))
    study, task = Study((read_corpus(corpus_folder, 2),)), (get_engine("strokes"), 1)
    usual = score(study, [task])[task].trials
    held = score(replace(study, networks=read_held_out(tmp_path / "held.json")), [task])[
        task
    ].trials
    listed = held.writer == "synthetic-001"
    assert np.array_equal(held.network != "", listed)
    assert np.array_equal((held.measures != usual.measures).any(axis=1), listed)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[1]", "not a list"), ('{"networks": [{"file": "a.npz", "writers": []}]}', "no such file")],
)
def test_a_wrong_list_of_networks_is_refused(tmp_path, text, cause):
    (tmp_path / "held.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_held_out(tmp_path / "held.json")


def test_figures_on_the_fitted_writers_are_called_optimistic_under_any_name(corpus_folder):
    corpus = read_corpus(corpus_folder)
    (fitted,) = calibrate(Study((corpus,)), [GMM])
    renamed = Study((replace(corpus, name="renamed"),))
    assert "optimistic" in optimism(renamed, "gmm", fitted.calibration)[0]
    assert optimism(renamed, "gmm", shipped_calibration("gmm")) == []
    published = Study((replace(corpus, layout="CEDAR"),))
    assert "network" in optimism(published, "strokes", None)[0]
