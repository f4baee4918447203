"""Fits and measures `identify` and `compare`: python -m tests.benchmarks.likeness $DATA [--fit]

Every writer of the corpora is enrolled from five references, in one library with `signers`. Three
further signatures of each are searched for; in `svc` and `utsig` they are from another sitting.
Leaving the writer out of the candidates makes each a stranger's too. A signature is scored by the
network that never saw its writer, and judged by thresholds fitted on the other half of the writers.
"""

import argparse
import json
import random
from dataclasses import asdict
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.optimize import minimize

from sigapp import InputError
from sigapp.engines import get_engine
from sigapp.imaging.document import files_in, open_document
from sigapp.imaging.reading import read_signature
from sigapp.progress import in_parallel
from sigapp.verdict.calibration import pipeline_of
from sigapp.writer import comparing, identifying
from sigapp.writer.thresholds import FILE, Thresholds
from tests.benchmarks.unseen import enroll_unseen

REFERENCES, QUESTIONED, IN_A_SET = 5, 3, 6
FIRST_SITTING = {"svc": 10, "utsig": 9}
FALSE_MATCHES = 0.005  # aimed at, so that other writers stay under 1%


def read(source):
    try:
        document = open_document(source)
        return read_signature(document, box=document.page(1).box)
    except InputError:
        return None


def read_people(data):
    """The references and the questioned signatures, by corpus and writer."""
    folders = {f.parts[-3:-1]: f for f in sorted(data.glob("corpora/*/*/genuine"))}
    folders |= {f.parts[-2:]: f for f in sorted(data.glob("signers/*/"))}

    def draw(key):
        files, chance = files_in([folders[key]]), random.Random(str(key))
        if not (first := FIRST_SITTING.get(key[0])):
            chance.shuffle(files)
            first = REFERENCES
        drawn = (files[:first], REFERENCES), (files[first:], QUESTIONED)
        picked = (chance.sample(some, min(count, len(some))) for some, count in drawn)
        return [list(filter(None, map(read, some))) for some in picked]

    people = zip(folders, in_parallel(draw, list(folders)), strict=True)
    return {key: pair for key, pair in people if len(pair[0]) > 1 and pair[1]}


def search_trials(people):
    """Each trial's corpus, half, candidates' measures, and which candidate is the writer."""
    own = {key: enroll_unseen(*key, references) for key, (references, _) in people.items()}
    shapes = {key: identifying.shapes_of(writer) for key, writer in own.items()}
    trials = []
    for engine in dict.fromkeys(writer.engine for writer in own.values()):
        theirs = [key for key, writer in own.items() if writer.engine is engine]
        enrolled = cache(lambda key, like=theirs[0]: enroll_unseen(*like, people[key][0]))
        for place, key in enumerate(theirs):
            for signature in people[key][1]:
                size = identifying.SHORTLIST + 1
                found = identifying.search(signature, shapes, enrolled, shortlist=size).candidates
                found.sort(key=lambda one: -one.measures[0])
                measures = np.array([one.measures for one in found])
                trials.append((key[0], place % 2, measures, [one.name == key for one in found]))
    return map(np.array, zip(*trials, strict=True)), own


def pair_trials(people, own):
    """Five signatures each of six writers, for each corpus and network, and their measures."""
    peers, sets = {}, []
    for key in people:
        peers.setdefault((key[0], own[key].engine), []).append(key)
    for (corpus, engine), keys in peers.items():
        if len(some := keys[:IN_A_SET]) == IN_A_SET:
            chosen = [people[key][0][:3] + people[key][1][:2] for key in some]
            inks = [signature.ink for theirs in chosen for signature in theirs]
            writers = np.repeat(range(IN_A_SET), list(map(len, chosen)))
            sets.append((corpus, comparing.pair_measures(inks, engine), writers, inks))
    return sets


def logistic(measures, truth):
    def cost(weights):
        margins = np.where(truth, -1, 1) * (measures @ weights)
        return np.logaddexp(0, margins).sum() + 1e-3 * weights @ weights

    return minimize(cost, np.zeros(measures.shape[-1])).x.round(3)


def leads(measures, right, weights, rival):
    """Whether the writer is first, the first's lead, and that lead without the writer."""
    scores = measures @ weights
    among, strangers = scores[:, :-1], np.where(right, -np.inf, scores)
    first = right[np.arange(len(right)), among.argmax(axis=1)]
    ordered = (-np.sort(-each, axis=1) for each in (among, strangers))
    return first, *(np.array([identifying.lead_of(row, rival) for row in each]) for each in ordered)


