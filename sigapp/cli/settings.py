"""`sigapp settings`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from sigapp.cli.common import LibraryOption, open_workbench, say
from sigapp.library.grades import Scale, grades_of
from sigapp.verdict.scale import MAX_LOG10_LR, Band, odds
lazy from sigapp.library.records import Settings
lazy from sigapp.workbench.laboratory import read_logo


def settings(
    examiner: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name on new examinations.")
    ] = None,
    lower: Annotated[
        float | None,
        typer.Option(min=-MAX_LOG10_LR, max=0, metavar="LOG10", help="The band's lower end."),
    ] = None,
    upper: Annotated[
        float | None,
        typer.Option(min=0, max=MAX_LOG10_LR, metavar="LOG10", help="The band's upper end."),
    ] = None,
    gmm_components: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="0 for the engine's default.")
    ] = None,
    blind: Annotated[
        bool | None, typer.Option(help="In the window, hide results until your opinion is in.")
    ] = None,
    scale: Annotated[Scale | None, typer.Option(help="On which opinions are graded.")] = None,
    review: Annotated[
        bool | None,
        typer.Option(help="Require a second examiner's blind review of each conclusion."),
    ] = None,
    laboratory: Annotated[
        str | None, typer.Option(metavar="NAME", help="Heads each report.")
    ] = None,
    logo: Annotated[
        str | None, typer.Option(metavar="FILE", help="A picture; empty for none.")
    ] = None,
    declaration: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Goes above a report's signatures.")
    ] = None,
    library: LibraryOption = None,
) -> None:
    """Show or change the library's settings."""
    given = {"scale": scale, "review": review, "name": laboratory, "declaration": declaration}
    given["logo"] = logo and read_logo(Path(logo))
    with open_workbench(library) as bench:
        old = bench.settings()
        band = Band(
            old.band.lower if lower is None else lower, old.band.upper if upper is None else upper
        )
        new = Settings(
            examiner=old.examiner if examiner is None else examiner,
            band=band,
            gmm_components=old.gmm_components if gmm_components is None else gmm_components or None,
            blind=old.blind if blind is None else blind,
        )
        bench.save_settings(new)
        changes: dict[str, Any] = {
            name: value for name, value in given.items() if value is not None
        }
        bench.laboratory.save(own := replace(bench.laboratory.get(), **changes))
    say(f"Library: {bench.path}")
    say(f"Examiner: {new.examiner or 'the login name'}")
    ratios = f"between {odds(band.lower)} and {odds(band.upper)}"
    say(f"Inconclusive band: log10 ratios from {band.lower:g} to {band.upper:g} ({ratios})")
    say(f"Components of gmm: {new.gmm_components or 'the default'}")
    say(f"Blind examination: {'on' if new.blind else 'off'}")
    say(f"Scale: {own.scale} ({', '.join(grade.code for grade in grades_of(own.scale))})")
    say(f"Review: {'required' if own.review else 'optional'}")
    say(f"Laboratory: {own.name or 'not named'}, with {'a' if own.logo else 'no'} logo")
    say(f"Declaration: {own.declaration or 'none'}")
