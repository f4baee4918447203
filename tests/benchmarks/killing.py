"""Kills the commands and the window at random while they write, and then fills the disk.

    python -m tests.benchmarks.killing [--kills 200]

A second process writes all the while. Whatever a process has confirmed must be there afterwards,
and `check` must pass. The full disk is a small tmpfs that `unshare` keeps private, on Linux.
"""

import argparse
import io
import itertools
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path

from PySide6.QtCore import QSettings

from sigapp import cli
from sigapp.gui.application import create_application
from sigapp.workbench import Workbench
from tests.gui.driver import Driver
from tests.workbench.support import scan

_EXAMINED = "SELECT 1 FROM examinations WHERE case_number = :mark"
_WRITER = "SELECT 1 FROM writers WHERE name = :mark"
_ENROLLED = (
    f"{_WRITER} AND (SELECT count(*) FROM known_signatures WHERE writer_id = writers.id) = 2"
)
_NOTED = "SELECT 1 FROM cases WHERE number = :mark AND notes = :mark"
_OPINION = "SELECT 1 FROM opinions WHERE text = :mark"


def run(*arguments):
    with redirect_stdout(io.StringIO()), redirect_stderr(errors := io.StringIO()):
        try:
            cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            if stop.code:
                raise RuntimeError(f"{arguments}: {errors.getvalue()}") from None


def number_in(case):
    with Workbench() as bench:
        return bench.examinations.history(case=case)[0].id


def examining(mark):
    run("verify", "Ana", "q4.png", "--case", mark, "--exhibit", "Q1")
    yield "verify", _EXAMINED
    run("opinion", number := number_in(mark), "genuine", mark)
    yield "opinion", _OPINION
    run("report", "--case", mark, f"{mark}.pdf")
    yield (
        "report",
        "SELECT 1 FROM reports JOIN cases ON cases.id = case_id WHERE cases.number = :mark",
    )
    run("correct", number, "--exhibit", "Q2", "--reason", mark)
    yield "correct", "SELECT 1 FROM corrections WHERE reason = :mark"
    run("void", number, "--reason", mark)
    yield "void", "SELECT 1 FROM filings WHERE voided = :mark"


def keeping(mark):
    run("case", mark, "q5.png", "--new", "--notes", mark)
    yield "case", _NOTED
    run("exhibit", mark, "q5.png", "--description", mark)
    yield "exhibit", "SELECT 1 FROM exhibits WHERE description = :mark"
    run("account", mark, "Ana")
    yield "account", "SELECT 1 FROM accounts WHERE name = :mark"


def clearing(mark):
    Path(f"{mark}.csv").write_text(f"file,writer,case\nq4.png,Ana,{mark}\nq5.png,Ana,{mark}\n")
    run("batch", f"{mark}.csv")
    yield "batch", f"{_EXAMINED} GROUP BY case_number HAVING count(*) = 2"
    run("decide", number_in(mark), "refer", "--reason", mark)
    yield "decide", "SELECT 1 FROM decisions WHERE reason = :mark"


def enrolling(mark):
    run("enroll", f"{mark} at first", "k0.png", "k1.png")
    run("rename", f"{mark} at first", mark)
    yield "enroll, rename", _ENROLLED
    run("hold", mark)
    yield "hold", f"{_WRITER} AND on_hold"


def moving(mark):
    run("import", "ben.sigapp", "--name", mark)
    run("export", mark, f"{mark}.export")
    run("erase", mark, "--yes")
    yield "import, export, erase", f"SELECT 1 WHERE NOT EXISTS ({_WRITER})"
    run("backup", backup := f"{os.getpid()}.backup", "--overwrite")
    run("check", "--library", backup)
    yield "backup", "SELECT 1"


def in_the_window(user, mark):
    user.press("Ctrl+0")
    user.workspace.new_case()
    user.fill("Number", mark)
    user.click("Create")
    user.drop(Path("q4.png").absolute())
    yield (
        "window: case",
        "SELECT 1 FROM cases JOIN exhibits ON cases.id = case_id WHERE number = :mark",
    )
    user.click_tab("Notes")
    user.workspace.page.notes.editor.setPlainText(mark)
    user.click("Save Notes")
    yield "window: notes", _NOTED
    user.session.choose_writer("Ana")
    user.click("Examine New Exhibits")
    yield "window: examine", _EXAMINED
    user.session.choose_writer(user.bench.writers.create(mark).name)
    user.press("Ctrl+1")
    user.drop(Path("k0.png").absolute(), Path("k1.png").absolute())
    yield "window: enroll", _ENROLLED


