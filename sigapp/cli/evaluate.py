"""`sigapp evaluate` and `sigapp calibrate`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from sigapp.cli.common import (
    JsonOption,
    LibraryOption,
    OverwriteOption,
    open_workbench,
    progress_bar,
    say,
    say_json,
)
from sigapp.engines import DEFAULT_ENGINE, ENGINES
from sigapp.evaluation.modes import Draw, Fitting
from sigapp.progress import Progress
lazy from sigapp.cli.figures import say_calibration, say_evaluation
lazy from sigapp.engines import get_engine
lazy from sigapp.evaluation import calibrating, evaluating
lazy from sigapp.evaluation.corpus import read_corpora
lazy from sigapp.evaluation.held_out import read_held_out
lazy from sigapp.evaluation.protocol import COUNTS, Protocol, cases_of
lazy from sigapp.evaluation.scoring import Study
lazy from sigapp.evaluation.trial_store import TrialFolder
lazy from sigapp.library.files import write_file
lazy from sigapp.workbench import library_path
lazy from sigapp.workbench.evaluating import (
    calibration_file,
    make_folder,
    prepare_folder,
    save_evaluations,
    summary,
)
lazy from sigapp.workbench.loader import engine_for

_CORPUS_HELP = "Folders of WRITER/genuine and WRITER/forged, or CEDAR, BHSig260 or SigComp."
_ALL, _STANDARD = "all", "standard"

EnginesOption = Annotated[
    str,
    typer.Option("--engine", metavar="E,...", help=f"{', '.join(ENGINES)}, or {_ALL}."),
]
ProtocolOption = Annotated[
    Draw | None,
    typer.Option(help="Default: casework where a corpus has sittings, and otherwise standard."),
]
SeedOption = Annotated[int, typer.Option(min=0, metavar="N", help="Decides every random draw.")]
WritersOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Use only the first N of each corpus.")
]
QuestionedOption = Annotated[
    int | None,
    typer.Option(min=2, metavar="N", help="Question at most N of each kind for a writer."),
]
TrialsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep the comparisons here, and reuse those already made."),
]
HeldOutOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Networks for strokes that never saw the writers listed."),
]


def evaluate(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help=_CORPUS_HELP)],
    engine: EnginesOption = DEFAULT_ENGINE,
    references: Annotated[
        str,
        typer.Option(
            metavar="N,...", help="Standard is 12, or fewer if most writers have too few."
        ),
    ] = _STANDARD,
    fit: Annotated[
        Fitting,
        typer.Option(help="Apply the calibration in force, or fit on other writers or corpora."),
    ] = Fitting.IN_FORCE,
    output: Annotated[
        Path, typer.Option(metavar="DIR", help="For the JSON, scores and plots.")
    ] = Path("sigapp-evaluation"),
    per_writer: Annotated[bool, typer.Option("--per-writer", help="Print every writer.")] = False,
    as_json: JsonOption = False,
    protocol: ProtocolOption = None,
    seed: SeedOption = 0,
    writers: WritersOption = None,
    questioned: QuestionedOption = None,
    trials: TrialsOption = None,
    held_out: HeldOutOption = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Measure error rates on labelled signatures, and plot them."""
    names, counts = _engine_names(engine), _counts(references)
    with open_workbench(library) as bench:
        engines = [engine_for(name, bench.settings()) for name in names]
        calibrations, band = bench.calibrations(), bench.settings().band
    with progress_bar() as progress:
        study = _study(corpora, protocol, seed, writers, questioned, trials, held_out, progress)
        prepare_folder(output, library=bench.path, overwrite=overwrite)
        evaluations = evaluating.evaluate(
            study,
            engines,
            counts,
            mode=fit,
            calibrations=calibrations,
            band=band,
            progress=progress,
        )
    save_evaluations(evaluations, study.protocol, output)
    if as_json:
        say_json([summary(evaluation, study.protocol) for evaluation in evaluations])
        return
    for evaluation in evaluations:
        say_evaluation(evaluation, every_writer=per_writer)
    say(f"The figures, scores and plots are in {output}.")


