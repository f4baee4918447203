"""The worksheet, measurements, graded opinions, review, and confirming a reference."""

import cv2
import numpy as np
import pytest
from PIL import Image

from sigapp import InputError, Verdict
from sigapp.imaging.ink import Ink
from sigapp.imaging.page import Page
from sigapp.library.records import Filing, Laboratory, Outcome
from sigapp.library.reviews import Standing, standing
from sigapp.library.worksheets import Entry, Measurement, Quantity, Reading, Worksheet
from sigapp.report.plates import plate_of
from sigapp.workbench import measuring
from tests.workbench.support import ANA, scan

LINE = ((10.0, 10.0), (60.0, 10.0))


@pytest.fixture
def record(bench, tmp_path):
    return bench.examinations.examine(ANA, scan(tmp_path, 0, 4), filing=Filing("7", "Q1")).record


def plate(pixels, dpi):
    page = Page(1, pixels, dpi)
    return plate_of(page, page.box)


def test_a_worksheet_is_its_examiners_and_follows_the_signature(bench, record, tmp_path):
    readings = {0: Reading(4.2, "mm", LINE), 1: Reading(4.0, "mm", LINE)}
    measured = (Measurement("Loop", Quantity.LENGTH, readings),)
    sheet = Worksheet({"slant": Entry("different", "Upright", LINE)}, measured)
    bench.worksheets.save(1, sheet)
    again = bench.examinations.examine(ANA, record.item.file, filing=record.filing).record
    assert bench.worksheets.load(again.id) == sheet
    assert bench.worksheets.load(1, "Someone else") == Worksheet()

    scanned = Image.open(record.item.file)
    scanned.resize((scanned.width * 2, scanned.height * 2)).save(tmp_path / "better.png")
    better = bench.examinations.examine(ANA, tmp_path / "better.png", filing=record.filing).record
    carried = bench.worksheets.load(better.id)
    assert carried.entries == {"slant": Entry("different", "Upright")}
    assert list(carried.measurements[0].readings) == [1]
    with pytest.raises(InputError, match="no answer"):
        bench.worksheets.save(1, Worksheet({"slant": Entry("lovely")}))
    assert bench.check().problems == ()


def test_a_line_is_measured_in_real_units_even_in_oblong_pixels():
    paper = np.zeros((200, 400), np.uint8)
    fax, unknown = plate(paper, (200, 100)), plate(paper, None)
    diagonal = ((0, 100), (200, 0))  # an inch across, and an inch up
    assert str(measuring.reading(Quantity.LENGTH, diagonal, fax)) == "35.9 mm"
    assert str(measuring.reading(Quantity.ANGLE, diagonal[::-1], fax)) == "45.0°"
    assert (
        str(measuring.reading(Quantity.RATIO, ((0, 0), (200, 0), (0, 0), (0, 50)), fax)) == "2.00"
    )
    assert str(measuring.reading(Quantity.LENGTH, LINE, unknown)) == "50 px"
    with pytest.raises(InputError, match="too short"):
        measuring.reading(Quantity.RATIO, (*LINE, (5, 5), (5, 5)), fax)


def test_the_programs_own_measurements_are_those_of_the_drawing():
    density = np.zeros((300, 800), np.uint8)
    for x in range(100, 601, 50):  # each rises at 60°
        cv2.line(density, (x, 236), (x + 100, 63), 255, 5, cv2.LINE_AA)
    ink = Ink(density, density > 127, np.eye(2, 3))
    taken = measuring.automatic({0: (ink, plate(255 - density, (254, 254)))})
    values = {one.name: one.readings[0].value for one in taken}
    assert values["Overall width"] == pytest.approx(60.5, abs=0.6)
    assert values["Overall height"] == pytest.approx(17.8, abs=0.4)
    assert values["Mean slant"] == pytest.approx(60, abs=1)
    assert values["Mean stroke width"] == pytest.approx(ink.mask.sum() / 11 / 2000, rel=0.08)


def test_a_value_is_set_against_the_range_of_those_in_its_unit():
    def measured(quantity, *readings):
        return Measurement("", quantity, {n: Reading(*one) for n, one in enumerate(readings)})

    lengths = measured(Quantity.LENGTH, (9, "mm"), (5, "mm"), (7, "mm"), (90, "px"))
    assert (lengths.span, lengths.position) == ("5.0 mm to 7.0 mm", "above")
    assert measured(Quantity.ANGLE, (134, "°"), (130, "°"), (-43, "°")).position == "within"
    assert measured(Quantity.RATIO, (1, ""), (2, "")).position == ""


def test_an_opinion_is_graded_on_the_librarys_scale_and_keeps_its_words(bench, record):
    def give(choice, cause=""):
        return bench.opinions.record(1, choice, cause=cause).opinion

    assert give("probable").verdict == Verdict.GENUINE
    assert give("indications-not").verdict == Verdict.INCONCLUSIVE
    assert give("no-conclusion", "tracing").verdict == Verdict.FORGED
    assert give(Verdict.FORGED).wording == "Imitation or disguise"
    for wrong in (("identification", "simulation"), ("elimination", "disguise"), ("strong-for",)):
        with pytest.raises(InputError):
            give(*wrong)
    bench.laboratory.save(Laboratory(scale="likelihood"))
    assert "strong support to the view that someone else" in give("strong-against").statement(ANA)
    assert bench.examinations.get(1).opinions[0].wording == "Probable"


def test_a_disagreement_stands_until_it_is_resolved(bench, record):
    def say(examiner, outcome, text="Because."):
        return standing(bench.opinions.review(1, outcome, text, examiner))

    def hold(examiner, choice):
        return standing(bench.opinions.record(1, choice, examiner=examiner))

    assert hold("Vos", "identification") == Standing.UNREVIEWED
    for examiner, cause in (("Vos", "another examiner"), ("Berg", "first record an opinion")):
        with pytest.raises(InputError, match=cause):
            say(examiner, Outcome.AGREES)
    assert hold("Berg", "elimination") == Standing.DISPUTED
    with pytest.raises(InputError, match="differs"):
        say("Berg", Outcome.AGREES)
    assert hold("Berg", "probable") == Standing.AWAITED
    assert say("Berg", Outcome.DISAGREES) == Standing.DISPUTED
    assert hold("Vos", "probable") == Standing.DISPUTED
    assert say("Berg", Outcome.AGREES) == Standing.AGREED
    assert hold("Vos", "identification") == Standing.AWAITED
    assert hold("Berg", "no-conclusion") == Standing.DISPUTED
    with pytest.raises(InputError, match="Say how"):
        say("Vos", Outcome.RESOLVED, " ")
    assert say("Vos", Outcome.RESOLVED) == Standing.RESOLVED


def test_only_a_confirmed_signature_becomes_a_reference(bench, record):
    with pytest.raises(InputError, match="has not recorded"):
        bench.references.confirm(1, "Vos")
    bench.opinions.record(1, "identification", examiner="Vos")
    assert len(bench.references.of(ANA)) == 4
    (added,) = bench.references.confirm(1, "Vos").added
    assert added.item.same_signature(record.item)
    assert "confirmed by Vos" in added.source
    assert bench.log(1)[0].action == "examination 1 confirmed as reference 5"
    with pytest.raises(InputError, match="already"):
        bench.references.confirm(1, "Vos")
