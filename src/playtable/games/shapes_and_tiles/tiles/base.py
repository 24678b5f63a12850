"""What a tile can do, and the two usual ways of ruling one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

from playtable.games.shapes_and_tiles.board import Mark, Plan, Site
from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.shapes import BLUE, RED, Kind
from playtable.rules import Seat

if TYPE_CHECKING:
    from playtable.games.shapes_and_tiles.table import Table


class Tile(Card, ABC):
    """A tile's rules. It overrides the effects that it has, and `here` is where it lies in this game."""

    required = ("slots", "to_rule", "ruling")

    slots: int
    to_rule: int
    """The least claim that rules the tile."""
    ruling: ClassVar[str]
    """The test for its ruler, as players see it."""

    @property
    def face(self) -> dict[str, object]:
        return super().face | {"kind": "Tile", "ruler": self.filled_in(self.ruling), "slots": self.slots}

    @abstractmethod
    def claim(self, here: Site, seat: Seat) -> int:
        """What a player needs more of than the opponent, in order to rule."""

    def find_ruler(self, here: Site) -> Seat | None:
        red, blue = self.claim(here, RED), self.claim(here, BLUE)
        if red == blue or max(red, blue) < self.to_rule:
            return None
        return RED if red > blue else BLUE

    def allows(self, kind: Kind) -> bool:
        """Whether this kind may be placed here."""
        return True

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        """Each complete way to make the Use's choices, for a tile whose choices depend on each other."""
        yield from ()

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        """Whether a player meets the Use's condition and can make all its choices."""
        return any(self.plans(game, here, seat))

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        """The Use effect. It asks all its choices before anything happens."""

    def at_start(self, game: Table, here: Site) -> None:
        """The Start effect."""

    def at_end(self, game: Table, here: Site) -> None:
        """The End effect."""

    def final_score(self, here: Site) -> int:
        """The Final effect: the points that the ruler gets."""
        return 0

    def after_place(self, game: Table, here: Site, placed: Mark) -> None:
        """A shape has been placed on some tile."""

    def after_produce(self, game: Table, here: Site, producer: Tile) -> None:
        """Some tile has produced a shape."""

    def after_receive(self, game: Table, here: Site, received: Mark) -> None:
        """A shape has been received on some tile."""

    def after_burn(self, game: Table, here: Site, burned: Mark) -> None:
        """A shape has been burned on some tile."""


class RuledByCount(Tile):
    """A tile ruled by whoever has more shapes on it, and at least `to_rule`."""

    ruling = "Count {to_rule}"

    def claim(self, here: Site, seat: Seat) -> int:
        return here.total(seat)


class RuledByPower(Tile):
    """A tile ruled by whoever has more power on it, and at least `to_rule`."""

    ruling = "Power {to_rule}"

    def claim(self, here: Site, seat: Seat) -> int:
        return here.power(seat)
