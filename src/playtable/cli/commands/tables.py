"""`playtable tables`: list, export and prune the games that `serve` has stored."""

import datetime
import json
import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.files import to_json, write_under_free_name
from playtable.cli.output.terminal import counted, is_conversation, plain, say, show_table
from playtable.errors import UsageError

if TYPE_CHECKING:
    from playtable.server.storage.archive import Filter
    from playtable.server.storage.queries import Listing

_UNITS = {"h": 3600, "hour": 3600, "d": 86_400, "day": 86_400, "w": 7 * 86_400, "week": 7 * 86_400}

tables = typer.Typer(rich_markup_mode=None)
app.add_typer(tables, name="tables", short_help="List, export or prune stored online games.")


def _age(text: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([a-z]*?)s?", text.strip().lower())
    if found is None or (found[2] or "d") not in _UNITS or re.search(r"\d ?s$", text):
        raise typer.BadParameter(f"{text!r} is not an age. Give days, or a unit, as in 90, 12h or 4w.")
    return float(found[1]) * _UNITS[found[2] or "d"]


Ids = Annotated[
    list[str] | None,
    typer.Argument(metavar="[ID]...", help="Only these tables: ids, their beginnings, or links."),
]
Database = Annotated[str | None, typer.Option(metavar="URL", help="As for `serve`.")]
Game = Annotated[str | None, typer.Option(metavar="NAME", help="Only tables of the game with this name.")]
Status = Annotated[
    str | None, typer.Option(metavar="WORD", help="Only those that are playing, over or stopped.")
]
Age = Annotated[
    float | None,
    typer.Option(metavar="AGE", parser=_age, help="Only those not played for so long: 90d, 12h or 4w."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@tables.callback(invoke_without_command=True)
def _tables(context: typer.Context, database: Database = None, as_json: AsJson = False) -> None:
    """List, export or prune the tables that `playtable serve` has stored. By itself, it lists them."""
    context.obj = database
    if context.invoked_subcommand is None:
        list_tables(context, as_json=as_json)


def _filter(ids: list[str] | None, game: str | None, status: str | None, age: float | None) -> "Filter":
    from playtable.server.storage.archive import Filter

    return Filter(ids or (), game, status, None if age is None else time.time() - age)


def _row_of(table: "Listing") -> dict[str, object]:
    summary = table.summary
    return {
        "id": table.id,
        "game": summary["game"],
        "source": summary["reference"],
        "status": table.status,
        "outcome": summary["outcome"],
        "actions": summary["step"],
        "last_played": datetime.datetime.fromtimestamp(table.updated)
        .astimezone()
        .isoformat(timespec="seconds"),
        "players": [name for name, _, is_open in summary["seats"] if not is_open],
    }


def _show(found: list["Listing"]) -> None:
    rows = []
    for table in found:
        summary, when = table.summary, datetime.datetime.fromtimestamp(table.updated)
        status = summary["outcome"] if summary["outcome"] in ("conceded", "abandoned") else table.status
        players = ", ".join(name for name, _, is_open in summary["seats"] if not is_open)
        cells = (
            table.id[:8],
            summary["game"][:20],
            status,
            summary["step"],
            f"{when:%Y-%m-%d %H:%M}",
            players,
        )
        rows.append([plain(cell) for cell in cells])
    show_table([(["Table", "Game", "Status", "Actions", "Last played", "Players"], rows)])
    say()


@tables.command("list")
def list_tables(
    context: typer.Context,
    ids: Ids = None,
    database: Database = None,
    game: Game = None,
    status: Status = None,
    older_than: Age = None,
    as_json: AsJson = False,
) -> None:
    """List stored tables, the most recently played last."""
    from playtable.server.storage.archive import find

    found = find(database or context.obj, _filter(ids, game, status, older_than))
    if as_json:
        print(json.dumps([_row_of(table) for table in found], indent=2))
        return
    if found:
        _show(found)
    say(f"{counted(len(found), 'table')}.")


@tables.command()
def export(
    context: typer.Context,
    ids: Ids = None,
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where to write a record for each.")] = "tables",
    database: Database = None,
    game: Game = None,
    status: Status = None,
    older_than: Age = None,
) -> None:
    """Write each table as a record for `playtable replay`, with its ratings, notes and chat."""
    from playtable.server.storage.archive import find, records_of

    database, folder = database or context.obj, Path(os.path.expanduser(out))
    found = find(database, _filter(ids, game, status, older_than))
    for record in records_of(database, found):
        about, text = record["table"], to_json(record)
        stem = "-".join(re.findall(r"\w+", f"{about['game'][:40]} {about['id']}"))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A table that is as it was at an earlier export is not written twice.
            if all(file.read_text("utf-8", "replace") != text for file in folder.glob(f"{stem}*.json")):
                write_under_free_name(folder / f"{stem}.json", text)
        except OSError as error:
            raise UsageError(f"Cannot write to the folder {folder}: {error.strerror}.") from None
    say(f"Exported {counted(len(found), 'table')}{f' to {folder}' if found else ''}.")
    if any(table.status == "playing" for table in found):
        say("Some are still being played. Their records hold every secret, so keep them from the players.")


@tables.command()
def prune(
    context: typer.Context,
    ids: Ids = None,
    database: Database = None,
    game: Game = None,
    status: Status = None,
    older_than: Age = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete them without asking.")] = False,
) -> None:
    """Delete tables for good, with their ratings, notes and chat. It lists them and asks first."""
    from playtable.server.storage.archive import delete, find

    if older_than is None and not ids:
        raise UsageError("Say which tables to delete: --older-than 90d, or their ids.")
    database = database or context.obj
    found = find(database, _filter(ids, game, status, older_than))
    if found and not yes:
        _show(found)
        live = sum(table.status == "playing" for table in found)
        what = counted(len(found), "table") + (f", {live:,} of them unfinished" if live else "")
        if not is_conversation():
            return say(f"This would delete {what}. Nothing is deleted without --yes.")
        if not typer.confirm(f"Delete {what}?"):
            return say("Nothing is deleted.")
    say(f"Deleted {counted(delete(database, found), 'table')}.")
