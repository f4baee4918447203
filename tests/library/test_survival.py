"""File dialogs, restoring, reading without changing, and what a kill leaves behind."""

import os
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sigapp import InputError
from sigapp.library import restoring
from sigapp.library.database import Database
from sigapp.workbench import Workbench
from tests.library.test_format import FORMAT_1
from tests.library.test_processes import die, sound_writers
from tests.workbench.support import ANA, BEN, scan, start

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="about POSIX locks and signals")


def command(*arguments):
    process = start("from sigapp.cli import main; main()", *arguments)
    _, errors = process.communicate()
    assert process.returncode == 0, errors


def sniff(folder):
    """As a file dialog does. Each closing drops the process's POSIX locks on that file."""
    for file in folder.iterdir():
        if file.is_file():
            file.open("rb").close()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def restore(library, backup):
    return restoring.restore(restoring.check_backup(library, backup))


def test_a_file_dialog_does_not_let_a_command_delete_the_live_journal(library):
    with Workbench(library) as window:
        for turn in range(2):
            window.writers.create(f"Window {turn}")
            sniff(library.parent)
            command("rename", f"Window {turn}", f"Command {turn}")
            assert Path(f"{library}-wal").exists()
            window.writers.create(f"Later {turn}")
    names = {ANA, BEN, "Command 0", "Command 1", "Later 0", "Later 1"}
    assert set(sound_writers(library)) == names


def test_a_writer_keeps_its_turn_through_a_file_dialog(library):
    with closing(Database(library)) as database, database.writing() as db:
        db.execute("INSERT INTO unscrubbed VALUES (99)")
        sniff(library.parent)
        code = "from sigapp.library import locks; locks.PATIENCE = 0.2\n"
        rival = start(code + "from sigapp.cli import main; main()", "hold", ANA)
        assert "held by another program" in rival.communicate()[1]


@pytest.fixture
def crashed(library, tmp_path):
    """A backup, and then a library whose latest writer is only in its journal."""
    command("backup", tmp_path / "backup")
    code = """
        import os
        from sigapp.workbench import Workbench

        with Workbench() as bench:
            bench.writers.create("Late")
            os._exit(0)
    """
    start(code).communicate()
    assert Path(f"{library}-wal").stat().st_size
    return tmp_path / "backup"


def test_restoring_keeps_what_it_replaces_with_its_journal(library, crashed):
    before = crashed.read_bytes()
    first, second = restore(library, crashed).kept, restore(library, crashed).kept
    assert set(sound_writers(library)) == set(sound_writers(second)) == {ANA, BEN}
    assert set(sound_writers(first)) == {ANA, BEN, "Late"}
    assert crashed.read_bytes() == before


def test_a_backup_copied_into_place_by_hand_ignores_the_stale_journal(library, crashed):
    shutil.copy(crashed, library)
    command("rename", ANA, "Renamed")
    assert set(sound_writers(library)) == {"Renamed", BEN}


def test_a_ruined_or_missing_library_is_restored(library, crashed, tmp_path):
    library.write_bytes(b"ruined")
    assert restore(library, crashed).kept.read_bytes() == b"ruined"
    command("restore", crashed, "--yes", "--library", tmp_path / "new" / "library")
    assert sound_writers(library) == sound_writers(tmp_path / "new" / "library") == {ANA: 4, BEN: 4}


def test_a_bad_backup_or_an_open_library_is_not_restored(bench, library, tmp_path, monkeypatch):
    monkeypatch.setattr(restoring, "_PATIENCE", 0)
    backup = tmp_path / "backup"
    bench.backup(backup)
    with pytest.raises(InputError, match="open in another program"):
        restore(library, backup)
    backup.write_bytes(backup.read_bytes().replace(b"Quintero", b"Quintera"))
    (tmp_path / "empty").touch()
    causes = {"backup": "fails its check", "empty": "empty", "absent": "cannot be opened"}
    for name, cause in (*causes.items(), (library.name, "library itself")):
        with pytest.raises(InputError, match=cause):
            restore(library, tmp_path / name)
    assert not list(tmp_path.glob("*replaced*"))


