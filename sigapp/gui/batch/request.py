"""What a batch is asked to do."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from sigapp.errors import InputError
from sigapp.imaging.document import files_in
from sigapp.progress import Progress
from sigapp.workbench import BatchItem, BatchResult, Manifest, Workbench, read_manifest

MANIFEST_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls")


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]  # one manifest, or scans and folders
    writer: str | None  # for scans
    engine: str
    case_number: str  # for the items that have none
    every: bool

    def run(self, bench: Workbench, progress: Progress) -> Iterator[BatchResult]:
        listed = self._listed()
        total = len(listed)
        items = map(self._completed, listed)
        with closing(bench.batch(items, engine=self.engine, queue=True)) as results:
            for result in results:
                progress("Examining", result.done, total)
                yield result

    def _listed(self) -> Manifest | list[BatchItem]:
        if len(self.paths) == 1 and self.paths[0].suffix.lower() in MANIFEST_SUFFIXES:
            return read_manifest(self.paths[0])
        if self.writer is None:
            raise InputError("Choose the writer to compare these scans with, or open a manifest.")
        return [BatchItem(file, self.writer) for file in files_in(self.paths)]

    def _completed(self, item: BatchItem) -> BatchItem:
        filing = replace(item.filing, case=item.filing.case or self.case_number)
        return replace(item, filing=filing, every=self.every)
