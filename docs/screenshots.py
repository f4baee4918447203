"""Makes the pictures in `docs/images/`, from synthetic writers only.

QT_QPA_PLATFORM=offscreen python docs/screenshots.py
"""

import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEvent, QSettings
from PySide6.QtWidgets import QApplication, QWidget

from sigapp.demo.synthetic import write_corpus
from sigapp.gui import jobs
from sigapp.gui.application import create_application
from sigapp.gui.images import to_array
from sigapp.gui.likeness.compare import CompareDialog
from sigapp.gui.theme import Appearance, theme
from sigapp.gui.window import MainWindow
from sigapp.gui.workspace import Workspace
from sigapp.workbench import Workbench
from sigapp.workbench.demo import DEMO_CASE, fill_demo

IMAGES = Path(__file__).parent / "images"
SIZE = 1366, 740


def settle() -> None:
    """Wait until no job has run for long enough that no timer is about to start one."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.005)
        if not jobs.idle():
            quiet_since = time.monotonic()


def save(window: QWidget, name: str) -> None:
    settle()
    if isinstance(window, MainWindow):
        window.statusBar().clearMessage()
    picture = Image.fromarray(to_array(window.grab().toImage())).convert("RGB")
    few_colours = picture.quantize(
        method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE, kmeans=1
    )
    few_colours.save(IMAGES / f"window-{name}.png", optimize=True)


def visit(window: MainWindow, name: str, *paths: Path) -> Workspace:
    window.go_to(name)
    settle()
    if paths:
        window.view.workspace.open_files(paths)
        settle()
    return window.view.workspace


def tour(folder: Path) -> None:
    bench = Workbench(folder / "demo.sigapp")
    bench.save_settings(replace(bench.settings(), examiner="Examiner"))
    samples = fill_demo(bench, folder)
    sample = next(one for one in samples if "letter" in one.file.name and one.truth == "imitation")
    window = MainWindow(bench, folder)
    window.resize(*SIZE)
    window.view.show_sidebar(True)  # the off-screen display is narrow
    window.show()
    window.view.session.choose_writer(sample.writer)

    visit(window, "Cases")
    save(window, "cases")
    visit(window, "Enroll")
    save(window, "enroll")
    examine = visit(window, "Examine", sample.file)
    save(window, "document")
    slip = next(o for o in samples if (o.writer, o.truth) == (sample.writer, "imitation"))
    visit(window, "Examine", slip.file)
    examine.examine()
    settle()
    examine.findings.heat.next_unusual.trigger()
    save(window, "examine")
    chart = examine.findings.chart
    examine.tabs.setCurrentWidget(chart)
    settle()
    chart.suggest.trigger()
    save(window, "chart")
    visit(window, "Retinas")
    save(window, "retinas")
    visit(window, "Batch", folder / "manifest.csv")
    save(window, "batch")
    dialog = CompareDialog(window, bench, partial(bench.comparisons.of_case, DEMO_CASE))
    dialog.resize(900, 440)
    dialog.open()
    save(dialog, "likeness")
    dialog.close()
    evaluate = visit(window, "Evaluate")
    # The weakest setting, as synthetic imitations are otherwise too easy to give a curve.
    evaluate.engine.setCurrentIndex(evaluate.engine.findData("gmm"))
    evaluate.references.setValue(3)
    visit(window, "Evaluate", write_corpus(folder / "synthetic", range(8), genuine=12, forged=6))
    save(window, "evaluate")

    theme.apply(Appearance.DARK)
    visit(window, "Examine")
    examine.tabs.setCurrentWidget(examine.findings.compare)
    examine.findings.compare.modes.actions()[1].trigger()
    save(window, "overlay")
    window.release()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        create_application()
        tour(Path(scratch))


if __name__ == "__main__":
    main()
