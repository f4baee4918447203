"""Handwriting that is no signature: dates, sums and notes, retraced from script fonts."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from sigapp.imaging.thinning import centre_line
from training.drawing import WORDS, pick, turned, warped

FITTING_HANDS = (
    *("Breip.", "dkg.", "dkgIt.", "SteveHand.", "Rufscript", "Kristi.", "DancingScript-Regular."),
    *("Havana-", "Humor-Sans.", "BecauseWeOrganize-", "NanumPen.", "Purisa."),
)
HELD_OUT_HANDS = ("Delphine.", "NanumBrush.", "kiloji_p.")
SIZE = 64  # pixels of the type in a sprite
_MONTHS = ("Jan", "February", "March", "Apr.", "May", "June", "July", "Aug", "Sept.", "Oct", "Dec")
_REMARKS = ("OK", "ok", "FYI", "File", "cc:", "NB", "Yes", "No!", "?", "X", "copy", "PAID", "Re:")


class Scribe:
    def __init__(self, fonts: Path, hands: tuple[str, ...], rng: np.random.Generator) -> None:
        files = sorted(fonts.rglob("*.[ot]tf"))
        found = [next((path for path in files if path.name.startswith(h)), None) for h in hands]
        if None in found:
            raise SystemExit(f"The font {hands[found.index(None)]} is not in {fonts}.")
        self.faces, self.rng = [ImageFont.truetype(path, SIZE) for path in found], rng

    def date(self) -> np.ndarray:
        rng = self.rng
        day, month, year = rng.integers(1, 32), rng.integers(1, 13), rng.integers(1950, 2040)
        parts = pick(rng, ((day, month), (month, day, year % 100), (day, month, year)))
        figures = pick(rng, "////-.").join(map(str, parts))
        name = pick(rng, _MONTHS)
        return self.written(
            pick(rng, (figures,) * 5 + (f"{name} {day}, {year}", f"{day} {name} {year}"))
        )

    def amount(self) -> np.ndarray:
        rng = self.rng
        ending = pick(rng, ("", ".00", f".{rng.integers(10, 100)}", "/-", "%"))
        return self.written(f"{rng.integers(10, 10 ** rng.integers(3, 7)):,}{ending}")

    def remark(self) -> np.ndarray:
        return self.written(pick(self.rng, _REMARKS))

    def name(self) -> np.ndarray:
        word = pick(self.rng, [word for word in WORDS[::7] if 3 < len(word) < 9])
        return self.written(pick(self.rng, ("", " ", " ")).join(word.capitalize()))

    def line(self) -> np.ndarray:
        """More words than a name has."""
        return self.written(self._words(self.rng.integers(4, 8)))

    def note(self) -> np.ndarray:
        rows = range(self.rng.integers(2, 6))
        return self.written("\n".join(self._words(self.rng.integers(1, 5)) for _ in rows))

    def written(self, text: str) -> np.ndarray:
        """In a round pen and an unsteady hand, so that only what it says gives it away."""
        rng, face = self.rng, pick(self.rng, self.faces)
        rows = text.split("\n")
        width = max(face.getlength(row) for row in rows) + 3 * SIZE
        image = Image.new("1", (int(width), int(SIZE * (1.3 * len(rows) + 1.5))))
        pitch = SIZE * rng.uniform(0.8, 1.3)
        for number, row in enumerate(rows):
            at = SIZE * rng.uniform(0.5, 1.5), SIZE / 2 + pitch * number
            ImageDraw.Draw(image).text(at, row, 1, face)
        x, y = centre_line(np.asarray(image).astype(np.uint8) > 0).astype(int).T
        path = np.zeros(image.size[::-1], np.uint8)
        path[y, x] = 255
        nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(2, 6)),) * 2)
        ink = cv2.GaussianBlur(cv2.dilate(path, nib), (3, 3), 0.7)
        ink = warped(ink, rng, reach=SIZE * rng.uniform(0.03, 0.09), span=SIZE // 2, border=0)
        return turned(ink, 0, rng.normal(-0.2, 0.25))

    def _words(self, count: int) -> str:
        text = " ".join(pick(self.rng, WORDS) for _ in range(count)).lower()
        return pick(self.rng, (str, str, str.capitalize, str.upper))(text)
