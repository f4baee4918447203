"""One pass over the corpora. Only one writer's ink is in memory, and it serves every task."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sigapp import __version__
from sigapp.arrays import Arrays
from sigapp.engines.base import Engine
from sigapp.errors import InputError
from sigapp.evaluation import held_out
from sigapp.evaluation.corpus import Corpus, CorpusWriter, Kind, Sample, source_of
from sigapp.evaluation.probes import probe
from sigapp.evaluation.protocol import Protocol, can_supply
from sigapp.evaluation.trial_run import Reading, Scored, TrialRun
from sigapp.evaluation.trial_store import TrialStore
from sigapp.imaging.reading import read_signature
from sigapp.progress import Progress, in_parallel, silent
from sigapp.verdict.calibration import pipeline_of

Task = tuple[Engine[Any], int]
"""An engine and a number of references."""


@dataclass(frozen=True, eq=False)
class Study:
    """What is scored, and how. Studies that share a store share their trials."""

    corpora: tuple[Corpus, ...]
    protocol: Protocol = field(default_factory=Protocol)
    networks: tuple[held_out.Network, ...] = ()
    store: TrialStore = field(default_factory=dict[str, Arrays])

    def network_for(self, corpus: Corpus, writer: CorpusWriter) -> held_out.Network | None:
        name = f"{source_of(corpus.name)}/{writer.name}"
        return next((network for network in self.networks if name in network.writers), None)


def score(
    study: Study,
    tasks: Sequence[Task],
    progress: Progress = silent,
    only: Collection[tuple[str, int]] | None = None,
) -> dict[Task, Scored]:
    """Do every task on every corpus, or on `only` these pairs of corpus name and count."""
    parts: dict[Task, list[Scored]] = defaultdict(list)
    done, total = 0, sum(len(corpus.writers) for corpus in study.corpora)
    for corpus in study.corpora:
        own = [task for task in tasks if only is None or (corpus.name, task[1]) in only]
        scorer = _CorpusScorer(study, corpus, own)
        activity = f"Scoring the writers of {corpus.name}"
        for writer in corpus.writers:
            for task, scored in scorer.score(writer, _steady(progress, activity, done, total)):
                parts[task].append(scored)
            done += 1
        progress(activity, done, total)
    listed = [Scored(None, corpus.omissions) for corpus in study.corpora]
    return {task: Scored.joined(parts[task] + listed).measurable() for task in tasks}


def _steady(progress: Progress, activity: str, done: int, total: int) -> Progress:
    """Counts whole writers, yet gives a chance to cancel after each of a writer's files."""
    return lambda *_: progress(activity, done, total)


class _CorpusScorer:
    def __init__(self, study: Study, corpus: Corpus, tasks: Sequence[Task]) -> None:
        self._study, self._corpus, self._tasks = study, corpus, tasks
        self._strangers = study.protocol.strangers(corpus)
        self._read_stranger = cache(_read)

    def score(self, writer: CorpusWriter, progress: Progress) -> list[tuple[Task, Scored]]:
        """From the store where it has them, and otherwise afresh."""
        progress("", 0, 0)
        store, names = self._study.store, (self._corpus.name, writer.name)
        network = self._study.network_for(self._corpus, writer)
        drawn = {count: self._draw(writer, count) for _, count in self._tasks}
        across_days = bool(self._corpus.reference_sittings)
        found, pending = [], []
        for task in self._tasks:
            engine, count = task
            group = network.name if network and engine.name == held_out.ENGINE else ""
            scorer = network.engine if network and group else engine
            key = _key(scorer, (*names, group, across_days, drawn[count][0]), drawn[count][1])
            if stored := store.get(key):
                found.append((task, Scored.unpack(stored)))
            else:
                pending.append((task, scorer, group, key))

        runs = {
            count: TrialRun(*names, *drawn[count], engines, across_days)
            for count in drawn
            if (engines := [scorer for task, scorer, _, _ in pending if task[1] == count])
        }
        self._hold(list(runs.values()), progress)
        for task, scorer, group, key in pending:
            scored = runs[task[1]].scored(scorer, group)
            store[key] = scored.pack()
            found.append((task, scored))
        return found

    def _draw(self, writer: CorpusWriter, count: int) -> tuple[int, list[Sample]]:
        """How many references there are to be, and all the samples."""
        protocol, corpus = self._study.protocol, self._corpus
        random = protocol.random_forgeries(writer, self._strangers)
        if sittings := corpus.reference_sittings:
            turn = corpus.writers.index(writer)
            known, questioned = protocol.draw_across_days(writer, count, sittings, turn)
            return (len(known), known + questioned + random) if known else (count, [])
        return count, protocol.draw(writer, count) + random if can_supply(writer, count) else []

    def _hold(self, runs: list[TrialRun], progress: Progress) -> None:
        def read(sample: Sample) -> Reading:
            return self._read_stranger(sample) if sample.kind == Kind.RANDOM else _read(sample)

        def examine(sample: Sample) -> None:
            for run in runs:
                run.examine(sample)

        samples = list(dict.fromkeys(sample for run in runs for sample in run.samples))
        readings = dict(zip(samples, in_parallel(read, samples, "", progress), strict=True))
        list(in_parallel(lambda run: run.enroll(readings), runs, "", progress))
        list(in_parallel(examine, samples, "", progress))


def _read(sample: Sample) -> Reading:
    try:
        return read_signature(sample.path)
    except InputError as error:
        return str(error)


def _key(engine: Engine[Any], labels: tuple[object, ...], samples: Sequence[Sample]) -> str:
    contents = [(sample.file, sample.kind.value, sample.sha256) for sample in samples]
    versions = pipeline_of(engine), _behaviour(engine)
    described = ascii((__version__, versions, labels, contents))
    return hashlib.sha256(described.encode()).hexdigest()[:32]


@cache
def _behaviour(engine: Engine[Any]) -> str:
    """Differs for other weights or other code, even under the same version."""
    return str([comparison.measures.round(4).tolist() for comparison in probe(engine, {})])
