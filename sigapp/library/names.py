"""What people type to name a writer, a case or an exhibit, and when two names are the same."""

import unicodedata

from sigapp.errors import InputError

LONGEST_NAME = 200

# What word processors and spreadsheets put in: curled quotes, dashes and marks of direction.
_AS_TYPED = str.maketrans("‘’“”‐–", "''\"\"--", "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff")


def storable(text: str) -> str:
    """A file's name may hold bytes that are not Unicode, which SQLite would refuse."""
    return text.encode(errors="backslashreplace").decode()


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or encoding are one name."""
    plain = unicodedata.normalize("NFKC", storable(name)).translate(_AS_TYPED)
    return " ".join(plain.casefold().split())


def search_key(text: str) -> str:
    """A search also looks past accents and vowel points."""
    letters = unicodedata.normalize("NFD", name_key(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def tidied(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", storable(name)).split())


def checked(name: str, what: str) -> str:
    """The name tidied, if it is fit for use. `what` begins the error, as "A writer's name"."""
    name = tidied(name)
    if len(name) > LONGEST_NAME:
        raise InputError(f"{what} may have at most {LONGEST_NAME} characters.")
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise InputError(f"{what} may not hold control characters.")
    return name
