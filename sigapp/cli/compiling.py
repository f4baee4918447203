"""Says when numba compiles, as it does until its cache is filled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event


class _Announcer(event.Listener):  # type: ignore[misc]  # numba has no type hints
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn, self._announced = warn, False

    def on_start(self, started: object) -> None:
        if not self._announced:
            self._announced = True
            self._warn("Compiling for this machine. This happens once, and can take a minute.")

    def on_end(self, ended: object) -> None:
        """Nothing is left to say."""


@contextmanager
def announce_compiling(warn: Callable[[str], None]) -> Iterator[None]:
    with event.install_listener("numba:compile", _Announcer(warn)):
        yield
