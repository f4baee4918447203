"""How long a scale bar is, in the window and on paper alike."""

import math

MM_PER_INCH = 25.4


def scale_bar(pixels_per_mm: float, room: float) -> tuple[float, str]:
    """The pixels and the label of the longest round length that fits in `room` pixels."""
    decade = 10 ** math.floor(math.log10(room / pixels_per_mm))
    length = max(
        step * decade for step in (1, 2, 5) if step * decade * pixels_per_mm <= room * 1.001
    )
    return length * pixels_per_mm, f"{length:g} mm"
