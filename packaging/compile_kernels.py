"""A build hook: compiles the kernels while installing, so that the first verdict need not wait.

numba keys its cache on the source, the processor and its own version. Where any of them differs,
as with a wheel that was built elsewhere, it compiles at first use as it would without this.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

EVERY_ENGINE = "from sigapp.demo.known_answers import answers; list(answers())"
ONLY_FOR_THE_WINDOW = ("PySide6", "pyqtgraph")


class CompileKernels(BuildHookInterface):
    def dependencies(self) -> list[str]:
        needed = self.metadata.config["project"]["dependencies"]
        return [one for one in needed if not one.startswith(ONLY_FOR_THE_WINDOW)]

    def initialize(self, version: str, build_data: dict) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        home = Path(self.root if version == "editable" else self._scratch.name)
        if version != "editable":  # a checkout's own cache may hold kernels that are long gone
            for folder in ("sigapp", "resources"):
                without_caches = shutil.ignore_patterns("__pycache__")
                shutil.copytree(Path(self.root, folder), home / folder, ignore=without_caches)
        surroundings = {
            name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"
        }
        if subprocess.call([sys.executable, "-c", EVERY_ENGINE], cwd=home, env=surroundings):
            self.app.display_warning("The kernels will be compiled at first use.")
        elif version != "editable":
            for file in home.glob("sigapp/**/*.nb[ic]"):
                build_data["force_include"][str(file)] = file.relative_to(home).as_posix()

    def finalize(self, version: str, build_data: dict, artifact_path: str) -> None:
        self._scratch.cleanup()