def write_for_ever(name, confirmed, window):
    dice, works = random.Random(name), [examining, keeping, clearing, enrolling, moving]
    if window:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "settings")
        _application, user = create_application(), Driver("library.sigapp")
        works = [lambda mark: in_the_window(user, mark)]
    confirmed.send(None)
    for count in itertools.count():
        for kind, proof in dice.choice(works)(mark := f"{name}-{count}"):
            confirmed.send((kind, proof, mark))
        if name == "rival":
            time.sleep(1)


def start(name, window=False):
    hear, say = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=write_for_ever, args=(name, say, window))
    process.start()
    say.close()
    return process, hear


def heard(pipe):
    try:
        while pipe.poll():
            if message := pipe.recv():
                yield message
    except EOFError:
        return


def verify(confirmed):
    with Workbench() as bench:
        # The rival may be between an erasure and its rewriting of the file.
        problems = [one for one in bench.check().problems if "erasure is unfinished" not in one]
        with closing(sqlite3.connect(bench.path, timeout=60)) as db:
            lost = [one for one in confirmed if not db.execute(one[1], {"mark": one[2]}).fetchone()]
    if problems or lost:
        raise SystemExit(f"Problems: {problems}\nLost: {lost}")


def prepare():
    os.environ |= {
        "SIGAPP_LIBRARY": str(Path("library.sigapp").absolute()),
        "QT_QPA_PLATFORM": "offscreen",
    }
    run("enroll", "Ana", *(scan(Path(), 0, index) for index in range(3)))
    run("enroll", "Ben", *(scan(Path(), 1, index) for index in range(2)))
    run("export", "Ben", "ben.sigapp")
    for name, seed, index in (("q4", 0, 4), ("q5", 0, 5), ("k0", 2, 0), ("k1", 2, 1)):
        scan(Path(), seed, index, name=f"{name}.png")


def kill(times):
    dice, everything = random.Random(1), []
    rival, from_rival = start("rival")
    try:
        for number in range(times):
            victim, pipe = start(f"victim{number}", window := number % 10 == 9)
            pipe.poll(120)  # from now on it is nearly always writing
            time.sleep(dice.uniform(0, 4 if window else 0.8))
            if not (victim.is_alive() and rival.is_alive()):
                raise SystemExit("A writer failed by itself.")
            victim.kill()
            victim.join()
            verify(confirmed := [*heard(pipe), *heard(from_rival)])
            everything += confirmed
            if window:
                print(f"{number + 1} kills, {len(everything)} writes confirmed", flush=True)
    finally:
        for process in multiprocessing.active_children():
            process.kill()
            process.join()
    verify(everything)
    run("check")
    print(f"{times} kills: check passed after each, and all {len(everything):,} confirmed stand.")
    print(dict(Counter(kind for kind, *_ in everything)))


def fill_the_disk():
    """Each kind of write, with less and less room."""
    confirmed, refusals, ballast = [], 0, Path("ballast")
    for room, work in itertools.product(
        (1_500_000, 400_000, 120_000, 40_000, 0), (examining, keeping, clearing, enrolling, moving)
    ):
        ballast.write_bytes(bytes(shutil.disk_usage(".").free - room))
        try:
            for kind, proof in work(mark := f"{work.__name__}{room}"):
                confirmed.append((kind, proof, mark))
        except (RuntimeError, OSError) as error:
            if not any(words in str(error) for words in ("disk", "space")):
                raise
            refusals += 1
        ballast.unlink()
        verify(confirmed)
        run("check")
    print(f"A full disk: {refusals} refusals say so, and all {len(confirmed)} confirmed stand.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--on-small-disk", help=argparse.SUPPRESS)
    asked, home = parser.parse_args(), Path.cwd()
    if asked.on_small_disk:
        subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=24m", "none", asked.on_small_disk], check=True
        )
        os.chdir(asked.on_small_disk)
        prepare()
        fill_the_disk()
        return
    preloaded = ["__main__", "sigapp.cli.app", "sigapp.report.pdf", "tests.benchmarks.warmed"]
    multiprocessing.set_forkserver_preload(preloaded)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        prepare()
        kill(asked.kills)
        os.chdir(home)
        again = [sys.executable, "-m", __spec__.name, "--on-small-disk", folder]
        subprocess.run(["unshare", "--map-root-user", "--mount", *again], check=True)


if __name__ == "__main__":
    main()
