"""Showing that this installation gives the release's results."""

import platform
from datetime import datetime
from pathlib import Path

from sigapp import __version__
from sigapp.library import selftests, settings
from sigapp.library.columns import now
from sigapp.library.database import Database
from sigapp.library.files import write_file
from sigapp.library.selftests import SelfTest
from sigapp.progress import Progress, silent
from sigapp.workbench.outputs import Kind, check_output, typeset
lazy from sigapp.demo import known_answers
lazy from sigapp.report.pdf import pdf_of
lazy from sigapp.report.selftest_record import record_of

RECORD = Kind("self-test record", typeset("Self-test record"))


class SelfTests:
    def __init__(self, database: Database) -> None:
        self._database = database

    def run(
        self, path: Path | None = None, progress: Progress = silent, *, overwrite: bool = False
    ) -> tuple[SelfTest, list[str], Path]:
        """Returns the outcome, a sentence for each failed check, and where its record is.

        Without a `path`, that is beside the library. The library's own settings play no part.
        """
        made, library = datetime.fromisoformat(now()), self._database.path
        path = path or library.with_name(f"Self-test {made:%Y-%m-%d %H%M%S}.pdf")
        check_output(path, RECORD, library=library, overwrite=overwrite)
        pairs = list(zip(known_answers.answers(progress), known_answers.released(), strict=True))
        failures = [
            f"{found.engine}, {found.file}: not the release's {', '.join(differences)}."
            for found, expected in pairs
            if (differences := found.differences(expected))
        ]
        with self._database.reading() as db:
            examiner = settings.examiner(db)
        test = SelfTest(made, examiner, platform.node(), __version__, len(pairs), len(failures))
        self._database.note(lambda db: selftests.save(db, test))
        write_file(path, pdf_of(record_of(test, pairs)))
        return test, failures, path

    def last(self) -> SelfTest | None:
        with self._database.reading() as db:
            return selftests.last(db)