@pytest.mark.parametrize("kind", ["backup", "old backup", "read-only", "read-only, crashed"])
def test_reading_changes_nothing(kind, library, tmp_path, monkeypatch):
    shelf = tmp_path / "shelf"
    shelf.mkdir()
    path = shelf / "kept.sigapp"
    with Workbench(library) as bench:
        bench.examinations.examine(ANA, scan(tmp_path, 0, 4))
        bench.backup(path)
        if kind == "read-only, crashed":
            for ending in ("", "-wal"):
                shutil.copy(f"{library}{ending}", f"{path}{ending}")
    if kind in ("read-only", "old backup"):
        shutil.copy(library if kind == "read-only" else FORMAT_1, path)
    if kind == "old backup":
        with path.open("r+b") as file:  # as the released `backup` leaves it
            file.seek(18)
            file.write(b"\1\1")
    if "read-only" in kind:  # permissions alone would not stop root
        monkeypatch.setattr(os, "access", lambda place, _: shelf not in (place, place.parent))
    before = contents(shelf)
    with Workbench(path) as kept:
        kept.reports.of_examinations([1], tmp_path / "report.pdf")
        kept.writers.export(1, tmp_path / "export")
        kept.backup(tmp_path / "copy")
        assert kept.check().problems == ()
        assert contents(shelf) == before
        if "read-only" in kind:
            with pytest.raises(InputError, match="read-only"):
                kept.writers.create("New")
    assert contents(shelf) == before
    assert sound_writers(tmp_path / "export").items() <= sound_writers(tmp_path / "copy").items()


@pytest.mark.parametrize("work", ["backup", "export", "batch"])
def test_a_kill_leaves_no_part_of_an_output(work, library, tmp_path):
    output = tmp_path / "out" / "file"
    output.parent.mkdir()
    manifest = tmp_path / "items.csv"
    manifest.write_text("file,writer\n" + f"absent.png,{ANA}\n" * 3)
    ways = {
        "backup": ("shutil", "copyfileobj", 1, "backup", output),
        "export": ("sigapp.library.documents", "store", 3, "export", ANA, output),
        "batch": ("sigapp.cli.verifying", "warn", 2, "batch", manifest, "--csv", output),
    }
    die(*ways[work])
    assert list(output.parent.iterdir()) == []


def test_erasing_puts_nothing_in_the_temporary_folder(library, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    os.utime(scratch, (0, 0))  # even a file that is unlinked at once would change this
    for name in ("TMPDIR", "SQLITE_TMPDIR"):
        monkeypatch.setenv(name, str(scratch))
    with closing(Database(library)) as database, database.writing() as db:
        db.execute("INSERT INTO documents VALUES ('large', zeroblob(8000000))")
    command("erase", ANA, "--yes")
    assert scratch.stat().st_mtime == 0


# The signal arrives in the middle of reading a scan, where a careless library mishandles it.
INTERRUPTED = """
    import os, sys, time
    from sigapp.cli import main
    from sigapp.imaging.document import Document

    request, manner, *arguments = sys.argv[1:]
    page = Document.page

    def interrupted(*values):
        Document.page = page
        try:
            os.kill(os.getpid(), int(request))
            time.sleep(0.2)
        except KeyboardInterrupt:
            if manner == "converted":
                raise RuntimeError from None
        return page(*values)

    Document.page = interrupted
    main(arguments)
"""


@pytest.mark.parametrize(
    ("request_", "manner", "work", "files"),
    [
        (signal.SIGINT, "swallowed", "verify", 1),
        (signal.SIGINT, "converted", "verify", 1),
        (signal.SIGINT, "on a thread", "enroll", 4),
        (signal.SIGTERM, "on a thread", "verify", 4),
    ],
)
def test_a_signal_stops_a_command_quietly(request_, manner, work, files, library, tmp_path):
    scans = [scan(tmp_path, 0, 4 + index) for index in range(files)]
    process = start(INTERRUPTED, int(request_), manner, work, ANA, *scans)
    output, errors = process.communicate()
    complaints = [line for line in errors.splitlines() if line and "Compiling" not in line]
    assert (process.returncode, output, complaints) == (128 + request_, "", [])
    assert not Path(f"{library}-wal").exists()
    assert sound_writers(library) == {ANA: 4, BEN: 4}
