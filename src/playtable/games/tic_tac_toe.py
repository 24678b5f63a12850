"""Tic-tac-toe, the traditional game."""

from playtable.rules import Board, Cell, Cells, Game, Grid, Seat, move

LINES = {
    "row": [("a1", "b1", "c1"), ("a2", "b2", "c2"), ("a3", "b3", "c3")],
    "column": [("a1", "a2", "a3"), ("b1", "b2", "b3"), ("c1", "c2", "c3")],
    "diagonal": [("a1", "b2", "c3"), ("a3", "b2", "c1")],
}


class TicTacToe(Game):
    """Take turns to mark a square. Three in a row wins."""

    title = "Tic-tac-toe"
    players = 2
    seat_names = ("X", "O")

    def __init__(self) -> None:
        self.board = Board[Seat](Grid(3, 3, lines=LINES))

    def empty_cells(self) -> Cells:
        return self.board.empty

    @move(legal=empty_cells)
    def place(self, cell: Cell) -> None:
        self.board[cell] = self.current
        if self.board.completes_line(cell):
            self.finish(winner=self.current, highlight=self.board.line_through(cell, length=3))
        elif self.board.is_full():
            self.finish()
