"""What the program has to say about a signature: a code with values, and its one wording."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from sigapp.flags import Flag


class Code(StrEnum):
    # Cleaning steps.
    SQUARED = auto()
    REDUCED = auto()
    INVERTED = auto()
    EVENED = auto()
    SEPARATED = auto()
    BRUSHED = auto()
    ENLARGED = auto()
    TRIMMED = auto()
    # Of one signature's ink.
    CLUTTER = auto()
    CROSSED = auto()
    CUT_BY_BOX = auto()
    CUT_BY_EDGE = auto()
    PARTIAL = auto()
    EXTRA_INK = auto()
    # Of the references.
    REPEATED = auto()
    STRAY = auto()
    UNLIKE = auto()
    SEVERAL_FORMS = auto()
    ONE_SITTING = auto()
    # Of a comparison.
    COPY_OF_REFERENCE = auto()
    TRACING = auto()
    COPY_OF_SET_ASIDE = auto()
    COPY_OF_RECORD = auto()
    COPY_OF_OWN_RECORD = auto()
    COPY_OF_OTHERS_RECORD = auto()
    RESCANNED = auto()
    SIMPLE = auto()
    COARSE = auto()
    COARSE_REFERENCES = auto()
    OTHER_MEDIUM = auto()
    OTHER_SETTINGS = auto()
    STALE_CALIBRATION = auto()
    DISCORDANT = auto()
    LIKE_A_STRAY = auto()
    FORM = auto()
    NEAR_IN_DATE = auto()
    FAR_IN_DATE = auto()
    WEAKENED = auto()
    # What would settle an inconclusive result.
    NEEDS_REFERENCES = auto()
    NEEDS_DAYS = auto()
    NEEDS_EXAMINER = auto()


_SENTENCES: dict[Code, tuple[Flag | None, str]] = {
    Code.SQUARED: (None, "Made the pixels square: the scan has {across:.0f} × {down:.0f} dpi."),
    Code.REDUCED: (None, "Reduced the scan to {share:.0%} of its size."),
    Code.INVERTED: (None, "Inverted a negative image."),
    Code.EVENED: (None, "Evened out the light and the paper's tone."),
    Code.SEPARATED: (None, "Removed marks that are not the signature's: {share:.0%} of the ink."),
    Code.BRUSHED: (None, "Applied the brush by hand: {strokes} in all."),
    Code.ENLARGED: (None, "Enlarged the signature {factor:.1f} times."),
    Code.TRIMMED: (
        None,
        "Left out writing beside the signature that the references do not have, such as a date.",
    ),
    Code.CLUTTER: (
        Flag.CLUTTER,
        "Some marks in {name} could not be told from the signature, which weakens the evidence. "
        "Erase what is foreign by hand, or use a cleaner copy.",
    ),
    Code.CROSSED: (
        Flag.CROSSED,
        "Print, a line or a stamp lies across {share:.0%} of the signature in {name}. The strokes "
        "there count for less; a copy without it would show more.",
    ),
    Code.CUT_BY_BOX: (
        Flag.CUT,
        "The box cuts off part of the signature in {name}. Draw it round the whole signature.",
    ),
    Code.CUT_BY_EDGE: (
        Flag.CUT,
        "The signature runs off the edge of {name}. Scan it again with paper all round it.",
    ),
    Code.PARTIAL: (
        Flag.CUT,
        "The signature in {name} is like only one end of the references. See that none is cut off.",
    ),
    Code.EXTRA_INK: (
        Flag.EXTRA_INK,
        "Strokes like the references' lie among much other ink in {name}. Erase what is no part "
        "of the signature, and examine it again.",
    ),
    Code.REPEATED: (Flag.DUPLICATE_REFERENCE, "{name} repeats {original} and counts once."),
    Code.STRAY: (
        Flag.OUTLIER_REFERENCE,
        "{name} is unlike the other references and is left out: it may be another person's, a bad "
        "scan, or the only example of another form of the signature.",
    ),
    Code.UNLIKE: (None, "{name} is unlike the other references; check whose it is."),
    Code.SEVERAL_FORMS: (
        None,
        "The references fall into {forms} forms, of {sizes} signatures. Check that each form is "
        "this writer's.",
    ),
    Code.ONE_SITTING: (
        Flag.ONE_SITTING,
        "The references are from one page or one day, so they do not show how this writer varies "
        "from day to day. Add references from other days for a firmer result.",
    ),
    Code.COPY_OF_REFERENCE: (
        Flag.COPY,
        "This signature is a copy or an exact tracing of the reference {name}, so its likeness "
        "proves nothing.",
    ),
    Code.TRACING: (
        Flag.COPY,
        "This signature lies on the reference {name} more closely than people repeat their own "
        "signature, as a tracing or a copy would, so its likeness proves nothing.",
    ),
    Code.COPY_OF_SET_ASIDE: (
        Flag.COPY,
        "This signature is a copy of the reference {name}, which is set aside, so its likeness "
        "proves nothing.",
    ),
    Code.COPY_OF_RECORD: (Flag.COPY, "This signature is a copy of another in the library."),
    Code.COPY_OF_OWN_RECORD: (
        Flag.COPY,
        "This signature is a copy of one that was examined earlier on {name} (examination "
        "{number} of {day}), so it shows nothing of who signed.",
    ),
    Code.COPY_OF_OTHERS_RECORD: (
        Flag.COPY,
        "This signature is a copy of one that was examined earlier for another writer "
        "(examination {number} of {day}), so it shows nothing of who signed.",
    ),
    Code.RESCANNED: (
        None,
        "This is taken for another scan of the signature in examination {number}, as both are of "
        "one exhibit. If it is another page or paper, it is a copy: file it as an exhibit of its "
        "own and examine it again.",
    ),
    Code.SIMPLE: (Flag.SIMPLE, "This writer's signature is simple, and so easier to imitate."),
    Code.COARSE: (
        Flag.LOW_RESOLUTION,
        "The questioned signature is scanned too coarsely to show fine detail. Scan at 300 dpi or "
        "more.",
    ),
    Code.COARSE_REFERENCES: (
        Flag.LOW_RESOLUTION,
        "The references are scanned too coarsely to show fine detail. Scan at 300 dpi or more.",
    ),
    Code.OTHER_MEDIUM: (
        Flag.UNCALIBRATED,
        "This signature was written on {medium} and the references were not. Nothing is known of "
        "how often that misleads, so a verdict needs references written on {medium}.",
    ),
    Code.OTHER_SETTINGS: (
        Flag.UNCALIBRATED,
        "No calibration was fitted for these settings of the engine, so there is a score but no "
        "verdict; calibrate with them.",
    ),
    Code.STALE_CALIBRATION: (
        None,
        "Your own calibration was fitted with another version or other settings, so the shipped "
        "one was used; calibrate again.",
    ),
    Code.DISCORDANT: (
        Flag.DISCORDANT_REFERENCES,
        "The references are too unlike each other to be taken for one signature, so they support "
        "no verdict. Check whose they are, or add more.",
    ),
    Code.LIKE_A_STRAY: (
        Flag.DISCORDANT_REFERENCES,
        "This signature is most like {name}, which was left out of the references. No verdict is "
        "possible until it is known whose that is.",
    ),
    Code.FORM: (None, "Compared with form {number} of {forms} of this writer's signature."),
    Code.NEAR_IN_DATE: (
        None,
        "Compared with the {count} references nearest in date; {others} more than {years} years "
        "away were left out.",
    ),
    Code.FAR_IN_DATE: (
        None,
        "No reference is within {years} years of this signature's date, and signatures change. "
        "Add some from about {year}.",
    ),
    Code.WEAKENED: (None, "Because of {causes}, the ratio is weakened from {before} to {after}."),
    Code.NEEDS_REFERENCES: (
        None,
        "More references could settle it: this comparison has {count}, and {enough} or more from "
        "several days do best.",
    ),
    Code.NEEDS_DAYS: (
        None,
        "References from more days, near this signature's date, could settle it.",
    ),
    Code.NEEDS_EXAMINER: (
        None,
        "The references are ample, so what could settle it is an examiner's look at the original.",
    ),
}


@dataclass(frozen=True)
class Note:
    code: Code
    values: Mapping[str, str | float] = field(default_factory=dict, hash=False)

    @property
    def flag(self) -> Flag | None:
        return _SENTENCES[self.code][0]

    def __str__(self) -> str:
        return _SENTENCES[self.code][1].format_map(self.values)


def note(code: Code, **values: str | float) -> Note:
    return Note(code, values)


def flags_of(notes: Iterable[Note]) -> frozenset[Flag]:
    return frozenset(each.flag for each in notes if each.flag)


def sentences(notes: Iterable[Note]) -> tuple[str, ...]:
    return tuple(map(str, notes))
