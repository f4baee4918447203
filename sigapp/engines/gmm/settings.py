"""The method's parameters."""

from dataclasses import dataclass

from sigapp.errors import InputError


@dataclass(frozen=True)
class Settings:
    components: int = 2  # at most: each needs `references_per_component`
    references_per_component: int = 4
    size: int = 200  # the paper's image size, in pixels
    pen_width: int = 3  # at that size
    usual_weight: float = 6  # how many references a feature's usual spread counts for

    def __post_init__(self) -> None:
        if min(self.components, self.references_per_component, self.size, self.pen_width) < 1:
            raise InputError("The number of components and the sizes must be at least 1.")
        if self.usual_weight <= 0:
            raise InputError("The usual spread needs a weight, or a variance could vanish.")
