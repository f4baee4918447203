"""What Windows and macOS do differently, as far as it can be imitated here."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sigapp import InputError
from sigapp.cli import main
from sigapp.library import files
from sigapp.library.connections import address


def test_an_output_is_written_where_a_nameless_file_cannot_be_linked(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delattr(os, "link")
    files.write_file(tmp_path / "report.pdf", b"whole")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"whole"]


def test_a_file_that_a_viewer_holds_open_gets_advice(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="close it in any other program"):
        files.write_file(tmp_path / "report.pdf", b"whole")
    assert list(tmp_path.iterdir()) == []


def test_a_backup_on_a_share_has_an_address_that_sqlite_takes():
    on_a_share = SimpleNamespace(as_uri=lambda: "file://server/share/a.sigapp")
    path = SimpleNamespace(absolute=lambda: on_a_share)
    assert address(path) == "file:////server/share/a.sigapp?mode=rw"


def test_a_command_runs_without_a_console(library, monkeypatch):
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, None)
    with pytest.raises(SystemExit) as stop:
        main(["check"])
    assert stop.value.code == 0
