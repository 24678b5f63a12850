"""Connect Four, by Howard Wexler and Ned Strongin."""

from playtable.rules import UP, Board, Cell, Cells, Game, Grid, Seat, move


class ConnectFour(Game):
    """Drop discs into columns. Four in a row wins."""

    title = "Connect Four"
    players = 2
    seat_names = ("Red", "Yellow")

    def __init__(self, width: int = 7, height: int = 6) -> None:
        self.board = Board[Seat](Grid(width, height))

    def landing_cells(self) -> Cells:
        """The empty cells that have no empty cell under them."""
        empty = self.board.empty
        return empty - empty.shifted(UP)

    @move(legal=landing_cells)
    def drop(self, cell: Cell) -> None:
        self.board[cell] = self.current
        if line := self.board.line_through(cell, length=4):
            self.finish(winner=self.current, highlight=line)
        elif self.board.is_full():
            self.finish()
