"""The nine round bonuses."""

from __future__ import annotations

from abc import ABC, abstractmethod

from playtable.games.shapes_and_tiles.board import GRID
from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.shapes import CIRCLE
from playtable.games.shapes_and_tiles.table import Table
from playtable.rules import Seat


class Bonus(Card, ABC):
    """What each player gets at the end of one round."""

    @property
    def face(self) -> dict[str, object]:
        return super().face | {"kind": "Bonus"}

    @abstractmethod
    def award(self, game: Table, seat: Seat) -> None: ...


class Rows(Bonus):
    """{points:+} per row whose three tiles you rule."""

    points = 10

    def award(self, game: Table, seat: Seat) -> None:
        ruled = game.board.ruled_by(seat)
        game.score(self, seat, self.points * sum(GRID.row(y) <= ruled for y in range(GRID.height)))


class Columns(Bonus):
    """{points:+} per column whose three tiles you rule."""

    points = 10

    def award(self, game: Table, seat: Seat) -> None:
        ruled = game.board.ruled_by(seat)
        game.score(self, seat, self.points * sum(GRID.column(x) <= ruled for x in range(GRID.width)))


class RuledTiles(Bonus):
    """{points:+} per tile you rule."""

    points = 2

    def award(self, game: Table, seat: Seat) -> None:
        game.score(self, seat, self.points * len(game.board.ruled_by(seat)))


class PresencePoints(Bonus):
    """{points:+} per tile where you are present."""

    points = 1

    def award(self, game: Table, seat: Seat) -> None:
        game.score(self, seat, self.points * game.board.presence(seat))


class PeakPoints(Bonus):
    """{points:+} per point of your peak."""

    points = 1

    def award(self, game: Table, seat: Seat) -> None:
        game.score(self, seat, self.points * game.board.peak(seat))


class ChainPoints(Bonus):
    """{points:+} per tile of your chain."""

    points = 3

    def award(self, game: Table, seat: Seat) -> None:
        game.score(self, seat, self.points * game.board.chain(seat))


class PresenceCircles(Bonus):
    """Produce a circle per {per} of your presence."""

    per = 2

    def award(self, game: Table, seat: Seat) -> None:
        game.produce(self, seat, CIRCLE, game.board.presence(seat) // self.per)


class PeakCircles(Bonus):
    """Produce a circle per {per} of your peak."""

    per = 2

    def award(self, game: Table, seat: Seat) -> None:
        game.produce(self, seat, CIRCLE, game.board.peak(seat) // self.per)


class ChainCircles(Bonus):
    """Produce a circle per tile of your chain."""

    def award(self, game: Table, seat: Seat) -> None:
        game.produce(self, seat, CIRCLE, game.board.chain(seat))
