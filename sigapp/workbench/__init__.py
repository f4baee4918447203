"""The use cases. The window and the command line do everything through `Workbench`.

Opening, listing and searching load no image code, so these modules import it where it is used.
"""

from sigapp.workbench.batch import BatchItem, BatchResult
from sigapp.workbench.bench import Workbench, library_path
from sigapp.workbench.examinations import Examined, SecondOpinion
from sigapp.workbench.manifest import Manifest, read_manifest
from sigapp.workbench.references import Enrolment, Gallery, GalleryEntry

__all__ = [
    "BatchItem",
    "BatchResult",
    "Enrolment",
    "Examined",
    "Gallery",
    "GalleryEntry",
    "Manifest",
    "SecondOpinion",
    "Workbench",
    "library_path",
    "read_manifest",
]
