"""Tuples of fixed and of any length, named tuples and unpacking."""

from typing import NamedTuple

from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, digest, rolls

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
SHAPES = ((), (1,), (1, 2), (1, 2, 3), (2,))


class Square(NamedTuple):
    row: int
    column: int = 0

    def moved(self, step: tuple[int, int]) -> "Square":
        return Square(self.row + step[0], self.column + step[1])

    @property
    def is_dark(self) -> bool:
        return (self.row + self.column) % 2 == 1


def summary(n: int) -> tuple[int, float, bool, str]:
    return n * 2, n / 2, n > 0, "even" if n % 2 == 0 else "odd"


@agrees(SMALL)
def test_items_of_different_types(n: int) -> float:
    result = summary(n)
    doubled, half = result[:2]
    return doubled + half + result[2] + len(result[-1]) + len(result)


@agrees(range(-5, 6), raises=[IndexError])
def test_a_computed_index(i: int) -> int:
    return (10, 20 + i, 30)[i] + STEPS[i][0]


@agrees(range(3), range(3), range(3), range(3))
def test_tuples_compare_item_by_item(a: int, b: int, c: int, d: int) -> int:
    first, second = (a, b / 2), (c, d / 2)
    return digest([first == second, first != second, first < second, first <= second, first > second])


@agrees(range(5), range(5))
def test_tuples_of_different_lengths_compare(i: int, j: int) -> int:
    a, b = SHAPES[i], SHAPES[j]
    return digest([a == b, a < b, a >= b, a == (1, 2), bool(a), len(a)])


@agrees(SMALL, SMALL)
def test_swapping_and_nested_unpacking(a: int, b: int) -> int:
    a, b = b, a + b
    (c, d), e = (b, a), a * b
    [f, g] = c + 1, d - 1
    return digest([a, b, c, d, e, f, g])


@agrees(range(6), raises=[ValueError])
def test_starred_unpacking(count: int) -> int:
    first, *middle, last = rolls(3, count)
    middle.append(first)
    return digest([last, *middle])


@agrees(range(5), raises=[ValueError])
def test_unpacking_needs_the_right_length(i: int) -> int:
    low, high = SHAPES[i]
    return high - low


@agrees(range(3))
def test_targets_are_assigned_from_left_to_right(i: int) -> int:
    row = [0, 0, 0]
    i, row[i] = (i + 1) % 3, 7
    row[i], i = 9, 0
    row[0], row[2] = row[2], row[0]
    return digest(row)


@agrees(SEEDS)
def test_a_tuple_that_grows(seed: int) -> int:
    path: tuple[int, ...] = ()
    start = path
    for face in rolls(seed):
        if face not in path:
            path += (face,)
    return digest((*path[1:], *path[::-1], len(start)) + path * 2)


@agrees(SEEDS)
def test_tuple_methods_and_conversions(seed: int) -> int:
    faces = tuple(rolls(seed))
    return digest([faces.count(3), faces.index(faces[-1]), max(faces), sum(faces), *sorted(faces)])


@agrees(SMALL, SMALL)
def test_membership_among_tuples(row: int, column: int) -> bool:
    return (row, column) in STEPS or (row, column) in [(2, 2), (3, row)]


@agrees(SMALL)
def test_a_list_inside_a_tuple_is_shared(n: int) -> int:
    seat = (n, [1])
    other = seat
    other[1].append(n)
    return digest(seat[1])


@agrees(SMALL, range(4))
def test_named_tuple_fields_and_methods(n: int, step: int) -> int:
    square = Square(column=n, row=2).moved(STEPS[step])
    row, column = square
    return digest([row, column, square[0], square.is_dark, Square(n).column, *square._replace(row=9)])


@agrees(SEEDS)
def test_named_tuples_sort_hash_and_equal_plain_tuples(seed: int) -> int:
    squares = [Square(face % 3, face % 2) for face in rolls(seed, 5)]
    codes = [square.row * 10 + square.column for square in sorted(set(squares))]
    return digest([*codes, squares[0] == (1, 1), Square(*STEPS[1]) in squares])


def test_tuples_in_attributes_are_values():
    class Walker:
        def __init__(self):
            self.place = (0, 0)
            self.trail: tuple[Square, ...] = ()

        def run(self, step: int) -> int:
            before = self.place
            self.place = (before[0] + STEPS[step][0], before[1] + STEPS[step][1])
            self.trail = (*self.trail[-2:], Square(*before))
            return digest([*before, *self.place, *(square.row for square in self.trail)])

    assert_agrees(Walker, (0, 1, 1, 2, 3, 0, 0))
