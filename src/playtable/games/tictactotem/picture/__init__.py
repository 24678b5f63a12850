"""The table in a browser: a totem to turn, flat slices to pick from, and the lines that win."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from playtable.games.tictactotem.game import TicTacTotem
from playtable.games.tictactotem.picture import art, totem
from playtable.games.tictactotem.picture.legend import announcement, legend
from playtable.games.tictactotem.picture.position import Position, ShownLine, notches, position_of
from playtable.games.tictactotem.picture.slices import slices
from playtable.games.tictactotem.picture.window import is_low, is_narrow, pager, window_of
from playtable.rules import Cylinder
from playtable.scene import (
    Button,
    Canvas,
    Column,
    Dial,
    Group,
    Path,
    Rect,
    Remember,
    Row,
    Scene,
    Text,
    Viewer,
    Widget,
    drawing,
)

_NOTCHES_PER_PRESS: Final = 6


def cover() -> Canvas:
    spiral = [(1, depth + 1, depth) for depth in range(3)]
    owners = dict.fromkeys(spiral, 0) | dict.fromkeys([(1, 3, 0), (0, 2, 0), (1, 1, 1), (0, 3, 1)], 1)
    position = Position(Cylinder(2, 5, 4), owners, 10, [ShownLine("clockwise spiral", spiral)])
    picture = Group([totem.Totem(position).shapes(range(4))], 45, 4, scale=0.5)
    return Canvas(320, 200, [Rect(0, 0, 320, 200, fill=art.DUSK), picture])


@drawing(TicTacTotem, cover=cover)
def draw(game: TicTacTotem, viewer: Viewer) -> Scene:
    position = position_of(game, viewer)
    window = window_of(position, viewer)
    left, right = (
        Remember({"turn": notches(viewer) + way * _NOTCHES_PER_PRESS, "turned at": viewer.step})
        for way in (-1, 1)
    )
    # On a phone the totem's cells are too small to tap safely.
    carved = totem.Totem(replace(position, may_play=False) if viewer.compact else position)
    pole = Canvas(
        totem.ACROSS,
        totem.DOWN,
        [carved.shapes(window.pages[2])],
        dial=Dial("turn", 4 if viewer.compact else 10),
        label="The totem. The slices hold the same cells.",
    )
    turners = [None, None] if viewer.still else [_turner("left", "Q", left), _turner("right", "E", right)]
    flat = slices(position, window, 1.35 if viewer.compact else 1)
    pages = None if viewer.still else pager(position, window, viewer)
    scene = Scene(
        Row([]),
        top=announcement(position, viewer),
        background=art.DUSK,
        keys={"q": left, "e": right},
        seat_colours=art.SEAT_COLOURS,
        log_open=False,
    )
    if viewer.compact:
        # The slices are where a move is made, so the totem has only the height that they leave.
        pole.height = max(110, min(330 if pages is None else 200, viewer.height - 430))
        upper = Row([turners[0], pole, turners[1]], justify="center", gap=14)
        scene.board = Column([upper, pages, flat, legend(position, viewer, 2)], pad=(4, 10))
    elif is_low(viewer):
        pole.height, flat.height = 170, 210 if pages is None else 150
        turning = Column([pole, Row(turners, justify="center")], width=130, gap=2, align="center")
        playing = Row([turning, Column([flat, pages], grow=1)])
        scene.board = Column([playing, legend(position, viewer, 3)], pad=(4, 10))
    else:
        pole.grow = flat.grow = 1
        hint = None if viewer.still else Text("Drag to turn", 12, colour=art.CREAM)
        turning = Column([pole, Row([turners[0], hint, turners[1]], justify="center")], grow=5, gap=2)
        picking = Column([flat, pages], grow=6, pad=(14, 0))
        scene.board = Row([turning, picking], align="stretch", pad=(8, 12), grow=1)
        if is_narrow(viewer):
            scene.bottom = Column([legend(position, viewer, 3)], pad=12)
        else:
            scene.right = Column([legend(position, viewer, 1)], width=262, pad=14, grow=1, justify="center")
    return scene


def _turner(way: str, key: str, click: Remember) -> Widget:
    arrow = "M8 8C0 10 1 16 13 16M10 12l4 4-4 4M16 8c8 2 7 6 3 7"
    if way == "left":
        arrow = "M16 8c8 2 7 8-5 8M14 12l-4 4 4 4M8 8c-8 2-7 6-3 7"
    icon = Canvas(24, 24, [Path(f"{arrow}M12 3v6", stroke=art.CREAM, stroke_width=1.9)], width=22)
    return Button([icon], click, label=f"Turn the totem {way}", tip=f"Turn {way} ({key})")
