import pytest

from tests.compiler.harness import assert_agrees, digest
from tests.compiler.passes.reading import text_of


class Market:
    def __init__(self):
        self.coins = [3, 1, 4]
        self.prices = {1: 2, 2: 5}
        self.owned = {1}
        self.bonus = 0
        self.calls = 0

    def worth(self, share: int) -> int:
        return (sum(self.coins) + sum(self.prices.values()) + len(self.owned) + self.bonus) // share

    def step(self, cost: int) -> None:
        pass

    def run(self, count: int, share: int) -> int:
        total = 0
        for cost in range(count):
            total = 3 * total + self.worth(share)
            self.step(cost)
        self.bonus += 1
        return total


def is_remembered(root):
    return "store False" in text_of(root)


def test_a_call_with_one_result_for_the_whole_loop_is_made_once_or_never():
    assert is_remembered(Market())
    assert_agrees(Market, range(4), range(3), raises=[ZeroDivisionError])


class ChangesList(Market):
    def step(self, cost: int) -> None:
        self.coins[0] += 1


class ChangesDict(Market):
    def step(self, cost: int) -> None:
        self.prices[cost] = self.bonus


class ChangesSet(Market):
    def step(self, cost: int) -> None:
        self.owned.add(cost + 4 * self.bonus)


class ChangesField(Market):
    def step(self, cost: int) -> None:
        self.bonus += 1


class Counts(Market):
    def worth(self, share: int) -> int:
        self.calls += 1
        return super().worth(share) + self.calls


class Pops(Market):
    def run(self, count: int, share: int) -> int:
        coins = [*range(9)]
        return digest(coins.pop(share) + sum(coins) for _ in range(count))


class MakesLists(Market):
    def row(self, share: int) -> list[int]:
        return [coin * share for coin in self.coins]

    def run(self, count: int, share: int) -> int:
        rows = [self.row(share) for _ in range(count + 1)]
        rows[0][0] = -1
        return digest(row[0] for row in rows)


@pytest.mark.parametrize(
    "root", [ChangesList, ChangesDict, ChangesSet, ChangesField, Counts, Pops, MakesLists]
)
def test_a_call_is_made_each_time_where_that_could_show(root):
    assert not is_remembered(root())
    assert_agrees(root, range(4), range(1, 3))
