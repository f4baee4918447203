"""The examiner's own work: the worksheet, its measurements and its chart."""

from dataclasses import replace

from sigapp.library import examinations, references, settings, worksheets
from sigapp.library.database import Database
from sigapp.library.records import Examination, Reference
from sigapp.library.worksheets import QUESTIONED, Worksheet
from sigapp.progress import Progress, silent
from sigapp.workbench.loader import Loader
lazy from sigapp.report.plates import Plate, plate_of


class Worksheets:
    """Each examiner has their own. An empty `examiner` is the one in the settings."""

    def __init__(self, database: Database, loader: Loader) -> None:
        self._database, self._loader = database, loader

    def load(self, number: int, examiner: str = "") -> Worksheet:
        with self._database.reading() as db:
            record = examinations.get(db, number)
            return worksheets.load(db, record, settings.examiner(db, examiner))

    def save(self, number: int, sheet: Worksheet, examiner: str = "") -> None:
        """Its earlier states stay on record."""
        with self._database.writing() as db:
            record, examiner = examinations.get(db, number), settings.examiner(db, examiner)
            if sheet != worksheets.load(db, record, examiner):
                worksheets.save(db, record, examiner, sheet)

    def references(self, record: Examination) -> list[Reference]:
        """Those in force for the examination, in order of date; the undated come last."""
        with self._database.reading() as db:
            stored = references.of(db, record.writer_id)
        then = dict(zip(record.references, record.reference_dates or (), strict=False))
        found = [
            replace(one, signed_on=then.get(one.number) or one.signed_on)
            for one in stored
            if one.number in record.references
        ]
        return sorted(found, key=lambda one: (not one.signed_on, one.signed_on or ""))

    def plates(self, record: Examination, progress: Progress = silent) -> dict[int, Plate]:
        """The questioned signature and its references as they were scanned, by number."""
        items = {QUESTIONED: record.item} | {
            one.number: one.item for one in self.references(record)
        }
        plates: dict[int, Plate] = {}
        for sha256, file in {item.sha256: item.file for item in items.values()}.items():
            progress("Opening the scans", len(plates), len(items))
            document = self._loader.document(sha256, file)  # once, for a sheet that holds several
            for number, item in sorted(items.items(), key=lambda pair: pair[1].page):
                if item.sha256 == sha256:
                    plates[number] = plate_of(document.page(item.page), item.box)
        return {number: plates[number] for number in items}
