"""The table in a browser, laid out for a laptop, an upright tablet or a phone."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.box import POWERS_IN_PLAY
from playtable.games.shapes_and_tiles.game import ShapesAndTiles
from playtable.games.shapes_and_tiles.picture import art
from playtable.games.shapes_and_tiles.picture.controls import action_bar, ending, shortcuts
from playtable.games.shapes_and_tiles.picture.cover import cover
from playtable.games.shapes_and_tiles.picture.moment import Moment
from playtable.games.shapes_and_tiles.picture.panels import bonus_track, player_panel, power_card
from playtable.games.shapes_and_tiles.picture.tiles import full_tile, small_tile
from playtable.games.shapes_and_tiles.shapes import opponent
from playtable.scene import (
    Button,
    Column,
    Dialog,
    Remember,
    Row,
    Scene,
    Select,
    Tiles,
    Viewer,
    Widget,
    drawing,
)


@drawing(ShapesAndTiles, cover=cover)
def draw(game: ShapesAndTiles, viewer: Viewer) -> Scene:
    now = Moment(game, viewer)
    lay_out = _on_a_phone if now.is_small else _upright if viewer.height > viewer.width else _on_a_laptop
    scene = lay_out(now)
    scene.dialog = scene.dialog or ending(now)
    scene.menu = [] if viewer.result is None else [Button("Final scores", Remember({"ending": "open"}))]
    scene.keys = shortcuts(now)
    scene.background = art.FELT
    scene.seat_colours = art.SEAT_COLOURS
    return scene


def _powers(now: Moment) -> list[Widget]:
    return [power_card(now, number) for number in range(1, POWERS_IN_PLAY + 1)]


def _on_a_laptop(now: Moment) -> Scene:
    """The banks share the board's dock, whose edge would clip a shape on its way to a tile."""
    players = [player_panel(now, seat) for seat in now.game.seats]
    side = Column([*players, *_powers(now)], width=254, gap=6)
    tiles = Tiles([full_tile(now, site) for site in now.game.board.sites], gap=9, grow=1)
    board = Row(
        [side, Column([bonus_track(now), tiles], grow=1)], gap=11, pad=(7, 9), align="stretch", grow=1
    )
    return Scene(board, bottom=action_bar(now), fit_width=1080)


def _upright(now: Moment) -> Scene:
    players = Tiles([player_panel(now, seat) for seat in now.game.seats], 2)
    tiles = Tiles([full_tile(now, site) for site in now.game.board.sites], gap=9)
    board = Column([players, bonus_track(now), tiles, Tiles(_powers(now))], pad=9)
    return Scene(board, bottom=action_bar(now), fit_width=800)


def _on_a_phone(now: Moment) -> Scene:
    sites, reading = now.game.board.sites, now.viewer.memory.get("tiles") == "full"
    tiles = Tiles([(full_tile if reading else small_tile)(now, site) for site in sites], 1 if reading else 3)
    switch = Button(
        "Show the board as a grid" if reading else "Show every tile's text",
        Remember({"tiles": "small" if reading else "full"}),
    )
    board = Column([tiles, None if now.viewer.still else switch, *_powers(now)], pad=(3, 6))
    far = Column([player_panel(now, opponent(now.near)), bonus_track(now)], gap=3, pad=(3, 6))
    near = Column([player_panel(now, now.near), action_bar(now)], gap=3, pad=(4, 6), fill=art.SHELF)
    if now.is_sideways:
        beside = Column([far, near], width=400, gap=0, grow=1, justify="space-between", scroll=True)
        return Scene(board, right=beside, dialog=_opened_tile(now))
    return Scene(board, top=far, bottom=near, dialog=_opened_tile(now))


def _opened_tile(now: Moment) -> Dialog | None:
    selection = dict(now.viewer.selection)
    name = selection.pop("tile", None)
    site = next((site for site in now.game.board.sites if str(site) == name), None)
    if site is None:
        return None
    use = now.first_legal(f"use {site.position}")
    parts = [
        full_tile(now, site, animated=False),
        Button(f"Use {site}", use, kind="primary") if use else None,
    ]
    return Dialog(f"Tile {site.position}", parts, close=Select(selection))