def fit_search(measures, right):
    weights = logistic(measures.reshape(-1, measures.shape[-1]), right.ravel())
    second = np.sort(np.where(right, -np.inf, measures @ weights), axis=1)[:, -2]
    rival = np.quantile(second, 0.75)
    margin = np.quantile(leads(measures, right, weights, rival)[2], 1 - FALSE_MATCHES)
    return weights.tolist(), round(float(margin), 3), round(float(rival), 3)


def rightly_paired(one_set, weights):
    _, measures, writers, _ = one_set
    labels = np.zeros(len(writers), int)
    for label, group in enumerate(comparing.grouped(measures @ weights)):
        labels[group] = label
    agree = (labels[:, None] == labels) == (writers[:, None] == writers)
    return agree[np.triu_indices(len(writers), 1)].mean()


def fit_pairs(sets):
    pairs = [
        (m[p], w[p[0]] == w[p[1]]) for _, m, w, _ in sets for p in combinations(range(len(w)), 2)
    ]
    return logistic(*map(np.array, zip(*pairs, strict=True))).tolist()


def pasted(ink, chance):
    """At another size and angle, as a scan of a scan."""
    image = Image.fromarray(~ink.density)
    scale = chance.uniform(0.7, 1.2)
    image = image.resize([round(side * scale) for side in image.size], Image.LANCZOS)
    page = Image.new("L", (image.width + 80, image.height + 80), 255)
    page.paste(image, (40, 40))
    return read(page.rotate(chance.uniform(-12, 12), Image.BICUBIC, expand=True, fillcolor=255))


def report_copies(sets):
    chance, found, tried, false, pairs = random.Random(0), 0, 0, 0, 0
    for corpus, _, _, inks in sets:
        if corpus != "signers":  # some of whose files are photocopies of one letter
            made = [(n, pasted(inks[n], chance)) for n in chance.sample(range(len(inks)), 3)]
            copies = comparing.find_copies([*inks, *(copy.ink for _, copy in made)])
            found += sum((n, len(inks) + at) in copies for at, (n, _) in enumerate(made))
            false += sum(other < len(inks) for _, other in copies)
            tried, pairs = tried + len(made), pairs + len(inks) * (len(inks) - 1) // 2
    print(
        f"Pasted copies found: {found} of {tried}. Other pairs called copies: {false} of {pairs:,}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help=f"write {FILE.name}")
    options = parser.parse_args()
    people = read_people(options.data)
    (corpora, halves, measures, right), own = search_trials(people)
    fitted, outcomes = corpora != "signers", np.zeros((len(corpora), 3))
    for half in (halves == 0, halves == 1):
        weights, margin, rival = fit_search(measures[fitted & ~half], right[fitted & ~half])
        first, lead, strangers = leads(measures[half], right[half], weights, rival)
        outcomes[half] = np.column_stack([first, first & (lead > margin), strangers > margin])
    sets = pair_trials(people, own)
    of_corpora = [one for one in sets if one[0] != "signers"]
    fits = [fit_pairs([s for s in sets[1 - half :: 2] if s[0] != "signers"]) for half in (0, 1)]
    paired = np.array([rightly_paired(one, fits[n % 2]) for n, one in enumerate(sets)])
    print(f"{len(people)} writers, {len(corpora):,} searches, {len(sets)} sets. In percent:")
    print(f"{'':12}{'first':>8}{'match':>8}{'stranger':>10}{'pairs':>8}")
    for name in (*dict.fromkeys(corpora), "corpora"):
        wanted = [
            one for one in set(corpora) if one == name or (name == "corpora" and one != "signers")
        ]
        first, match, false = 100 * outcomes[np.isin(corpora, wanted)].mean(axis=0)
        pairs = 100 * paired[np.isin([one[0] for one in sets], wanted)].mean()
        print(f"{name:12}{first:8.1f}{match:8.1f}{false:10.1f}{pairs:8.1f}")
    report_copies(sets)
    if options.fit:
        search = fit_search(measures[fitted], right[fitted])
        thresholds = Thresholds(pipeline_of(get_engine("strokes")), *search, fit_pairs(of_corpora))
        FILE.write_text(json.dumps(asdict(thresholds), indent=1) + "\n")


if __name__ == "__main__":
    main()
