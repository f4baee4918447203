from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from sigapp import Band, Flag
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.imaging.ink import Medium
from sigapp.imaging.reading import read_signature
from sigapp.safeguards.copies import Fingerprint, fingerprint, is_copy, shortlist
from sigapp.safeguards.tracings import is_tracing
from sigapp.writer import Writer
from tests.safeguards.fakes import photocopy, tracing

OWNER, STRANGER = SyntheticWriter(1), SyntheticWriter(2)


@pytest.fixture(scope="module")
def references():
    return [replace(read_signature(OWNER.genuine(i)), name=f"known-{i}.png") for i in range(12)]


@pytest.fixture(scope="module")
def writer(references):
    return Writer(references)


@pytest.mark.parametrize("engine", ["strokes", "radon-hmm", "gmm"])
def test_a_copy_of_a_reference_proves_nothing(writer, engine):
    result = writer.verify(photocopy(OWNER.genuine(4), np.random.default_rng(0)), engine=engine)
    assert (result.verdict, result.log10_lr) == ("inconclusive", 0)
    assert Flag.COPY in result.flags
    assert "known-4.png" in result.notes[0]


@pytest.mark.parametrize("tremor", [0.5, 1, 1.5, 2.25])  # the last is told by its lead alone
def test_nor_does_a_tracing(writer, references, tremor):
    result = writer.verify(tracing(references[7].ink, tremor, np.random.default_rng(0)))
    assert result.verdict == "inconclusive"
    assert "known-7.png" in result.notes[0]


@pytest.mark.parametrize(("count", "lead"), [(3, 0.95), (12, 0.4)])
def test_a_looser_fit_is_a_tracing_only_if_one_reference_leads_throughout(count, lead):
    assert is_tracing(0.9, 1.4, count, lambda: lead)
    assert not is_tracing(0.9, 1.4, count, lambda: 1.5 / count)
    assert not is_tracing(0.9, 1.4, 1, lambda: 1.0)  # a lone reference always leads


def test_fresh_signatures_raise_no_flag(writer):
    assert not any(writer.verify(OWNER.genuine(index)).flags for index in range(12, 24))


def test_stored_fingerprints_find_the_original(references):
    stored = [Fingerprint.from_bytes(fingerprint(each.ink).to_bytes()) for each in references]
    copy = fingerprint(read_signature(photocopy(OWNER.genuine(9), np.random.default_rng(1))).ink)
    likely = shortlist(copy.key, np.array([each.key for each in stored]))
    assert [index for index in likely if is_copy(copy, stored[index])] == [9]


def test_a_reference_given_twice_counts_once(references):
    again = read_signature(photocopy(OWNER.genuine(1), np.random.default_rng(2)))
    once, twice = Writer(references[:4]), Writer([*references[:4], again])
    assert len(twice.used) == 4
    assert twice.forms == [[0, 1, 2, 3, 4]]
    assert {twice.checks[1].duplicate_of, twice.checks[4].duplicate_of} in ({None, 1}, {None, 4})
    result = twice.verify(OWNER.genuine(20))
    assert result.log10_lr == pytest.approx(once.verify(OWNER.genuine(20)).log10_lr, abs=0.3)
    backwards = Writer(twice.references[::-1]).verify(OWNER.genuine(20))
    assert result.score == pytest.approx(backwards.score, abs=1e-4)
    assert Flag.DUPLICATE_REFERENCE in result.flags


@pytest.mark.parametrize(("own", "foreign"), [(11, 1), (9, 3), (2, 1)])
def test_another_persons_references_do_not_let_them_in(references, own, foreign):
    intruders = [
        read_signature(SyntheticWriter(2 + 2 * index).genuine(0)) for index in range(foreign)
    ]
    writer = Writer([*references[:own], *intruders])
    assert [check.outlier for check in writer.checks] == [False] * own + [True] * foreign
    assert len(writer.notes) == foreign
    # It might be the writer's other form of signature, so neither is it called an imitation.
    result = writer.verify(STRANGER.genuine(5))
    assert result.verdict == "inconclusive"
    assert "left out of the references" in " ".join(result.notes)
    assert writer.verify(SyntheticWriter(3).genuine(0)).verdict == "forged"
    assert writer.verify(OWNER.genuine(20)).log10_lr > 0


@pytest.mark.parametrize("people", [2, 5])
def test_references_that_all_differ_support_no_verdict(people):
    writer = Writer([read_signature(SyntheticWriter(1 + n).genuine(0)) for n in range(people)])
    assert writer.forms == []
    for image in (OWNER.genuine(20), STRANGER.genuine(20)):
        result = writer.verify(image)
        assert result.verdict == "inconclusive"
        assert Flag.DISCORDANT_REFERENCES in result.flags


def test_each_signature_is_compared_with_its_own_form(references):
    short = [read_signature(STRANGER.genuine(index)) for index in range(4)]
    writer = Writer([short[0], *references[:8], *short[1:]])
    assert writer.forms == [list(range(1, 9)), [0, 9, 10, 11]]
    assert "2 forms, of 8 and 4" in writer.notes[0]
    for person, form in ((OWNER, references[:8]), (STRANGER, short)):
        for image in (person.genuine(20), person.forgery(0)):
            result = writer.verify(image)
            assert result.references == tuple(form)
            assert result.log10_lr == Writer(form).verify(image).log10_lr


