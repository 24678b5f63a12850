"""Small games that deal factions, roles, tickets and units, with odds that can be worked out by hand."""

import enum
from dataclasses import dataclass

from playtable.rules import Board, Cell, Game, Grid, Hand, Pack, Pile, Seat, move


@dataclass(frozen=True)
class House:
    name: str
    kit: str


HOUSES = [House("Red Fox", "spear"), House("Owl", "book"), House("Hare", "boots"), House("Mole", "spade")]


@dataclass(frozen=True)
class Work:
    name: str


WALL, WELL = Work("Wall"), Work("Well")


class Lord:
    def __init__(self):
        self.house = None
        self.kit = []
        self.works = []


class Feud(Game):
    """Each seat is dealt a house, builds once and rolls. The Fox adds `bonus`, and the Mole loses `crowding`
    for each player past two. Only the first seat may choose what it builds, and the others build a wall."""

    players = range(2, 5)
    answers = ([WALL, WELL],)

    def __init__(self, bonus: int = 0, crowding: int = 0) -> None:
        self.bonus, self.crowding = bonus, crowding
        self.lords = [Lord() for _ in self.seats]
        self.points = [0 for _ in self.seats]

    def setup(self) -> None:
        houses = list(HOUSES)
        self.shuffle(houses)
        for lord, house in zip(self.lords, houses, strict=False):
            lord.house = house
            lord.kit.append(house.kit)

    @move
    def build(self) -> None:
        lord = self.lords[self.current]
        lord.works.append(self.choose(self.current, "Build what?", [WALL] if self.current else [WALL, WELL]))
        self.points[self.current] = self.roll(100) + self.bonus * (lord.house == HOUSES[0])
        self.points[self.current] -= self.crowding * (len(self.seats) - 2) * (lord.house == HOUSES[3])
        if self.turn_number == len(self.seats):
            self.finish(scores=self.points)


class Role(enum.Enum):
    GUARD = 1
    CAPTAIN = 2
    SPY = 3
    THIEF = 4


class Plot(Game):
    """The Spy and the Thief win together five times in six. The roles are a private, shuffled list."""

    players = 5

    def __init__(self) -> None:
        self._roles = [Role.GUARD, Role.GUARD, Role.CAPTAIN, Role.SPY, Role.THIEF]

    def setup(self) -> None:
        self.shuffle(self._roles)

    @move(over={"door": range(2)})
    def watch(self, door: int) -> None:
        is_robbed = self.roll(6) > 1
        winners = [seat for seat in self.seats if (self._roles[seat].value > 2) == is_robbed]
        self.finish(winners=winners, details={"side": "plotters" if is_robbed else "the watch"})


@dataclass(frozen=True)
class Ticket:
    name: str
    points: int


class Journey(Game):
    """Each seat keeps two secret tickets, and whoever has the Coast wins."""

    def __init__(self) -> None:
        pack = Pack(
            self, [Ticket("Coast", 9), *(Ticket(name, 0) for name in ("Dale", "Fell", "Moor", "Tarn"))]
        )
        self.box = Pile(pack)
        self.tickets = [Hand(pack, seat) for seat in self.seats]

    def setup(self) -> None:
        self.box.add_all()
        self.box.shuffle()
        for hand in self.tickets:
            self.box.deal(hand, 2)

    @move(over={"way": range(2)})
    def travel(self, way: int) -> None:
        self.finish(scores=[sum(each.points for each in hand) + self.roll(8) for hand in self.tickets])


@dataclass(frozen=True)
class Kind:
    name: str


@dataclass
class Unit:
    kind: Kind
    owner: Seat


class Ambush(Game):
    """The Archer shoots one of two Pikes, and that is all."""

    def __init__(self) -> None:
        self.army = Board[Unit](Grid(3, 1))
        for cell, (name, owner) in zip(
            self.army.topology.cells, [("Archer", 0), ("Pike", 1), ("Pike", 1)], strict=True
        ):
            self.army[cell] = Unit(Kind(name), owner)

    def shots(self) -> list[tuple[Cell, Cell]]:
        first, *rest = self.army.topology.cells
        return [(first, target) for target in rest]

    @move(legal=shots)
    def shoot(self, start: Cell, target: Cell) -> None:
        self.army[target] = None
        self.finish(winner=self.roll(2) - 1)
