import threading

import pytest
from PySide6.QtCore import QObject

from sigapp.errors import InputError
from sigapp.gui import jobs
from tests.gui.driver import wait_until


@pytest.fixture
def job(qtbot):
    owner = QObject()
    yield jobs.Job(owner)
    wait_until(jobs.idle)


def test_work_runs_off_the_ui_thread_and_is_delivered_on_it(job):
    threads = []
    job.start(
        lambda _: threading.current_thread(),
        lambda t: threads.extend([t, threading.current_thread()]),
    )
    wait_until(jobs.idle)
    assert [thread is threading.main_thread() for thread in threads] == [False, True]


def test_a_superseded_result_is_dropped_even_if_it_is_already_queued(job):
    delivered = []
    job.start(lambda _: "old", delivered.append)
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join()
    job.start(lambda _: "new", delivered.append)
    wait_until(jobs.idle)
    assert delivered == ["new"]


def test_cancel_stops_an_endless_stream(job):
    taken = []

    def take(number):
        taken.append(number)
        if number == 5:
            job.cancel()

    job.stream(lambda _: range(10**12), take)
    wait_until(jobs.idle)
    assert (taken, job.busy) == ([0, 1, 2, 3, 4, 5], False)


def test_a_job_whose_widget_is_gone_stops_and_delivers_nothing(qtbot):
    owner, delivered = QObject(), []

    def work(progress):
        while True:
            progress("Working", 0, 0)

    jobs.Job(owner).start(work, delivered.append)
    owner.deleteLater()
    wait_until(jobs.idle)
    assert delivered == []


@pytest.mark.parametrize(
    ("error", "sentence"),
    [
        (InputError("a.png is blank."), "a.png is blank."),
        (OSError(28, "No space left on device", "r.pdf"), "r.pdf: No space left on device."),
        (KeyError("x"), "This step failed because of a fault in sigapp (KeyError: 'x')."),
    ],
)
def test_an_error_becomes_a_sentence(job, error, sentence):
    def work(_):
        raise error

    messages = []
    job.failed.connect(messages.append)
    job.start(work, messages.append)
    wait_until(jobs.idle)
    assert (messages, job.busy) == ([sentence], False)