def test_writing_beside_the_signature_is_left_out(writer):
    own, other = OWNER.genuine(20), STRANGER.genuine(0)
    page = Image.new("L", (own.width + other.width // 3, own.height), int(np.median(own)))
    page.paste(other.crop((other.width // 4, 0, other.width // 2, other.height)), (own.width, 0))
    page.paste(own)
    result = writer.verify(page, box=(0, 0, *page.size))
    assert result.verdict == "genuine"
    ink = result.signature.ink
    assert ink.to_page[0] @ (*ink.centre_line.max(axis=0), 1) < own.width


@pytest.mark.parametrize("lost", [(0, 0.4), (0.6, 1)])
def test_a_signature_that_lacks_an_end_does_not_accuse(writer, lost):
    image = OWNER.genuine(20).copy()
    assert Flag.CUT not in writer.verify(image).flags
    left, right = (round(share * image.width) for share in lost)
    image.paste(int(np.median(image)), (left, 0, right, image.height))
    result = writer.verify(image)
    assert "like only one end" in " ".join(result.notes)
    assert result.verdict != "forged"


def test_extra_ink_alone_does_not_accuse(writer):
    own, other = OWNER.genuine(20), STRANGER.genuine(0).transpose(Image.Transpose.ROTATE_180)
    page = Image.new("L", (own.width, own.height * 3 // 2), int(np.median(own)))
    scribbled = page.copy()
    page.paste(own)
    scribbled.paste(other, (0, own.height // 2))
    result = writer.verify(ImageChops.darker(page, scribbled), box=(0, 0, *page.size))
    assert (result.verdict, Flag.EXTRA_INK in result.flags) == ("inconclusive", True)
    assert Flag.EXTRA_INK not in writer.verify(OWNER.forgery(0)).flags


def test_a_sideways_reference_is_of_the_same_form(references):
    sideways = read_signature(OWNER.genuine(12).transpose(Image.Transpose.ROTATE_90))
    assert Writer([*references[:4], sideways]).forms == [[0, 1, 2, 3, 4]]


def test_references_near_in_date_are_preferred(references):
    dates = ["1998", "1999-04"] * 3 + ["2020", "2021-02", "2022-03-01"] * 2
    writer = Writer(
        [replace(each, signed_on=on) for each, on in zip(references, dates, strict=True)]
    )
    questioned = read_signature(OWNER.genuine(20))
    assert len(writer.examine(questioned).references) == 12
    assert (
        writer.examine(replace(questioned, signed_on="2023-05")).references == writer.references[6:]
    )
    between = writer.examine(replace(questioned, signed_on="2010"))
    assert len(between.references) == 12
    assert "No reference is within 5 years" in between.notes[0]


def test_references_from_one_page_accuse_less_readily(references, writer):
    sheet = Writer([replace(each, sha256="one scan") for each in references])
    assert "one page" in sheet.notes[-1]
    result = sheet.verify(OWNER.forgery(0))
    assert Flag.ONE_SITTING in result.flags
    assert writer.verify(OWNER.forgery(0)).log10_lr < result.log10_lr <= 0
    assert "weakened from 1 to" in " ".join(result.notes)


def test_an_inconclusive_result_says_what_would_settle_it(references):
    for known, advice in ((references[:2], "More references"), (references, "more days")):
        result = Writer(known, band=Band(-4, 4)).verify(OWNER.genuine(20))
        assert result.verdict == "inconclusive"
        assert advice in result.notes[-1]


def test_a_coarse_scan_weakens_the_ratio(writer):
    image = OWNER.genuine(20)
    result = writer.verify(image.reduce(6))
    assert Flag.LOW_RESOLUTION in result.flags
    assert abs(result.log10_lr) < writer.verify(image).log10_lr


def test_a_pdf_does_not_hide_that_a_scan_is_coarse(writer, tmp_path):
    OWNER.genuine(20).reduce(6).save(tmp_path / "fax.pdf", resolution=50, quality=95)
    assert Flag.LOW_RESOLUTION in writer.verify(tmp_path / "fax.pdf").flags


def test_paper_against_a_screen_gives_no_verdict(writer):
    signature = read_signature(OWNER.genuine(20))
    result = writer.examine(replace(signature, medium=Medium.SCREEN))
    assert result.flags == {Flag.UNCALIBRATED}
    assert (result.verdict, result.log10_lr) == ("inconclusive", 0)
    assert "references written on a screen" in result.notes[0]


def test_a_simple_mark_is_flagged():
    def tick(seed):
        corners = np.array([[60, 120], [150, 230], [200, 60], [280, 220], [440, 60]])
        corners += np.random.default_rng(seed).integers(-25, 25, corners.shape)
        image = Image.new("L", (500, 300), 250)
        ImageDraw.Draw(image).line(corners.ravel().tolist(), fill=40, width=4)
        return read_signature(image, box=(0, 0, 500, 300))

    assert Flag.SIMPLE in Writer([tick(seed) for seed in range(4)]).examine(tick(9)).flags
