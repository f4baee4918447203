"""Sets up a private environment in `.venv` on first use, then runs sigapp or its tests in it.

python3 run.py demo        any sigapp command; none opens the window
python3 run.py test        the tests; further arguments go to pytest
"""

import hashlib
import importlib.util
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install the project, unless these extras of this `pyproject.toml` are there already."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    done = ENVIRONMENT / f"installed-{digest[:12]}{extras}"
    if done.exists():
        return
    print("Setting up .venv; this happens once and takes a minute or two.", file=sys.stderr)
    # Debian and Ubuntu ship Python without ensurepip; their own pip can fill the environment.
    own_pip = importlib.util.find_spec("ensurepip") is not None
    if not own_pip and importlib.util.find_spec("pip") is None:
        sys.exit("This Python has no pip. Install the package python3-venv, then run this again.")
    venv.create(ENVIRONMENT, with_pip=own_pip, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", PYTHON]
    if subprocess.call([*pip, "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    done.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 15):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("sigapp needs Python 3.15 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        pytest = [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4"]
        return subprocess.call([*pytest, *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "sigapp", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
