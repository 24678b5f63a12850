from enum import Enum

from tests.compiler.harness import agrees, assert_agrees
from tests.compiler.passes.reading import text_of


class Kind(Enum):
    ROOK = 1
    BISHOP = 2
    PAWN = 3


WAYS = {Kind.ROOK: ((0, 1), (1, 0), (0, -1), (-1, 0)), Kind.BISHOP: ((1, 1), (-1, -1))}


class Reach:
    def run(self, x: int, y: int) -> int:
        total = 0
        for kind in (Kind.ROOK, Kind.BISHOP):
            for dx, dy in WAYS[kind]:
                if 0 <= x + dx < 3 and 0 <= y + dy < 3:
                    total = 3 * total + dx - 2 * dy
        return total + (len(WAYS[Kind.PAWN]) if x == 2 else 0)


def test_loops_over_the_rows_of_a_constant_table_are_unrolled():
    assert text_of(Reach()).count("= item ") == 4 + 2
    assert text_of(Reach()).count("Dict.__getitem__") == 1
    assert_agrees(Reach, range(3), range(3), raises=[KeyError])


@agrees(range(-2, 3), raises=[ZeroDivisionError])
def test_an_unrolled_loop_can_be_left_early_with_its_values(number: int) -> int:
    for dx, dy in ((1, 2), (2, -1), (0, 0)):
        found = number * dx + dy
        try:
            if 6 // found == 2:
                return found + dx
        except IndexError:
            break
    return 0
