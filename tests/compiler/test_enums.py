"""Enum, IntEnum and StrEnum."""

# ruff: noqa: C420

from enum import Enum, IntEnum, StrEnum, auto

from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, digest, rolls


class Suit(Enum):
    CLUBS = auto()
    HEARTS = auto()
    SPADES = auto()

    @property
    def is_red(self) -> bool:
        return self is Suit.HEARTS

    def following(self) -> "Suit":
        return Suit(self.value % len(Suit) + 1)

    @classmethod
    def trumps(cls) -> "Suit":
        return cls.SPADES


class Rank(IntEnum):
    KING = 13
    NONE = 0
    TWO = 2
    PENALTY = -3
    DEUCE = 2


class Good(StrEnum):
    WOOL = "wool"
    BRICK = "brick"
    ORE = auto()


class Heading(Enum):
    NORTH = (0, -1)
    EAST = (1, 0)
    SOUTH = (0, 1)

    def __init__(self, dx, dy):
        self.dx = dx
        self.dy = dy


class Level(Enum):
    GROUND = 0
    ROOF = 5


@agrees(range(3), range(3))
def test_members_compare_by_identity(i: int, j: int) -> int:
    a, b = list(Suit)[i], list(Suit)[j]
    return digest([a is b, a is not b, a == b, a != Suit.CLUBS, a in (Suit.HEARTS, Suit.SPADES)])


@agrees(range(1, 4))
def test_name_and_value(n: int) -> int:
    suit = Suit(n)
    return digest([suit.value, len(suit.name), suit.name == "HEARTS", suit.name < "D"])


@agrees(range(-4, 15), raises=[ValueError])
def test_look_up_by_value(n: int) -> int:
    return len(Rank(n).name)


@agrees(SMALL)
def test_iteration_is_in_definition_order_without_aliases(n: int) -> int:
    ranks = [rank.value for rank in Rank if rank >= n]
    return digest([*ranks, len(Rank), Rank.DEUCE is Rank.TWO, *(suit.value for suit in reversed(Suit))])


@agrees(range(1, 4))
def test_methods_and_properties(n: int) -> int:
    suit = Suit(n).following()
    return digest([suit.value, suit.is_red, suit is Suit.trumps()])


@agrees(range(3))
def test_own_attributes_and_tuple_values(i: int) -> int:
    heading = list(Heading)[i]
    dx, dy = heading.value
    return digest([heading.dx, heading.dy, dx, dy, Heading((dx, dy)) is heading])


@agrees(range(4), SMALL)
def test_int_enums_are_their_values(i: int, n: int) -> int:
    rank = list(Rank)[i]
    return digest([rank + n, n * rank, -rank, rank < n, rank == n, int(rank), list(range(20))[rank]])


@agrees(range(1, 5))
def test_int_enums_sort_by_value(count: int) -> int:
    ranks = list(Rank)[:count]
    return digest([*(rank.value for rank in sorted(ranks)), min(ranks).value, sum(ranks)])


@agrees(range(3))
def test_str_enums_are_their_values(i: int) -> int:
    good = Good(("ore", "wool", "brick")[i])
    return digest([good == "wool", len(good.value), sorted(Good).index(good), good.startswith("b")])


@agrees((0, 5), (0, 2))
def test_a_zero_member_is_false_only_in_an_int_enum(level: int, rank: int) -> int:
    return (1 if Level(level) else 0) + (2 if Rank(rank) else 0)


@agrees(SEEDS)
def test_members_as_keys(seed: int) -> int:
    counts = {suit: 0 for suit in Suit}
    seen = set()
    for face in rolls(seed, 4):
        counts[Suit(face % 3 + 1)] += face
        seen.add(Suit(face % 3 + 1))
    return digest([*counts.values(), len(seen), Suit.CLUBS in seen])


def test_an_optional_member_in_an_attribute():
    class Lift:
        def __init__(self):
            self.level: Level | None = None

        def run(self, n: int) -> int:
            before = self.level.value if self.level else -1
            self.level = (None, Level.GROUND, Level.ROOF)[n % 3]
            return before

    assert_agrees(Lift, range(7))
