"""The list of commands, and the window that opens when none is named."""

from collections.abc import Callable
from typing import Annotated

import typer

from sigapp import __version__
from sigapp.cli import (
    accounts,
    cases,
    casework,
    correcting,
    deciding,
    demo,
    enrolling,
    evaluate,
    likeness,
    opinions,
    reporting,
    settings,
    upkeep,
    verifying,
)
from sigapp.cli.common import LibraryOption, say
lazy from sigapp.gui.launch import launch

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

_COMMANDS: tuple[Callable[..., None], ...] = (
    demo.demo,
    enrolling.enroll,
    verifying.verify,
    verifying.batch,
    deciding.queue,
    deciding.decide,
    deciding.accept,
    deciding.decisions,
    deciding.reasons,
    accounts.account,
    likeness.identify,
    likeness.compare,
    verifying.locate,
    upkeep.writers,
    enrolling.references,
    enrolling.sheet,
    cases.cases,
    cases.case,
    cases.exhibit,
    casework.history,
    correcting.correct,
    correcting.void,
    opinions.opinion,
    opinions.review,
    opinions.confirm,
    reporting.report,
    reporting.chart,
    upkeep.rename,
    upkeep.archive,
    upkeep.hold,
    upkeep.erase,
    upkeep.export,
    upkeep.import_,
    upkeep.backup,
    upkeep.restore,
    upkeep.check,
    upkeep.selftest,
    upkeep.log,
    settings.settings,
    evaluate.evaluate,
    evaluate.calibrate,
)
for _command in _COMMANDS:
    app.command(_command.__name__.rstrip("_"))(_command)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    library: LibraryOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Off-line signature verification. With no command, opens the window."""
    if version:
        say(f"sigapp {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        raise typer.Exit(launch(library))
    if library:
        context.default_map = {context.invoked_subcommand: {"library": library}}
