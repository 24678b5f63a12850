"""The position as text for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import Final

from playtable.games.shapes_and_tiles.board import GRID, Site
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.powers import Power
from playtable.games.shapes_and_tiles.shapes import BLUE, COLOURS, RED, Kind, Shape
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import Tile
from playtable.rules import Seat

WIDTH: Final = 79
_TILE_WIDTH: Final = 23
_PANEL_WIDTH: Final = 38
_LEGEND: Final = "C S T: red circle, square, triangle.  c s t: blue.  *: on cooldown."


def describe(game: Table) -> str:
    """The texts come first, so that what changes is next to the prompt."""
    parts = [_texts(game), _bonuses(game), _board(game), _panels(game)]
    return "\n\n".join("\n".join(line.rstrip() for line in part) for part in parts)


def _texts(game: Table) -> Iterator[str]:
    yield "Tiles"
    for site in game.board.sites:
        yield from _entry(f"{site.position} {site} ({ruling_of(site.tile)}). {site.tile.text}")
    yield ""
    yield "Powers"
    for number, grave in enumerate(game.sides[RED].graveyard, 1):
        yield from _entry(f"{number} {grave.power} ({accepted_by(grave.power)}). {grave.power.text}")


def ruling_of(tile: Tile) -> str:
    return tile.filled_in(tile.ruling)


def accepted_by(power: Power) -> str:
    return ", ".join(f"{kind}s" for kind in power.accepts)


def _bonuses(game: Table) -> Iterator[str]:
    yield "Bonuses"
    for number, bonus in enumerate(game.bonuses, 1):
        yield from _entry(f"{number} {bonus}: {bonus.text}", ">" if number == game.round else " ")


def _entry(text: str, margin: str = " ") -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=f"{margin} ", subsequent_indent="    ")


def _board(game: Table) -> Iterator[str]:
    rule = "+" + ("-" * (_TILE_WIDTH + 2) + "+") * GRID.width
    yield f"Round {game.round} of {len(game.bonuses)}"
    yield rule
    for y in range(GRID.height):
        tiles = [_tile(game.board[position]) for position in GRID.row(y)]
        for lines in zip(*tiles, strict=True):
            yield "| " + " | ".join(line.ljust(_TILE_WIDTH) for line in lines) + " |"
        yield rule
    yield _LEGEND


def _tile(site: Site) -> list[str]:
    ruler = "no ruler" if site.ruler is None else f"{COLOURS[site.ruler]} rules"
    return [
        f"{site.position} {site}"[: _TILE_WIDTH - 1] + ("" if site.ready else "*"),
        _slots(site.slots, _TILE_WIDTH),
        f"power {site.power(RED)}:{site.power(BLUE)}".ljust(_TILE_WIDTH - len(ruler)) + ruler,
    ]


def _slots(shapes: Sequence[Shape | None], width: int) -> str:
    letters = ["." if shape is None else _letter(shape) for shape in shapes]
    return (" " if 2 * len(letters) - 1 <= width else "").join(letters)


def _letter(shape: Shape) -> str:
    initial = shape.kind.name[0]
    return initial if shape.owner == RED else initial.lower()


def _panels(game: Table) -> Iterator[str]:
    for red, blue in zip(_panel(game, RED), _panel(game, BLUE), strict=True):
        yield f"{red:{_PANEL_WIDTH}}  {blue}"


def _panel(game: Table, seat: Seat) -> Iterator[str]:
    side, board = game.sides[seat], game.board
    notes = ["first"] if seat == game.first_player else []
    if side.passed:
        notes.append("passed")
    elif seat == game.turn_owner and game.phase == "turns":
        notes.append("to move")
    yield f"{COLOURS[seat].title()}: score {side.score}" + (f" ({', '.join(notes)})" if notes else "")
    yield "  bank  " + "  ".join(f"{side.bank[kind]} {_letter(Shape(seat, kind))}" for kind in Kind)
    yield f"  presence {board.presence(seat)}, peak {board.peak(seat)}, chain {board.chain(seat)}"
    for number, grave in enumerate(side.graveyard, 1):
        yield _grave(number, grave, seat)


def _grave(number: int, grave: Grave, seat: Seat) -> str:
    name = str(grave.power)[:12] + ("" if grave.ready else "*")
    shapes = [None if kind is None else Shape(seat, kind) for kind in grave.slots]
    return f"  {number} {name:7} {_slots(shapes, 20)}"
