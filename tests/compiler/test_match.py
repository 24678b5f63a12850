"""`match` and its patterns."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, digest, rolls


class Terrain(Enum):
    FIELD = 0
    WOOD = 1
    HILL = 2
    SEA = 3


class Square(NamedTuple):
    row: int
    column: int


class Order:
    pass


@dataclass
class March(Order):
    to: Square
    speed: int = 1


@dataclass
class Charge(March):
    damage: int = 5


@dataclass
class Build(Order):
    terrain: Terrain


def order_for(n: int) -> Order | None:
    orders = [
        Order(),
        March(Square(0, n)),
        March(Square(n, 1), 2),
        Charge(Square(1, 1)),
        Build(Terrain(n % 4)),
    ]
    return orders[n % 5] if n else None


@agrees(SMALL)
def test_literals_alternatives_and_captures(n: int) -> int:
    match n:
        case 0:
            return 10
        case 1 | -1:
            return 20
        case (2 | 3) as few:
            return few * 100
        case other:
            return other


@agrees(range(4))
def test_enum_members_and_no_match(n: int) -> int:
    cost = -1
    match Terrain(n):
        case Terrain.FIELD:
            cost = 1
        case Terrain.WOOD | Terrain.HILL:
            cost = 2
    return cost


@agrees(range(4), BOTH)
def test_strings_none_and_booleans(n: int, ready: bool) -> int:
    match ("pass", "bid", None, "fold")[n], ready:
        case None, _:
            return 0
        case "pass" | "fold", True:
            return 1
        case name, False:
            return len(name)
        case _:
            return -1


@agrees(SMALL)
def test_the_subject_is_worked_out_once_and_guards_in_order(n: int) -> int:
    trace = Trace()
    match trace.note(n):
        case 0 if trace.note(10) > 99:
            trace.note(1)
        case value if trace.note(value * 2) > 2:
            trace.note(2)
        case _:
            trace.note(value)
    return trace.total


@agrees(range(3), range(3))
def test_tuple_patterns(a: int, b: int) -> int:
    match a, b:
        case 0, 0:
            return -1
        case (0, n) | (n, 0):
            return n
        case x, y if x == y:
            return 50
        case x, y:
            return x * 10 + y


@agrees(SEEDS, range(6))
def test_sequence_patterns(seed: int, count: int) -> int:
    match rolls(seed, count):
        case []:
            return 0
        case [only]:
            return only
        case [1 | 2, *rest]:
            return digest(rest)
        case [first, *_, 6]:
            return -first
        case [_, *middle, last]:
            return digest(middle) + last
    return -99


@agrees(range(25))
def test_class_patterns(n: int) -> int:
    match order_for(n):
        case None:
            return 0
        case Charge(damage=damage):
            return damage
        case March(Square(0, column)):
            return 100 + column
        case March((row, _), speed=2) if row > 5:
            return 200 + row
        case Build(Terrain.SEA | Terrain.HILL as terrain):
            return 300 + terrain.value
        case _:
            return -1


@agrees(range(10))
def test_a_class_pattern_narrows_and_takes_subclasses(n: int) -> int:
    order = order_for(n)
    match order:
        case March():
            return order.to.column + order.speed
        case Build() as build:
            return build.terrain.value * 10
    return -1


@agrees(SMALL)
def test_a_builtin_class_pattern_rules_out_none(n: int) -> int:
    match {0: 0, 1: 5}.get(n):
        case int(points):
            return points + 1
        case _:
            return -1


@agrees(SEEDS)
def test_mapping_patterns(seed: int) -> int:
    match {face: turn for turn, face in enumerate(rolls(seed, 4))}:
        case {1: first, 6: last}:
            return first * 10 + last
        case {2: 0 | 1}:
            return 100
        case _:
            return -1


@agrees(SEEDS)
def test_break_and_continue_inside_match_act_on_the_loop(seed: int) -> int:
    total = 0
    for face in rolls(seed):
        match face:
            case 1:
                break
            case 2 | 3:
                continue
        total += face
    return total
