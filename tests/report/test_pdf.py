from contextlib import closing

import pypdfium2
import pytest
import typst

from sigapp import InputError, Verdict
from sigapp.imaging.region import Edit
from sigapp.library.records import Filing
from sigapp.verdict.scale import CAVEATS, PROPOSITIONS, odds
from tests.workbench.support import ANA, BEN, scan


def squeezed(text):
    return "".join(text.split())


def report_text(bench, numbers, path):
    bench.reports.of_examinations(numbers, path)
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return squeezed("".join(page.get_textpage().get_text_bounded() for page in pdf))


def missing(text, *phrases):
    return [phrase for phrase in phrases if squeezed(phrase) not in text]


def test_the_report_holds_the_record_and_every_attempt(bench, tmp_path):
    markup = '#panic("x") *b* $1 <a> @r \\ ] // \'; DROP'
    bench.writers.rename(ANA, markup)
    edits = [Edit(True, 30, ((200, 0), (200, 250)))]
    filing = Filing("2026/17", "= Q_1_", "R. Vos")
    bench.examinations.examine(markup, scan(tmp_path, 0, 4), edits=edits, filing=filing)
    bench.opinions.record(2, Verdict.GENUINE, "#import <x>: fluent", examiner="R. Vos")
    text = report_text(bench, [2], tmp_path / "report.pdf")
    unedited, record = bench.examinations.attempts(2)
    assert len(record.other_findings) == 2
    assert not missing(
        text,
        *(markup, "2026/17", "= Q_1_", "R. Vos", "#import <x>: fluent", *PROPOSITIONS, CAVEATS[0]),
        *(record.item.sha256, *(known.item.sha256 for known in bench.references.of(markup))),
        *("1 erasing stroke", "examined 2 times", odds(unedited.finding.log10_lr)),
        *(finding.wording for finding in record.findings),
        *(f"{record.finding.basis['false_accepts']:.1%}", "Heat map", "Retinas", "Examiner Date"),
    )


def test_names_in_any_script_are_drawn_or_else_spelled_out(bench, tmp_path, monkeypatch):
    bench.writers.rename(ANA, "王小明")
    bench.references.set_aside(BEN, 1, 2, 3)
    bench.examinations.examine("王小明", scan(tmp_path, 0, 4))
    bench.examinations.examine(BEN, scan(tmp_path, 1, 4), filing=Filing("प्रिया", "محمد", "a\x07b"))
    fonts = typst.Fonts
    if any("CJK" in family for family in fonts().families()):
        assert "王小明" in report_text(bench, [1], tmp_path / "one.pdf")
    monkeypatch.setattr(typst, "Fonts", lambda: fonts(include_system_fonts=False))
    text = report_text(bench, [1, 2], tmp_path / "two.pdf")
    assert missing(text, "[U+738B][U+5C0F][U+660E]", BEN, "No result") == []


def test_a_report_that_cannot_be_written_says_why(bench, tmp_path):
    with pytest.raises(InputError, match="no examination 1"):
        bench.reports.of_examinations([1], tmp_path / "report.pdf")
    with pytest.raises(InputError, match="cannot be written"):
        bench.reports.of_examinations([1], tmp_path / "absent" / "report.pdf")
    assert not list(tmp_path.glob("*.p*"))
