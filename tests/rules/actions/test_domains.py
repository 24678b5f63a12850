"""The values that an argument can take: how they are found, numbered and written."""

import enum
import os
import subprocess
import sys
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import pytest

import playtable
from playtable.errors import RulesFault
from playtable.rules import Board, Cell, Game, Grid, Seat, move
from playtable.rules.actions.domains import notation_of
from tests.rules.playing import legal, loaded, play, start


class Suit(enum.Enum):
    CLUBS = 10
    RED_HEARTS = 5


@dataclass(frozen=True)
class Card:
    rank: Annotated[int, range(2, 4)]
    suit: Suit


class Step(NamedTuple):
    far: bool
    seat: Seat


@dataclass(frozen=True)
class Spell:
    name: str
    cost: int


SPELLS = (Spell("Fire Ball", 3), Spell("Heal", 1))


class Everything(Game):
    """Each move ends the game with a score that tells which argument arrived."""

    def __init__(self) -> None:
        self.board = Board[Seat](Grid(2, 1))

    def report(self, score: int) -> None:
        self.finish(scores=[score, 0])

    @move
    def flag(self, value: bool) -> None:
        self.report(7 if value else 8)

    @move
    def number(self, value: Annotated[int, range(-1, 2)]) -> None:
        self.report(value)

    @move(over={"value": range(0, 11, 5)})
    def stride(self, value: int) -> None:
        self.report(value)

    @move
    def seat(self, value: Seat) -> None:
        self.report(value)

    @move
    def suit(self, value: Suit) -> None:
        self.report(value.value)

    @move(over={"value": [Suit.RED_HEARTS]})
    def trump(self, value: Suit) -> None:
        self.report(value.value)

    @move
    def word(self, value: Literal["up", "down"]) -> None:
        self.report(len(value))

    @move
    def cell(self, value: Cell) -> None:
        self.report(value.x)

    @move
    def maybe(self, value: Suit | None) -> None:
        self.report(-1 if value is None else value.value)

    @move
    def card(self, value: Card) -> None:
        self.report(value.rank * value.suit.value)

    @move
    def step(self, value: Step) -> None:
        self.report(10 * value.far + value.seat)

    @move
    def pair(self, value: tuple[Seat, Suit]) -> None:
        self.report(value[0] + value[1].value)

    @move
    def cast(self, value: Spell) -> None:
        self.report(value.cost)

    @move(over={"size": lambda game: range(game.board.topology.width)})
    def two(self, size: int, suit: Suit) -> None:
        self.report(100 * size + suit.value)


EVERY_ACTION = {
    "flag no": 8,
    "flag yes": 7,
    "number -1": -1,
    "number 0": 0,
    "number 1": 1,
    "stride 0": 0,
    "stride 5": 5,
    "stride 10": 10,
    "seat 0": 0,
    "seat 1": 1,
    "suit clubs": 10,
    "suit red-hearts": 5,
    "trump red-hearts": 5,
    "word up": 2,
    "word down": 4,
    "cell a1": 0,
    "cell b1": 1,
    "maybe clubs": 10,
    "maybe red-hearts": 5,
    "maybe none": -1,
    "card 2 clubs": 20,
    "card 2 red-hearts": 10,
    "card 3 clubs": 30,
    "card 3 red-hearts": 15,
    "step no 0": 0,
    "step no 1": 1,
    "step yes 0": 10,
    "step yes 1": 11,
    "pair 0 clubs": 10,
    "pair 0 red-hearts": 5,
    "pair 1 clubs": 11,
    "pair 1 red-hearts": 6,
    "cast fire-ball": 3,
    "cast heal": 1,
    "two 0 clubs": 10,
    "two 0 red-hearts": 5,
    "two 1 clubs": 110,
    "two 1 red-hearts": 105,
}


def test_every_kind_of_domain_is_numbered_and_written_in_order(engine):
    actions = start(Everything, engine).legal_actions()
    assert [(action.number, str(action)) for action in actions] == list(enumerate(EVERY_ACTION))
    assert loaded(Everything, engine).action_count == len(EVERY_ACTION)


def test_every_kind_of_argument_reaches_its_move(engine):
    scores = {action: start(Everything, engine, action).result.scores[0] for action in EVERY_ACTION}
    assert scores == EVERY_ACTION


class Narrowed(Game):
    def __init__(self) -> None:
        self.board = Board[Seat](Grid(2, 1))

    def arguments(self) -> list[tuple[bool, Suit | None, Card, tuple[Seat, Suit], Spell, str, Cell]]:
        grid = self.board.topology
        return [
            (True, None, Card(3, Suit.CLUBS), (1, Suit.CLUBS), Spell("Heal", 1), "down", grid.at(1, 0)),
            (
                False,
                Suit.CLUBS,
                Card(2, Suit.RED_HEARTS),
                (0, Suit.RED_HEARTS),
                SPELLS[0],
                "up",
                grid.at(0, 0),
            ),
        ]

    @move(legal=arguments, over={"word": ["up", "down"]})
    def go(
        self,
        flag: bool,
        maybe: Suit | None,
        card: Card,
        pair: tuple[Seat, Suit],
        spell: Spell,
        word: str,
        cell: Cell,
    ) -> None:
        self.finish(scores=[card.rank + spell.cost, cell.x])


