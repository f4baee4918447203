import ctypes
import os
import signal
import subprocess
import sys

import pytest

from sigapp.gui.launch import launch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="about X and POSIX signals")

FAULTY_WINDOW = """
import sys
from PySide6.QtCore import QTimer
from sigapp.gui import application, launch

def provoke(window):
    QTimer.singleShot(0, lambda: 1 / 0)
    QTimer.singleShot(50, lambda: print(window.view.banner.text(), flush=True))

application.start_warm_up = provoke
sys.exit(launch.launch())
"""


@pytest.fixture
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_no_display_gets_a_sentence(no_display, capsys):
    assert launch() == 1
    assert "There is no display" in capsys.readouterr().err


def test_a_missing_library_is_named(no_display, monkeypatch, capsys):
    def refuse(name):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file")

    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(ctypes, "CDLL", refuse)
    assert launch() == 1
    message = capsys.readouterr().err
    assert "libxcb-icccm.so.4" in message
    assert "apt install" in message


def test_an_uncaught_error_is_shown_in_the_window_and_ctrl_c_closes_it(tmp_path):
    surroundings = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    command = [sys.executable, "-c", FAULTY_WINDOW]
    with subprocess.Popen(command, env=surroundings, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "ZeroDivisionError" in process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=120) == 0
        finally:
            process.kill()
