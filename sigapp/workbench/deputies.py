"""Further processes for a long job: threads alone spend too much of it waiting for each other."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from sigapp.progress import work_alone

Outcome = TypeVar("Outcome")

_MOST = 7  # each takes some 200 MB
_work: Callable[..., Any]  # in a deputy


class Deputies(Generic[Outcome]):
    """Each joins in once it has started up, and one that fails is done without."""

    def __init__(self) -> None:
        self._all: list[ProcessPoolExecutor] = []
        self._idle: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()

    def hire(self, prepare: Callable[[], Callable[..., Outcome]]) -> None:
        """One for each further core, once. Each gets its work from `prepare`, which must pickle."""
        from joblib import cpu_count

        with suppress(OSError, NotImplementedError):  # no more processes, or no semaphores
            while len(self._all) < min(cpu_count() - 1, _MOST):
                deputy = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
                self._all.append(deputy)
                deputy.submit(_start, prepare).add_done_callback(partial(self._started, deputy))

    def _started(self, deputy: ProcessPoolExecutor, start: Future[None]) -> None:
        if not (start.cancelled() or start.exception()):
            self._idle.put(deputy)

    def do(self, *arguments: object) -> Outcome | None:
        """The work's outcome, or None if no deputy is free and the caller has to do it."""
        with suppress(Empty, BrokenExecutor):
            deputy = self._idle.get_nowait()
            outcome: Outcome = deputy.submit(_do, *arguments).result()
            self._idle.put(deputy)
            return outcome
        return None

    def close(self) -> None:
        for deputy in self._all:
            deputy.shutdown(cancel_futures=True)


def _start(prepare: Callable[[], Callable[..., Any]]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    _work = prepare()
    work_alone()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(*arguments: object) -> Any:
    return _work(*arguments)
