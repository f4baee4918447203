"""Reading what the user brought, before anything is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from sigapp.errors import InputError
from sigapp.gui.images import Picture
from sigapp.imaging.document import Document, files_in, open_document
from sigapp.imaging.region import Region
from sigapp.progress import Progress, in_parallel
lazy from sigapp.imaging.reading import read_signatures


@dataclass(frozen=True, eq=False)
class Candidate:
    region: Region
    picture: Picture
    title: str


@dataclass(frozen=True, eq=False)
class Intake:
    candidates: tuple[Candidate, ...]
    problems: tuple[str, ...]  # a sentence for each file that gave nothing
    crowded: bool  # some file holds several signatures, which may be several people's

    @property
    def needs_review(self) -> bool:
        return self.crowded or bool(self.problems)


def read_intake(sources: Sequence[Path | Document], progress: Progress) -> Intake:
    files = [f for s in sources for f in (files_in([s]) if isinstance(s, Path) else [s])]

    def keep_going(activity: str, done: int, total: int) -> None:
        if len(files) == 1:
            progress(activity, done, total)

    def read(source: Path | Document) -> list[Candidate] | InputError:
        try:
            return _candidates(source, keep_going)
        except InputError as error:
            return error

    outcomes = list(in_parallel(read, files, "Reading", progress))
    found = [outcome for outcome in outcomes if isinstance(outcome, list)]
    problems = [str(outcome) for outcome in outcomes if isinstance(outcome, InputError)]
    candidates = tuple(candidate for on_file in found for candidate in on_file)
    return Intake(candidates, tuple(problems), len(candidates) > len(found))


def _candidates(source: Path | Document, progress: Progress) -> list[Candidate]:
    document = open_document(source)
    signatures = read_signatures(document, progress=progress)
    if not signatures:
        raise InputError(f"No signature was found on {document.name}.")
    name = PurePath(document.name).name
    # A path holds no decoded page in memory; a document saves decoding one for each signature.
    origin = document if len(signatures) > 1 else source
    return [
        Candidate(
            Region(signature.page, *signature.box, source=origin),
            Picture.of_ink(signature.ink),
            name if document.page_count == 1 else f"{name}, page {signature.page}",
        )
        for signature in signatures
    ]
