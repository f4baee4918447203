"""The laboratory's settings: its scale of opinions, its review, and its reports' letterhead."""

import io
from base64 import b64encode
from pathlib import Path

lazy from PIL import Image

from sigapp.errors import InputError
from sigapp.library import settings
from sigapp.library.database import Database
from sigapp.library.grades import Scale
from sigapp.library.records import Laboratory
lazy from sigapp.imaging.document import open_document

_LOGO_PIXELS = 700


class LaboratorySettings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self) -> Laboratory:
        with self._database.reading() as db:
            return settings.laboratory(db)

    def save(self, new: Laboratory) -> None:
        if new.scale not in Scale:
            raise InputError(f"The scale is {' or '.join(Scale)}.")
        if new != self.get():
            with self._database.writing() as db:
                settings.save_laboratory(db, new)


def read_logo(path: Path) -> str:
    """Any picture that sigapp reads, as `Laboratory.logo`."""
    pixels = open_document(path).thumbnail(1, _LOGO_PIXELS)
    Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
    return b64encode(png.getvalue()).decode()
