"""Enrolls writers of the development corpora with the networks that never saw them."""

from functools import cache
from pathlib import Path

from sigapp.engines import get_engine
from sigapp.evaluation.held_out import read_held_out
from sigapp.imaging.ink import Signature
from sigapp.imaging.reading import read_signature
from sigapp.verdict.calibration import stand_ins
from sigapp.writer import Writer


@cache
def _engines():
    networks = read_held_out(Path(__file__).parents[2] / "training" / "held_out" / "writers.json")
    return {name: network.engine for network in networks for name in network.writers}


def enroll_unseen(corpus, writer, references):
    engine = _engines().get(f"{corpus}/{writer}", get_engine("strokes"))
    read = [each if isinstance(each, Signature) else read_signature(each) for each in references]
    return Writer(read, engine, calibrations=stand_ins([engine]))
