"""Items that are held in few bytes, searched by vector, sorted by rank and found by tag."""

from dataclasses import dataclass, field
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
