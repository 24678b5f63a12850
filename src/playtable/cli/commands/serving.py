"""The command that runs the online table."""

from typing import Annotated

import typer

from playtable.cli.commands.shared import app


@app.command(short_help="Play in the browser, with friends or bots.")
def serve(
    games: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[GAME]...",
            help="Bundled names, game.json, rules.py or rules.py:Class. By default, every bundled game.",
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
        typer.Option(metavar="SPEC", help="Offer another bot, such as my_bot.py:MyBot. Repeat for more."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Reload rules and cards on saving; rewind; see every seat.")
    ] = False,
    no_uploads: Annotated[
        bool, typer.Option("--no-uploads", help="Take no JSON games from browsers.")
    ] = False,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the lobby in a browser.")] = False,
) -> None:
    """Run the lobby and its tables. Every game is saved move by move, and resumes after a restart."""
    from playtable.cli.hosting import host_tables
    from playtable.server.settings import Settings

    settings = Settings(
        games=games or (),
        host=host,
        port=port,
        database=database,
        public_url=public_url,
        bots=bots or (),
        watch=watch,
        uploads=not no_uploads,
    )
    host_tables(settings, may_open=not no_open)
