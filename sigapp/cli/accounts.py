"""The command for accounts with several signatories."""

from typing import Annotated, Literal

import typer

from sigapp.cli.common import JsonOption, LibraryOption, open_workbench, say, say_json, say_table
lazy from sigapp.library.accounts import Rule

_RuleName = Literal["one", "two", "all"]


def account(
    name: Annotated[str | None, typer.Argument(metavar="[ACCOUNT]")] = None,
    signatories: Annotated[list[str] | None, typer.Argument(metavar="[WRITER]...")] = None,
    rule: Annotated[_RuleName | None, typer.Option(help="How many must sign.")] = None,
    above: Annotated[
        str | None, typer.Option(metavar="AMOUNT", help="Past this, --rule-above holds.")
    ] = None,
    rule_above: Annotated[_RuleName | None, typer.Option()] = None,
    close: Annotated[bool, typer.Option("--close", help="Take no more items on it.")] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the accounts, or show, open, change or close one. What is not given stays."""
    changing = bool(signatories or rule or above is not None or rule_above)
    if (close or changing) and name is None:
        raise typer.BadParameter("name the account")
    with open_workbench(library) as bench:
        if name is not None and close:
            bench.accounts.close(name)
            say(f"Account '{name}' is closed.")
            return
        if name is not None and changing:
            old = bench.accounts.find(name) if signatories else bench.accounts.get(name)
            if above is None:
                above = old.above if old else ""
            kept = old.rule_above if old and above else None
            bench.accounts.save(
                name,
                signatories or (old.writer_ids if old else ()),
                Rule(rule or (old.rule if old else Rule.ONE)),
                above,
                Rule(rule_above) if rule_above else kept,
            )
        found = bench.accounts.all() if name is None else [bench.accounts.get(name)]
    if as_json:
        keys = ("signatories", "rule", "above", "rule_above")
        say_json(
            [{"account": one.name} | {key: getattr(one, key) for key in keys} for one in found]
        )
    else:
        rows = [(one.name, one.wording, ", ".join(one.signatories)) for one in found]
        say_table(("Account", "Must sign", "Signatories"), rows)
