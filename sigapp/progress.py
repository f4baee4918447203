"""Progress, cancellation and the spreading of work over the cores."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

lazy from joblib import Parallel, cpu_count, delayed
lazy from threadpoolctl import ThreadpoolController

from sigapp.errors import Cancelled

Progress = Callable[[str, int, int], None]
"""Called with (activity, done, total). It stops the work by raising `Cancelled`."""

_MOST_PROCESSES = 8  # each takes some 200 MB
_worker, _limiting = threading.local(), threading.Lock()


def silent(activity: str, done: int, total: int) -> None:
    """The progress callback of a caller who is not watching."""


def in_parallel[Item, Outcome](
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    activity: str = "",
    progress: Progress = silent,
) -> Iterator[Outcome]:
    """Yield `work(item)` in order, using a thread on each core.

    Progress is reported on the calling thread. A call made from inside `work` runs serially.
    """
    progress(activity, 0, len(items))
    nested = getattr(_worker, "busy", False)
    outcomes = map(work, items) if nested or len(items) < 2 else _on_threads(work, items)
    for done, outcome in enumerate(outcomes, start=1):
        progress(activity, done, len(items))
        yield outcome


def in_processes[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item]
) -> Generator[Outcome]:
    """Like `in_parallel`, for long jobs, on which threads wait too much for each other.

    `work`, the items and the outcomes must pickle. Raises `BrokenExecutor` if a process dies.
    """
    pool = Parallel(
        n_jobs=min(cpu_count(), _MOST_PROCESSES),
        batch_size=1,
        return_as="generator",
        max_nbytes=None,  # or large arrays would pass through the temporary folder
        idle_worker_timeout=10,
        initializer=_follow,
        initargs=(os.getpid(),),
    )
    with _abandoning():
        with _ctrl_c_deferred():
            outcomes = pool(delayed(_alone)(work, item) for item in items)
        yield from outcomes


def collect_garbage_rarely() -> None:
    """Or a fifth of a short process goes on searching the imported modules for garbage."""
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)


@contextmanager
def _serially() -> Iterator[None]:
    before, _worker.busy = getattr(_worker, "busy", False), True
    try:
        yield
    finally:
        _worker.busy = before


@contextmanager
def without_blas_threads() -> Iterator[None]:
    """After each small matrix product they spin, and take the cores from real work."""
    if not _limiting.acquire(blocking=False):  # or two callers would each undo the other's limit
        yield
        return
    try:
        with _native_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limiting.release()


@cache
def _native_pools() -> Any:
    return ThreadpoolController()


def _on_threads[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item]
) -> Generator[Outcome]:
    underway, wanted = set[threading.Event](), True

    def run(item: Item) -> Outcome:
        underway.add(ended := threading.Event())
        try:
            if not wanted:
                raise Cancelled
            return _alone(work, item)
        finally:
            ended.set()
            underway.remove(ended)

    with without_blas_threads(), _abandoning():
        pool = Parallel(n_jobs=-1, backend="threading", batch_size=1, return_as="generator")
        try:
            yield from pool(delayed(run)(item) for item in items)
        finally:  # joblib leaves its threads running, and exiting then can abort the process
            wanted = False
            for ended in underway.copy():
                ended.wait()


@contextmanager
def _abandoning() -> Iterator[None]:
    """joblib warns of the unfinished tasks that cancelling is meant to leave."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*tasks", module="joblib")
        yield


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """Processes started meanwhile inherit this, or they would each print a traceback."""
    with ExitStack() as afterwards:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            afterwards.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _alone[Item, Outcome](work: Callable[[Item], Outcome], item: Item) -> Outcome:
    with _serially():
        return work(item)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    collect_garbage_rarely()
