"""What an output may replace. Every use case that writes a file asks here before it starts."""

import mmap
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

lazy import pikepdf

from sigapp.errors import InputError, WouldReplace
from sigapp.library.connections import COMPANIONS, beside
from sigapp.report.workbook import read_workbook

_HEAD = 4096  # bytes


@dataclass(frozen=True)
class Kind:
    """A kind of output, and how to tell that sigapp wrote a file as one."""

    name: str
    recognises: Callable[[Path], bool] = lambda _: False


def beginning(pattern: str) -> Callable[[Path], bool]:
    """Recognises a text file by its first lines."""

    def recognises(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return re.match(pattern, file.read(_HEAD)) is not None

    return recognises


def table(header: str, json: str) -> Callable[[Path], bool]:
    """Recognises a CSV file by its header, and a workbook too unless it was saved again since."""

    def recognises(path: Path) -> bool:
        if not zipfile.is_zipfile(path):
            return beginning(f"{header}|{json}")(path)
        with suppress(InputError, KeyError, ValueError, zipfile.BadZipFile):
            with zipfile.ZipFile(path) as archive:
                is_ours = b">sigapp</cp:lastModifiedBy>" in archive.read("docProps/core.xml")
            if is_ours:
                ((first, *_),) = read_workbook(path.read_bytes(), str(path)).values()
                return re.match(header, ",".join(first)) is not None
        return False

    return recognises


def typeset(title: str) -> Callable[[Path], bool]:
    """Recognises one of our PDFs, unless someone has since signed or annotated it."""

    def recognises(path: Path) -> bool:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data[:5] != b"%PDF-" or data.find(b"%%EOF") != data.rfind(b"%%EOF"):
                return False
        with suppress(pikepdf.PdfError, pikepdf.PasswordError), pikepdf.open(path) as pdf:
            about = pdf.trailer.get("/Info", pikepdf.Dictionary())
            ours = str(about.get("/Creator")).startswith("Typst") and "/Producer" not in about
            return ours and str(about.get("/Title")) == title and "/AcroForm" not in pdf.Root
        return False

    return recognises


def _unedited_docx(path: Path) -> bool:
    with (
        suppress(zipfile.BadZipFile, KeyError, zlib.error),
        zipfile.ZipFile(path) as archive,
        archive.open("docProps/core.xml") as properties,
    ):
        return b"lastModifiedBy>sigapp " in properties.read(_HEAD)
    return False


def _either(*tests: Callable[[Path], bool]) -> Callable[[Path], bool]:
    return lambda path: any(test(path) for test in tests)


REPORT = Kind("report", _either(typeset("Signature examination report"), _unedited_docx))
SHEET = Kind("specimen sheet", typeset("Specimen signatures"))
RESULTS = Kind(
    "table of results", table(r"examination,file,page,", r'\[\n\{"(examination|file)": ')
)
# An earlier one holds a state that cannot be made again.
BACKUP, EXPORT = Kind("backup"), Kind("export")
CHART = Kind(
    "chart",
    _either(typeset("Comparison chart"), beginning("(?s).PNG.{0,99}tEXtTitle\0Comparison chart")),
)
PICTURE = Kind("picture")


def check_output(
    path: Path,
    kind: Kind,
    *,
    library: Path | None = None,
    inputs: Iterable[Path] = (),
    overwrite: bool = False,
) -> None:
    """Raise `InputError` unless `path` can be written, and nothing of value would be lost.

    An output replaces only an earlier one of its kind. Any other file needs `overwrite`. A library
    in use, or one of the `inputs`, is never replaced.
    """
    try:
        _refuse_libraries(path, library)
        if not path.resolve().parent.is_dir():
            raise InputError(f"{path} cannot be written: there is no such folder.")
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"{path} cannot be written: its folder is read-only.")
        if not path.exists():
            return
        if not path.is_file():
            raise InputError(f"{path} cannot be written: it is a folder or a device.")
        if any(same_file(path, one) for one in inputs):
            raise InputError(f"{path} is one of the inputs; choose another file.")
        if not (overwrite or not path.stat().st_size or kind.recognises(path)):
            what = "exists" if kind in (BACKUP, EXPORT) else f"is not an earlier {kind.name}"
            raise WouldReplace(f"{path} {what}; choose another name.")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def same_file(one: Path, other: Path) -> bool:
    """By any name or link, and also if neither exists yet."""
    try:
        return one.samefile(other)
    except OSError, ValueError:
        return not one.exists() and os.path.realpath(one) == os.path.realpath(other)


def _refuse_libraries(path: Path, library: Path | None) -> None:
    if library and any(same_file(path, beside(library, end)) for end in ("", *COMPANIONS)):
        raise InputError(f"{path} is the library itself; choose another file.")
    main = re.sub(f"({'|'.join(COMPANIONS)})$", "", str(path.resolve()))
    if beside(Path(main), "-wal").exists():
        raise InputError(f"{path} is a library in use; choose another file.")
