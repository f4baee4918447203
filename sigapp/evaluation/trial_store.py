"""Keeps trials, so that one pass over the files serves many evaluations and fits."""

import os
import zipfile
from pathlib import Path
from typing import Protocol

import numpy as np

from sigapp.arrays import Arrays


class TrialStore(Protocol):
    """A dict serves. Each key covers everything that its trials depend on."""

    def get(self, key: str, /) -> Arrays | None: ...

    def __setitem__(self, key: str, arrays: Arrays, /) -> None: ...


class TrialFolder:
    """One file for each key. Several runs may share the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str, /) -> Arrays | None:
        try:
            with (self._folder / f"{key}.npz").open("rb") as file, np.load(file) as stored:
                return dict(stored)
        except OSError, ValueError, EOFError, zipfile.BadZipFile:
            return None  # absent or damaged: scored again

    def __setitem__(self, key: str, arrays: Arrays, /) -> None:
        draft = self._folder / f"{key}.{os.getpid()}.part"
        with draft.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)
        draft.replace(self._folder / f"{key}.npz")
