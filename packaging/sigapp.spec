# PyInstaller recipe for the desktop bundle. Run `python packaging/build.py`, not this file.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

here = Path(SPECPATH)
root = here.parent
icon = str(root / "resources" / "icons" / "sigapp.png")

analysis = Analysis(
    [str(root / "sigapp" / "__main__.py")],
    pathex=[str(root)],
    datas=[(str(root / "resources"), "sigapp/resources")],
    # Engines, commands and workspaces are imported by name, when first needed.
    hiddenimports=collect_submodules("sigapp"),
    # pillow-heif is GPL, and the rest are only ever met in a developer's environment.
    excludes=["pillow_heif", "tkinter", "matplotlib", "torch", "mypy", "pytest", "hypothesis"],
    # numba keys its cache of compiled kernels on their source files.
    module_collection_mode={"sigapp": "py"},
)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console,
               icon=None if sys.platform == "linux" else icon)


programs = [program("sigapp", console=True)]
if sys.platform != "linux":  # there, a console program would open a terminal beside the window
    programs.append(program("sigapp-window", console=False))
bundle = COLLECT(*programs, analysis.binaries, analysis.datas, name="sigapp")
if sys.platform == "darwin":
    BUNDLE(bundle, name="sigapp.app", icon=icon, bundle_identifier="org.sigapp.sigapp")
