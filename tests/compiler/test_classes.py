"""Classes: inheritance, properties, class attributes, operator methods and classes as values."""

# ruff: noqa: E721

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, digest, rolls


class Unit:
    cost = 1
    reach: ClassVar[tuple[int, ...]] = (1,)

    def __init__(self, health: int) -> None:
        self.health = health

    def attack(self) -> int:
        return 1

    def threat(self, distance: int = 1) -> int:
        return self.attack() * self.health if distance in self.reach else 0

    @property
    def worth(self) -> int:
        return self.cost * 10

    @classmethod
    def recruit(cls, gold: int) -> Self:
        return cls(gold // cls.cost)

    @staticmethod
    def upkeep(count: int) -> int:
        return count // 2


class Archer(Unit):
    cost = 2
    reach = (2, 3)

    def __init__(self, health: int) -> None:
        super().__init__(health - 1)
        self.arrows = 3

    def attack(self) -> int:
        return super().attack() + self.arrows


class Ranger(Archer):
    def attack(self) -> int:
        return super().attack() * 2

    @property
    def worth(self) -> int:
        return super().worth + self.arrows


class Knight(Unit):
    cost = 4

    def __init__(self, health: int) -> None:
        Unit.__init__(self, health + 2)
        self.armour = 0.5


KINDS = (Unit, Archer, Ranger, Knight)


def army(seed: int) -> list[Unit]:
    return [KINDS[face % 4](face) for face in rolls(seed)]


@agrees(SMALL)
def test_objects_are_shared_not_copied(n: int) -> int:
    first, other = Unit(n), Unit(n)
    second = first
    second.health += 5
    return digest([first.health, other.health, first is second, first is other, first == other])


@agrees(SEEDS, range(1, 4))
def test_inherited_methods_call_overrides(seed: int, distance: int) -> int:
    return digest(unit.threat(distance) + unit.threat() for unit in army(seed))


@agrees(SMALL)
def test_super_climbs_one_class_at_a_time(n: int) -> int:
    ranger = Ranger(n)
    ranger.arrows += n
    return digest([ranger.health, ranger.attack(), ranger.worth, Archer.attack(ranger)])


@agrees(SEEDS)
def test_class_attributes_and_properties_follow_the_class(seed: int) -> int:
    return digest(unit.cost + unit.worth + len(unit.reach) + Archer.cost for unit in army(seed))


@agrees(range(4), range(4, 9))
def test_class_methods_get_the_subclass(kind: int, gold: int) -> int:
    unit = KINDS[kind].recruit(gold)
    return digest([unit.health, unit.recruit(20).attack(), unit.upkeep(gold), Unit.upkeep(kind)])


@agrees(SEEDS)
def test_isinstance_narrows(seed: int) -> float:
    total = 0.0
    for unit in army(seed):
        if isinstance(unit, Archer) and unit.health > 1:
            total += unit.arrows
        if not isinstance(unit, Knight):
            continue
        total += unit.armour
    return total


@agrees(range(5))
def test_isinstance_with_several_classes_and_none(i: int) -> int:
    unit = KINDS[i](3) if i < 4 else None
    either = [isinstance(unit, (Ranger, Knight)), isinstance(unit, Archer | Knight)]
    return digest([*either, isinstance(unit, Unit)])


@agrees(range(4), range(4))
def test_classes_as_values(i: int, j: int) -> int:
    unit, kind = KINDS[i](3), KINDS[j]
    return digest([type(unit) is kind, type(unit) == Archer, isinstance(unit, kind), type(unit)(9).health])


@agrees(SEEDS)
def test_classes_as_keys(seed: int) -> int:
    counts: dict[type[Unit], int] = {}
    for unit in army(seed):
        counts[type(unit)] = counts.get(type(unit), 0) + 1
    return digest(kind.cost * 10 + count for kind, count in counts.items())


@agrees(SMALL)
def test_siblings_mix_as_their_base(n: int) -> int:
    leader = Archer(n) if n % 2 else Knight(n)
    return digest(unit.threat() + unit.worth for unit in [leader, Ranger(2), Knight(1)])


@agrees(range(3))
def test_plain_objects_are_found_by_identity(i: int) -> int:
    units = [Unit(1), Unit(1), Unit(1)]
    orders = {unit: place for place, unit in enumerate(units)}
    chosen = units[i]
    units.remove(chosen)
    return digest([orders[chosen], chosen in units, Unit(1) in orders, *(orders[unit] for unit in units)])


class Track:
    __slots__ = ("__position", "moves")

    def __init__(self) -> None:
        self.__position = 0
        self.moves = 0

    @property
    def position(self) -> int:
        return self.__position

    @position.setter
    def position(self, value: int) -> None:
        self.moves += 1
        self.__position = max(0, min(value, 5))


@agrees(SMALL, SMALL)
def test_property_setters_slots_and_private_names(a: int, b: int) -> int:
    track = Track()
    track.position = a
    track.position += b
    return track.position * 10 + track.moves


class Door:
    is_open = False

    def push(self) -> None:
        self.is_open = not self.is_open


@agrees(range(3))
def test_an_instance_attribute_hides_the_class_default(i: int) -> int:
    doors = [Door(), Door(), Door()]
    doors[i].push()
    return digest([Door.is_open, *(door.is_open for door in doors)])


class Goal(ABC):
    @abstractmethod
    def points(self, faces: list[int]) -> int: ...


class Total(Goal):
    def points(self, faces: list[int]) -> int:
        return sum(faces)


class Sixes(Goal):
    def points(self, faces: list[int]) -> int:
        return faces.count(6)


@agrees(SEEDS)
def test_abstract_methods(seed: int) -> int:
    goals: list[Goal] = [Total(), Sixes()]
    return digest(goal.points(rolls(seed)) for goal in goals)


class Purse:
    def __init__(self, coins: int) -> None:
        self.coins = coins

    def __add__(self, other: Purse) -> Purse:
        return Purse(self.coins + other.coins)

    def __isub__(self, other: Purse) -> Self:
        self.coins -= other.coins
        return self

    def __rmul__(self, times: int) -> Purse:
        return Purse(self.coins * times)

    def __neg__(self) -> Purse:
        return Purse(-self.coins)

    def __lt__(self, other: Purse) -> bool:
        return self.coins < other.coins

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Purse) and self.coins == other.coins

    def __bool__(self) -> bool:
        return self.coins > 0

    def __call__(self, price: int) -> int:
        return self.coins // price


