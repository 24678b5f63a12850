"""Checkers, by the rules of English draughts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from playtable.rules import (
    DOWN_LEFT,
    DOWN_RIGHT,
    UP_LEFT,
    UP_RIGHT,
    Board,
    Cell,
    Cells,
    Direction,
    Game,
    Grid,
    Seat,
    at_least,
    draw_board,
    move,
)

Route = tuple[Cell, ...]
"""The square that a piece jumps from, and then each that it lands on."""

BLACK, WHITE = 0, 1
GRID = Grid(8, 8)
DARK_SQUARES = GRID.cells.where(lambda cell: (cell.x + cell.y) % 2 == 0)
FAR_ROW = (GRID.row(7), GRID.row(0))
FORWARD = ((UP_LEFT, UP_RIGHT), (DOWN_LEFT, DOWN_RIGHT))
EVERY_WAY = (DOWN_LEFT, DOWN_RIGHT, UP_LEFT, UP_RIGHT)


@dataclass(frozen=True)
class Piece:
    owner: Seat
    is_king: bool

    @property
    def directions(self) -> tuple[Direction, ...]:
        if self.is_king:
            return EVERY_WAY
        return FORWARD[self.owner]

    def __str__(self) -> str:
        return ("BW" if self.is_king else "bw")[self.owner]


def finished_routes(route: Route, directions: tuple[Direction, ...], prey: Cells, free: Cells) -> list[Route]:
    """Every way to go on jumping until no jump is left. No piece is jumped twice."""
    routes: list[Route] = []
    for direction in directions:
        over = route[-1].step(direction)
        if over is not None and over in prey:
            landing = over.step(direction)
            if landing is not None and landing in free:
                routes += finished_routes((*route, landing), directions, prey.minus(over), free)
    if not routes:
        routes.append(route)
    return routes


def every_route() -> list[Route]:
    """Each route that some position allows: the beginnings of those that a king could take at most."""
    longest = [
        route
        for start in DARK_SQUARES
        for route in finished_routes((start,), EVERY_WAY, GRID.cells, GRID.cells)
    ]
    return sorted({route[:length] for route in longest for length in range(2, len(route) + 1)})


class Checkers(Game):
    """Move diagonally and jump your opponent's pieces. Whoever cannot move loses."""

    title = "Checkers"
    players = 2
    seat_names = ("Black", "White")

    def __init__(self, draw_after: Annotated[int, at_least(1)] = 40) -> None:
        self.board = Board[Piece](GRID)
        self.draw_after = draw_after
        self.quiet_moves = 0  # by both players, since a capture or a man's move

    def setup(self) -> None:
        for row in range(3):
            self.board.fill(GRID.row(row) & DARK_SQUARES, Piece(BLACK, is_king=False))
            self.board.fill(GRID.row(7 - row) & DARK_SQUARES, Piece(WHITE, is_king=False))

    def men(self, seat: Seat) -> Cells:
        return self.board.cells_of(Piece(seat, is_king=False))

    def kings(self, seat: Seat) -> Cells:
        return self.board.cells_of(Piece(seat, is_king=True))

    def jumpers(self, seat: Seat) -> Cells:
        """The pieces that face an opponent's piece with an empty square behind it."""
        men, kings = self.men(seat), self.kings(seat)
        prey = self.board.occupied - men - kings
        found = GRID.no_cells
        for direction in EVERY_WAY:
            movers = men | kings if direction in FORWARD[seat] else kings
            exposed = prey & self.board.empty.shifted(direction.opposite)
            found |= movers & exposed.shifted(direction.opposite)
        return found

    def steps(self, seat: Seat) -> Iterator[tuple[Cell, Cell]]:
        kings = self.kings(seat)
        for start in self.men(seat) | kings:
            for direction in Piece(seat, start in kings).directions:
                end = start.step(direction)
                if end is not None and end in self.board.empty:
                    yield start, end

    def legal_steps(self) -> Iterator[tuple[Cell, Cell]]:
        """A player who can jump must."""
        if not self.jumpers(self.current):
            yield from self.steps(self.current)

    @move(legal=legal_steps, name="move")
    def step(self, start: Cell, end: Cell) -> None:
        self.quiet_moves = self.quiet_moves + 1 if start in self.kings(self.current) else 0
        self.advance(start, end)
        if self.quiet_moves >= 2 * self.draw_after and self.can_move(self.seat_after(self.current)):
            self.finish(details={"reason": f"{self.draw_after} moves each with no capture or man moved"})

    def legal_jumps(self) -> Iterator[Route]:
        """Any jump may be chosen, but it must be played to its end."""
        for start in self.jumpers(self.current):
            men, kings = self.men(self.current), self.kings(self.current)
            prey, free = self.board.occupied - men - kings, self.board.empty.plus(start)
            yield from finished_routes((start,), Piece(self.current, start in kings).directions, prey, free)

    @move(legal=legal_jumps, over={"route": lambda game: every_route()})
    def jump(self, route: Route) -> None:
        for before, after in pairwise(route):
            self.board[GRID.at((before.x + after.x) // 2, (before.y + after.y) // 2)] = None
        self.advance(route[0], route[-1])
        self.quiet_moves = 0

    def advance(self, start: Cell, end: Cell) -> None:
        """A man that ends its move on the far row is crowned."""
        self.board.move(start, end)
        if end in FAR_ROW[self.current]:
            self.board[end] = Piece(self.current, is_king=True)

    def can_move(self, seat: Seat) -> bool:
        return bool(self.jumpers(seat)) or any(True for _ in self.steps(seat))

    def on_stuck(self) -> None:
        self.finish(winner=self.seat_after(self.current))

    def describe(self, seat: Seat | None) -> str:
        return draw_board(self.board, str)
