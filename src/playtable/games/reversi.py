"""Reversi, by Lewis Waterman and John Mollett, with the fixed opening of the modern game."""

from typing import Annotated

from playtable.rules import Board, Cell, Cells, Game, Grid, Seat, Turn, draw_board, move, running_score

BLACK, WHITE = 0, 1


class Reversi(Game):
    """Trap rows of your opponent's discs to flip them. The most discs wins."""

    title = "Reversi"
    players = 2
    seat_names = ("Black", "White")

    def __init__(self, size: Annotated[int, range(4, 65, 2)] = 8) -> None:
        self.grid = Grid(size, size, top_down=True)
        self.board = Board[Seat](self.grid)
        self.openings = self.grid.no_cells

    def setup(self) -> None:
        middle = self.grid.width // 2
        self.board[self.grid.at(middle, middle - 1)] = BLACK
        self.board[self.grid.at(middle - 1, middle)] = BLACK
        self.board[self.grid.at(middle - 1, middle - 1)] = WHITE
        self.board[self.grid.at(middle, middle)] = WHITE

    def find_openings(self) -> None:
        """A disc must trap a straight run of the opponent's discs against one of your own."""
        self.openings = self.board.flanking(self.current)

    turn = Turn(on_begin=find_openings)

    def open_cells(self) -> Cells:
        return self.openings

    @move(legal=open_cells)
    def place(self, cell: Cell) -> None:
        trapped = self.board.flanked(cell, self.current)
        self.board.fill(trapped.plus(cell), self.current)

    def must_pass(self) -> bool:
        return not self.openings and bool(self.board.flanking(self.seat_after(self.current)))

    @move(legal=must_pass)
    def pass_(self) -> None:
        """Only when you cannot place a disc and your opponent can."""

    def on_stuck(self) -> None:
        """Neither player can place a disc."""
        self.finish(scores=(self.discs(BLACK), self.discs(WHITE)))

    @running_score
    def discs(self, seat: Seat) -> int:
        return len(self.board.cells_of(seat))

    def describe(self, seat: Seat | None) -> str:
        board = draw_board(self.board, lambda owner: "BW"[owner], highlight=self.openings)
        return f"{board}\nBlack {self.discs(BLACK)}, White {self.discs(WHITE)}"
