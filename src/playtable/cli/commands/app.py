"""The application that every command joins."""

from typing import Annotated

import typer

from playtable.cli.output.terminal import say

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def _playtable(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Play, replay and playtest board games whose rules are written in Python or JSON."""
    if version:
        import importlib.metadata

        say(f"playtable {importlib.metadata.version('playtable')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
