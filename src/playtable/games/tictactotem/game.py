"""TicTacTotem: tic-tac-toe on a cylinder."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from playtable.rules import DOWN, Board, Cell, Cells, Cylinder, Game, Seat, at_least, move

Place = tuple[int, int, int]
"""A ring counted outward, a segment round the axis, and a depth counted downward."""


def winning_lines(radius: int, segments: int, depth: int) -> dict[str, Iterable[list[Place]]]:
    rings, around, depths = range(radius), range(segments), range(depth)
    half = segments // 2
    # A path through the axis needs a segment exactly opposite the one that it starts in.
    entries = around if segments % 2 == 0 else range(0)

    def path_through(s: int) -> list[tuple[int, int]]:
        """From the outer ring in to the axis, and out along the opposite segment."""
        return [(r, s) for r in reversed(rings)] + [(r, (s + half) % segments) for r in rings]

    def spirals(turn: int) -> Iterator[list[Place]]:
        return ([(r, (s + turn * d) % segments, d) for d in depths] for r in rings for s in around)

    return {
        "circle": ([(r, s, d) for s in around] for r in rings for d in depths),
        "drop line": ([(r, s, d) for d in depths] for r in rings for s in around),
        "thru line": (
            [(r, s, d) for r, s in path_through(entry)] for entry in entries[:half] for d in depths
        ),
        "diagonal": (
            [(r, s, d) for d, (r, s) in enumerate(path_through(entry), start=top)]
            for entry in entries
            for top in range(depth - 2 * radius + 1)
        ),
        "clockwise spiral": spirals(+1),
        "anticlockwise spiral": spirals(-1),
    }


class TicTacTotem(Game):
    """Claim the cells of a cylinder. A whole circle, drop line, thru line, diagonal or spiral wins.

    X and O take turns to claim any empty cell. Each depth of the totem is a disc of rings, cut into
    segments. The first to own every cell of a line wins, and a full board without one is a draw.

    A circle is one ring at one depth, all the way round. A drop line runs straight from top to bottom. A
    spiral stays in one ring from top to bottom, turning one segment at each depth, clockwise or
    anticlockwise.

    A thru line crosses one depth: in from the outer ring to the axis, and out along the opposite segment. A
    diagonal takes the same path, one depth lower at each cell. A board with an odd number of segments has
    neither, and one with fewer than two depths for each ring has no diagonals.

    With gravity, you pick a column, and your piece falls to its deepest empty cell.
    """

    title = "TicTacTotem"
    players = 2
    seat_names = ("X", "O")

    def __init__(
        self,
        radius: Annotated[int, at_least(1)] = 2,
        segments: Annotated[int, at_least(3)] = 4,
        depth: Annotated[int, at_least(2)] = 4,
        gravity: bool = False,
    ) -> None:
        self.cylinder = Cylinder(radius, segments, depth, lines=winning_lines(radius, segments, depth))
        self.board = Board[Seat](self.cylinder)
        self.gravity = gravity

    def empty_cells(self) -> Cells:
        return self.board.empty

    @move(
        legal=empty_cells,
        when=lambda game: not game.gravity,
        says="{player} takes ring {cell.x}, segment {cell.y}, depth {cell.z}",
    )
    def place(self, cell: Cell) -> None:
        self.claim(cell)

    def open_columns(self) -> Iterator[tuple[int, int]]:
        for top in self.board.empty & self.cylinder.layer(0):
            ring, segment, _ = top.coordinates
            yield ring, segment

    @move(
        legal=open_columns,
        when=lambda game: game.gravity,
        says="{player} drops a piece in ring {ring}, segment {segment}",
        over={
            "ring": lambda game: range(game.cylinder.radius),
            "segment": lambda game: range(game.cylinder.segments),
        },
    )
    def drop(self, ring: int, segment: int) -> None:
        """The piece falls to the deepest empty cell of its column."""
        cell = self.cylinder.at(ring, segment, 0)
        while (below := cell.step(DOWN)) is not None and below in self.board.empty:
            cell = below
        self.claim(cell)

    def claim(self, cell: Cell) -> None:
        self.board[cell] = self.current
        if self.board.completes_line(cell):
            self.finish(winner=self.current, details=self.account(cell), highlight=self.winning_cells(cell))
        elif self.board.is_full():
            self.finish()

    def winning_cells(self, cell: Cell) -> Cells:
        return self.cylinder.select(part for line in self.board.completed_lines(cell) for part in line)

    def account(self, cell: Cell) -> dict[str, object]:
        """Who won, with which move, and every line that it completed."""
        ring, segment, _ = cell.coordinates
        return {
            "player": self.current,
            "move": f"drop {ring} {segment}" if self.gravity else f"place {cell}",
            "lines": [
                {"kind": line.kind, "cells": [list(part.coordinates) for part in line]}
                for line in self.board.completed_lines(cell)
            ],
        }
