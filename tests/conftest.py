import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def scratch_library(tmp_path, monkeypatch):
    """No test may touch the library of whoever runs it."""
    monkeypatch.setenv("SIGAPP_LIBRARY", str(tmp_path / "default.sigapp"))


@pytest.fixture(scope="session")
def real_data():
    default = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("SIGAPP_TEST_DATA", default))
    if not folder.is_dir():
        pytest.skip("the research signatures are absent; SIGAPP_TEST_DATA names their folder")
    return folder
