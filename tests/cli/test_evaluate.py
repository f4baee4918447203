import csv
import json

import pytest
from PIL import Image

from sigapp.cli import main
from sigapp.engines import get_engine
from sigapp.verdict.calibration import Calibration
from sigapp.workbench import Workbench
from tests.evaluation.support import corpus_folder

__all__ = ["corpus_folder"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def quick(corpus_folder, tmp_path_factory):
    """The corpus, with one engine and the trials that earlier tests made."""
    return corpus_folder, "--engine", "gmm", "--trials", tmp_path_factory.getbasetemp() / "trials"


def adopted():
    with Workbench() as bench:
        return bench.calibrations()


def test_evaluate_prints_a_table_and_writes_scores_and_plots(run, quick, tmp_path):
    status, printed, _ = run("evaluate", *quick)
    folder = tmp_path / "sigapp-evaluation"
    (summary,) = json.loads((folder / "evaluation.json").read_text())
    with (folder / "scores.csv").open(encoding="utf-8-sig") as file:
        kinds = [row["kind"] for row in csv.DictReader(file)]
    assert status == 0
    assert f"Equal error rate {summary['mean']['eer']:.2%}" in " ".join(printed.split())
    assert "chosen on that writer's test scores" in printed
    assert sorted(kinds) == ["genuine"] * 6 + ["random"] * 6 + ["skilled"] * 6
    assert len(summary["writers"]) == 3
    for name in ("roc", "det", "tippett"):
        with Image.open(folder / f"{name}.png") as plot:
            assert (0, 114, 178) in {colour for _, colour in plot.convert("RGB").getcolors(2**20)}


def test_the_same_seed_gives_the_same_result_from_stored_or_fresh_trials(run, quick):
    options = ("--fit", "writers", "--json")
    stored, fresh = run("evaluate", *quick, *options)[1], run("evaluate", *quick[:3], *options)[1]
    assert stored == fresh
    assert json.loads(fresh)[0]["fit"] == "writers"


def test_a_calibration_is_used_from_then_on_until_it_is_removed(run, quick):
    status, printed, _ = run("calibrate", *quick, "--false-accepts", "0.5%")
    own = adopted()["gmm"]
    assert (status, own.origin, own.false_accepts) == (0, "3 writers of drawn", 0.005)
    assert "Only 3 writers" in printed
    (summary,) = json.loads(run("evaluate", *quick, "--json")[1])
    assert summary["calibration"]["version"] == own.version
    assert "optimistic" in summary["notes"][0]
    assert "Removed" in run("calibrate", "--remove")[1]
    assert adopted() == {}


def test_with_an_output_folder_the_library_is_left_alone(run, quick, tmp_path):
    run("calibrate", *quick, "--output", "fitted")
    written = Calibration.from_json((tmp_path / "fitted" / "gmm.json").read_text())
    assert written.is_current(get_engine("gmm"))
    assert adopted() == {}


@pytest.mark.parametrize(
    ("command", "options", "status", "cause"),
    [
        ("evaluate", "--references 9", 1, "no writer could be tested with 9 references"),
        ("evaluate", "--references 1", 1, "needs at least 3 references"),
        ("evaluate", "--fit corpora", 1, "at least two"),
        ("calibrate", "--writers 2", 1, "too few writers"),
        ("evaluate", "--references 0", 2, "numbers from 1"),
        ("evaluate", "--engine best", 2, "choose from"),
        ("calibrate", "--false-accepts 5", 2, "such as 0.5%"),
        ("calibrate", "--remove", 2, "on its own"),
    ],
)
def test_what_cannot_be_done_is_explained(run, quick, command, options, status, cause):
    ended, _, complaint = run(command, *quick, *options.split())
    assert ended == status
    assert cause in complaint
    assert adopted() == {}


def test_a_file_in_the_way_of_the_output_is_found_before_the_work(run, quick, tmp_path):
    (tmp_path / "taken").write_text("mine")
    status, _, complaint = run("evaluate", *quick, "--output", "taken")
    assert (status, (tmp_path / "taken").read_text()) == (1, "mine")
    assert "cannot be made" in complaint
