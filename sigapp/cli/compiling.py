"""Starts numba quickly, and says when it compiles, as it does until its cache is filled."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from numba.core import event

from sigapp.cli.common import warn


class _Announcer(event.Listener):  # type: ignore[misc]  # numba has no type hints
    announced = False

    def on_start(self, started: object) -> None:
        if not self.announced:
            self.announced = True
            warn("Compiling for this machine. This happens once, and can take a minute.")

    def on_end(self, ended: object) -> None:
        """Nothing is left to say."""


@contextmanager
def announce_compiling() -> Iterator[None]:
    _load_without_blas()
    with event.install_listener("numba:compile", _Announcer()):
        yield


def _load_without_blas() -> None:
    """numba imports all of scipy.linalg just to choose how `np.correlate` sums: 0.2 s a run."""
    blas = "scipy.linalg.cython_blas"
    if blas not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]  # importing it now fails at once
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]
