"""The digest of public numbers, by which a sample of a waiting move is checked."""

from dataclasses import dataclass
from pathlib import Path

import pytest

import playtable
from playtable.rules import Game, move


@dataclass
class Purse:
    coins: int = 0
    debt: int | None = None


class Cluttered(Game):
    answers = (bool,)

    def __init__(self) -> None:
        self.purses = [Purse() for _ in self.seats]
        self.grid = [[0, 0], [0, 0]]
        self.stock = {"salt": 1}
        self.sold: list[str] = []
        self._private = 0
        self.settings = {"title": "Clutter", "size": 3}
        self.pictures = [Path("salt.svg")]
        self.large = 1 << 100

    @move
    def ask(self) -> None:
        self.confirm(0, f"Play {self.settings['title']}?")


def fingerprint(change):
    rules = playtable.load(Cluttered, engine="interpreted").start(1).rules
    change(rules)
    return rules._flow.menus.fingerprint(rules)


@pytest.mark.parametrize(
    "change",
    [
        lambda rules: setattr(rules.purses[1], "coins", 1),
        lambda rules: setattr(rules.purses[0], "debt", 2),
        lambda rules: rules.grid[1].__setitem__(0, 1),
        lambda rules: rules.stock.update(salt=0),
        lambda rules: rules.sold.append("salt"),
    ],
)
def test_a_public_number_or_count_shows_in_it(change):
    assert fingerprint(change) != fingerprint(lambda rules: None)


def test_a_private_one_does_not():
    assert fingerprint(lambda rules: setattr(rules, "_private", 1)) == fingerprint(lambda rules: None)


def test_attributes_that_only_people_see_do_not_keep_a_game_from_compiling(engine):
    assert playtable.load(Cluttered, engine=engine).engine == engine
