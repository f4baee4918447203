"""Tells each file's writer and kind from its path, as we and the public corpora lay them out."""

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    GENUINE = "genuine"
    SKILLED = "skilled"  # imitated after seeing the signature
    SIMPLE = "simple"  # written knowing only the name
    RANDOM = "random"  # another writer's own signature


type Label = tuple[str, Kind]
"""A file's writer and kind."""

_KINDS = {
    **dict.fromkeys(("genuine", "real", "original"), Kind.GENUINE),
    **dict.fromkeys(("forged", "forge", "forgery", "forgeries", "skilled"), Kind.SKILLED),
    "simple": Kind.SIMPLE,
}
_LETTERS = {"g": Kind.GENUINE, "f": Kind.SKILLED}


def label_files(files: Sequence[Path]) -> tuple[str, dict[Path, Label]] | None:
    """The layout that labels most files, and its labels; None if no writer has both kinds."""
    readings = []
    for layout, label_of in _LAYOUTS:
        labels = {file: label for file in files if (label := label_of(file))}
        present = set(labels.values())
        both = [w for w, kind in present if kind == Kind.GENUINE and (w, Kind.SKILLED) in present]
        if both:
            # One pair of folders may well hold everybody: then the names tell more.
            readings.append(((len(both) > 1, len(labels)), layout, labels))
    return max(readings, key=lambda reading: reading[0])[1:] if readings else None


def _by_writer_folder(file: Path) -> Label | None:
    kind = _KINDS.get(file.parent.name.lower())
    return (file.parent.parent.as_posix(), kind) if kind else None


def _by_sitting_folder(file: Path) -> Label | None:
    """WRITER/genuine/SITTING, beside which the forgeries may lie loose."""
    return _by_writer_folder(file) or (
        _by_writer_folder(file.parent) if len(file.parts) > 3 else None
    )


def sitting_of(file: Path) -> str:
    """The folder within WRITER/genuine that it lies in, or a date in its name; or nothing."""
    if not _by_writer_folder(file) and len(file.parts) > 3 and _by_writer_folder(file.parent):
        return file.parent.name
    dated = re.search(
        r"(?<!\d)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-3]\d)(?!\d)", file.stem
    )
    return "-".join(dated.groups()) if dated else ""


def _by_kind_folder(file: Path) -> Label | None:
    kind = _KINDS.get(file.parent.parent.name.lower())
    return (file.parent.name, kind) if kind else None


def _by_cedar_name(file: Path) -> Label | None:
    match = re.fullmatch(r"(original|forgeries)_(\d+)_\d+", file.stem.lower())
    return (match[2].zfill(3), _KINDS[match[1]]) if match else None


def _by_bhsig_name(file: Path) -> Label | None:
    match = re.fullmatch(r"([bh])-s-(\d+)-([gf])-\d+", file.stem.lower())
    if not match:
        return None
    # As published, the genuine files in Hindi/123 bear the number 124.
    number = file.parent.name if file.parent.name.isdecimal() else match[2]
    return f"{match[1].upper()}-{int(number):03}", _LETTERS[match[3]]


def _by_sigcomp_name(file: Path) -> Label | None:
    """A forgery has its forger's four digits before the writer's three."""
    training, test = r"(\d{4})?(\d{3})_\d{1,2}", r"\d{1,2}_(\d{4})?(\d{3})"
    match = re.fullmatch(training, file.stem) or re.fullmatch(test, file.stem)
    if not match:
        return None
    folder = file.parent.name.lower().removesuffix("_forg")
    writer = folder if folder.isdecimal() else match[2]
    # The two scripts number their writers alike.
    if scripts := re.findall("dutch|chinese", file.parent.as_posix().lower()):
        writer = f"{scripts[-1]}-{writer}"
    return writer, Kind.SKILLED if match[1] or "forg" in file.parent.name.lower() else Kind.GENUINE


def _by_forg_folder(file: Path) -> Label | None:
    writer = re.sub(r"_forg$", "", file.parent.name, flags=re.IGNORECASE)
    if not writer:
        return None
    return writer, Kind.GENUINE if writer == file.parent.name else Kind.SKILLED


def _by_name(file: Path) -> Label | None:
    """The name less its running number is the writer, with the kind unless the folder gives it."""
    match = re.fullmatch(r"(.*\D)\d+\)?", file.stem.lower())
    words = re.findall(r"[^\W_]+", match[1]) if match else []
    folder = _KINDS.get(file.parent.name.lower())
    kind = next((_KINDS[word] for word in words if word in _KINDS), None)
    words = [word for word in words if word not in _KINDS]
    if kind is None and len(words) > 1 and words[-1] in _LETTERS:
        kind = _LETTERS[words.pop()]
    kind = folder or kind
    return ("-".join(words), kind) if words and kind else None


_LAYOUTS: tuple[tuple[str, Callable[[Path], Label | None]], ...] = (
    ("folders", _by_sitting_folder),
    ("CEDAR", _by_cedar_name),
    ("BHSig260", _by_bhsig_name),
    ("SigComp", _by_sigcomp_name),
    ("SigComp", _by_forg_folder),
    ("folders", _by_kind_folder),
    ("flat", _by_name),
)
