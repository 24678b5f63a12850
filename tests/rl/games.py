"""Games for testing observations and environments, and ways to play them."""

from __future__ import annotations

import enum
import random
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from playtable.rules import Board, Cell, Game, Grid, Hand, Pack, Pile, Seat, Secret, Slot, Turn, Walls, move


def random_states(game, seed, most=1000):
    """Each state of a random game, the last included."""
    state, dice = game.start(seed), random.Random(seed)
    for _ in range(most):
        yield state.copy()
        if state.result is not None:
            return
        seat = dice.choice(state.seats)
        state.apply(dice.choice(state.legal_actions(seat)), seat)


def played(game, *actions, **start):
    state = game.start(1, **start)
    for action in actions:
        state.apply(action)
    return state


class Weather(enum.Enum):
    SUN = enum.auto()
    RAIN = enum.auto()
    HAIL = enum.auto()


class Gear(enum.Flag):
    ROPE = enum.auto()
    LAMP = enum.auto()


class Toll(NamedTuple):
    coins: int
    payer: Seat


@dataclass
class Animal:
    keeper: Seat
    hunger: int


class Lion(Animal):
    pass


class Zoo(Game):
    """An attribute of each kind. `tend` changes them all, and asks two questions on the way."""

    players = range(2, 4)
    default_players = 3
    answers = (Weather, bool)

    def __init__(self, days: int = 4) -> None:
        self.days = days
        self.grid = Grid(3, 2)
        self.pens = Board[Animal](self.grid)
        self.fences = Walls(self.grid)
        self.gate: Cell | None = None
        self.coins = [10 * seat for seat in self.seats]
        self.prices = [5, 6, 7]
        self.weather = Weather.SUN
        self.forecast = None
        self.past: list[Weather] = []
        self.gear = Gear(0)
        self.mood = "calm"
        self.headline = ""
        self.rainfall = 0.0
        self.record: int | None = None
        self.toll = Toll(0, 0)
        self.visited: set[Cell] = set()
        self.tally: Counter[Weather] = Counter()
        self.takings: list[int] = []
        self.mask = 1 << 40
        self.pack = Pack(self, ["ant", "bee", "bee", "cat"])
        self.deck = Pile(self.pack)
        self.stall = Slot(self.pack, seen_by=1)
        self.wish = Secret(self, range(3), seen_by=0)
        self._diary = 0

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        self.deck.deal(self.stall)
        self.wish.roll()

    @move
    def tend(self, cell: Cell) -> None:
        self.pens[cell] = Lion(self.current, 2) if cell.x else Animal(self.current, 1)
        self.fences.add(self.grid.at(0, 0), self.grid.at(1, 0))
        self.gate = cell
        self.visited.add(cell)
        self.forecast = self.choose(self.current, "Which weather?", Weather, secret=cell.y == 1)
        self.deck.show(1, to=self.current)
        if self.confirm(self.seat_after(self.current), "Agree?"):
            self.weather = self.forecast
        self.forecast = None
        self.past.append(self.weather)
        self.tally[self.weather] += 1
        self.coins[self.current] += 1
        self.prices[0] += 1
        self.gear |= Gear.LAMP
        self.mood = "busy"
        self.headline = f"Day {len(self.past)}"
        self.rainfall += 0.25
        self.record = 0
        self.toll = Toll(3, self.current)
        self.takings.append(cell.index)
        self.mask |= 1 << cell.index
        self._diary += 1
        if len(self.past) == self.days:
            self.finish(scores=self.coins)


class Kuhn(Game):
    """Kuhn's three-card poker, in which a showdown after a bet is worth no more than one without."""

    def __init__(self) -> None:
        pack = Pack(self, range(3))
        self.deck = Pile(pack)
        self.hands = [Hand(pack, seat) for seat in self.seats]
        self.bets: list[bool] = []

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @move
    def bet(self, raising: bool) -> None:
        self.bets.append(raising)
        if len(self.bets) == 1 or self.bets == [False, True]:
            return
        if self.bets[-2] and not raising:
            self.finish(winner=self.seat_after(self.current))
        self.finish(winner=0 if max(self.hands[0]) > max(self.hands[1]) else 1)


class Wager(Game):
    """Stay on a sure draw, or call a die and win one time in six."""

    players = 2

    @move
    def stay(self) -> None:
        self.finish()

    @move(over={"face": range(1, 7)})
    def call(self, face: int) -> None:
        self.finish(winner=0 if self.roll() == face else 1)


class Matching(Game):
    """Matching pennies: both hide a coin at once, and seat 0 wins if they are alike."""

    def __init__(self) -> None:
        self.coins = [Secret(self, (False, True), seen_by=seat) for seat in self.seats]

    @move
    def hide(self, heads: bool) -> None:
        self.coins[self.current].set(heads)

    def compare(self) -> None:
        self.finish(winner=0 if self.coins[0].show() == self.coins[1].show() else 1)

    turn = Turn(simultaneous=True, on_end=compare)


class Scramble(Game):
    """Both grab at once, and each of three cakes can be had only once."""

    def __init__(self) -> None:
        self.cakes = [0, 1, 2]

    def left(self) -> list[int]:
        return self.cakes

    @move(legal=left, over={"cake": range(3)})
    def grab(self, cake: int) -> None:
        self.cakes.remove(cake)
        if not self.cakes:
            self.finish(winner=self.current)

    turn = Turn(simultaneous=True)
