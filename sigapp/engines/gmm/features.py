"""The paper's global features, taken from the ink once pen and scale are standard."""

from dataclasses import dataclass

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.engines.gmm.settings import Settings
from sigapp.engines.pen_path import PenPath

_MILLIMETRES_PER_INCH = 25.4


@dataclass(frozen=True)
class Feature:
    name: str
    usual_spread: float  # within one writer; a share of the value if `relative`
    relative: bool = False  # a positive size, modelled by its logarithm
    unit: str = ""


# A projection is described by the widths of strips that each hold an equal share of the ink.
_ROW_STRIPS, _COLUMN_STRIPS = 6, 10

SHAPE_FEATURES = (
    Feature("Horizontal skewness", 0.073),
    Feature("Vertical skewness", 0.157),
    Feature("Horizontal kurtosis", 0.037, relative=True),
    Feature("Vertical kurtosis", 0.08, relative=True),
    Feature("Aspect ratio", 0.095, relative=True),
    Feature("Ink pixels", 0.067, relative=True),
    Feature("Paper pixels", 0.107, relative=True),
    Feature("Occupancy ratio", 0.076, relative=True),
    Feature("Normalised ink area", 0.074, relative=True),
    Feature("Centre of gravity, across", 0.016),
    Feature("Centre of gravity, down", 0.029),
    Feature("Density, thinned", 0.076, relative=True),
    Feature("Density, smoothed", 0.028, relative=True),
    Feature("Horizontal projection, peak", 0.125, relative=True),
    Feature("Vertical projection, peak", 0.139, relative=True),
    Feature("Horizontal projection, spread", 0.043, relative=True),
    Feature("Vertical projection, spread", 0.03, relative=True),
    *(
        Feature(f"Horizontal projection, strip {strip + 1}", 0.11, relative=True)
        for strip in range(_ROW_STRIPS)
    ),
    *(
        Feature(f"Vertical projection, strip {strip + 1}", 0.135, relative=True)
        for strip in range(_COLUMN_STRIPS)
    ),
)
SIZE_FEATURES = (
    Feature("Width", 0.07, relative=True, unit="mm"),
    Feature("Height", 0.1, relative=True, unit="mm"),
    Feature("Area", 0.14, relative=True, unit="mm²"),
)
FEATURES = SHAPE_FEATURES + SIZE_FEATURES
_RELATIVE = np.array([feature.relative for feature in FEATURES])


def redraw(trace: PenPath, pen_width: int) -> Pixels:
    """The thinned signature with a round pen, 1 on ink, cropped to it."""
    pixels = np.rint(trace.points - trace.points.min(axis=0)).astype(np.intp) + pen_width // 2
    width, height = pixels.max(axis=0) + pen_width // 2 + 1
    image = np.zeros((height, width), np.uint8)
    image[pixels[:, 1], pixels[:, 0]] = 1
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pen_width, pen_width))
    return np.asarray(cv2.dilate(image, pen), np.uint8)


def _moments(projection: Floats) -> tuple[float, float, float, float]:
    """Mean and deviation as shares of the projection's length, then skewness and kurtosis."""
    places = (np.arange(len(projection)) + 0.5) / len(projection)
    shares = projection / projection.sum()
    mean = shares @ places
    # A pixel has a width of its own, so even a straight line has some spread.
    deviation = np.sqrt(shares @ (places - mean) ** 2 + 1 / (12 * len(projection) ** 2))
    standard = (places - mean) / deviation
    skew, kurtosis = float(shares @ standard**3), float(shares @ standard**4)
    return float(mean), float(deviation), skew, max(kurtosis, 1.0)


def _strips(projection: Floats, count: int) -> Floats:
    # Paper counts a little, or an edge would leap across the gap between two words.
    passed = np.concatenate([[0], np.cumsum(projection + 0.2 * projection.mean())])
    edges = np.interp(np.linspace(0, passed[-1], count + 1), passed, np.arange(len(passed)))
    return np.asarray(np.diff(edges) / len(projection))


def measure(trace: PenPath, dpi: float | None, settings: Settings) -> Floats:
    """A value for each of `FEATURES`. The sizes are NaN where the resolution is unknown."""
    fitted = trace.fitted(settings.size)
    image = redraw(fitted, settings.pen_width)
    height, width = image.shape
    rows, columns = image.sum(axis=1, dtype=float), image.sum(axis=0, dtype=float)
    across, spread_across, skew_across, kurtosis_across = _moments(columns)
    down, spread_down, skew_down, kurtosis_down = _moments(rows)
    ink = rows.sum()
    hull = cv2.contourArea(cv2.convexHull(fitted.points))
    smoothed = cv2.blur(image * np.uint8(255), (3 * settings.pen_width,) * 2)
    shape = (
        skew_across,
        skew_down,
        kurtosis_across,
        kurtosis_down,
        width / height,
        ink,
        max(image.size - ink, 1),
        ink / image.size,
        ink / max(hull, ink),
        across,
        down,
        fitted.lengths.sum() / image.size,
        smoothed[image > 0].mean() / 255,
        rows.max() / rows.mean(),
        columns.max() / columns.mean(),
        spread_down,
        spread_across,
        *_strips(rows, _ROW_STRIPS),
        *_strips(columns, _COLUMN_STRIPS),
    )
    size = (trace.extent + 1) * (_MILLIMETRES_PER_INCH / dpi if dpi else np.nan)
    return np.array([*shape, *size, size.prod()], float)


def to_model_scale(values: Floats) -> Floats:
    return np.log(values, where=_RELATIVE, out=values.copy())
