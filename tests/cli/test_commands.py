import csv
import io

import pytest
from PIL import Image

from sigapp.demo.pages import letter
from tests.workbench.support import ANA, BEN, scan, start


def test_enroll_list_and_verify(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, known = "[red]王[/red] =A1", tmp_path / "known"
    known.mkdir()
    for index in range(6):
        scan(known, 0, index)
    assert f"{name}: added 6 references" in run("enroll", name, known).out
    assert run("writers", "--json").json() == [{"name": name, "references": 6}]
    assert name in run("writers").out
    files = [f"./{scan(tmp_path, 0, 6).name}", "absent.png", scan(tmp_path, 1, 4).name]
    own, absent, other = run("verify", name, *files, "--json", "--csv", "out.csv", status=1).json()
    assert (
        " ".join(own)
        == "examination file page box writer engine verdict score log10_lr flags notes"
    )
    assert (own["file"], own["writer"], own["engine"]) == (files[0], name, "strokes")
    assert own["score"] > other["score"]
    assert absent == {"file": "absent.png", "error": "absent.png does not exist."}
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["verdict"] for row in rows] == [own["verdict"], "", other["verdict"]]


def test_the_library_can_be_named_before_or_after_the_command(run, library, monkeypatch):
    monkeypatch.setenv("SIGAPP_LIBRARY", str(library.with_name("empty")))
    assert run("writers", "--json").json() == []
    assert ANA in run("--library", library, "writers").out
    assert ANA in run("writers", "--library", library).out


def test_several_signatures_are_never_guessed_at(run, library, tmp_path):
    page, file = letter([Image.open(scan(tmp_path, 0, n)) for n in (4, 5)])[0], tmp_path / "l.tif"
    page.save(file, dpi=(300, 300))
    assert "--all" in run("verify", ANA, file, status=1).err
    assert "--all" in run("enroll", ANA, file, status=1).err
    boxes = [
        [one[key] for key in ("x", "y", "width", "height")]
        for one in run("locate", file, "--json").json()
    ]
    assert len(boxes) == len(run("verify", ANA, file, "--all", "--json").json()) == 2
    (one,) = run("verify", ANA, file, "--box", ",".join(map(str, boxes[1])), "--json").json()
    assert one["box"] == boxes[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["verify", "Nobody", "good.png"], "no writer named 'Nobody'"),
        (["verify", ANA, "text.png"], "text.png"),
        (["verify", ANA, "good.png", "--page", "2"], "no page 2"),
        (["verify", ANA, "good.png", "--csv", "good.png"], "one of the inputs"),
        (["verify", ANA, "good.png", "--report", "cases.sigapp"], "library itself"),
        (["verify", ANA, "good.png", "--report", "absent/r.pdf"], "no such folder"),
        (["enroll", ANA, "good.png", "text.png"], "text.png"),
        (["batch", "absent.csv"], "absent.csv"),
        (["batch", "good.png"], "not UTF-8"),
        (["references", ANA, "--set-aside", "1", "--restore", "9"], "no reference 9"),
        (["rename", ANA, BEN], "already a writer"),
        (["backup", "good.png"], "--overwrite"),
        (["import", "text.png"], "not a sigapp library"),
        (["check", "--library", "absent"], "no library at"),
        (["writers", "--library", "good.png"], "not a sigapp library"),
    ],
)
def test_bad_input_gets_one_sentence(run, bench, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    scan(tmp_path, 0, 4, name="good.png")
    (tmp_path / "text.png").write_text("not a picture")
    before = bench.log()
    message = run(*arguments, status=1).err.splitlines()[-1]
    assert cause in message
    assert bench.log() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["verify", ANA],
        ["verify", ANA, "a", "--engine", "x"],
        ["verify", ANA, "a", "--box", "1,2"],
        ["enroll", ANA, "a", "--date", "01/02/2024"],
        ["settings", "--lower", "1"],
        ["nonsense"],
    ],
)
def test_a_wrong_call_exits_with_2(run, arguments):
    assert "Usage:" in run(*arguments, status=2).err


def test_batch_prints_csv_with_the_other_columns(run, library, tmp_path):
    manifest = tmp_path / "items.csv"
    manifest.write_text(f"file,writer,case,payee\n{scan(tmp_path, 1, 4).name},{BEN},7,=X\nno,A,8,Y")
    good, bad = csv.DictReader(run("batch", manifest, status=1).out.splitlines())
    assert (good["examination"], good["case"], good["payee"], good["error"]) == (
        "1",
        "7",
        "'=X",
        "",
    )
    assert (bad["case"], bad["payee"], bad["verdict"]) == ("8", "Y", "")


def test_casework_from_settings_to_report(run, library, tmp_path):
    assert "from -2 to 1" in run("settings", "--examiner", "R. Vos", "--lower", "-2").out
    run("references", ANA, "--set-aside", "2", "--describe", "1", "--date", "2024-03-04")
    first, second, *_ = run("references", ANA, "--json").json()
    assert (first["date"], second["status"]) == ("2024-03-04", "set aside")
    assert "support for" in run("verify", ANA, scan(tmp_path, 0, 4), "--case", "17").out
    run("opinion", 1, "genuine", "Fluent.")
    (row,) = run("history", "--case", "17", "--json").json()
    assert (row["examiner"], row["reasons"], row["references"]) == ("R. Vos", "Fluent.", [1, 3, 4])
    assert "A genuine signature" in run("history", ANA).out
    run("report", 1, tmp_path / "report.pdf")
    run("sheet", tmp_path / "sheet.pdf")
    assert [file.read_bytes()[:4] for file in tmp_path.glob("*.pdf")] == [b"%PDF"] * 2
    assert run("log", "--json").json()[0]["hash"] in run("check").out


def test_upkeep_from_export_to_erasure(run, library, tmp_path, monkeypatch):
    run("export", ANA, tmp_path / "ana")
    run("import", tmp_path / "ana", "--name", "Twin")
    run("archive", BEN)
    run("hold", ANA)
    assert "legal hold" in run("erase", ANA, "--yes", status=1).err
    run("hold", ANA, "--release")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert "the record of 'Twin' needs it" in run("erase", ANA, status=1).out
    run("erase", ANA, "--yes")
    run("backup", tmp_path / "copy")
    listed = run("writers", "--json", "--library", tmp_path / "copy").json()
    assert listed == [{"name": "Twin", "references": 4}]


def test_the_demo_leaves_the_users_library_alone(run, tmp_path):
    queue, whose, alike = run("demo").out.split("\n\n")[1:4]
    assert "It is meant to be the signature of" in whose
    assert "Copy or tracing: Q1 and Q4" in alike
    rows = [line for line in queue.splitlines() if "(synthetic)" in line]
    assert len(rows) == 9
    assert all("support for" in row for row in rows)
    assert [row.split()[-1] for row in rows if "  copy  " in row] == ["copy"]
    assert list(tmp_path.iterdir()) == []


def test_help_loads_nothing_heavy():
    code = """
        import atexit, sys
        heavy = {"numpy", "PySide6", "sqlite3"}
        atexit.register(lambda: print("loaded:", *heavy & set(sys.modules)))
        import runpy
        runpy.run_module("sigapp", run_name="__main__")
    """
    output, _ = start(code, "--help").communicate()
    assert "verify" in output
    assert output.endswith("loaded:\n")


def test_compiling_is_announced_once():
    import numba

    from sigapp.cli.compiling import announce_compiling

    said = []
    with announce_compiling(said.append):
        assert [numba.njit(lambda: 1)(), numba.njit(lambda: 2)()] == [1, 2]
    assert [line.split()[0] for line in said] == ["Compiling"]
