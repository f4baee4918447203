"""Figures as tables of text, for the terminal and the window alike."""

from __future__ import annotations  # or dataclasses would load the lazy imports

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from sigapp.evaluation.corpus import Kind, Omission, Reason
from sigapp.evaluation.figures import Errors, Figures, WriterFigures
from sigapp.evaluation.trials import Outcomes
from sigapp.verdict.calibration import Calibration
from sigapp.verdict.scale import odds
lazy from sigapp.evaluation.evaluating import Evaluation


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[tuple[object, ...], ...]


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.2%}"


def figures_table(evaluation: Evaluation) -> Table:
    """A row for each figure and a column for each corpus."""
    shown = [*evaluation.corpora, *([evaluation.mean] if len(evaluation.corpora) > 1 else [])]
    columns = [_cells(figures) for figures in shown]
    if len(shown) > 1:
        columns[-1]["References"] = ""
    rows = ((name, *(column[name] for column in columns)) for name in columns[0])
    known = tuple(row for row in rows if set(row[1:]) != {"-"})
    return Table(("", *(figures.corpus for figures in shown)), known)


def _cells(figures: Figures) -> dict[str, str]:
    low, high = figures.eer_interval
    tried = figures.questioned
    return {
        "References": str(figures.references),
        "Writers": f"{figures.writers:,}",
        "Genuine questioned": f"{tried[Kind.GENUINE]:,}",
        **{
            f"{kind.capitalize()} forgeries": f"{tried[kind]:,}" if kind in tried else "-"
            for kind in list(Kind)[1:]
        },
        "Equal error rate": percent(figures.eer),
        "  95% interval": f"{low * 100:.1f}-{high:.1%}",
        **_error_cells(figures.at_eer_threshold, "  genuine rejected", "  {} accepted"),
        "EER, own thresholds*": percent(figures.eer_with_hindsight),
        "Cllr": f"{figures.cllr:.3f}",
        "  least possible": f"{figures.min_cllr:.3f}",
        **_error_cells(figures.verdicts, "Genuine called forged", "{} called genuine"),
        "Inconclusive": percent(figures.inconclusive),
    }


def _error_cells(errors: Errors, rejected: str, accepted: str) -> dict[str, str]:
    names = [rejected, *(accepted.format(kind).capitalize() for kind in list(Kind)[1:])]
    return dict(zip(names, map(percent, astuple(errors)), strict=True))


HINDSIGHT = (
    "* A threshold for each writer, chosen on that writer's test scores. It cannot be had in use."
)


def writers_table(writers: Sequence[WriterFigures]) -> Table:
    """The most misjudged first."""
    verdicts = ("Called forged", "Called genuine", "Inconclusive")
    header = (
        "Corpus",
        "Writer",
        "Genuine",
        "Skilled",
        "Rejected",
        "Accepted",
        *verdicts,
        "Own EER*",
    )
    ranked = sorted(writers, key=_misjudged, reverse=True)
    return Table(header, tuple((*astuple(w)[:-1], percent(w.eer_with_hindsight)) for w in ranked))


def _misjudged(writer: WriterFigures) -> tuple[int, int]:
    wrong_verdicts = writer.genuine_called_forged + writer.skilled_called_genuine
    return wrong_verdicts, writer.rejected_at_eer_threshold + writer.accepted_at_eer_threshold


def errors_table(errors: Outcomes) -> Table:
    files = (errors.corpus + "/" + errors.file).tolist()
    columns = (errors.kind, errors.writer, errors.verdict)
    rows = zip(*(c.tolist() for c in columns), map(odds, errors.log10_lr), files, strict=True)
    return Table(("Truth", "Writer", "Verdict", "Ratio", "File"), tuple(rows))


def omissions_table(omissions: Sequence[Omission]) -> Table:
    rows = (
        (o.reason.capitalize(), f"{o.corpus}/{o.file or o.writer}", o.detail) for o in omissions
    )
    return Table(("Left out as", "File or writer", "Why"), tuple(rows))


def omissions_in_brief(omissions: Sequence[Omission]) -> str:
    counts = Counter(omission.reason for omission in omissions)
    always = (Reason.DUPLICATE, Reason.UNREADABLE, Reason.NOT_ENROLLED)
    names = {
        Reason.DUPLICATE: "duplicates",
        Reason.UNREADABLE: "failures to read",
        Reason.NOT_ENROLLED: "failures to enroll",
        Reason.TOO_FEW: "writers with too few signatures",
        Reason.UNLABELLED: "unlabelled files",
    }
    parts = (f"{name} {counts[r]:,}" for r, name in names.items() if counts[r] or r in always)
    return f"Left out: {', '.join(parts)}."


def calibration_table(calibration: Calibration) -> Table:
    """A column for each number of references."""
    rates, curves = calibration.cross_fitted, [fit.curve for fit in calibration.fits]
    rows = {
        "Writers": [str(each.writers) for each in rates],
        "Equal error rate": [percent(each.eer) for each in rates],
        "Cllr": [f"{each.cllr:.3f}" for each in rates],
        "Genuine called forged": [percent(each.false_rejects) for each in rates],
        "Skilled called genuine": [percent(each.false_accepts) for each in rates],
        "Random called genuine": [percent(each.random_accepts) for each in rates],
        "Inconclusive": [percent(each.inconclusive) for each in rates],
        "Cap for genuine": [odds(curve.ceiling) for curve in curves],
        "Cap against": [odds(curve.floor) for curve in curves],
    }
    header = ("References", *(str(each.references) for each in rates))
    return Table(header, tuple((name, *cells) for name, cells in rows.items()))
