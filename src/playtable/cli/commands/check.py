"""`playtable check`: look for mistakes in the rules."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from playtable.cli.commands.app import app
from playtable.cli.commands.options import Engine, Game, Players, Settings, whole_number
from playtable.cli.output.terminal import counted, out, plain, say
from playtable.cli.records import keep_record
from playtable.errors import UsageError
from playtable.shell import shell_words

if TYPE_CHECKING:
    from playtable.playtest.checking import Verdict

_STYLES = {"error": "red", "warning": "yellow", "note": "dim"}


@app.command(short_help="Look for mistakes in a game's rules.")
def check(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", parser=whole_number, help="How many to play. By default, up to 100."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", parser=whole_number, help="Decides all chance.")] = 0,
    max_actions: Annotated[
        int, typer.Option(metavar="N", parser=whole_number, help="Call a game endless at this length.")
    ] = 10_000,
    schema: Annotated[
        bool, typer.Option("--schema", help="Only print what each part of the state is taken to be.")
    ] = False,
    players: Players = None,
    settings: Settings = None,
    engine: Engine = "auto",
) -> None:
    """Load the rules, play them at random, and report what goes wrong. Exit with 1 if there are errors."""
    from playtable.cli.loading import Setup
    from playtable.engine.internals import build_of

    if schema:
        from playtable.rules.schema.outline import outline

        for line in outline(build_of(Setup(players, settings, "interpreted").load(game)).schema):
            say(line)
        return
    verdict = Setup(players, settings, engine, max_actions).check(game, games, seed)
    _show_verdict(game, verdict)
    if not verdict.is_sound:
        raise typer.Exit(1)


def _show_verdict(game: str, verdict: Verdict) -> None:
    for finding in verdict.findings:
        say(finding, _STYLES[finding.severity])
        if finding.record is not None:
            _save(finding.record)
    severities = [finding.severity for finding in verdict.findings]
    counts = [
        counted(severities.count(kind), kind) for kind in ("error", "warning", "note") if kind in severities
    ]
    played = f" in {counted(verdict.games, 'game')}" if verdict.games else ""
    summary = ", ".join(["no errors", *counts] if verdict.is_sound else counts)
    say(f"{game}: {summary}{played}.", "green" if verdict.is_sound else "bold")


def _save(record: dict[str, Any]) -> None:
    try:
        path = keep_record("playtable-check", record)
    except UsageError:
        say("    The game could not be saved.")
    else:
        out.print(plain(f"    To see it: playtable replay {shell_words(path)}"))
