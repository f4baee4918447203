import ctypes
import os
import signal
import socket
import subprocess
import sys

import pytest

from sigapp.gui.display import display_problem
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
        monkeypatch.setenv(name, "")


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
    assert "libglib2.0-0" in message


def test_a_wayland_desktop_that_has_gone_gives_way_to_x(no_display, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setenv("XDG_RUNTIME_DIR", ".")
    monkeypatch.setenv("WAYLAND_DISPLAY", "desktop")
    with socket.socket(socket.AF_UNIX) as desktop:
        desktop.bind("desktop")
        desktop.listen()
        assert (display_problem(), os.environ["QT_QPA_PLATFORM"]) == (None, "")
    assert "There is no display" in display_problem()
    assert os.environ["QT_QPA_PLATFORM"] == "xcb"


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
