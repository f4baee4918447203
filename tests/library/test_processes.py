"""Kills, a full disk and rival writers, with real processes."""

import json
import random
import signal
import sys
import time

import pytest

from sigapp.workbench import Workbench
from tests.workbench.support import ANA, BEN, scan, start

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Runs the command line, and dies without warning on the nth call of one function.
DYING = """
    import importlib, os, signal, sys
    from sigapp.cli import main

    module, name, fatal, *arguments = sys.argv[1:]
    module, calls = importlib.import_module(module), []
    original = getattr(module, name)

    def dying(*values):
        calls.append(None)
        if len(calls) == int(fatal):
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*values)

    setattr(module, name, dying)
    main(arguments)
"""

# Imports the same writer again and again, saying so after each.
IMPORTING = """
    import sys
    from sigapp.workbench import Workbench

    library, export, prefix, count = sys.argv[1:]
    with Workbench(library) as bench:
        for number in range(int(count)):
            print(bench.writers.import_(export, f"{prefix} {number}").name, flush=True)
"""


def die(*arguments):
    process = start(DYING, *arguments)
    _, errors = process.communicate()
    assert process.returncode == -signal.SIGKILL, errors


def sound_writers(library):
    with Workbench(library) as bench:
        assert bench.check().problems == ()
        return {writer.name: writer.references for writer in bench.writers.search()}


@pytest.fixture
def export(library, tmp_path):
    with Workbench(library) as bench:
        bench.writers.export(ANA, tmp_path / "ana.sigapp")
    return tmp_path / "ana.sigapp"


def test_a_kill_while_storing_leaves_no_half_enrolled_writer(library, tmp_path):
    scans = [scan(tmp_path, 0, index) for index in range(3)]
    die("sigapp.library.references", "add", 3, "enroll", "Half", *scans)
    assert sound_writers(library) == {ANA: 4, BEN: 4}


def test_kills_at_random_moments_lose_nothing_that_was_reported(library, export):
    moments = random.Random(1)
    for attempt in range(5):
        process = start(IMPORTING, library, export, f"Run {attempt}", 10_000)
        first = process.stdout.readline()
        time.sleep(moments.uniform(0, 0.05))
        process.kill()
        reported = (first + process.stdout.read()).splitlines()
        process.communicate()
        found = sound_writers(library)
        assert reported
        assert set(reported) <= set(found)
        assert set(found.values()) == {4}


def test_programs_can_create_and_write_one_library_at_once(export, tmp_path):
    path = tmp_path / "shared.sigapp"
    rivals = [start(IMPORTING, path, export, prefix, 12) for prefix in "ABC"]
    assert [rival.communicate()[1] for rival in rivals] == ["", "", ""]
    assert list(sound_writers(path).values()) == [4] * 36


def test_a_full_disk_gets_one_sentence_and_changes_nothing(library, tmp_path):
    limited = """
        import resource, sys
        from sigapp.cli import main

        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        main(sys.argv[1:])
    """
    process = start(limited, "enroll", "Late", *(scan(tmp_path, 0, index) for index in range(4, 8)))
    _, errors = process.communicate()
    assert process.returncode == 1
    assert errors.splitlines()[-1].endswith("the disk may be full.")
    assert "Traceback" not in errors
    assert sound_writers(library) == {ANA: 4, BEN: 4}


def test_an_erasure_that_was_killed_is_finished_at_the_next_opening(library):
    # The first call is that of opening the library.
    die("sigapp.library.erasure", "scrub", 2, "erase", ANA, "--yes")
    assert ANA.encode() in library.read_bytes()
    with Workbench(library):
        assert not any(ANA.encode() in file.read_bytes() for file in library.parent.iterdir())
    assert sound_writers(library) == {BEN: 4}


def test_a_killed_batch_resumes_without_repeating(library, tmp_path):
    files = [scan(tmp_path, 0, index).name for index in range(4, 8)]
    manifest = tmp_path / "items.csv"
    manifest.write_text("file,writer\n" + "".join(f"{file},{ANA}\n" for file in files))
    die("sigapp.library.examinations", "add", 3, "batch", manifest)
    code = "from sigapp.cli import main; main()"
    output, errors = start(code, "batch", manifest, "--json").communicate()
    assert [(row["examination"], row["file"]) for row in json.loads(output)] == [
        *enumerate(files, start=1)
    ]
    assert "2 of them from an earlier run" in errors


def test_opening_listing_and_searching_load_no_image_code(library):
    listing = """
        import sys
        from sigapp.workbench import Workbench

        with Workbench() as bench:
            print(len(bench.writers.search("o")), len(bench.references.of(1)))
        print(*{"numpy", "numba", "cv2", "PIL"} & set(sys.modules))
    """
    assert start(listing).communicate()[0] == "2 4\n\n"
