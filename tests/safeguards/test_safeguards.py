from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from sigapp import Flag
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
    assert twice.checks[-1].duplicate_of == 1
    result = twice.verify(OWNER.genuine(20))
    assert result.log10_lr == once.verify(OWNER.genuine(20)).log10_lr
    assert Flag.DUPLICATE_REFERENCE in result.flags


@pytest.mark.parametrize(("own", "foreign"), [(11, 1), (9, 3), (2, 1)])
def test_another_persons_references_do_not_let_them_in(references, own, foreign):
    intruders = [read_signature(STRANGER.genuine(index)) for index in range(foreign)]
    writer = Writer([*references[:own], *intruders])
    assert [check.outlier for check in writer.checks] == [False] * own + [True] * foreign
    assert len(writer.notes) == foreign
    # It might be the writer's other form of signature, so neither is it called an imitation.
    result = writer.verify(STRANGER.genuine(5))
    assert result.verdict == "inconclusive"
    assert "left out of the references" in result.notes[-1]
    assert writer.verify(SyntheticWriter(3).genuine(0)).verdict == "forged"
    assert writer.verify(OWNER.genuine(20)).log10_lr > 0


@pytest.mark.parametrize("each", [1, 3])
def test_references_split_between_two_people_support_no_verdict(references, each):
    others = [read_signature(STRANGER.genuine(index)) for index in range(each)]
    writer = Writer([*references[:each], *others])
    for image in (OWNER.genuine(20), STRANGER.genuine(20)):
        result = writer.verify(image)
        assert result.verdict == "inconclusive"
        assert Flag.DISCORDANT_REFERENCES in result.flags


def test_references_from_one_page_accuse_only_on_a_gross_difference(references, writer):
    sheet = Writer([replace(each, sha256="one scan") for each in references])
    assert "one page" in sheet.notes[-1]
    doubtful = OWNER.forgery(0)
    result = sheet.verify(doubtful)
    assert writer.verify(doubtful).log10_lr < result.log10_lr <= 0
    assert Flag.ONE_SITTING in result.flags
    assert sheet.verify(STRANGER.genuine(0)).verdict == "forged"
    assert sheet.verify(OWNER.genuine(20)).log10_lr == writer.verify(OWNER.genuine(20)).log10_lr


def test_a_coarse_scan_weakens_the_ratio(writer):
    image = OWNER.genuine(20)
    result = writer.verify(image.reduce(6))
    assert Flag.LOW_RESOLUTION in result.flags
    assert abs(result.log10_lr) < writer.verify(image).log10_lr


def test_a_pdf_does_not_hide_that_a_scan_is_coarse(writer, tmp_path):
    OWNER.genuine(20).reduce(6).save(tmp_path / "fax.pdf", resolution=50, quality=95)
    assert Flag.LOW_RESOLUTION in writer.verify(tmp_path / "fax.pdf").flags


def test_paper_against_a_screen_weakens_the_ratio(writer):
    signature = read_signature(OWNER.genuine(20))
    result = writer.examine(replace(signature, medium=Medium.SCREEN))
    assert result.flags == {Flag.UNCALIBRATED}
    assert 0 < result.log10_lr < writer.examine(signature).log10_lr


def test_a_simple_mark_is_flagged():
    def tick(seed):
        corners = np.array([[60, 120], [150, 230], [260, 150], [440, 60]])
        corners += np.random.default_rng(seed).integers(-25, 25, corners.shape)
        image = Image.new("L", (500, 300), 250)
        ImageDraw.Draw(image).line(corners.ravel().tolist(), fill=40, width=4)
        return read_signature(image, box=(0, 0, 500, 300))

    assert Flag.SIMPLE in Writer([tick(seed) for seed in range(4)]).examine(tick(9)).flags
