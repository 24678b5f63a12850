"""What a step changed, found by comparing what a spectator sees before it and after it."""

from __future__ import annotations

from playtable.rules import Board, Cell, Game
from playtable.rules.events import Event, Location
from playtable.rules.events.english import noun


class Outline:
    def __init__(self, rules: Game) -> None:
        self.places: dict[int, Location] = {}
        self.has_private_values = any(name.startswith("_") and name != "_flow" for name in vars(rules))

    def changes_since(self, earlier: Outline) -> list[Event]:
        return []


def pieces_on(rules: Game, cell: Cell | int, size: int = 0) -> str:
    boards = [board for name, board in vars(rules).items() if isinstance(board, Board) and name[0] != "_"]
    pieces = [board[cell] for board in boards if isinstance(cell, Cell) and board.topology is cell.topology]
    return next(
        (noun(piece) for piece in reversed(pieces) if piece is not None and type(piece) is not int), ""
    )