def calibrate(
    corpora: Annotated[
        list[Path] | None, typer.Argument(metavar="CORPUS...", help=_CORPUS_HELP)
    ] = None,
    engine: EnginesOption = _ALL,
    false_accepts: Annotated[
        str | None,
        typer.Option(
            metavar="RATE",
            help="Select at this rate, such as 0.5% or 0.005, not at the equal error rate.",
        ),
    ] = None,
    references: Annotated[
        str | None, typer.Option(metavar="N,...", help="Default: 1,2,3,5,8,12.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write ENGINE.json here, not to the library.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Return to the shipped calibration.")
    ] = False,
    protocol: ProtocolOption = None,
    seed: SeedOption = 0,
    writers: WritersOption = None,
    questioned: QuestionedOption = None,
    trials: TrialsOption = None,
    held_out: HeldOutOption = None,
    overwrite: OverwriteOption = False,
    library: LibraryOption = None,
) -> None:
    """Fit thresholds and likelihood ratios to your own writers, and use them from now on."""
    names, rate = _engine_names(engine), _rate(false_accepts)
    counts = _counts(references or _STANDARD)
    if remove == bool(corpora) or (remove and output):
        raise typer.BadParameter("give the corpora to fit on, or --remove on its own")
    if not corpora:
        _remove(names, library)
        return
    if output:
        engines = [get_engine(name) for name in names]
        files = {
            name: calibration_file(output, name, library=library_path(library), overwrite=overwrite)
            for name in names
        }
    else:
        with open_workbench(library) as bench:
            engines = [engine_for(name, bench.settings()) for name in names]
    with progress_bar() as progress:
        study = _study(corpora, protocol, seed, writers, questioned, trials, held_out, progress)
        numbers = [n for count in counts for n in (COUNTS if count is None else [count])]
        fits = calibrating.calibrate(study, engines, numbers, false_accepts=rate, progress=progress)
    for fitted in fits:
        calibration = fitted.calibration
        say_calibration(fitted)
        if output:
            path = files[calibration.engine]
            write_file(path, calibration.to_json().encode())
            say(f"Wrote {path}.\n")
        else:
            with open_workbench(library) as bench:
                bench.adopt_calibration(calibration)
            say("The library uses it from now on; `sigapp calibrate --remove` undoes that.\n")


def _remove(engines: Sequence[str], library: Path | None) -> None:
    with open_workbench(library) as bench:
        own = [engine for engine in engines if bench.remove_calibration(engine)]
    removed = f"Removed the library's calibration of {', '.join(own)}"
    say(f"{removed if own else 'There was nothing to remove'}; the shipped one is in force.")


def _study(
    folders: Sequence[Path],
    protocol: Draw | None,
    seed: int,
    writers: int | None,
    questioned: int | None,
    trials: Path | None,
    held_out: Path | None,
    progress: Progress,
) -> Study:
    if trials:
        make_folder(trials)
    return Study(
        cases_of(read_corpora(folders, writers, progress), protocol),
        Protocol(seed, questioned),
        read_held_out(held_out) if held_out else (),
        TrialFolder(trials) if trials else {},
    )


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(item.strip() for item in text.split(",")))


def _engine_names(text: str) -> list[str]:
    names = list(ENGINES) if text == _ALL else _items(text)
    if not set(names) <= set(ENGINES):
        raise typer.BadParameter(f"choose from {', '.join(ENGINES)}, {_ALL}", param_hint="--engine")
    return names


def _counts(text: str) -> list[int | None]:
    items = _items(text)
    if not all(item == _STANDARD or (item.isdecimal() and int(item) > 0) for item in items):
        raise typer.BadParameter("give numbers from 1, such as 3,5,12", param_hint="--references")
    return [None if item == _STANDARD else int(item) for item in items]


def _rate(text: str | None) -> float | None:
    if text is None:
        return None
    try:
        rate = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        rate = 0.0
    if not 0 < rate < 0.5:
        advice = "give a rate above 0 and under 50%, such as 0.5% or 0.005"
        raise typer.BadParameter(advice, param_hint="--false-accepts")
    return rate
