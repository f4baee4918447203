import os
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageFilter, ImageOps
from threadpoolctl import threadpool_limits

import sigapp
from sigapp.demo import pages
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.engines.gmm.engine import create as create_mixture
from sigapp.imaging.reading import SeveralSignatures, read_signature
from sigapp.verdict.calibration import shipped_calibration
from sigapp.writer import Writer

OWNER = SyntheticWriter(1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    for index in range(8):
        OWNER.genuine(index).save(folder / f"{index}.png")
    return folder


@pytest.fixture(scope="module")
def writer(folder):
    return sigapp.enroll(folder)


def test_the_documented_interface(writer):
    genuine, forged = writer.verify(OWNER.genuine(20)), writer.verify(SyntheticWriter(2).genuine(0))
    assert (genuine.verdict, forged.verdict) == ("genuine", "forged")
    assert genuine.score > forged.score
    assert genuine.log10_lr >= 1
    assert forged.wording.endswith("support for imitation or disguise")


def test_every_kind_of_source_gives_one_result(folder, writer):
    paths = sorted(folder.iterdir())
    expected = writer.verify(OWNER.genuine(20)).score
    for sources in (map(str, paths), [np.asarray(OWNER.genuine(i)) for i in range(8)]):
        assert sigapp.enroll(sources).verify(np.asarray(OWNER.genuine(20))).score == expected
    for one in (paths[0], str(paths[0]), OWNER.genuine(0), np.asarray(OWNER.genuine(0))):
        assert len(sigapp.enroll(one).used) == 1


@pytest.mark.parametrize(
    "redraw",
    [
        lambda image: image.filter(ImageFilter.MinFilter(3)),
        lambda image: ImageOps.colorize(image, "navy", "white"),
        lambda image: ImageOps.colorize(image, "black", "wheat"),
        lambda image: image.point(lambda grey: 255 * (grey > 170)),
    ],
    ids=["thicker", "blue", "toned paper", "black and white"],
)
def test_pen_and_paper_do_not_decide(writer, redraw):
    assert writer.verify(redraw(OWNER.genuine(20))).verdict == "genuine"
    assert writer.verify(redraw(OWNER.forgery(0))).verdict != "genuine"


def test_too_few_references_are_named(folder):
    with pytest.raises(sigapp.InputError, match=r"at least 3 .*0\.png"):
        sigapp.enroll([folder / "0.png", folder / "1.png", folder / "0.png"], engine="radon-hmm")
    with pytest.raises(sigapp.InputError, match="at least one"):
        sigapp.enroll([])


def test_progress_can_cancel(folder):
    def stop(activity, done, total):
        if done == 2:
            raise sigapp.Cancelled

    with pytest.raises(sigapp.Cancelled):
        sigapp.enroll(folder, progress=stop)


def test_a_cached_model_is_not_trained_again(writer, monkeypatch):
    class Cache(dict):
        put = dict.__setitem__

    cache, questioned = Cache(), read_signature(OWNER.genuine(20))
    first = Writer(writer.references, cache=cache).examine(questioned)
    monkeypatch.setattr(writer.engine, "train", lambda *_: pytest.fail("trained again"))
    assert Writer(writer.references, cache=cache).examine(questioned).score == first.score
    assert first.score == writer.examine(questioned).score


def test_a_stale_calibration_is_never_applied(writer):
    stale = replace(shipped_calibration("strokes"), pipeline="an earlier one")
    result = Writer(writer.references, calibrations={"strokes": stale}).verify(OWNER.genuine(20))
    assert result.calibration is shipped_calibration("strokes")
    assert "calibrate again" in result.notes[-1]


def test_other_settings_are_not_covered_by_the_shipped_calibration(writer):
    assert not writer.verify(OWNER.genuine(20), engine="gmm").flags
    result = writer.verify(OWNER.genuine(20), engine=create_mixture(components=7))
    assert result.flags == {sigapp.Flag.UNCALIBRATED}


@pytest.mark.parametrize("engine", ["strokes", "radon-hmm", "gmm"])
def test_neither_order_nor_threads_change_the_result(writer, engine, monkeypatch):
    questioned = read_signature(OWNER.forgery(1))
    expected = writer.examine(questioned, engine)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 1)
    with threadpool_limits(1):
        again = Writer(writer.references[::-1]).examine(questioned, engine)
    assert again.score == pytest.approx(expected.score, abs=1e-4)


def test_errors_can_be_pickled():
    page = pages.specimen_sheet([OWNER.genuine(0), OWNER.genuine(1)], grid=False)[0]
    with pytest.raises(SeveralSignatures) as raised:
        read_signature(page)
    again = pickle.loads(pickle.dumps(raised.value))
    assert (str(again), again.regions) == (str(raised.value), raised.value.regions)


def test_verifying_loads_no_heavy_library(folder):
    program = (
        "import sys, sigapp; sigapp.enroll(sys.argv[1]).verify(sys.argv[1] + '/0.png');"
        "print({'PySide6', 'sklearn', 'torch', 'typst'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, text=True)
    assert ran.stdout.strip() == "set()"
