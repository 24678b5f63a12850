"""Hex, the connection game of Piet Hein and John Nash."""

from typing import Annotated

from playtable.rules import LEFT, RIGHT, Board, Cell, Cells, Game, HexGrid, Seat, move


class Hex(Game):
    """Join your two sides of the board with a chain of stones.

    Take turns to place a stone on any empty cell. Red joins the top to the bottom, and Blue joins
    the left to the right. A corner belongs to both its sides. The board cannot fill without a winner.

    Going first is an advantage, so Blue's first move may instead be to **swap**: Red's stone is taken
    off, and a blue one is put on its mirror image across the long diagonal.
    """

    players = 2
    seat_names = ("Red", "Blue")

    def __init__(self, size: Annotated[int, range(2, 27)] = 7, swap_rule: bool = True) -> None:
        self.grid = HexGrid(size, size)
        self.board = Board[Seat](self.grid)
        self.swap_rule = swap_rule
        self._sides = [
            (self.grid.row(0), self.grid.row(-1)),
            (self.grid.edge(LEFT), self.grid.edge(RIGHT)),
        ]

    def empty_cells(self) -> Cells:
        return self.board.empty

    @move(legal=empty_cells)
    def place(self, cell: Cell) -> None:
        self.board[cell] = self.current
        chain = self.chain_from(cell)
        if all(any(stone in side for stone in chain) for side in self._sides[self.current]):
            self.finish(winner=self.current, highlight=chain)

    def chain_from(self, start: Cell) -> set[Cell]:
        chain, frontier = {start}, [start]
        while frontier:
            for cell in frontier.pop().neighbours:
                if cell not in chain and self.board[cell] == self.board[start]:
                    chain.add(cell)
                    frontier.append(cell)
        return chain

    @move(legal=lambda game: game.turn_number == 2, when=lambda game: game.swap_rule)
    def swap(self) -> None:
        (stone,) = self.board.occupied
        self.board[stone] = None
        self.board[self.grid.at(stone.y, stone.x)] = self.current