def test_every_kind_of_value_that_legal_returns_finds_its_number(engine):
    state = start(Narrowed, engine)
    assert legal(state) == [
        "go no clubs 2 red-hearts 0 red-hearts fire-ball up a1",
        "go yes none 3 clubs 1 clubs heal down b1",
    ]
    assert play(state, legal(state)[1]).result.scores == (4, 1)


class Coin:
    def __init__(self, name: str, mint: int) -> None:
        self.name = name
        self.mint = mint


class Purse(Game):
    def __init__(self) -> None:
        self.purses = [[Coin("gold", 1), Coin("gold", 2), Coin("tin", 3)], [Coin("gold", 4)]]
        self.spent = 0

    def own(self) -> list[Coin]:
        return self.purses[self.current]

    @move(legal=own)
    def spend(self, coin: Coin) -> None:
        self.own().remove(coin)
        self.spent += 1

    def on_stuck(self) -> None:
        self.finish(scores=[self.spent, 0])


def test_copies_of_a_card_share_one_action(engine):
    state = start(Purse, engine)
    assert loaded(Purse, engine).action_count == 2
    assert legal(state) == ["spend gold", "spend tin"]
    first = state.legal_actions()[0].number
    assert play(state, "spend gold").legal_actions()[0].number == first


def test_a_move_gets_the_first_copy_that_legal_offered(engine):
    assert [coin.mint for coin in start(Purse, engine, "spend gold").rules.purses[0]] == [2, 3]


@dataclass(frozen=True, eq=False)
class Chip:
    colour: str


class Chips(Game):
    def __init__(self) -> None:
        self.chips = [Chip("red"), Chip("red"), Chip("blue")]

    @move(legal=lambda game: game.chips)
    def bet(self, chip: Chip) -> None:
        self.chips.remove(chip)


def test_frozen_copies_without_equality_share_one_action_too(engine):
    state = start(Chips, engine)
    assert legal(state) == ["bet red", "bet blue"]
    assert legal(play(state, "bet red", "bet red")) == ["bet blue"]


class Stray(Game):
    def __init__(self) -> None:
        self.fault = 0
        self.coin = Coin("gold", 1)
        self.board = Board[Seat](Grid(1, 1))
        self.other = Grid(1, 1)

    def setup(self) -> None:
        self.fault = self.roll(4)

    @move(legal=lambda game: [9 if game.fault == 1 else 1], over={"count": range(1, 4)})
    def take(self, count: int) -> None: ...

    @move(legal=lambda game: [Spell("Curse", 1) if game.fault == 2 else SPELLS[0]])
    def cast(self, spell: Spell) -> None: ...

    @move(legal=lambda game: [Coin("gold", 1) if game.fault == 3 else game.coin])
    def spend(self, coin: Coin) -> None: ...

    @move(
        legal=lambda game: game.other.cells if game.fault == 4 else game.board.empty,
        over={"cell": lambda game: game.board.topology},
    )
    def place(self, cell: Cell) -> None: ...


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (1, "`take` was offered 9, but it is declared from 1 to 3"),
        (2, "`cast` was offered .*Curse.*not among its declared values"),
        (3, "`spend` was offered .*Make every such object in `__init__`"),
        (4, "`place` was offered a1, which is not among"),
    ],
)
def test_a_value_outside_the_domain_is_a_fault_that_names_the_move(engine, fault, message):
    with pytest.raises(RulesFault, match=message):
        start(Stray, engine, chance=[fault])


class Shouted(enum.Enum):
    STOP = 1

    def __str__(self):
        return "STOP!"


class Level(enum.IntEnum):
    VERY_HIGH = 9


class Fruit(enum.StrEnum):
    PEAR = "Poire"


class NPCGuard:
    pass


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (3, "3"),
        (0.5, "0.5"),
        ("As Is", "As Is"),
        (Shouted.STOP, "STOP!"),
        (Level.VERY_HIGH, "very-high"),
        (Fruit.PEAR, "pear"),
        (NPCGuard(), "npc-guard"),
        (NPCGuard, "npc-guard"),
        ((1, (None, True)), "1 none yes"),
        (frozenset({"b", "a"}), "a b"),
    ],
)
def test_notation_of_a_value(value, written):
    assert notation_of(value) == written


class Library(Game):
    def __init__(self) -> None:
        self.shelf = {Scroll(name) for name in "abcdefgh"}

    @move
    def read(self, scroll: "Scroll") -> None: ...


@dataclass(frozen=True)
class Scroll:
    name: str


def test_values_found_in_a_set_have_the_same_numbers_in_every_process(pytestconfig):
    program = (
        "from tests.rules.actions.test_domains import Library, legal, start\n"
        "print(*legal(start(Library, 'interpreted')), sep=',')"
    )
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        command = [sys.executable, "-c", program]
        printed = subprocess.check_output(command, env=environment, cwd=pytestconfig.rootpath, text=True)
        assert printed.strip().split(",") == [f"read {name}" for name in "abcdefgh"]


class Mint(Game):
    def __init__(self, metal: str = "gold") -> None:
        self.coins = [Coin(metal, 1)]

    @move
    def strike(self, coin: Coin) -> None: ...


def test_a_game_kept_in_a_global_lends_no_values_to_the_next(monkeypatch):
    monkeypatch.setitem(globals(), "earlier", playtable.load(Mint, engine="interpreted").start(seed=1))
    later = playtable.load(Mint, options={"metal": "tin"}, engine="interpreted")
    assert legal(later.start(seed=1)) == ["strike tin"]
