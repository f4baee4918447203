"""Fits the strokes network, and the held-out networks that honest figures need. Needs PyTorch.

    python -m training.strokes shipped CORPUS...    resources/strokes.npz, on every writer
    python -m training.strokes writers CORPUS...    three networks, each without a third of them
    python -m training.strokes corpora CORPUS...    one network without each corpus

The last two write to training/held_out/, with the file that `--held-out` takes.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from joblib import Memory

from sigapp.arrays import Arrays
from sigapp.imaging import LIFT_VERSION
from training.strokes_data import GENUINE, TrainingWriter, lesson, read_writers
from training.strokes_network import Learner

ROOT = Path(__file__).parents[1]
_FOLDS = 3
_BALANCE = 0.85  # 0 would draw all writers equally often, and 1 all corpora


def fit(writers: Sequence[TrainingWriter], steps: int) -> Arrays:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    writers = [writer for writer in writers if len(writer.genuine) >= GENUINE and writer.forged]
    sizes = Counter(writer.corpus for writer in writers)
    odds = np.array([sizes[writer.corpus] ** -_BALANCE for writer in writers])

    def draw() -> list[torch.Tensor]:
        writer = writers[random.choice(len(writers), p=odds / odds.sum())]
        return [torch.from_numpy(part) for part in lesson(writer, random)]

    learner = Learner(torch.cat([draw()[0].flatten(0, 1)[::3] for _ in range(60)]))
    layers = [*learner.first.parameters(), *learner.second.parameters()]
    groups = [
        {"params": layers, "weight_decay": 0.05},
        {"params": [learner.log_place_weight], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [2e-3, 5e-3],
        steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for _ in range(steps):
        optimiser.zero_grad()
        learner.loss(*draw()).backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 3.0)
        optimiser.step()
        schedule.step()
    return learner.arrays()


def held_out_groups(kind: str, corpora: Sequence[list[TrainingWriter]]) -> dict[str, list[str]]:
    """The writers that each network must not see."""
    if kind == "corpora":
        return {f"without-{each[0].corpus}": [writer.name for writer in each] for each in corpora}
    groups: dict[str, list[str]] = {f"without-third-{fold + 1}": [] for fold in range(_FOLDS)}
    for corpus in corpora:
        names = [writer.name for writer in corpus]
        np.random.default_rng(0).shuffle(names)
        for fold, group in enumerate(groups.values()):
            group += sorted(names[fold::_FOLDS])
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["shipped", "writers", "corpora"])
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the traced signatures")
    parser.add_argument("--only", nargs="+", help="fit just the networks of these names")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    memory = Memory(options.cache and options.cache / f"lift-{LIFT_VERSION}", verbose=0)
    corpora = [memory.cache(read_writers)(folder) for folder in options.corpora]
    everyone = [writer for corpus in corpora for writer in corpus]
    if options.kind == "shipped":
        np.savez_compressed(ROOT / "resources" / "strokes.npz", **fit(everyone, options.steps))
        return
    folder, groups = ROOT / "training" / "held_out", held_out_groups(options.kind, corpora)
    folder.mkdir(exist_ok=True)
    listed = [{"file": f"{name}.npz", "writers": unseen} for name, unseen in groups.items()]
    (folder / f"{options.kind}.json").write_text(json.dumps({"networks": listed}) + "\n")
    for name in options.only or groups:
        seen = [writer for writer in everyone if writer.name not in groups[name]]
        np.savez_compressed(folder / f"{name}.npz", **fit(seen, options.steps))


if __name__ == "__main__":
    main()
