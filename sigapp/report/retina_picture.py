"""The first paper's view of a signature as RGB arrays, shared by the window and the report."""

import cv2
import numpy as np

from sigapp.arrays import Floats, Pixels
from sigapp.engines.radon_hmm.evidence import RadonEvidence
from sigapp.engines.radon_hmm.settings import Settings
from sigapp.engines.radon_hmm.zoning import GLOBAL
from sigapp.report.pictures import INK_COLOUR

ACCEPTS, REJECTS, SILENT = (11, 102, 173), (205, 84, 0), (128, 135, 146)
RETINA_LEGEND = (
    "The signature as the Radon–HMM engine saw it, turned upright, with the grid and a circle for "
    "each retina. The key gives their votes in the same order, after that on the whole signature: "
    "a tick accepts, a cross rejects, and a dash has no vote."
)

_ZOOM = 2
_SUBPIXEL_BITS = 4
_MARK_RADIUS = 10
_WHITE = (255, 255, 255)
_TICK = ([(-5, 0), (-1.5, 4), (5, -4)],)
_CROSS = ([(-4, -4), (4, 4)], [(-4, 4), (4, -4)])
_DASH = ([(-4, 0), (4, 0)],)


def vote_colour(evidence: RadonEvidence, number: int) -> tuple[int, int, int]:
    if number not in evidence.ensemble.members:
        return SILENT
    return ACCEPTS if evidence.votes[number] else REJECTS


def key_place(number: int, settings: Settings) -> tuple[int, int]:
    """Its row and column in a key to the votes, which begins with the global retina."""
    row, column = divmod(number - 1, len(settings.columns))
    return (0, 0) if number == GLOBAL else (row, column + 1)


def _vote_strokes(evidence: RadonEvidence, number: int) -> list[Floats]:
    """The lines of a tick, a cross or a dash, for a mark of radius 10 about the origin."""
    shape = {ACCEPTS: _TICK, REJECTS: _CROSS, SILENT: _DASH}[vote_colour(evidence, number)]
    return [np.array(line, float) for line in shape]


def retina_picture(evidence: RadonEvidence) -> Pixels:
    zoning = evidence.zoning
    radius, points = zoning.settings.radius, zoning.trace.points
    corner = points.min(axis=0) - radius - _MARK_RADIUS
    width, height = (_ZOOM * (points.max(axis=0) + radius + _MARK_RADIUS - corner)).astype(int)
    pitch = 2.5 * _MARK_RADIUS
    key = corner + np.array([width / _ZOOM, 0]) + pitch
    width += int(_ZOOM * pitch * (len(zoning.settings.columns) + 2))
    picture = np.full((height, width, 3), 255, np.uint8)

    def placed(places: Floats | tuple[float, float]) -> np.ndarray:
        return np.asarray((places - corner) * _ZOOM * 2**_SUBPIXEL_BITS).round().astype(np.int32)

    def circle(
        centre: Floats | tuple[float, float], size: float, colour: tuple[int, ...], line: int
    ) -> None:
        size = round(size * _ZOOM * 2**_SUBPIXEL_BITS)
        at = placed(centre).tolist()
        cv2.circle(picture, at, size, colour, line, cv2.LINE_AA, _SUBPIXEL_BITS)

    picture[((zoning.rows - corner[1]) * _ZOOM).astype(int)] = 200
    picture[:, ((zoning.columns - corner[0]) * _ZOOM).astype(int)] = 200
    local = range(GLOBAL + 1, zoning.settings.retinas)
    for number in local:
        pale = np.mean([vote_colour(evidence, number), _WHITE], axis=0)
        circle(zoning.centre(number), radius, tuple(pale.tolist()), 2)
    for point in points:
        circle(point, zoning.settings.pen_width / 2, INK_COLOUR, cv2.FILLED)
    for number in range(zoning.settings.retinas):
        centre = key + pitch * np.array(key_place(number, zoning.settings)[::-1])
        circle(centre, _MARK_RADIUS + 1.5, _WHITE, cv2.FILLED)
        circle(centre, _MARK_RADIUS, vote_colour(evidence, number), cv2.FILLED)
        lines = [placed(centre + line) for line in _vote_strokes(evidence, number)]
        cv2.polylines(picture, lines, False, _WHITE, 3, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture
