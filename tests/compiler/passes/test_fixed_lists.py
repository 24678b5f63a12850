import heapq

import pytest

from tests.compiler.harness import assert_agrees, digest
from tests.compiler.passes.reading import text_of


class Rows:
    """The board's rows have the type of the hands, which do change in length."""

    def __init__(self):
        self.board = [[0] * 3 for _ in range(3)]
        self.hands = [[1], [2, 3]]

    def cell(self, x: int, y: int) -> int:
        return self.board[y][x]

    def run(self, x: int, y: int) -> int:
        self.hands[x % 2].append(y)
        self.board[y][x] += len(self.hands[0])
        return self.cell(x, y) + digest(cell for row in self.board for cell in row)


def test_a_board_of_rows_is_read_without_their_lengths():
    assert "size" not in (text := text_of(Rows(), "cell")) and text.count("behind") == 2
    assert_agrees(Rows, range(-4, 4), range(-4, 4), raises=[IndexError])


class Ragged(Rows):
    def __init__(self):
        super().__init__()
        self.board = [[1], [2, 3, 4], [], [5, 6]]


def test_rows_of_several_lengths_each_keep_their_own():
    assert_agrees(Ragged, range(-4, 4), range(-5, 5), raises=[IndexError])


class Box:
    def __init__(self, items):
        self.items = items


def lengthen(items):
    items.append(7)


class Escapes:
    """Each list reaches the code that lengthens it in another way."""

    def __init__(self):
        self.passed, self.boxed, self.paired, self.listed, self.keyed = [1], [2], [3], [4], [5]
        self.chosen, self.heap, self.sliced, self.shared, self.replaced = [6], [7], [8], [9], [10]
        self.alias = (0, self.shared)
        self.rows = [[11], [12]]

    def lengths(self) -> int:
        first = (self.passed, self.boxed, self.paired, self.listed, self.keyed, self.chosen, self.heap)
        lists = [*first, self.sliced, self.shared, self.replaced, self.rows[0], self.rows[1]]
        return digest(digest(items) for items in lists) + len(self.passed) + len(self.boxed) + self.paired[-1]

    def run(self, way: int) -> int:
        if way == 0:
            lengthen(self.passed)
        elif way == 1:
            Box(self.boxed).items.append(1)
        elif way == 2:
            for items, item in ((self.paired, 1),):
                items.append(item)
        elif way == 3:
            [self.listed][:][0].append(1)
        elif way == 4:
            {"key": self.keyed}["key"].append(1)
        elif way == 5:
            (self.chosen if way > 0 else []).append(1)
        elif way == 6:
            heapq.heappush(self.heap, 1)
        elif way == 7:
            self.sliced[:] = [1, 2]
        elif way == 8:
            self.alias[1].append(1)
        elif way == 9:
            self.replaced = [1, 2, 3]
        else:
            self.rows[way % 2] = [1] * way
        own = len(self.listed), len(self.keyed), len(self.chosen), len(self.heap), len(self.sliced)
        return (
            self.lengths() + digest(own) + digest((len(self.shared), len(self.replaced), len(self.rows[0])))
        )


def test_a_list_that_can_change_length_by_any_way_is_not_fixed():
    assert_agrees(Escapes, [*range(12), *range(12)])


@pytest.mark.parametrize("rows", [[[1, 2]], [[1, 2], [3, 4, 5]]])
def test_a_fixed_list_still_takes_items(rows):
    class Swaps:
        def __init__(self):
            self.rows = [row.copy() for row in rows]

        def run(self, at: int) -> int:
            row = self.rows[at % len(self.rows)]
            row[at] += at
            row.sort(reverse=at % 2 == 0)
            return digest(row)

    assert_agrees(Swaps, range(-4, 4), raises=[IndexError])


class Tries:
    def __init__(self):
        self.squares = [1, 2, 3]
        self.others = [4, 5]

    def run(self, at: int) -> int:
        before = self.squares[:]
        self.squares[at] = 0
        tried = digest(self.squares)
        self.squares[:] = before
        self.squares[0] += 1
        return tried + len(self.squares)


class TakesAnother(Tries):
    def run(self, at: int) -> int:
        before = self.others[:]
        if at == 1:
            self.squares[:] = before
        return self.squares[at] + len(self.squares)


class LengthensTheCopy(Tries):
    def run(self, at: int) -> int:
        before = self.squares.copy()
        before.append(at)
        self.squares[:] = before
        return self.squares[at] + len(self.squares)


def test_a_list_that_is_only_put_back_as_it_was_is_fixed():
    assert "assign_slice" not in text_of(Tries())
    assert_agrees(Tries, range(-4, 4), raises=[IndexError])


@pytest.mark.parametrize("root", [TakesAnother, LengthensTheCopy])
def test_a_list_that_takes_other_items_is_not(root):
    assert "assign_slice" in text_of(root())
    assert_agrees(root, [0, 2, 1, -1, 9], raises=[IndexError])
