"""Synthetic writers: a name, a hand, its natural variation, and imitations of it."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from sigapp.arrays import Floats
from sigapp.demo.alphabet import FAMILY_NAMES, GIVEN_NAMES, letter_plan
from sigapp.demo.kinematics import Movement, perform, scan

DPI = 300
_HABIT, _GENUINE, _FORGERY = range(3)


class SyntheticWriter:
    """A person who does not exist. The same seed and index always give the same image."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        rng = np.random.default_rng([seed, _HABIT])
        given = GIVEN_NAMES[seed * 7 % len(GIVEN_NAMES)]
        family = FAMILY_NAMES[(seed * 4 + seed // len(GIVEN_NAMES) + 1) % len(FAMILY_NAMES)]
        self.name = f"{given} {family} (synthetic)"
        self._plan = _habitual_plan([given if rng.random() < 0.65 else given[0], family], rng)
        self._slant = rng.uniform(-0.1, 0.65)
        self._rise = rng.uniform(-0.02, 0.12)
        self._overlap = rng.uniform(0.85, 1.15)
        length = float(np.ptp(self._plan[:, 0]))
        self._x_height = min(float(rng.uniform(36, 46)), float(rng.uniform(600, 720)) / length)

    def genuine(self, index: int) -> Image.Image:
        """One natural signing, as a grey scan at 300 dpi."""
        rng = np.random.default_rng([self.seed, _GENUINE, index])
        return self._sign(_vary(self._plan, 1.0, rng), self._overlap, 0.12, rng)

    def forgery(self, index: int) -> Image.Image:
        """An imitation: the right letters, drawn slowly, shakily and in the wrong proportions."""
        rng = np.random.default_rng([self.seed, _FORGERY, index])
        plan = _vary(self._plan, 2.4, rng)
        plan[:, 0] += rng.normal(0, 0.18) * plan[:, 1]
        return self._sign(plan, 0.65 * self._overlap, 0.8, rng)

    def _sign(
        self, plan: Floats, overlap: float, tremor: float, rng: np.random.Generator
    ) -> Image.Image:
        movement = perform(plan, overlap * rng.lognormal(0, 0.06), rng)
        slant, rise = rng.normal(self._slant, 0.05), rng.normal(self._rise, 0.025)
        posture = np.array([[rng.lognormal(0, 0.05), rise], [slant, rng.lognormal(0, 0.05)]])
        movement = Movement(movement.points @ posture, movement.pressure)
        size, pen_width = self._x_height * rng.lognormal(0, 0.04), rng.uniform(3.6, 4.6)
        image = scan(movement, size, pen_width, tremor, rng)
        image.info["dpi"] = (DPI, DPI)
        return image


def write_corpus(
    folder: Path, seeds: Iterable[int] = range(4), genuine: int = 8, forged: int = 4
) -> Path:
    """Write `synthetic-SEED/{genuine,forged}/NN.png` under `folder`, and return `folder`."""
    for seed in seeds:
        writer = SyntheticWriter(seed)
        kinds = (("genuine", writer.genuine, genuine), ("forged", writer.forgery, forged))
        for kind, sign, count in kinds:
            home = folder / f"synthetic-{seed:03}" / kind
            home.mkdir(parents=True, exist_ok=True)
            for index in range(count):
                sign(index).save(home / f"{index + 1:02}.png", dpi=(DPI, DPI), compress_level=1)
    return folder


def _habitual_plan(words: list[str], rng: np.random.Generator) -> Floats:
    """The targets of a whole signature: the letters in one person's proportions, and a flourish."""
    capitals, loops, width = rng.uniform(1.0, 1.45), rng.uniform(0.95, 1.4), rng.uniform(0.9, 1.3)
    haste = rng.uniform(0, 0.07)
    parts, left = [], 0.0
    for word in words:
        marks = []
        for position, letter in enumerate(word):
            plan = letter_plan(letter).copy()
            if letter.isupper():
                plan[:, :2] *= capitals
            else:
                beyond = plan[:, 1] - plan[:, 1].clip(0, 1)
                plan[:, 1] += (loops - 1) * beyond
                plan[:, :2] *= (width, 1 - haste * position)
            plan[:, 0] += left
            left = plan[-1, 0] + 0.12
            parts.append(plan)
            if letter == "i":
                marks += [(left - 0.2, 1.6, 0, 0), (left + 0.1, 1.75, 0.5, 1)]
            if letter == "t":
                marks += [(left - 0.8, 1.4, 0, 0), (left + rng.uniform(0.6, 2), 1.6, -0.2, 1)]
        ending = _flourish(left, rng) if word is words[-1] else [(left + 0.4, 0.4, 0.9, 1)]
        parts.append(np.array(ending + marks, float))
        left += rng.uniform(0.9, 1.4)
    return _vary(np.concatenate(parts), 1.2, rng)


def _flourish(end: float, rng: np.random.Generator) -> list[tuple[float, float, float, int]]:
    start, depth = rng.uniform(0, 0.4) * end, -rng.uniform(0.6, 1.1)
    tail = [(end + rng.uniform(1.2, 2.5), rng.uniform(0.4, 1.4), 0.8, 1)]
    sweep_back = [(end + 0.8, 0.5, 0.8, 1), (end + 0.6, -0.4, -2.8, 1), (start, depth, 0.2, 1)]
    zigzag = [*sweep_back, (0.8 * end, depth - 0.4, -0.2, 1)]
    underline = [*tail, (start, depth, 0, 0), (end + 1, depth + 0.3, -0.25, 1)]
    return (tail, sweep_back, zigzag, underline)[rng.integers(4)]


def _vary(plan: Floats, amount: float, rng: np.random.Generator) -> Floats:
    """Miss each target a little, and let size, spacing and baseline drift along the name."""
    varied = plan.copy()
    x, y = plan[:, 0], plan[:, 1]
    knots = np.linspace(x.min(), x.max(), 8)
    spacing, baseline, size = rng.normal(0, amount, (3, len(knots)))
    varied[:, 0] += 0.16 * np.interp(x, knots, np.cumsum(spacing))
    varied[:, 1] += 0.07 * np.interp(x, knots, baseline) + 0.08 * y * np.interp(x, knots, size)
    reach = 0.045 + 0.025 * np.abs(y - 0.5)
    varied[:, :2] += rng.normal(0, amount, (len(plan), 2)) * reach[:, None]
    varied[:, 2] = (plan[:, 2] * rng.normal(1, 0.08 * amount, len(plan))).clip(-4.4, 4.4)
    return varied
