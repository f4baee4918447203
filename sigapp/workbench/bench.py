"""The workbench, and the use cases that concern the library as a whole."""

import os
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from sigapp.engines import DEFAULT_ENGINE
from sigapp.errors import InputError
from sigapp.library import audit, erasure, integrity, settings, transfer
from sigapp.library.database import Database, LibraryError
from sigapp.library.records import Inspection, LogEntry, Settings
from sigapp.progress import Progress, silent
from sigapp.workbench.accounts import Accounts
from sigapp.workbench.batch import Batch, BatchItem, BatchResult
from sigapp.workbench.cases import Cases
from sigapp.workbench.comparing import Comparisons
from sigapp.workbench.drafts import Drafts
from sigapp.workbench.examinations import Examinations
from sigapp.workbench.laboratory import LaboratorySettings
from sigapp.workbench.loader import Loader, parse_calibrations
from sigapp.workbench.opinions import Opinions
from sigapp.workbench.outputs import BACKUP, check_output
from sigapp.workbench.queue import Queue
from sigapp.workbench.references import References
from sigapp.workbench.reporting import Reports
from sigapp.workbench.revisions import Revisions
from sigapp.workbench.searching import Searches
from sigapp.workbench.selftest import SelfTests
from sigapp.workbench.worksheets import Worksheets
from sigapp.workbench.writers import Writers
lazy from sigapp.verdict.calibration import Calibration


def library_path(named: str | os.PathLike[str] | None = None) -> Path:
    """The one named, or else `SIGAPP_LIBRARY`, or else the one in the user's data folder."""
    named = named or os.environ.get("SIGAPP_LIBRARY")
    return (
        Path(named).expanduser()
        if named
        else user_data_path("sigapp", appauthor=False) / "library.sigapp"
    )


class Workbench:
    """An open library. Any thread may call it; bad input raises `InputError`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = library_path(path)
        self._database = Database(self.path)
        with suppress(LibraryError):  # `check` reports an erasure that still cannot be finished
            erasure.scrub(self._database)
        self._loader = Loader(self._database)
        self.writers = Writers(self._database, self._loader)
        self.searches = Searches(self._database, self._loader)
        self.references = References(self._database, self._loader, self.searches)
        self.examinations = Examinations(self._database, self._loader)
        self.cases = Cases(self._database)
        self.revisions = Revisions(self._database, self._loader, self.examinations, self.cases)
        self.opinions = Opinions(self._database)
        self.comparisons = Comparisons(self._database, self._loader, self.cases)
        self.accounts = Accounts(self._database)
        self.queue = Queue(self._database)
        self.laboratory = LaboratorySettings(self._database)
        self.worksheets = Worksheets(self._database, self._loader)
        self.reports = Reports(
            self._database, self._loader, self.examinations, self.cases, self.worksheets
        )
        self.selftests = SelfTests(self._database)
        self.drafts = Drafts(self._database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.queue.release()
        self._database.close()

    def batch(
        self,
        items: Iterable[BatchItem],
        *,
        engine: str = DEFAULT_ENGINE,
        resume: bool = True,
        queue: bool = False,
    ) -> Generator[BatchResult]:
        """Examine on all cores, yielding in order. Closing the generator cancels the rest.

        With `resume`, an item that a batch has examined under the same conditions gets its stored
        result. With `queue`, each item then awaits a decision.
        """
        batch = Batch(self._database, self._loader, self.examinations, engine, resume, queue)
        return batch.run(items)

    def settings(self) -> Settings:
        with self._database.reading() as db:
            return settings.load(db)

    def save_settings(self, new: Settings) -> None:
        if new.gmm_components is not None and new.gmm_components < 1:
            raise InputError("The mixture needs at least one component.")
        with self._database.writing() as db:
            if new != settings.load(db):
                settings.save(db, new)

    def calibrations(self) -> dict[str, Calibration]:
        """The user's own, by engine."""
        with self._database.reading() as db:
            return parse_calibrations(settings.calibrations(db).items())

    def adopt_calibration(self, calibration: Calibration) -> None:
        with self._database.writing() as db:
            settings.set_calibration(db, calibration.engine, calibration.to_json())

    def remove_calibration(self, engine: str) -> bool:
        """Go back to the shipped calibration. Returns whether there was one to remove."""
        with self._database.writing() as db:
            adopted = engine in settings.calibrations(db)
            if adopted:
                settings.set_calibration(db, engine, None)
            return adopted

    def check(self, progress: Progress = silent) -> Inspection:
        with self._database.reading() as db:
            return integrity.inspect(db, progress)

    def backup(
        self, path: str | os.PathLike[str], progress: Progress = silent, *, overwrite: bool = False
    ) -> None:
        """Copy the library as it stands at one moment, while others go on using it."""
        check_output(Path(path), BACKUP, library=self.path, overwrite=overwrite)
        transfer.backup(self._database, Path(path), progress)

    def log(self, limit: int | None = None) -> list[LogEntry]:
        """Newest first."""
        with self._database.reading() as db:
            return audit.entries(db, limit)
