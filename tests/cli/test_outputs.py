"""An output replaces only an earlier one of its own kind."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from sigapp.workbench import Workbench
from tests.workbench.support import ANA, scan

WRITERS = {
    "sheet": ["sheet"],
    "report": ["report", 1],
    "verify's report": ["verify", ANA, "scan.png", "--report"],
    "verify's table": ["verify", ANA, "scan.png", "--csv"],
    "batch": ["batch", "items.csv", "--csv"],
    "backup": ["backup"],
    "export": ["export", ANA],
}


@pytest.fixture(autouse=True)
def desk(library, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.open(scan(tmp_path, 0, 4, name="scan.png")).save("cheque.pdf")
    Path("items.csv").write_text(f"file,writer\nscan.png,{ANA}\n")
    run("verify", ANA, "scan.png")


def refused(run, *arguments):
    before = Path(arguments[-1]).read_bytes()
    errors = run(*arguments, status=1).err
    assert Path(arguments[-1]).read_bytes() == before
    return errors


@pytest.mark.parametrize("writer", WRITERS)
def test_another_file_needs_overwrite_and_a_library_in_use_is_never_replaced(writer, run, library):
    command, *arguments = WRITERS[writer]
    run("backup", "old.sigapp")
    Path("link").symlink_to(library)
    for victim in ("cheque.pdf", "old.sigapp"):
        assert "--overwrite" in refused(run, command, *arguments, victim)
    with Workbench("other.sigapp"):
        for victim in (library, "link", "other.sigapp", "other.sigapp-wal"):
            assert "library" in refused(run, command, "--overwrite", *arguments, victim)
    assert "no such folder" in run(command, *arguments, "absent/file", status=1).err
    assert len(run("history", "--json").json()) == 1
    run(command, "--overwrite", *arguments, "cheque.pdf")
    run(command, *arguments, "cheque.pdf", status=int(writer in ("backup", "export")))


def test_an_input_is_never_replaced(run):
    for victim in ("scan.png", "items.csv"):
        assert "inputs" in refused(run, "batch", "items.csv", "--overwrite", "--csv", victim)
    assert "inputs" in refused(run, "verify", ANA, ".", "--overwrite", "--report", "cheque.pdf")
    run("verify", ANA, "scan.png", "--csv", "both", "--report", "./both", status=2)


def test_a_report_is_no_sheet_and_a_signed_report_is_no_longer_ours(run):
    run("report", 1, "report.pdf")
    refused(run, "sheet", "report.pdf")
    with Path(shutil.copy("report.pdf", "signed.pdf")).open("ab") as file:
        file.write(b"\n9 0 obj<</Type/Sig>>endobj\n%%EOF\n")
    refused(run, "report", 1, "signed.pdf")


def test_an_evaluation_spares_other_files_in_its_folder(run):
    for index in range(2):
        for kind in ("genuine", "forged"):
            (folder := Path("corpus", str(index), kind)).mkdir(parents=True)
            for number in range(4):
                scan(folder, index, number, forged=kind == "forged")
    Path("writers.csv").write_text("name,address\n")
    assert "--overwrite" in run("evaluate", "corpus", "--output", ".", status=1).err
    assert Path("writers.csv").read_text() == "name,address\n"
    for _ in range(2):
        run("evaluate", "corpus", "--references", 2, "--output", "figures")
