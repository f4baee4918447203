"""Writing a file so that it appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sigapp.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file, readable only by its owner, that becomes `path` if the block succeeds."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} cannot be written: it is a folder or a device.")
        handle, name = tempfile.mkstemp(".part", ".sigapp-", path.parent)
        os.close(handle)
        draft = Path(name)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
