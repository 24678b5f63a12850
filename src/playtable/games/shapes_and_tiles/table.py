"""Everything on the table, and the verbs and choices from which effects are made."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from playtable.games.shapes_and_tiles.board import GRID, Board, Mark, Plan, Site
from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.happenings import Received
from playtable.games.shapes_and_tiles.players import Burial, Side
from playtable.games.shapes_and_tiles.shapes import COLOURS, RED, Kind, Shape, opponent
from playtable.games.shapes_and_tiles.tiles.base import Tile
from playtable.rules import Cell, Cells, Game, Seat

if TYPE_CHECKING:
    from playtable.games.shapes_and_tiles.bonuses import Bonus


@dataclass(frozen=True, slots=True)
class ShapeAt:
    """How a player names a shape. It means the first such shape on that tile."""

    position: Cell
    shape: Shape

    @property
    def says(self) -> str:
        return f"{{player}} chooses a {self.shape.words} on tile {self.position}"


def _named(mark: Mark) -> ShapeAt:
    return ShapeAt(mark.site.position, mark.shape)


class Table(Game):
    """The game as tiles, powers and bonuses see it. `source` is the one whose effect is at work."""

    players = 2
    seat_names = COLOURS
    answers = {"shape": ShapeAt, "tile": Cell, "": Burial}  # noqa: RUF012

    def __init__(self) -> None:
        self.board = Board()
        self.sides = [Side() for _ in self.seats]
        self.bonuses: list[Bonus] = []
        """One for each round."""
        self.round = 0
        self.first_player: Seat = RED
        self._earned: list[dict[Card, int]] = [{} for _ in self.seats]

    @property
    def player_order(self) -> tuple[Seat, Seat]:
        return self.first_player, opponent(self.first_player)

    def points_from(self, source: Card, seat: Seat) -> int:
        """All that a tile, power or bonus has given a player so far."""
        return self._earned[seat].get(source, 0)

    # Verbs. Each one resolves all that it sets off, in tile order, before it returns.

    def score(self, source: Card, seat: Seat, points: int) -> None:
        if points != 0:
            self.sides[seat].score += points
            self._earned[seat][source] = self.points_from(source, seat) + points
            self.log(f"{source}: {COLOURS[seat]} {points:+} (now {self.sides[seat].score}).")

    def produce(self, source: Card, seat: Seat, kind: Kind, count: int = 1) -> None:
        """Add new shapes to a bank, one by one."""
        if count > 0:
            self.log(f"{source}: {COLOURS[seat]} produces {kind.counted(count)}.")
        for _ in range(count):
            self.sides[seat].bank[kind] += 1
            if isinstance(source, Tile):
                for here in self.board.sites:
                    here.tile.after_produce(self, here, source)

    def receive(self, source: Card, seat: Seat, kind: Kind, site: Site, count: int = 1) -> None:
        """Put new shapes on a tile, one by one. Without room, nothing happens."""
        for _ in range(count):
            if site.has_room:
                received = site.add(Shape(seat, kind))
                self.log(Received(seat, received.shape, site.tile, source))
                for here in self.board.sites:
                    here.tile.after_receive(self, here, received)
            else:
                self.log(f"{source}: {site} has no room for a {Shape(seat, kind).words}.")

    def burn(self, source: Card, mark: Mark) -> bool:
        """Burn a marked shape, and say whether it was still there to burn."""
        if not mark.is_in_its_slot:
            self.log(f"{source}: the {mark.shape.words} on {mark.site} has gone, so it does not burn.")
            return False
        mark.site.put(mark.slot, None)
        self.log(f"{source}: a {mark.shape.words} burns on {mark.site}.")
        for here in self.board.sites:
            here.tile.after_burn(self, here, mark)
        return True

    def burn_all(self, source: Card, marks: list[Mark]) -> None:
        for mark in marks:
            self.burn(source, mark)

    def move_shape(self, source: Card, mark: Mark, destination: Site) -> None:
        """Move a marked shape, unless it has gone or there is no room. This sets off nothing."""
        if not mark.is_in_its_slot:
            self.log(f"{source}: the {mark.shape.words} on {mark.site} has gone, so it does not move.")
        elif not destination.has_room:
            self.log(f"{source}: {destination} has no room for a {mark.shape.words}.")
        else:
            mark.site.put(mark.slot, None)
            destination.add(mark.shape)
            self.log(f"{source}: a {mark.shape.words} moves from {mark.site} to {destination}.")

    def exchange_tiles(self, source: Card, first: Site, second: Site) -> None:
        self.board.exchange(first, second)
        self.log(f"{source}: {first} goes to {first.position} and {second} to {second.position}.")

    # Choices

    def choose_tile(self, source: Card, seat: Seat, prompt: str, tiles: Cells) -> Site:
        return self.board[self.choose(seat, f"{source}: {prompt}", tiles)]

    def may_choose_tile(self, source: Card, seat: Seat, prompt: str, tiles: Cells) -> Site | None:
        position = self.may_choose(seat, f"{source}: {prompt}", tiles)
        return None if position is None else self.board[position]

    def choose_two_tiles(self, source: Card, seat: Seat) -> tuple[Site, Site]:
        """Any tile and then any other, to exchange."""
        first = self.choose_tile(source, seat, "exchange which tile?", GRID.cells)
        others = GRID.cells.minus(first.position)
        return first, self.choose_tile(source, seat, f"exchange {first} with which tile?", others)

    def may_choose_destination(self, source: Card, mark: Mark, tiles: Cells) -> Site | None:
        """Let a shape's owner pick another of these tiles that has room."""
        others = (tiles & self.board.with_room()).minus(mark.site.position)
        return self.may_choose_tile(source, mark.shape.owner, f"move the new {mark.shape.kind}?", others)

    def choose_shape(self, source: Card, seat: Seat, prompt: str, shapes: Iterable[Mark]) -> Mark:
        marks = list(shapes)
        names = [_named(mark) for mark in marks]
        return marks[names.index(self.choose(seat, f"{source}: {prompt}", names))]

    def may_choose_shape(self, source: Card, seat: Seat, prompt: str, shapes: Iterable[Mark]) -> Mark | None:
        marks = list(shapes)
        names = [_named(mark) for mark in marks]
        name = self.may_choose(seat, f"{source}: {prompt}", names)
        return None if name is None else marks[names.index(name)]

    def choose_plan(self, source: Card, seat: Seat, prompt: str, plans: Iterable[Plan]) -> Plan:
        """Ask for the payment, if these plans have one, and then for the shape."""
        left = list(plans)
        if left[0].paid is not None:
            paying = f"{source}: pay with which shape?"
            self.choose_part(seat, paying, left, lambda plan: _named(plan.paid or plan.mark))
        self.choose_part(seat, f"{source}: {prompt}", left, lambda plan: _named(plan.mark))
        return left[0]

    def choose_destination(self, source: Card, seat: Seat, plan: Plan) -> Site:
        return self.choose_tile(source, seat, f"move the {plan.mark.shape.words} where?", plan.destinations)

    def pay(self, source: Card, plan: Plan) -> None:
        if plan.paid is not None:
            self.burn(source, plan.paid)

    def choose_payment(self, here: Site, seat: Seat) -> Mark:
        """One of the user's shapes here, for the caller to burn once the other choices are made."""
        return self.choose_shape(here.tile, seat, "pay with which shape?", here.payments(seat))
