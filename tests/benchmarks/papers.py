"""The measurements in docs/papers.md.

python -m tests.benchmarks.papers table $DATA/corpora    Table I, and the standard protocol
python -m tests.benchmarks.papers points $DATA/corpora   the points that the papers leave open
"""

import argparse
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from sigapp.engines.gmm.engine import create as gmm
from sigapp.engines.radon_hmm.engine import create as radon_hmm
from sigapp.engines.radon_hmm.zoning import GLOBAL
from sigapp.errors import InputError
from sigapp.evaluation.corpus import Kind, read_corpus
from sigapp.evaluation.ensembles import FOLDS, error_by_size
from sigapp.evaluation.metrics import equal_error_rate
from sigapp.evaluation.protocol import MIN_QUESTIONED, Protocol, standard_count
from sigapp.imaging.reading import read_signature

CORPORA = ("cedar", "bengali", "hindi", "svc", "dutch")
SETTLING_WRITERS = 12  # of each corpus: the only ones on whom any setting was chosen
PAPERS_REFERENCES = 15
PUBLISHED = (12.90, 12.08, 10.60, 9.92, 9.07, 9.10, 8.89, 9.19, 9.67)
STANDARD = None  # as a number of references: 12, or fewer where the corpus has too few

OWN_MU = {"level_share": 0}
SPREADS = {
    "As shipped": {},
    "The writer's own mu": OWN_MU,
    "Own mu and sigma": {**OWN_MU, "spread_weight": 0},
    "Own mu and sigma, no leave-one-out": {**OWN_MU, "spread_weight": 0, "leave_one_out": False},
}
OTHER_POINTS = {
    "Own mu, plain distance": {**OWN_MU, "distance": "plain"},
    "Own mu, divided by the variance": {**OWN_MU, "normalise_by": "variance"},
    "Inner grid": {"rows": (10, 50, 90), "columns": (10, 30, 50, 70, 90)},
    "Pen of 9 px": {"pen_width": 9},
}


@dataclass(frozen=True)
class Run:
    engine: object
    corpus: np.ndarray
    writer: np.ndarray  # the place within the corpus
    genuine: np.ndarray
    measures: np.ndarray
    accepted: np.ndarray  # the paper's own decision
    comparing: np.ndarray  # CPU seconds
    training: np.ndarray

    @property
    def owners(self):
        return self.corpus + "/" + self.writer.astype(str)

    def rates(self, scores, rows=True):
        """The equal error rate of each corpus in percent, and their mean."""
        chosen = (rows & (self.corpus == name) for name in CORPORA)
        pairs = ((scores[part & self.genuine], scores[part & ~self.genuine]) for part in chosen)
        rates = [100 * equal_error_rate(*pair) for pair in pairs]
        return [*rates, np.mean(rates)]


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def read_inks(samples):
    inks = defaultdict(list)
    for sample in samples:
        try:
            inks[sample.kind].append(read_signature(sample.path).ink)
        except InputError as error:
            print(f"Left out: {error}")
    return inks[Kind.GENUINE], inks[Kind.SKILLED]


def run_all(folder, tasks, writers=None, questioned=None):
    """`tasks` maps a key to (engine, references, corpora). Each file is read once."""
    rows = defaultdict(list)
    for name in CORPORA:
        corpus = read_corpus(folder / name)
        standard = standard_count(corpus)
        for place, writer in enumerate(corpus.writers[:writers]):
            genuine, forged = read_inks(Protocol(questioned=questioned).draw(writer, standard))
            for key, (engine, count, corpora) in tasks.items():
                count = count or standard
                if name not in corpora or len(genuine) < count + MIN_QUESTIONED:
                    continue
                model, training = timed(engine.train, genuine[:count])
                for is_genuine, inks in ((True, genuine[count:]), (False, forged)):
                    for ink in inks[:questioned]:
                        found, spent = timed(engine.compare, model, ink, {})
                        outcome = found.measures, found.evidence.accepted, spent, training
                        rows[key].append((name, place, is_genuine, *outcome))
    return {key: Run(tasks[key][0], *map(np.array, zip(*rows[key], strict=True))) for key in tasks}


