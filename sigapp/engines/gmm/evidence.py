"""What the mixture engine saw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FeatureRow:
    name: str
    unit: str  # empty for a pure number
    value: float  # the questioned signature's
    mean: float  # the references'
    deviation: float
    z_score: float  # sizes and ratios are compared by their logarithms


@dataclass(frozen=True)
class GmmEvidence:
    features: tuple[FeatureRow, ...]  # with physical sizes only if every resolution is known
    rotation: float  # degrees by which the signature lay anticlockwise of the references
    components: int  # as many as the references could support
    log_likelihood: float  # layer one
    soft_score: float  # layer two, between 0 and 1
    threshold: float  # layer three: the lowest of `reference_scores`
    reference_scores: tuple[float, ...]  # each reference's soft score against the others

    @property
    def accepted(self) -> bool:
        """The paper's decision."""
        return self.soft_score >= self.threshold

    @property
    def summary(self) -> str:
        side = "reaches" if self.accepted else "is below"
        return (
            f"The soft score of {self.soft_score:.2f} {side} the lowest among the references, "
            f"{self.threshold:.2f}."
        )
