"""Fixtures shared by the tests of the library, the workbench, the report and the commands."""

import io
import shutil
import subprocess
import sys
import textwrap
from functools import cache

import pytest
from PIL import Image

from sigapp.demo.synthetic import SyntheticWriter
from sigapp.workbench import Workbench

ANA, BEN = "Ana Quintero", "Ben Okoro"


@cache
def png(seed, index, forged=False):
    writer, buffer = SyntheticWriter(seed), io.BytesIO()
    image = writer.forgery(index) if forged else writer.genuine(index)
    image.save(buffer, "PNG", dpi=(300, 300), compress_level=1)
    return buffer.getvalue()


def scan(folder, seed, index, forged=False, name=None):
    path = folder / (name or f"writer{seed}-{'imitation' if forged else 'own'}{index}.png")
    path.write_bytes(png(seed, index, forged))
    return path


def photocopy(file, angle=2):
    path = file.with_name(f"copy-{angle}.jpg")
    image = Image.open(file)
    image.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=image.getpixel((0, 0))).save(path)
    return path


def library_bytes(library):
    """The file and its journal."""
    return b"".join(file.read_bytes() for file in library.parent.glob(f"{library.name}*"))


@cache
def _enrolled(base):
    folder = base / "enrolled"
    folder.mkdir()
    with Workbench(folder / "two.sigapp") as bench:
        for seed, name in enumerate((ANA, BEN)):
            bench.references.add(name, [scan(folder, seed, index) for index in range(4)])
    return bench.path


@pytest.fixture
def library(tmp_path, tmp_path_factory, monkeypatch):
    """A library of two writers, seeds 0 and 1, each with signatures 0 to 3 as references."""
    path = tmp_path / "cases.sigapp"
    shutil.copy(_enrolled(tmp_path_factory.getbasetemp()), path)
    monkeypatch.setenv("SIGAPP_LIBRARY", str(path))
    return path


@pytest.fixture
def bench(library):
    with Workbench(library) as opened:
        yield opened


def start(code, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