def print_table(heads, rows):
    print("\n| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for name, figures in rows.items():
        print(f"| {name} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |")


def cross_fitted(run):
    """Scores from one ensemble for all corpora, selected without the writer in question."""
    scores = np.empty(len(run.genuine))
    for fold in range(FOLDS):
        held = run.writer % FOLDS == fold
        tuning = run.engine.tune(run.measures[~held], run.genuine[~held])
        scores[held] = run.engine.score(run.measures[held], tuning)
    return scores


def print_table_one(standard, like_the_paper):
    parts = {f"svc, {PAPERS_REFERENCES}": (like_the_paper, like_the_paper.corpus == "svc")}
    parts |= {name: (standard, standard.corpus == name) for name in CORPORA}
    found = [
        error_by_size(run.measures[rows], run.genuine[rows], run.owners[rows])
        for run, rows in parts.values()
    ]
    errors = 100 * np.array([[*one.errors, one.selected, one.global_alone] for one in found]).T
    published = (*PUBLISHED, min(PUBLISHED), PUBLISHED[0])
    errors = np.column_stack([published, errors, errors[:, 1:].mean(axis=1)])
    names = (*found[0].sizes, "Size selected too", "Global retina alone")
    rows = dict(zip(names, errors, strict=True))
    rows["Gain of the best size"] = 100 * (1 - errors[:-2].min(axis=0) / errors[-1])
    rows["Gain of the selected size"] = 100 * (1 - errors[-2] / errors[-1])
    print_table(("Retinas", "Published", *parts, "Mean of five"), rows)


def print_standard_protocol(radon, mixture):
    scores = {
        "Selected ensemble": (radon, cross_fitted(radon)),
        "All 16 at one tau": (radon, radon.engine.score(radon.measures, {})),
        "Global retina alone": (radon, -radon.measures[:, GLOBAL]),
        "gmm": (mixture, mixture.measures[:, 0]),
    }
    rows = {
        name: [*run.rates(values), run.rates(values, run.writer >= SETTLING_WRITERS)[-1]]
        for name, (run, values) in scores.items()
    }
    gain = 1 - np.divide(rows["Selected ensemble"], rows["Global retina alone"])
    print_table(("", *CORPORA, "Mean", "Other writers"), {**rows, "Gain": 100 * gain})
    for run in (radon, mixture):
        print(
            f"\n{run.engine.name}: {len(run.genuine):,} trials of {len(set(run.owners))} writers."
            f" Its own untuned decision rejects {1 - run.accepted[run.genuine].mean():.1%} of"
            f" genuine signatures and accepts {run.accepted[~run.genuine].mean():.1%} of forgeries."
            f" Median CPU: {1000 * np.median(run.comparing):.1f} ms to compare,"
            f" {1000 * np.median(run.training):.0f} ms to train."
        )


def table_tasks():
    return {
        "standard": (radon_hmm(), STANDARD, CORPORA),
        "paper": (radon_hmm(), PAPERS_REFERENCES, ("svc",)),
        "gmm": (gmm(), STANDARD, CORPORA),
    }


def table(folder):
    runs = run_all(folder, table_tasks())
    print_table_one(runs["standard"], runs["paper"])
    print_standard_protocol(runs["standard"], runs["gmm"])


def points(folder):
    engines = {name: radon_hmm(**changes) for name, changes in (SPREADS | OTHER_POINTS).items()}
    engines |= {f"gmm, at most {count}": gmm(components=count) for count in (1, 2, 3)}
    tasks = {name: (engine, STANDARD, CORPORA) for name, engine in engines.items()}
    few = ("As shipped", "Own mu and sigma, no leave-one-out")
    tasks |= {f"3 references: {name}": (engines[name], 3, CORPORA) for name in few}
    runs = run_all(folder, tasks, SETTLING_WRITERS, questioned=10)
    rows = {name: run.rates(run.engine.score(run.measures, {})) for name, run in runs.items()}
    print_table(("", *CORPORA, "Mean"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("table", "points"))
    parser.add_argument("corpora", type=Path)
    arguments = parser.parse_args()
    with threadpool_limits(1):
        {"table": table, "points": points}[arguments.what](arguments.corpora)
