"""The use cases. The window and the command line do everything through `Workbench`.

Opening, listing and searching load no image code, so these modules import it where it is used.
"""

from sigapp.workbench.batch import BatchItem, BatchResult
from sigapp.workbench.bench import Workbench, library_path
from sigapp.workbench.cases import CaseFile
from sigapp.workbench.examinations import Examined
from sigapp.workbench.manifest import Manifest, read_manifest
from sigapp.workbench.references import Enrolment, Gallery, GalleryEntry

__all__ = [
    "BatchItem",
    "BatchResult",
    "CaseFile",
    "Enrolment",
    "Examined",
    "Gallery",
    "GalleryEntry",
    "Manifest",
    "Workbench",
    "library_path",
    "read_manifest",
]
