"""Rewrites the self-test's expected answers, after a change that is meant to move scores.

python packaging/selftest_answers.py             the answers only
python packaging/selftest_answers.py --redraw    the synthetic files too
"""

import json
import sys

from PIL import Image

from sigapp.demo.known_answers import FOLDER, answers
from sigapp.demo.pages import cheque, letter
from sigapp.demo.synthetic import DPI, SyntheticWriter


def redraw() -> None:
    hand, dpi = SyntheticWriter(0), (DPI, DPI)
    (FOLDER / "references").mkdir(parents=True, exist_ok=True)
    for index in range(8):
        hand.genuine(index).save(FOLDER / "references" / f"{index + 1}.jpg", dpi=dpi)
    for name, image in (
        ("genuine.png", hand.genuine(10)),
        ("imitation.png", hand.forgery(0)),
        ("other-writer.png", SyntheticWriter(1).genuine(0)),
    ):
        image.quantize(16).save(FOLDER / name, dpi=dpi, optimize=True)

    def bilevel(image: Image.Image) -> Image.Image:
        return image.point(lambda grey: 255 * (grey > 170), "1")

    turned = hand.genuine(2).rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    bilevel(turned).save(FOLDER / "photocopy.tif", dpi=dpi, compression="group4")
    cheque(hand.genuine(11))[0].save(FOLDER / "cheque.jpg", dpi=dpi, quality=60, optimize=True)
    bilevel(letter([hand.forgery(1)])[0]).save(FOLDER / "letter.pdf", resolution=DPI)


if __name__ == "__main__":
    if "--redraw" in sys.argv:
        redraw()
    lines = ",\n".join(json.dumps(vars(answer)) for answer in answers())
    (FOLDER / "answers.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")
