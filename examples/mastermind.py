"""Mastermind, for one: the code is a plain attribute, and bots deduce it from the marks."""

from dataclasses import dataclass
from itertools import product
from typing import Annotated

from playtable.rules import Game, at_least, move


@dataclass(frozen=True)
class Row:
    guess: tuple[int, ...]
    black: int
    white: int


class Mastermind(Game):
    """Find a hidden row of coloured pegs in as few guesses as you can. A colour may come more than once.

    A guess earns a black mark for each peg of the right colour in the right place, and a white one for
    each other peg that would be right somewhere else. You score the rows that you did not need.
    """

    players = 1

    def __init__(
        self,
        pegs: Annotated[int, range(1, 6)] = 4,
        colours: Annotated[int, range(2, 9)] = 6,
        rows: Annotated[int, at_least(1)] = 10,
    ) -> None:
        self.pegs = pegs
        self.colours = range(1, colours + 1)
        self.rows_left = rows
        self.rows: list[Row] = []
        self._code: list[int] = []

    def setup(self) -> None:
        self._code = [self.roll(len(self.colours)) for _ in range(self.pegs)]

    @move(over={"code": lambda game: list(product(game.colours, repeat=game.pegs))})
    def guess(self, code: tuple[int, ...]) -> None:
        black = sum(guessed == hidden for guessed, hidden in zip(code, self._code, strict=True))
        white = sum(min(code.count(colour), self._code.count(colour)) for colour in self.colours) - black
        self.rows.append(Row(code, black, white))
        self.rows_left -= 1
        self.log(f"{black} black, {white} white.")
        if black == self.pegs:
            self.finish(winner=0, scores=[self.rows_left])
        if self.rows_left == 0:
            self.lose(scores=[0])
