"""Labelled corpora on disk, in our own layout and those in which the public ones are published."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from sigapp.errors import InputError
from sigapp.evaluation.layouts import Kind as Kind
from sigapp.evaluation.layouts import label_files, sitting_of
from sigapp.imaging.document import SUFFIXES
from sigapp.progress import Progress, silent

TWO_SITTINGS = ", two sittings"


class Reason(StrEnum):
    DUPLICATE = "duplicate"
    UNREADABLE = "unreadable"
    UNLABELLED = "unlabelled"
    TOO_FEW = "too few signatures"
    NOT_ENROLLED = "not enrolled"


@dataclass(frozen=True, order=True)
class Omission:
    """A file, or a whole writer, that took no part in the trials."""

    reason: Reason
    corpus: str
    writer: str
    file: str  # within the corpus; empty for a whole writer
    detail: str


@dataclass(frozen=True)
class Sample:
    path: Path
    file: str  # within the corpus
    kind: Kind
    sha256: str
    sitting: str = ""  # empty if unknown


@dataclass(frozen=True)
class CorpusWriter:
    name: str
    genuine: tuple[Sample, ...]
    forged: tuple[Sample, ...]  # skilled
    simple: tuple[Sample, ...]

    @property
    def mark(self) -> str:
        """Recognises this writer in another copy of the corpus, whatever the names."""
        return min((sample.sha256[:8] for sample in self.genuine), default="")

    @property
    def sittings(self) -> list[tuple[Sample, ...]]:
        """The genuine signatures of each known sitting, in the order of the sittings' names."""
        names = sorted({sample.sitting for sample in self.genuine} - {""})
        return [tuple(s for s in self.genuine if s.sitting == name) for name in names]


@dataclass(frozen=True)
class Corpus:
    name: str
    folder: Path
    layout: str
    writers: tuple[CorpusWriter, ...]
    omissions: tuple[Omission, ...]
    reference_sittings: int = 0  # how many supply the references; 0 mixes them all


def source_of(corpus: str) -> str:
    """The corpus whose writers these are, since one corpus may serve two casework cases."""
    return corpus.removesuffix(TWO_SITTINGS)


def read_corpora(
    folders: Sequence[Path], writers: int | None = None, progress: Progress = silent
) -> tuple[Corpus, ...]:
    corpora = tuple(read_corpus(folder, writers, progress) for folder in folders)
    names = [corpus.name for corpus in corpora]
    for corpus in corpora:
        if names.count(corpus.name) > 1:
            raise InputError(f"{corpus.folder}: two of the corpora are named '{corpus.name}'.")
    return corpora


def read_corpus(folder: Path, writers: int | None = None, progress: Progress = silent) -> Corpus:
    """List the samples of all writers, or of the first few, without the files that repeat."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    name = folder.resolve().name
    files = _images_under(folder)
    if not (labelled := label_files(files)):
        raise InputError(
            f"{folder}: no genuine and forged signatures were found; a corpus has WRITER/genuine "
            "and WRITER/forged folders, or files named WRITER_genuine_1 and WRITER_forged_1, or is "
            "laid out as CEDAR, BHSig260 or SigComp are."
        )
    layout, labels = labelled
    omissions = []
    filed: dict[str, list[tuple[Path, Kind]]] = defaultdict(list)
    for file in files:
        if label := labels.get(file):
            filed[label[0]].append((file, label[1]))
        else:
            detail = f"It does not follow the {layout} layout."
            omissions.append(Omission(Reason.UNLABELLED, name, "", file.as_posix(), detail))

    chosen = sorted(filed)[:writers]
    all_genuine: dict[str, Sample] = {}
    found = []
    for done, writer in enumerate(chosen):
        progress(f"Listing {name}", done, len(chosen))
        own: dict[str, Sample] = {}
        # Genuine files come first, so that one filed under both labels stays genuine.
        for file, kind in sorted(filed[writer], key=lambda item: item[1] != Kind.GENUINE):
            try:
                digest = hashlib.sha256((folder / file).read_bytes()).hexdigest()
            except OSError as error:
                cause = f"{error.strerror}."
                omissions.append(Omission(Reason.UNREADABLE, name, writer, file.as_posix(), cause))
                continue
            sample = Sample(folder / file, file.as_posix(), kind, digest, sitting_of(file))
            first = all_genuine.setdefault(digest, sample) if kind == Kind.GENUINE else sample
            if first is sample:
                first = own.setdefault(digest, sample)
            if first is not sample:
                omissions.append(duplicate(name, writer, sample, first))
        kinds = Kind.GENUINE, Kind.SKILLED, Kind.SIMPLE
        of_kind = [tuple(s for s in own.values() if s.kind == k) for k in kinds]
        found.append(CorpusWriter(writer, *of_kind))
    return Corpus(name, folder, layout, tuple(found), tuple(omissions))


def duplicate(corpus: str, writer: str, sample: Sample, first: Sample) -> Omission:
    return Omission(Reason.DUPLICATE, corpus, writer, sample.file, f"It repeats {first.file}.")


def _images_under(folder: Path) -> list[Path]:
    # The pattern goes one level down by name, as `rglob` would pass over linked writers' folders.
    paths = {*folder.glob("*"), *folder.glob("*/*"), *folder.glob("*/*/**/*")}
    files = (path.relative_to(folder) for path in paths if path.suffix.lower() in SUFFIXES)
    return sorted(file for file in files if not any(part[0] == "." for part in file.parts))
