"""Fits the strokes networks, and the held-out ones that honest figures need. Needs PyTorch.

    python -m training.strokes shipped CORPUS...    resources/strokes.onnx, on every writer
    python -m training.strokes writers CORPUS...    three networks, each without a third of them
    python -m training.strokes corpora CORPUS...    one network without each corpus

The last two write to training/held_out/, with the file that `--held-out` takes. The corpora are
those of `training.corpora`.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from joblib import Memory

from sigapp.engines.strokes.differences import JUDGED_SIZE
from sigapp.engines.strokes.network import judge_beside
from sigapp.engines.strokes.retinas import VIEW_SIZE
from sigapp.imaging import LIFT_VERSION
from training.convolutional import export
from training.strokes_data import Lesson, TrainingWriter, lesson, read_writers
from training.strokes_network import Learner

ROOT = Path(__file__).parents[1]
_FOLDS = 3
_BALANCE = 0.85  # 0 would draw all writers equally often, and 1 all corpora
_SITTINGS_WEIGHT = 2.0
_FEWEST_GENUINE = 10


def fit(writers: Sequence[TrainingWriter], steps: int, path: Path) -> None:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    writers = [each for each in writers if len(each.genuine) >= _FEWEST_GENUINE and each.forged]
    sizes = Counter(writer.corpus for writer in writers)
    odds = np.array([sizes[writer.corpus] ** -_BALANCE for writer in writers])
    odds[[writer.sittings.any() for writer in writers]] *= _SITTINGS_WEIGHT

    def draw() -> Lesson:
        return lesson(writers[random.choice(len(writers), p=odds / odds.sum())], writers, random)

    sample = np.concatenate([draw().views.reshape(-1, VIEW_SIZE)[::3] for _ in range(60)])
    learner = Learner(torch.from_numpy(sample))
    optimiser = torch.optim.AdamW(learner.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2e-3, steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    for _ in range(steps):
        optimiser.zero_grad()
        learner.losses(draw()).sum().backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 3.0)
        optimiser.step()
        schedule.step()
    learner.eye.fold()
    export(learner.eye, path, (0,), views=(5, VIEW_SIZE))
    export(learner.judge, judge_beside(path), (0,), shown=(5, JUDGED_SIZE))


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
    parser.add_argument("--steps", type=int, default=7500)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--cache", type=Path, help="a folder that keeps the traced signatures")
    parser.add_argument("--only", nargs="+", help="fit just the networks of these names")
    options = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    memory = Memory(options.cache and options.cache / f"lift-{LIFT_VERSION}", verbose=0)
    corpora = [memory.cache(read_writers)(folder, options.fonts) for folder in options.corpora]
    everyone = [writer for corpus in corpora for writer in corpus]
    if options.kind == "shipped":
        fit(everyone, options.steps, ROOT / "resources" / "strokes.onnx")
        return
    folder, groups = ROOT / "training" / "held_out", held_out_groups(options.kind, corpora)
    folder.mkdir(exist_ok=True)
    listed = [{"file": f"{name}.onnx", "writers": unseen} for name, unseen in groups.items()]
    (folder / f"{options.kind}.json").write_text(json.dumps({"networks": listed}) + "\n")
    for name in options.only or groups:
        seen = [writer for writer in everyone if writer.name not in groups[name]]
        fit(seen, options.steps, folder / f"{name}.onnx")


if __name__ == "__main__":
    main()
