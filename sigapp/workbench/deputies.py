"""Further processes for a long job: threads alone spend too much of it waiting for each other."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

lazy from joblib import cpu_count

from sigapp.progress import collect_garbage_rarely, on_one_core

_MOST = 7  # each takes some 200 MB
_IN_HAND = 4  # tasks, so that a deputy never waits for the next
_MOST_UNDERWAY = 48  # outcomes pile up behind a slow task, and each holds its file
_work: Callable[..., Any]  # in a deputy


class Deputies[Task, Outcome]:
    """Each joins in once it has started up, and one that fails is done without."""

    def __init__(self) -> None:
        self._all: list[ProcessPoolExecutor] = []
        self._room: SimpleQueue[ProcessPoolExecutor] = SimpleQueue()  # once for each free hand

    def hire(self, prepare: Callable[[], Callable[[Task], Outcome]]) -> None:
        """One for each further core. Each gets its work from `prepare`, which must pickle."""
        with suppress(OSError, NotImplementedError):  # no more processes, or no semaphores
            for _ in range(min(cpu_count() - 1, _MOST)):
                deputy = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
                self._all.append(deputy)
                start = deputy.submit(_start, prepare)
                for _ in range(_IN_HAND):
                    start.add_done_callback(partial(self._make_room, deputy))

    def share(self, work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
        """The outcomes in order. This thread does `work` on the tasks that no deputy can take."""
        underway: deque[tuple[Task, Future[Outcome]]] = deque()

        def oldest() -> Outcome:
            task, future = underway.popleft()
            try:
                return future.result()
            except BrokenExecutor:
                return work(task)

        for task in tasks:
            if not (future := self._hand_over(task)):
                future = Future()
                with on_one_core():
                    future.set_result(work(task))
            underway.append((task, future))
            while underway and (underway[0][1].done() or len(underway) > _MOST_UNDERWAY):
                yield oldest()
        while underway:
            yield oldest()

    def close(self) -> None:
        for deputy in self._all:
            deputy.shutdown(cancel_futures=True)

    def _hand_over(self, task: Task) -> Future[Outcome] | None:
        with suppress(Empty, BrokenExecutor):
            deputy = self._room.get_nowait()
            future = deputy.submit(_do, task)
            future.add_done_callback(partial(self._make_room, deputy))
            return future
        return None

    def _make_room(self, deputy: ProcessPoolExecutor, ended: Future[Any]) -> None:
        if not (ended.cancelled() or ended.exception()):
            self._room.put(deputy)


def _start(prepare: Callable[[], Callable[..., Any]]) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    collect_garbage_rarely()
    _work = prepare()


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(task: object) -> Any:
    with on_one_core():
        return _work(task)
