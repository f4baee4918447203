"""Work off the UI thread, with progress and cancelling. A stale result is never delivered."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from sigapp.errors import Cancelled, InputError
from sigapp.progress import Progress

_PROGRESS_INTERVAL = 0.04  # seconds
_IN_FLIGHT = 3  # streamed outcomes waiting for the UI thread; more would crowd out its input
_running: dict[threading.Thread, threading.Event] = {}


class _Relay(QObject):
    """Runs callables on the UI thread. It outlives every widget, so posting is always safe."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], None]) -> None:
        function()


_relay = _Relay()


class Job(QObject):
    """One line of background work. Starting it again cancels what it was doing.

    `work` runs on a thread and must touch no widget; the other callbacks run on the UI thread.
    """

    progressed = Signal(str, int, int)  # activity, done, total (0 when unknown)
    busy_changed = Signal(bool)
    ended = Signal()  # the thread is gone, even after Cancel: whatever it stored is stored
    failed = Signal(str)  # one plain sentence

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stop: threading.Event | None = None

    @property
    def busy(self) -> bool:
        return self._stop is not None

    def start[Outcome](
        self,
        work: Callable[[Progress], Outcome],
        done: Callable[[Outcome], object],
        activity: str = "",
    ) -> None:
        def run(progress: Progress, _post: Callable[..., None]) -> Callable[[], object]:
            return partial(done, work(progress))

        self._launch(run, activity)

    def stream[Outcome](
        self,
        work: Callable[[Progress], Iterable[Outcome]],
        each: Callable[[Outcome], object],
        done: Callable[[], object] = lambda: None,
        activity: str = "",
    ) -> None:
        """Like `start`, delivering each thing that `work` yields as it comes."""

        def run(progress: Progress, post: Callable[..., None]) -> Callable[[], object]:
            room = threading.Semaphore(_IN_FLIGHT)

            def take(outcome: Outcome) -> None:
                room.release()
                each(outcome)

            for outcome in work(progress):
                while not room.acquire(timeout=_PROGRESS_INTERVAL):
                    post(lambda: None)  # raises once the job is cancelled
                post(take, outcome)
            return done

        self._launch(run, activity)

    def pace(self, steps: Iterator[None], done: Callable[[], object]) -> None:
        """For long work that needs the UI thread: the event loop has a turn between its steps."""

        def step(_: None) -> None:
            if next(steps, True) is None:
                self.pace(steps, done)
            else:
                done()

        self.start(lambda _: None, step)

    def cancel(self) -> None:
        """Nothing more is delivered, and the work stops when it next reports progress."""
        if self._stop is not None:
            self._stop.set()
            self._finish(lambda: None)

    def _launch(
        self,
        run: Callable[[Progress, Callable[..., None]], Callable[[], object]],
        activity: str,
    ) -> None:
        if self._stop is not None:
            self._stop.set()
        stop = self._stop = threading.Event()
        last_report = 0.0

        def deliver(callback: Callable[[], object]) -> None:
            if not stop.is_set() and isValid(self):
                callback()

        def post(callback: Callable[..., object], *arguments: object) -> None:
            if stop.is_set() or not isValid(self):
                raise Cancelled
            _relay.posted.emit(partial(deliver, partial(callback, *arguments)))

        def progress(activity: str, done: int, total: int) -> None:
            nonlocal last_report
            if stop.is_set() or time.monotonic() - last_report > _PROGRESS_INTERVAL:
                last_report = time.monotonic()
                post(self._report, activity, done, total)

        def on_thread() -> None:
            ending: Callable[[], object]
            try:
                ending = run(progress, post)
            except Cancelled:
                ending = self.cancel
            except Exception as error:
                ending = partial(self._fail, explain(error))
            _relay.posted.emit(partial(deliver, partial(self._finish, ending)))
            _relay.posted.emit(retire)

        def retire() -> None:
            del _running[thread]
            if isValid(self):
                self.ended.emit()

        thread = threading.Thread(target=on_thread, name=activity or "job", daemon=True)
        _running[thread] = stop
        self.busy_changed.emit(True)
        self.progressed.emit(activity, 0, 0)
        thread.start()

    def _report(self, activity: str, done: int, total: int) -> None:
        self.progressed.emit(activity, done, total)

    def _fail(self, message: str) -> None:
        self.failed.emit(message)

    def _finish(self, ending: Callable[[], object]) -> None:
        self._stop = None
        self.busy_changed.emit(False)
        ending()


def in_handfuls[Outcome](items: Sequence[Outcome], size: int = 50) -> Iterator[Sequence[Outcome]]:
    """For `Job.stream`, so that filling a long table leaves the window time to breathe."""
    return (items[start : start + size] for start in range(0, len(items), size))


def explain(error: BaseException) -> str:
    """An error as a sentence for the user. A fault of the program also goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    logging.getLogger("sigapp").error("Unexpected error", exc_info=error)
    return f"This step failed because of a fault in sigapp ({type(error).__name__}: {error})."


def idle() -> bool:
    """Whether every job has ended and delivered what it had."""
    return not _running


def cancel_all() -> list[threading.Thread]:
    """Cancel every job without waiting. Returns the threads that have yet to end."""
    for stop in _running.values():
        stop.set()
    return list(_running)


def stop_all(timeout: float = 5.0) -> bool:
    """Cancel every job and wait for it. False if one was still running after `timeout` seconds."""
    deadline = time.monotonic() + timeout
    for thread in cancel_all():
        thread.join(max(deadline - time.monotonic(), 0))
    return not any(thread.is_alive() for thread in _running)
