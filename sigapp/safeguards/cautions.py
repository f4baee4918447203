"""Everything about one comparison that should weaken it or that the examiner should know."""

from sigapp.flags import Flag
from sigapp.imaging.ink import Signature
from sigapp.safeguards.copies import COPY_GAP, fingerprint, gap
from sigapp.safeguards.references import ReferenceSet


def cautions(questioned: Signature, known: ReferenceSet) -> list[tuple[Flag, str]]:
    return [
        (Flag.COPY, f"This signature is a copy of the reference {each.name}.")
        for each in known.references
        if gap(fingerprint(questioned.ink), fingerprint(each.ink)) < COPY_GAP
    ][:1]
