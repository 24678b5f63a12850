"""Object graphs made under CPython: aliases, cycles, and state that lasts between calls."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

import pytest

from playtable.compiler import compile_program
from tests.compiler.harness import LARGEST, SMALLEST, assert_agrees, compiled, digest, load_source, rolls

TURNS = rolls(7, 30)


@dataclass(eq=False)
class Room:
    loot: int
    doors: list[Room] = field(default_factory=list)
    visitor: Burglar | None = None


@dataclass(eq=False)
class Vault(Room):
    lock: int = 2


@dataclass(eq=False)
class Burglar:
    room: Room
    bag: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Card:
    cost: int


JOKER = Card(0)


class Bank:
    def __init__(self):
        self.coins = [10]

    def pay(self, amount: int) -> None:
        self.coins.append(amount)

    def total(self) -> int:
        return sum(self.coins)


def test_entries_share_one_state():
    bank = compiled(Bank(), ["pay", "total"])
    assert bank.pay(5) is None
    assert bank.total() == 15


def test_each_instance_starts_afresh_and_leaves_the_root_alone():
    root = Bank()
    program = compile_program(root, ["pay", "total"], optimise=False)
    first, second = program.instantiate(), program.instantiate()
    first.pay(1)
    second.pay(200)
    assert (first.total(), second.total(), program.instantiate().total()) == (11, 210, 10)
    assert root.coins == [10]


def test_values_of_every_width_are_read_and_kept():
    class Sheet:
        def __init__(self):
            self.ready = True
            self.share = -0.25
            self.done = False
            self.extremes = [SMALLEST, LARGEST]
            self.last: tuple[bool, float, int | None] = (False, 1.5, None)

        def run(self, n: int) -> int:
            before = self.last
            self.ready, self.done = self.done, n > 3
            self.share += n / 2
            self.last = (self.ready, self.share, n)
            return digest([before[0], int(before[1] * 4), before[2] or -1, self.done, *self.extremes])

    assert_agrees(Sheet, TURNS)


def test_one_list_under_several_names():
    class Table:
        def __init__(self):
            self.hands = [[1], [1]]
            self.mine = self.hands[0]
            self.by_name = {"red": self.hands[0], "blue": self.hands[1]}

        def run(self, face: int) -> int:
            self.mine.append(face)
            if face > 4:
                self.mine = self.by_name["blue" if face == 5 else "red"]
            return digest([digest(self.hands[0]), digest(self.hands[1]), self.mine is self.hands[1]])

    assert_agrees(Table, TURNS)


def test_an_attribute_that_is_only_read_sees_changes_through_an_alias():
    class Table:
        def __init__(self):
            self.discards = [0]
            self.shown = (self.discards, 1)

        def run(self, face: int) -> int:
            pile = self.discards
            pile[0] += face
            return self.shown[0][0]

    assert_agrees(Table, TURNS)


def test_a_graph_with_cycles_and_subclasses():
    class House:
        def __init__(self):
            self.rooms = [Room(1), Vault(5), Room(2), Vault(9, lock=4)]
            for place, room in enumerate(self.rooms):
                room.doors += [self.rooms[place - 1], room, self.rooms[(place + 1) % 4]]
            self.burglar = self.rooms[0].visitor = Burglar(self.rooms[0])

        def run(self, face: int) -> int:
            burglar = self.burglar
            burglar.room.visitor = None
            room = burglar.room = burglar.room.doors[face % 3]
            room.visitor = burglar
            if not isinstance(room, Vault) or face > room.lock:
                burglar.bag.append(room.loot)
                room.loot += 1
            return digest([*burglar.bag, *(room.visitor is burglar for room in self.rooms)])

    assert_agrees(House, TURNS)


class Seat:
    def __init__(self, game: Game) -> None:
        self.game = game

    def take(self, amount: int) -> None:
        self.game.pot -= amount


class Game:
    def __init__(self):
        self.pot = 100
        self.seats = [Seat(self), Seat(self)]

    def run(self, face: int) -> int:
        before = self.pot
        self.seats[face % 2].take(face)
        return before * 1000 + self.pot


def test_a_child_changes_the_root_through_a_back_reference():
    assert_agrees(Game, TURNS)


def test_objects_as_keys_of_tables_made_before_play():
    class House:
        def __init__(self):
            self.rooms = [Room(0) for _ in range(7)]
            self.alarms = {room: place for place, room in enumerate(self.rooms) if place % 2}
            self.seen = {self.rooms[2]}
            self.prices = {Card(cost): cost * 2 for cost in range(4)}
            del self.prices[Card(1)]

        def run(self, face: int) -> int:
            room = self.rooms[face]
            known = room in self.seen
            self.seen.add(room)
            self.alarms[room] = self.alarms.get(room, 0) + self.prices.get(Card(face), 1)
            return digest([known, *self.alarms.values()])

    assert_agrees(House, TURNS)


def test_constants_keep_their_identity_inside_the_state():
    class Table:
        def __init__(self):
            self.deck = [Card(0), JOKER, Card(2)]

        def run(self, face: int) -> int:
            self.deck.insert(face % 3, self.deck.pop())
            return digest((card is JOKER) + (card == JOKER) for card in self.deck)

    assert_agrees(Table, TURNS)


def test_attributes_that_start_empty_or_none_are_inferred():
    class Table:
        def __init__(self):
            self.played = []
            self.counts = {}
            self.best = None

        def run(self, face: int) -> int:
            self.played.append(Card(face))
            self.counts[face] = self.counts.get(face, 0) + 1
            if self.best is None or face > self.best.cost:
                self.best = self.played[-1]
            return digest([len(self.played), self.best.cost, *self.counts.values()])

    assert_agrees(Table, TURNS)


def test_init_and_untouched_attributes_may_be_any_python():
    class Table:
        def __init__(self, **options):
            self.options = options
            self.pattern = re.compile(r"\d+")
            self.notes = [1, "two", 3.0, 10**40]
            self.costs = json.loads("[3, 1, 4, 1, 5, 9, 2]")

        def run(self, face: int) -> int:
            return self.costs[face]

        def save(self):
            return json.dumps(self.options)

    assert_agrees(lambda: Table(variant="short"), range(7))


def test_state_outlives_much_garbage():
    class House:
        def __init__(self):
            self.rooms = [Room(0)]
            self.names: dict[Room, int] = {}

        def run(self, turn: int) -> int:
            scrap = [Room(n, [self.rooms[-1]]) for n in range(300)]
            kept = scrap[turn]
            kept.doors.append(kept)
            self.names[kept] = turn
            self.rooms = [*self.rooms[-20:], kept]
            return digest(self.names.get(room.doors[0], -1) + room.loot for room in self.rooms[1:])

    assert_agrees(House, range(200))


def test_state_grows_far_beyond_its_first_size():
    class Ledger:
        def __init__(self):
            self.calls = 0
            self.entries = [0]

        def run(self, count: int) -> int:
            self.calls += 1
            self.entries.extend(range(count))
            return digest([self.calls, len(self.entries), sum(self.entries)])

    assert_agrees(Ledger, (1, 1000, 400_000, 1))


def test_a_long_chain_made_before_play():
    class Corridor:
        def __init__(self):
            self.rooms = [Room(n) for n in range(3000)]
            for place in range(1, 3000):
                self.rooms[place - 1].doors.append(self.rooms[place])
            self.here = self.rooms[0]

        def run(self, steps: int) -> int:
            for _ in range(steps):
                self.here = self.here.doors[0]
            return self.here.loot

    assert_agrees(Corridor, (0, 1, 2990))


@pytest.mark.parametrize("size", [2, 5])
def test_the_same_class_compiles_with_other_options(size):
    class Track:
        def __init__(self):
            self.prizes = tuple(range(size))

        def run(self, steps: int) -> int:
            return self.prizes[steps % size]

    assert_agrees(Track, range(7))


def test_source_from_linecache():
    module = load_source("class Root:\n    def run(self, n: int) -> bool:\n        return n > 1\n")
    assert_agrees(module.Root, range(4))
