"""`playtable serve`: run the online table."""

from __future__ import annotations

import logging
import os
import sys
import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from playtable.cli.commands.app import app
from playtable.cli.components import Encoding, Tab
from playtable.cli.output.terminal import is_conversation, say, warn
from playtable.errors import UsageError

if TYPE_CHECKING:
    from playtable.server.settings import Settings


@app.command(short_help="Play in the browser, with friends or bots.")
def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Bundled names, game.json, rules.py, or a bare sheet. By default, every bundled game.",
            show_default=False,
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default, the first free one from 8000."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in the other devices on your network.")
    ] = "127.0.0.1",
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="An SQLite file, or postgresql://... By default $PLAYTABLE_DATABASE, or your data folder.",
        ),
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that people use, behind a proxy.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="Offer another bot, such as FILE.bot or my_bot.py:MyBot. Repeatable."
        ),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Reload rules and cards on saving; rewind; see every seat.")
    ] = False,
    no_uploads: Annotated[
        bool, typer.Option("--no-uploads", help="Take no JSON games from browsers.")
    ] = False,
    train_seconds: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=86_400, help="How long the hard bot learns your game. 0 turns that off."
        ),
    ] = 300,
    train_uploads: Annotated[
        bool, typer.Option("--train-uploads", help="Let the hard bot learn uploaded games too.")
    ] = False,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the lobby in a browser.")] = False,
    tab: Tab = None,
    encoding: Encoding = None,
) -> None:
    """Run the lobby and its tables. Every game is saved move by move, and resumes after a restart."""
    from playtable.rules.sheets.bare import join_reference
    from playtable.rules.sheets.sheet import is_sheet, origin_of
    from playtable.server.settings import Settings

    if (tab or encoding) and not any(map(is_sheet, games or ())):
        raise UsageError("--tab and --encoding are for a bare sheet. A game gives them in its `Sheet(...)`.")
    settings = Settings(
        games=[
            join_reference(origin_of(each), tab, encoding) if is_sheet(each) else each for each in games or ()
        ],
        host=host,
        port=port,
        database=database,
        public_url=public_url,
        bots=bots or (),
        watch=watch,
        uploads=not no_uploads,
        training_seconds=train_seconds,
        train_uploads=train_uploads,
    )
    _host(settings, may_open=not no_open)


def _host(settings: Settings, may_open: bool) -> None:
    from playtable.server import running
    from playtable.server.addresses import is_loopback
    from playtable.server.storage.database import name_of, url_of

    def announce(url: str) -> None:
        say(f"Playtable is at {url}", "bold")
        if settings.watch:
            say("Save the rules or their cards, and open tables follow.")
        elif settings.public_url is None and is_loopback(settings.host):
            say(
                "Only this computer can reach it. For phones and friends on your network, add: --host 0.0.0.0"
            )
        elif settings.public_url is None:
            say("Anyone on your network can open that address, on a phone too.")
        say(f"Tables are kept in {name_of(url_of(settings.database))}. Ctrl-C stops the server.", "dim")
        sys.stdout.flush()
        if may_open and settings.public_url is None and is_conversation() and _has_display():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

    logging.getLogger().addHandler(_Log())
    logging.getLogger("playtable").setLevel(logging.INFO)
    running.serve(settings, announce)


class _Log(logging.Handler):
    """Shows the server's log in the terminal."""

    def emit(self, record: logging.LogRecord) -> None:
        warn(self.format(record), {logging.INFO: "dim", logging.WARNING: "yellow"}.get(record.levelno, "red"))


def _has_display() -> bool:
    """Return whether there is a screen.

    Without one, `webbrowser` would start a text browser in this terminal.
    """
    if "SSH_CONNECTION" in os.environ:
        return False
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
