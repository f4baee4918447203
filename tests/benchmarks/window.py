"""How soon the window is usable, and the longest that it stops answering during work.

python -m tests.benchmarks.window

It needs a display; `xvfb-run` serves. Everything is synthetic and goes in a scratch folder.
"""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer

from sigapp.demo.pages import letter
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.gui import application, jobs, workspaces
from sigapp.gui.window import MainWindow
from sigapp.library import cases, documents, examinations, writers
from sigapp.library.database import Database
from sigapp.library.records import Filing
from sigapp.workbench import Workbench

STARTS = 5
REFERENCES, PAGES, BATCH_ITEMS, WRITERS = 12, 100, 300, 10_000
CASES, EXHIBITS = 10_000, 500
TICK_MS = 2

# The real command, stopped once the writer's references are on show.
WITH_REFERENCES = """
import os, sys
from sigapp.cli import main
from sigapp.gui.enroll.gallery import GalleryView

def present(self, *arguments, real=GalleryView.present):
    real(self, *arguments)
    self.window().repaint()
    os._exit(0)

GalleryView.present = present
sys.argv = ["sigapp"]
main()
"""
# The same, stopped once the workspace is drawn and takes input.
USABLE = """
import os, sys
from sigapp.cli import main
from sigapp.gui.workspace import Workspace

Workspace.paintEvent = lambda *_: os._exit(0)
sys.argv = ["sigapp"]
main()
"""


def time_start(folder: Path) -> None:
    surroundings = os.environ | {
        "SIGAPP_LIBRARY": str(folder / "library.sigapp"),
        "XDG_CONFIG_HOME": str(folder / "fresh"),
    }
    programs = {
        "import PySide6 and pyqtgraph": "import os, PySide6.QtWidgets, pyqtgraph; os._exit(0)",
        "to a usable window": USABLE,
        "to the references on show": WITH_REFERENCES,
    }
    times = {name: [] for name in programs}
    for _ in range(STARTS):
        for name, program in programs.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", program], env=surroundings, check=True)
            times[name].append(time.perf_counter() - start)
    yardstick, *_ = medians = [statistics.median(taken) for taken in times.values()]
    for name, median in zip(times, medians, strict=True):
        print(f"{name:38} {median:7.2f} s {median / yardstick:6.1f} x")


def watch(name: str, begin) -> None:
    """Print the longest gap between ticks of the event loop, by three clocks.

    On a busy machine the wall clock includes waits for a core. The UI thread's CPU is its own
    work, and the whole process's CPU is a bound on that plus any wait for the GIL.
    """

    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), time.thread_time(), time.process_time()

    loop, ticks = QEventLoop(), [clocks()]

    def tick() -> None:
        ticks.append(clocks())
        if jobs.idle() and len(ticks) > 50:
            loop.quit()

    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, begin)
    loop.exec()
    timer.stop()
    gaps = (max(b[n] - a[n] for a, b in pairwise(ticks)) * 1000 for n in range(3))
    print(f"{name:38} {ticks[-1][0] - ticks[0][0]:7.1f} s", *(f"{gap:8.0f} ms" for gap in gaps))


def write_inputs(folder: Path) -> None:
    hand = SyntheticWriter(5)
    for kind, indices in (("known", range(REFERENCES)), ("questioned", range(100, 125))):
        (folder / kind).mkdir()
        for index in indices:
            hand.genuine(index).save(folder / kind / f"{index}.png")
    page = letter([hand.genuine(50)])[0]
    others = [page] * (PAGES - 1)
    page.save(folder / "long.pdf", save_all=True, append_images=others, resolution=300)
    database = Database(folder / "library.sigapp")
    with database.writing() as db:
        for number in range(WRITERS):
            writers.create(db, f"Writer {number:05}", False)
    database.close()


def fill_cases(window: MainWindow, scan: Path) -> None:
    """The newest is a large one. Its exhibits are files of their own that share one result."""
    session = window.view.session
    record = session.workbench.examinations.examine(session.writer_name, scan).record
    with closing(Database(session.workbench.path)) as database, database.writing() as db:
        for number in range(CASES - 1):
            cases.create(db, {"number": f"2026/{number}", "title": f"Estate of Writer {number}"})
        for number in range(EXHIBITS):
            data = scan.read_bytes() + str(number).encode()
            item = replace(record.item, sha256=hashlib.sha256(data).hexdigest())
            documents.store(db, item.sha256, data)
            filing = Filing("Large", f"Q{number}")
            examinations.add(db, replace(record, item=item, filing=filing, item_id=0))


def time_stalls(folder: Path) -> None:
    window = MainWindow(Workbench(folder / "library.sigapp"))
    window.show()
    view = window.view
    questioned = sorted((folder / "questioned").iterdir())

    def bring(name: str, paths: list[Path]) -> None:
        view.go_to(name, lambda workspace: workspace.open_files(paths))

    print(f"{'Longest stall':38} {'lasted':>9} {'wall':>11} {'UI thread':>11} {'process':>11}")
    watch("warming up", partial(application.start_warm_up, window))
    watch(f"enrolling {REFERENCES} scans", partial(bring, "Enroll", [folder / "known"]))
    for name in list(workspaces.ALL)[2:]:
        watch(f"building {name}, once", partial(view.go_to, name))
    watch(f"opening a {PAGES}-page PDF", partial(bring, "Examine", [folder / "long.pdf"]))
    watch("examining, with every engine", lambda: view.workspace.examine())
    tabs = view.workspace.tabs
    for place in range(2, tabs.count()):
        watch(f"first showing {tabs.tabText(place)}", partial(tabs.setCurrentIndex, place))
    watch("first showing Retinas", partial(view.go_to, "Retinas"))
    watch("first showing Radon-HMM", partial(view.workspace.tabs.setCurrentIndex, 1))
    batch = questioned * (BATCH_ITEMS // len(questioned))
    watch(f"a batch of {len(batch)}", partial(bring, "Batch", batch))
    watch(f"searching {WRITERS:,} writers", partial(view.sidebar.search.setText, "writer"))
    fill_cases(window, questioned[0])
    watch(f"{CASES:,} cases, one of {EXHIBITS} exhibits", partial(view.go_to, "Cases"))
    bar = view.workspace.tiles.verticalScrollBar()
    watch("scrolling to its last exhibit", lambda: bar.setValue(bar.maximum()))
    watch("searching the cases", partial(view.workspace.list.search.setText, "estate"))
    if errors := [
        part.banner.text() for part in (view, *view.built.values()) if part.banner.text()
    ]:
        raise SystemExit(f"The work failed, so these figures are void: {errors}")
    window.close()
    window.release()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        application.create_application()
        write_inputs(folder)
        time_stalls(folder)
        time_start(folder)


if __name__ == "__main__":
    main()
