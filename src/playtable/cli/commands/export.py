"""`playtable export`: images for a print shop, or an object for Tabletop Simulator."""

import os
import urllib.parse
from pathlib import Path
from typing import Annotated

import typer

from playtable.cli import components as shared
from playtable.cli.commands.app import app
from playtable.cli.commands.options import Players, Settings
from playtable.cli.output.exported import ExportFolder
from playtable.cli.output.terminal import counted, say
from playtable.errors import UsageError, quoted


@app.command(short_help="Export cards as images, or for Tabletop Simulator.")
def export(
    game: shared.GameOrSheet,
    to: Annotated[str, typer.Option("--to", metavar="tts|png", help="A saved object, or an image a face.")],
    out: Annotated[str, typer.Option("--out", metavar="FOLDER", help="Where to write.")],
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="For tts: where you will host the folder's images.")
    ] = None,
    shop: Annotated[
        str, typer.Option(metavar="NAME", help="For png, whose bleed: tgc (The Game Crafter), mpc or none.")
    ] = "tgc",
    size: shared.CardSize = None,
    players: Players = None,
    settings: Settings = None,
    tab: shared.Tab = None,
    encoding: shared.Encoding = None,
) -> None:
    """Write a Tabletop Simulator saved object with its images, or a PNG of each face at 300 dpi."""
    from playtable.printing.export import SHOPS, png_files, tts_files

    to, shop = shared.one_of(to, ("tts", "png"), "--to"), shared.one_of(shop, SHOPS, "--shop")
    if base_url is not None and (to != "tts" or not base_url.lower().startswith(("http://", "https://"))):
        raise UsageError(
            f"--base-url goes with --to tts, and begins with https://. It was {quoted(base_url)}."
        )
    folder = ExportFolder(Path(os.path.expanduser(out)), to)
    found = shared.find_components(game, players, settings, tab, encoding)
    if not (found.decks or found.tokens or found.boards or found.spaces):
        raise UsageError(f"{game} has no cards, tokens or boards to export.")

    def address_of(name: str) -> str:
        if base_url is None:
            return "file:///" + (folder.path.resolve() / name).as_posix().removeprefix("/")
        return f"{base_url.rstrip('/')}/{urllib.parse.quote(name)}"

    cut = shared.size_named(size)
    names = folder.write(tts_files(found, cut, address_of) if to == "tts" else png_files(found, cut, shop))
    say(f"Wrote {counted(len(names) - 1, 'image')} and {names[-1]} in {folder.path}.")
    if to == "tts":
        say(f"Copy {names[-1]} and {names[-2]} to Saves/Saved Objects in Tabletop Simulator's folder.")
        local = "Other players cannot see images on this computer: host them, and give --base-url."
        say(local if base_url is None else f"Upload the other images to {base_url}")