@agrees(SMALL, SMALL)
def test_arithmetic_methods(a: int, b: int) -> int:
    purse = first = Purse(a)
    purse -= Purse(1)
    purse += 3 * -Purse(b)
    return digest([purse.coins, first.coins, purse(2)])


@agrees(SMALL, SMALL)
def test_comparison_methods_are_reflected_and_negated(a: int, b: int) -> int:
    x, y = Purse(a), Purse(b)
    ordered = [purse.coins for purse in sorted([x, y, Purse(0)])]
    return digest([x < y, x > y, x == y, x != y, x in [y], not x, (x or y).coins, max(x, y).coins, *ordered])


class Grid:
    def __init__(self) -> None:
        self.marks: dict[tuple[int, int], int] = {}

    def __getitem__(self, place: tuple[int, int]) -> int:
        return self.marks.get(place, 0)

    def __setitem__(self, place: tuple[int, int], mark: int) -> None:
        self.marks[place] = mark

    def __delitem__(self, place: tuple[int, int]) -> None:
        self.marks.pop(place, 0)

    def __contains__(self, place: tuple[int, int]) -> bool:
        return place in self.marks

    def __len__(self) -> int:
        return len(self.marks)

    def __iter__(self) -> Iterator[int]:
        yield from self.marks.values()


@agrees(SEEDS)
def test_container_methods(seed: int) -> int:
    grid = Grid()
    for face in rolls(seed, seed % 6):
        grid[face % 2, face % 3] += face
    del grid[0, 0]
    return digest([*grid, *sorted(grid), sum(grid), len(grid), not grid, (1, 1) in grid, (0, 2) not in grid])


@dataclass(frozen=True)
class Gold:
    nuggets: int

    def worth(self) -> int:
        return self.nuggets


class Trap:
    def __init__(self) -> None:
        self.sprung = 0

    def worth(self) -> int:
        self.sprung += 1
        return -self.sprung


class Relic:
    def worth(self) -> int:
        return 50


RELIC = Relic()


class Cave:
    def __init__(self) -> None:
        self.finds: list[Gold | Trap | Relic] = [Gold(1), Trap()]
        self.last = None

    def find(self, n: int) -> Gold | Trap | Relic:
        if n == 0:
            return RELIC
        return Gold(n) if n % 2 else Trap()

    def run(self, n: int) -> int:
        self.finds.append(self.find(n))
        self.last = Gold(n)
        if n > 2:
            self.last = self.finds[1]
        carried = [Gold(3)]
        carried.append(Trap())
        nuggets = [find.nuggets for find in self.finds if isinstance(find, Gold)]
        tests = [Gold(1) in self.finds, self.finds.count(Gold(3)), self.finds[-1] is RELIC]
        return digest([*nuggets, *tests, *(find.worth() for find in [*self.finds, *carried, self.last])])


def test_classes_with_no_common_base_can_be_mixed():
    assert_agrees(Cave, SMALL)
