import gc
import shutil

import pytest
from PySide6.QtCore import QSettings

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.gui import jobs
from sigapp.gui.theme import theme
from sigapp.workbench import Workbench
from tests.gui.driver import Driver


@pytest.fixture(autouse=True)
def qt_surroundings(qapp, tmp_path):
    """As in the application: themed, and with no widget ever freed on a job's thread."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    theme.apply()
    gc.disable()
    yield
    assert jobs.stop_all(timeout=300)
    qapp.processEvents()
    gc.collect(0)
    gc.enable()


@pytest.fixture(scope="session")
def scans(tmp_path_factory):
    """`ada/` and `bo/` hold references; the files beside them are questioned signatures."""
    folder = tmp_path_factory.mktemp("scans")
    ada, bo = SyntheticWriter(0), SyntheticWriter(1)
    for name, hand, count in (("ada", ada, 6), ("bo", bo, 3)):
        (folder / name).mkdir()
        for index in range(count):
            hand.genuine(index).save(folder / name / f"{index}.png")
    ada.genuine(10).save(folder / "genuine.png")
    ada.genuine(11).save(folder / "another.png")
    bo.genuine(10).save(folder / "stranger.png")
    (folder / "broken.png").write_text("not a picture")
    return folder


@pytest.fixture(scope="session")
def enrolled_library(scans):
    with Workbench(scans / "template.sigapp") as bench:
        bench.references.add("Ada", [scans / "ada"])
        bench.references.add("Bo", [scans / "bo"])
    return bench.path


@pytest.fixture
def newcomer(qtbot, tmp_path):
    """A user at an empty library."""
    with Driver(tmp_path / "library.sigapp") as driver:
        yield driver


@pytest.fixture
def user(qtbot, tmp_path, enrolled_library):
    """A user at a library of Ada, who is chosen, and Bo."""
    with Driver(shutil.copy(enrolled_library, tmp_path / "library.sigapp")) as driver:
        yield driver
