"""The method's parameters."""

from dataclasses import dataclass
from typing import Literal

from sigapp.errors import InputError


@dataclass(frozen=True)
class Settings:
    """Lengths are in pixels of the signature once it has been scaled to `size`."""

    # The paper's values.
    size: int = 512  # the signature's longer side, and the length of a global observation
    radius: int = 120  # a local observation is twice as long
    angles: int = 128  # over half a turn; reflection doubles them
    states: int = 64
    rows: tuple[float, ...] = (1, 50, 99)  # percent of the ink above each horizontal line
    correct_rotation: bool = True

    # What it leaves open; docs/papers.md has the measurement behind each.
    columns: tuple[float, ...] = (1, 25, 50, 75, 99)  # percent left of each vertical line
    pen_width: int = 5
    normalise_by: Literal["deviation", "variance"] = "deviation"
    distance: Literal["squared", "plain"] = "squared"
    iterations: int = 3  # of Viterbi re-estimation, at most
    leave_one_out: bool = True  # score each reference on a model of the others
    usual_level: float = 0.3  # mu for each value of an observation, as most writers have it
    level_share: float = 0.15  # how far a writer's mu is drawn towards that
    usual_spread: float = 0.2  # sigma over mu, as most writers have it
    spread_weight: float = 100  # how many references that counts for
    threshold: float = 0.8  # the tau of every retina until an ensemble has been selected

    def __post_init__(self) -> None:
        shares = (*self.rows, *self.columns)
        if not (self.rows and self.columns and all(0 <= share <= 100 for share in shares)):
            raise InputError("The grid needs lines both ways, each between 0 and 100 percent.")
        if min(self.size, self.radius, self.pen_width, self.states) < 1:
            raise InputError("The size, radius, pen width and number of states must be positive.")
        if self.size % 2 or self.states % 2 or self.states > 2 * self.angles:
            raise InputError("The size and the states must be even, with an observation a state.")

    @property
    def retinas(self) -> int:
        """How many there are. The global one is number 0; the others follow row by row."""
        return 1 + len(self.rows) * len(self.columns)
