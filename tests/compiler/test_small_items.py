"""Items that are held in few bytes, searched by vector, sorted by rank and found by tag."""

from dataclasses import dataclass, field, replace
from enum import Enum

import pytest

from playtable.compiler.types import Array
from tests.compiler.harness import LARGEST, SEEDS, SMALLEST, agrees, assert_agrees, digest, rolls
from tests.compiler.passes.reading import translated


class Kind(Enum):
    PAWN = "p"
    KING = "k"


@dataclass(frozen=True)
class Piece:
    side: int
    kind: Kind


class Squares:
    def __init__(self, first=0):
        self.squares = [None] * 37 + [Piece(first, Kind.PAWN), Piece(1, Kind.KING), None]

    def side_after(self, side: int, at: int) -> int:
        return 1 - side

    def run(self, at: int) -> int:
        piece = self.squares[37 + at % 2]
        self.squares[at] = Piece(self.side_after(piece.side, at), piece.kind)
        found = self.squares.index(Piece(at % 2, Kind.KING), at % 3)
        return digest([found, self.squares.index(None), *(each.side for each in self.squares if each)])


class Counting(Squares):
    def side_after(self, side: int, at: int) -> int:
        return side + 60 * (at & 63)


class Given(Squares):
    def side_after(self, side: int, at: int) -> int:
        return at * 1000


@pytest.mark.parametrize(
    ("root", "size"),
    [(Squares, 4), (lambda: Squares(-300), 4), (lambda: Squares(1 << 20), 8), (Counting, 16), (Given, 16)],
)
def test_an_item_takes_only_the_bytes_that_its_numbers_need(root, size):
    layout = translated(root()).module.layout
    assert [
        layout.item_packing(of.item).size
        for of in layout.class_numbers
        if isinstance(of, Array) and "Piece" in str(of)
    ] == [size]
    assert_agrees(root, [*range(0, 38, 3), 37, 1, 2], raises=[ValueError])


@dataclass(frozen=True)
class Labelled:
    number: int
    label: int = field(compare=False)


@dataclass(frozen=True)
class Loose:
    number: int

    def __eq__(self, other):
        return self.number % 2 == other.number % 2


@agrees(SEEDS, range(1, 8))
def test_a_search_finds_what_is_equal_though_it_is_held_otherwise(seed: int, wanted: int) -> int:
    faces = rolls(seed, seed * 2)
    labelled = [Labelled(face & 7, face & 3) for face in faces]
    maybe = [(face > 3, None if face < 3 else face & 7) for face in faces]
    found = [wanted in faces, Labelled(wanted & 7, 0) in labelled, (False, None) in maybe]
    found += [Loose(wanted & 7) in [Loose(face & 7) for face in faces[:2]], (True, wanted) in maybe]
    del faces[seed // 2 :]
    return digest([*found, wanted in faces, float(wanted) in faces])


@agrees(range(3), (2, 31, 33, 70, 256, 257), (1, -1, 2**7, 2**19, 2**40), (False, True))
def test_sorting_by_numbers_is_stable_at_any_length_and_size(
    seed: int, count: int, scale: int, reverse: bool
) -> int:
    faces = rolls(seed, count)
    places = sorted(range(count), key=lambda place: (faces[place] - 2) * scale, reverse=reverse)
    pairs = sorted(
        ((face * scale, face > 2, place % 5 - 2) for place, face in enumerate(faces)), reverse=reverse
    )
    return digest([*places, *(first + third for first, _, third in pairs)])


@agrees((LARGEST, SMALLEST, 2**21, 2**21 - 1, -(2**21), -(2**21) - 1))
def test_sorting_takes_the_extremes(number: int) -> int:
    return digest(sorted([0, number, -5, 7]))


@agrees(SEEDS, (5, 9, 40, 300))
def test_a_dict_keeps_its_entries_through_deletions_copies_and_growth(seed: int, keys: int) -> int:
    table, total = {}, 0
    for step, face in enumerate(rolls(seed, 3 * keys)):
        key = (step * face % keys, "x")
        if face == 1:
            total += table.pop(key, -1)
        elif face == 2 and step % 7 == 0:
            table = table.copy()
        else:
            table[key] = table.get(key, 0) + face
    some = {(number, "x") for number in range(0, keys, 2)}
    some -= {(0, "x"), (1, "x")}
    return digest([total, len(some - table.keys()), len(some & table.keys()), *table.values()])


@dataclass(frozen=True)
class Card:
    name: str
    cost: int = 0
    coins: int = 0
    buys: int = 0
    points: int = 0
    tags: tuple[str, ...] = ()


class Supply:
    def __init__(self, *cards):
        self.cards = [Card("gold", 6), Card("gold", 7), *cards]
        self.counts = {card: place for place, card in enumerate(self.cards)}

    def card(self, place: int) -> Card:
        return self.cards[place]

    def run(self, place: int) -> int:
        return self.counts[self.card(place)] + 10 * self.cards.count(self.card(place))


class Remade(Supply):
    def card(self, place: int) -> Card:
        return replace(self.cards[place])


@pytest.mark.parametrize(
    ("root", "is_by_identity"), [(Supply, True), (lambda: Supply(Card("gold", 6)), False), (Remade, False)]
)
def test_cards_are_compared_by_identity_only_if_no_two_can_be_equal(root, is_by_identity):
    read = {each.name for each in translated(root()).module.reachability.read}
    assert ("cost" not in read) == is_by_identity
    assert_agrees(root, (0, 1, -1))


class Displays:
    def run(self, number: int) -> int:
        total = sum(dx * number + dy for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0), (2, 2)])
        for each in [number, total]:
            total += each in {1, number + 4} or each not in [2, 3, total]
        return total


def test_a_display_that_is_only_looped_over_or_searched_is_never_built():
    assert not translated(Displays()).module.reachability.made
    assert_agrees(Displays, range(-4, 5))
