import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pypdfium2

from sigapp import Band
from sigapp.demo import known_answers
from sigapp.library.records import Settings
from tests.workbench.support import ANA, scan


def pages(file):
    with pypdfium2.PdfDocument(file) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def test_it_passes_whatever_the_settings_and_reports_name_it(run, bench, tmp_path):
    """After a change that is meant to move scores: python packaging/selftest_answers.py"""
    bench.save_settings(Settings(band=Band(-4, 4)))
    assert "passed all 18" in run("selftest").out
    (page,) = pages(*tmp_path.glob("Self-test *.pdf"))
    assert page.count("Passed") == 18
    run("verify", ANA, scan(tmp_path, 0, 4), "--report", tmp_path / "report.pdf")
    assert "passed all 18 self-test checks" in " ".join(pages(tmp_path / "report.pdf"))


def test_another_result_fails_and_is_on_record(run, bench, tmp_path, monkeypatch):
    first, second, *rest = known_answers.released()
    found = [replace(first, log10_lr=first.log10_lr - 0.1), replace(second, flags=["copy"]), *rest]
    monkeypatch.setattr(known_answers, "answers", lambda progress: iter(found))
    for _ in range(2):  # a record replaces an earlier one
        told = run("selftest", tmp_path / "record.pdf", status=1).out
    assert "strokes, genuine.png: not the release's ratio." in told
    assert pages(tmp_path / "record.pdf")[0].count("FAILED") == 2
    assert (bench.selftests.last().failed, bench.log(1)[0].action) == (2, "self-test failed")


def test_kernels_that_were_compiled_on_installing_serve_a_user_with_another_cache(tmp_path):
    built, installed = tmp_path / "built", tmp_path / "installed"
    built.mkdir()
    source = "from sigapp.arrays import kernel\n@kernel\ndef twice(x):\n    return 2 * x\n"
    (built / "loops.py").write_text(source)

    def hits(folder, **settings):
        code = f"""import sys; sys.path.append({str(folder)!r}); from loops import twice
print(twice(2), len(twice.stats.cache_hits))"""
        plain = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        return subprocess.check_output([sys.executable, "-c", code], env=plain | settings).split()

    assert hits(built) == [b"4", b"0"]
    shutil.copytree(built, installed, copy_function=shutil.copy)
    assert hits(installed, NUMBA_CACHE_DIR=str(tmp_path / "own")) == [b"4", b"1"]
