"""Builds the desktop bundle in `dist/sigapp`, with its icon, launcher and third-party notices."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

import PyInstaller.__main__
from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUNDLE = ROOT / "dist" / "sigapp"

PREFACE = """\
sigapp is distributed with the software below, each under its own licence.

Qt (through PySide6) and the FFmpeg libraries inside OpenCV are under the GNU LGPL. They are
separate shared libraries in the folder _internal, which you may replace with your own builds.
Their source is at https://code.qt.io and https://ffmpeg.org.
"""


def dependencies(name: str, found: dict[str, Distribution]) -> dict[str, Distribution]:
    for requirement in map(Requirement, distribution(name).requires or ()):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            needed = distribution(requirement.name)
            if needed.name not in found:
                found[needed.name] = needed
                dependencies(needed.name, found)
    return found


def notice(package: Distribution) -> str:
    texts = [
        Path(file.locate()).read_text(encoding="utf-8", errors="replace")
        for file in package.files or ()
        if file.suffix not in (".py", ".pyc")
        and any(word in str(file).upper() for word in ("LICENSE", "LICENCE", "COPYING", "NOTICE"))
    ]
    terms = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    return "\n\n".join([f"{'=' * 78}\n{package.name} {package.version}", terms, *texts])


def main() -> None:
    places = ["--distpath", str(BUNDLE.parent), "--workpath", str(ROOT / "build")]
    PyInstaller.__main__.run([str(HERE / "sigapp.spec"), "--noconfirm", *places])
    packages = sorted(dependencies("sigapp", {}).values(), key=lambda each: each.name.lower())
    home = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    terms = Path(home, "LICENSE.txt").read_text(encoding="utf-8")
    python = f"{'=' * 78}\nPython {sys.version.split()[0]}\n\n{terms}"
    notices = "\n\n".join([PREFACE, python, *map(notice, packages)])
    (BUNDLE / "THIRD-PARTY-NOTICES.txt").write_text(notices, encoding="utf-8")
    # This proves the bundle, and leaves its kernels compiled.
    with tempfile.TemporaryDirectory() as scratch:
        library = Path(scratch, "library.sigapp")
        subprocess.run([BUNDLE / "sigapp", "selftest", "--library", library], check=True)
    if sys.platform == "linux":
        for file in ("sigapp.desktop", "install-launcher.sh"):
            shutil.copy(HERE / file, BUNDLE)
        shutil.copy(ROOT / "resources" / "icons" / "sigapp.svg", BUNDLE)


if __name__ == "__main__":
    main()
