"""Says when numba compiles, as it does until its cache is filled."""

from collections.abc import Iterator
from contextlib import contextmanager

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
    with event.install_listener("numba:compile", _Announcer()):
        yield
