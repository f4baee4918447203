import shutil
from dataclasses import replace

import numpy as np
import pytest

from sigapp import InputError
from sigapp.demo.synthetic import write_corpus
from sigapp.engines import get_engine
from sigapp.evaluation import fitting
from sigapp.evaluation.corpus import Kind, read_corpus
from sigapp.evaluation.evaluating import evaluate
from sigapp.evaluation.modes import Draw
from sigapp.evaluation.protocol import Protocol, cases_of, standard_count
from sigapp.evaluation.scoring import Study
from sigapp.verdict.calibration import shipped_calibration
from sigapp.verdict.scale import Band
from tests.evaluation.support import simulated


@pytest.fixture(scope="module")
def one_pool(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("days") / "drawn", range(2), genuine=6, forged=2)


@pytest.fixture(params=["day {day}/{name}", "2019-04-1{day} {name}"], ids=["folders", "dates"])
def three_days(request, one_pool, tmp_path):
    folder = shutil.copytree(one_pool, tmp_path / "drawn")
    for writer in folder.iterdir():
        for index, path in enumerate(sorted((writer / "genuine").iterdir())):
            moved = path.parent / request.param.format(day=index // 2, name=path.name)
            moved.parent.mkdir(exist_ok=True)
            path.rename(moved)
    return read_corpus(folder)


def test_references_and_questioned_signatures_share_no_sitting(three_days):
    cases = cases_of([three_days])
    assert [(c.name, standard_count(c)) for c in cases] == [
        ("drawn", 2),
        ("drawn, two sittings", 4),
    ]
    for case in cases:
        for turn, writer in enumerate(case.writers):
            known, asked = Protocol().draw_across_days(writer, 12, case.reference_sittings, turn)
            days = {sample.sitting for sample in known}
            assert len(days) == case.reference_sittings
            assert days.isdisjoint(s.sitting for s in asked if s.kind == Kind.GENUINE)


def test_casework_is_the_default_where_sittings_are_known(three_days):
    (evaluation,) = evaluate(Study(cases_of([three_days])), [get_engine("strokes")])
    assert evaluation.outcomes.across_days.all()
    assert [figures.questioned["genuine"] for figures in evaluation.corpora] == [8, 4]
    assert cases_of([three_days], Draw.STANDARD) == (three_days,)


def test_casework_is_refused_without_sittings(one_pool):
    with pytest.raises(InputError, match="subfolder for each sitting"):
        cases_of([read_corpus(one_pool)], Draw.CASEWORK)


def test_a_corpus_without_sittings_accuses_no_more_readily_than_the_shipped_fit():
    engine, shipped = get_engine("gmm"), shipped_calibration("gmm")
    trials = simulated(60, separation=8, across_days=False)
    curve = shipped.fit(5).curve
    # Honest signatures of one sitting score far above the neutral score, and forgeries about it.
    trials = replace(trials, measures=curve.centre + (trials.measures + 4) / curve.fall)
    own = fitting.fit(engine, trials, 5)
    accused = [
        np.sum(
            fitting.judged(engine, trials, fit, {}, Band())[trials.of(Kind.SKILLED)].verdict
            == "forged"
        )
        for fit in (lambda _: own, shipped.fit)
    ]
    assert accused[0] <= accused[1] + 1
