import pytest

from tests.compiler.harness import assert_agrees, digest, rolls
from tests.compiler.passes.reading import text_of

SIZES = (0, 7, 63, 64, 65, 129, 150)


class Board:
    def __init__(self):
        self.cells = rolls(5, 140)
        self.seen = []
        self.wanted = 2

    def visit(self, place: int) -> None:
        self.seen.insert(0, place)


class Scans(Board):
    def run(self, start: int, stop: int) -> int:
        for place in range(start, stop):
            if self.cells[place] != self.wanted:
                continue
            self.visit(place)
        return digest(self.seen)


class Catches(Board):
    """What was visited before the index ran out must show."""

    def scan(self, start: int, stop: int) -> None:
        for place in range(start, stop):
            if self.cells[place] == 1 or place == 9:
                self.visit(place)

    def run(self, start: int, stop: int) -> int:
        try:
            self.scan(start, stop)
        except IndexError:
            self.seen.append(-1)
        return digest(self.seen)


def test_a_loop_takes_only_the_steps_that_pass_its_first_test():
    assert "[cttz]" in text_of(Scans()) and "[cttz]" in text_of(Catches(), "scan")
    assert_agrees(Scans, (-9, 0, 3), SIZES, raises=[IndexError])
    assert_agrees(Catches, (-150, 0, 3), SIZES)


class ChangesCells(Board):
    def mark(self, cells: list[int], place: int) -> None:
        cells[place + 1] = 2 - place % 3

    def run(self, start: int, stop: int) -> int:
        for place in range(start, stop):
            if self.cells[place] == 2:
                self.mark(self.cells, place)
        return digest(self.cells)


class ChangesField(Board):
    def run(self, start: int, stop: int) -> int:
        for place in range(start, stop):
            if self.cells[place] == self.wanted:
                self.visit(place)
                self.wanted = place % 6 + 1
        return digest(self.seen)


class ChangesVariable(Board):
    def run(self, start: int, stop: int) -> int:
        wanted = 1
        for place in range(start, stop):
            if self.cells[place] == wanted:
                self.visit(place)
                wanted = place % 6 + 1
        return digest(self.seen)


class ChangesNewList(Board):
    def run(self, start: int, stop: int) -> int:
        cells = [place % 5 for place in range(140)]
        for place in range(start, stop):
            if cells[place] == 2:
                cells[place + 1] = 2 - place % 3
        return digest(cells)


class KeepsItsVariable(Board):
    def run(self, start: int, stop: int) -> int:
        place = -1
        for place in range(start, stop):
            if self.cells[place] == 2:
                self.visit(place)
        return digest(self.seen) + place


@pytest.mark.parametrize(
    "root", [ChangesCells, ChangesField, ChangesVariable, ChangesNewList, KeepsItsVariable]
)
def test_no_step_is_skipped_where_that_could_show(root):
    assert "[cttz]" not in text_of(root())
    assert_agrees(root, (0, 3), SIZES[:-1])
