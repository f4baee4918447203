"""An enrolled writer in memory: references in, results out, no library involved."""

from sigapp.writer.result import Result
from sigapp.writer.writer import ModelCache, Writer, enroll

__all__ = ["ModelCache", "Result", "Writer", "enroll"]
