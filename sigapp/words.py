"""Wording that every layer needs."""

import re

_FOLDERS = re.compile(r"(?<![^\s'(])(?:[A-Za-z]:|~|\.\.?)?[\\/]+(?:[^\\/]*[^\s\\/][\\/])+")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def without_folders(sentence: str) -> str:
    """With each full path cut down to its file's name."""
    return _FOLDERS.sub("", sentence)
