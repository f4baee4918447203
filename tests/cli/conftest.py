import json
from types import SimpleNamespace

import pytest

from sigapp.cli import main
from tests.workbench.support import bench, library

__all__ = ["bench", "library"]


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return SimpleNamespace(out=out, err=err, json=lambda: json.loads(out))

    return run
