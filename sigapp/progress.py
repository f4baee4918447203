"""Progress, cancellation and the spreading of work over the cores."""

import atexit
import gc
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

lazy from joblib import Parallel, delayed
lazy from threadpoolctl import ThreadpoolController

Progress = Callable[[str, int, int], None]
"""Called with (activity, done, total). It stops the work by raising `Cancelled`."""


_worker = threading.local()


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


def collect_garbage_rarely() -> None:
    """Or a fifth of a short process goes on searching the imported modules for garbage."""
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)


@contextmanager
def on_one_core() -> Iterator[None]:
    """Keep this thread's work to one core, since other processes have the rest."""
    with _serially(), _native_pools().limit(limits=1, user_api="blas"):
        yield


@contextmanager
def _serially() -> Iterator[None]:
    before, _worker.busy = getattr(_worker, "busy", False), True
    try:
        yield
    finally:
        _worker.busy = before


@cache
def _native_pools() -> Any:
    return ThreadpoolController()


def _on_threads[Item, Outcome](
    work: Callable[[Item], Outcome], items: Sequence[Item]
) -> Iterator[Outcome]:
    def run(item: Item) -> Outcome:
        with _serially():
            return work(item)

    # Threads inside each matrix product would only fight these for the cores.
    with _native_pools().limit(limits=1, user_api="blas"), warnings.catch_warnings():
        # joblib warns of the unfinished tasks that cancelling is meant to leave.
        warnings.filterwarnings("ignore", message=".*tasks", module="joblib")
        pool = Parallel(n_jobs=-1, backend="threading", batch_size=1, return_as="generator")
        yield from pool(delayed(run)(item) for item in items)
