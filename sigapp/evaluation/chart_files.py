"""Draws a chart as a PNG file, with no display."""

import json

import numpy as np
lazy import typst

from sigapp.arrays import Floats
from sigapp.assets import resource
from sigapp.evaluation.charts import Axis, Chart


def chart_png(chart: Chart, title: str) -> bytes:
    band = [chart.band.lower, chart.band.upper] if chart.band else []
    drawing = {
        "title": title,
        "x": _axis(chart.x),
        "y": _axis(chart.y),
        "band": _along(chart.x, np.array(band)),
        "lines": [
            {"name": line.name, "x": _along(chart.x, line.x), "y": _along(chart.y, line.y)}
            for line in chart.lines
        ],
    }
    # An undecodable byte in a folder's name has no place in JSON.
    text = json.dumps(drawing, ensure_ascii=False).encode(errors="replace").decode()
    template = resource("chart.typ").read_bytes()
    picture = typst.compile(template, format="png", ppi=144.0, sys_inputs={"chart": text})
    assert isinstance(picture, bytes)
    return picture


def _along(axis: Axis, places: Floats) -> list[float]:
    """From 0 at the start of the axis to 1 at its end."""
    start, end = axis.place(axis.limits)
    shares: list[float] = np.clip((places - start) / (end - start), -1, 2).round(4).tolist()
    return shares


def _axis(axis: Axis) -> dict[str, object]:
    places, texts = zip(*axis.marks, strict=True)
    marks = zip(_along(axis, np.array(places)), texts, strict=True)
    return {"label": axis.label, "marks": list(marks)}
