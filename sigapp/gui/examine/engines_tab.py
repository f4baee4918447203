"""Each engine's result, and the table of global features."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from sigapp.engines import ENGINES
from sigapp.engines.gmm.evidence import FeatureRow, GmmEvidence
from sigapp.engines.strokes.evidence import UNUSUAL, StrokesEvidence
from sigapp.errors import InputError
from sigapp.gui.widgets.basic import card, column, label, row
from sigapp.gui.widgets.feedback import Glyph
from sigapp.gui.widgets.table import Table, cell, mark
from sigapp.gui.words import ENGINE_TITLES
from sigapp.library.records import Finding
from sigapp.verdict.scale import Verdict, odds
from sigapp.workbench import Examined
from sigapp.writer import Result

_UNUSUAL_DEVIATIONS = 3


class _EngineCard(QWidget):
    def __init__(self, engine: str) -> None:
        super().__init__()
        self._glyph = Glyph("more", size=22)
        self.wording, self._detail = label(wrap=True), label(role="muted", wrap=True)
        title = row(self._glyph, label(ENGINE_TITLES[engine], "heading"), None)
        self.setLayout(column(card(title, self.wording, self._detail, None)))

    def present(self, finding: Finding | None, answer: Result | InputError | None) -> None:
        if finding is None:
            self._glyph.change("more", "muted")
            self.wording.setText("No result" if answer else "Working…")
            self._detail.setText(str(answer or ""))
            return
        self._glyph.change(finding.verdict, finding.verdict)
        self.wording.setText(f"{finding.wording} ({odds(finding.log10_lr)})")
        evidence = answer.evidence if isinstance(answer, Result) else None
        if isinstance(evidence, StrokesEvidence):
            share = (evidence.mismatch > UNUSUAL).mean()
            self._detail.setText(f"{share:.0%} of the writing is unusual for this writer.")
        else:
            self._detail.setText(evidence.summary if evidence else "")


class EnginesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.cards = {engine: _EngineCard(engine) for engine in ENGINES}
        columns = {"Global feature": 230, "Questioned": 120, "References": 170, "Deviations": 100}
        self.features = Table("Global features", columns)
        cards = row(*self.cards.values())
        for place in range(len(self.cards)):
            cards.setStretch(place, 1)
        layout = column(cards, self.features)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def present(self, examined: Examined | None) -> None:
        findings = {one.engine: one for one in examined.record.findings} if examined else {}
        answers = {examined.result.engine: examined.result, **examined.others} if examined else {}
        for engine, engine_card in self.cards.items():
            engine_card.present(findings.get(engine), answers.get(engine))
        self.features.clear()
        for answer in answers.values():
            if isinstance(answer, Result) and isinstance(answer.evidence, GmmEvidence):
                for feature in answer.evidence.features:
                    self._add(feature)

    def _add(self, feature: FeatureRow) -> None:
        distance = cell(f"{feature.z_score:+.1f}")
        if abs(feature.z_score) > _UNUSUAL_DEVIATIONS:
            distance.setText(f"{distance.text()}  unusual")
            distance.setIcon(mark("warning"))
        name = f"{feature.name} ({feature.unit})" if feature.unit else feature.name
        usual = f"{_figure(feature.mean)} ± {_figure(feature.deviation)}"
        self.features.add([name, _figure(feature.value), usual, distance])


def disagreement(findings: Sequence[Finding]) -> str:
    """A sentence if two engines reach opposite verdicts, or else nothing."""
    sides = {
        verdict: " and ".join(
            ENGINE_TITLES[one.engine] for one in findings if one.verdict == verdict
        )
        for verdict in (Verdict.GENUINE, Verdict.FORGED)
    }
    if not all(sides.values()):
        return ""
    return (
        f"The engines disagree. For a genuine signature: {sides[Verdict.GENUINE]}. "
        f"For imitation or disguise: {sides[Verdict.FORGED]}."
    )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
