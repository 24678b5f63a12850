"""Small games that between them reach every part of the engine."""

from __future__ import annotations

import enum
from typing import Annotated

from playtable.rules import Game, Phase, Seat, Stage, Turn, move

Handful = Annotated[int, range(1, 4)]


class Nim(Game):
    """Take one to three stones. Whoever takes the last wins."""

    players = range(2, 5)

    def __init__(self, stones: int = 10) -> None:
        if stones < 1:
            raise ValueError("There must be at least one stone.")
        self.stones = stones

    def handfuls(self) -> range:
        return range(1, min(3, self.stones) + 1)

    @move(legal=handfuls)
    def take(self, count: Handful) -> None:
        self.stones -= count
        if self.stones == 0:
            self.finish(winner=self.current, details={"last": count})


class Raid(Game):
    """Chance before and after questions, which are asked in the set-up and out of turn."""

    players = range(2, 4)
    default_players = 3
    seat_names = ("Ann", "Bo", "Cy")
    answers = (bool, range(4))

    def __init__(self) -> None:
        self.deck = [1, 2, 3, 4]
        self.gold = [0 for _ in self.seats]
        self.rolls: list[int] = []
        self._private = 99

    def setup(self) -> None:
        self.shuffle(self.deck)
        self.gold[0] = self.choose_number(0, "Start with how much?", 0, 3)

    def check_end(self) -> None:
        if self.turn_number > 8:
            self.finish(scores=self.gold)

    @move
    def dig(self) -> None:
        self.gold[self.current] += self.deck[self.turn_number % 4]

    @move
    def raid(self) -> None:
        victim = self.seat_after(self.current)
        self.rolls.append(self.roll())
        self.log(f"{self.name_of(self.current)} attacks with {self.rolls[-1]}.")
        if self.confirm(victim, f"Fight a {self.rolls[-1]}?"):
            self.rolls.append(self.roll())
            if self.confirm(self.current, "Press on?"):
                self.gold[self.current] += self.rolls[-2] - self.rolls[-1] + self.roll(2)
        else:
            self.gold[victim] -= 1


class Auction(Game):
    """Three rounds in which all bid at once and then pay, in stages. Seat n cannot bid below n + 1."""

    players = 3

    def __init__(self) -> None:
        self.spent = [0, 0, 0]

    def bids(self) -> range:
        return range(self.current + 1, 4)

    @move(legal=bids)
    def bid(self, amount: Handful) -> None:
        self.spent[self.current] += amount

    @move
    def pay(self) -> None:
        pass

    def check_end(self) -> None:
        if self.turn_number > 3:
            self.finish(scores=[-spent / 2 for spent in self.spent])

    turn = Turn(
        simultaneous=True,
        stage="bidding",
        stages=(Stage("bidding", moves=(bid,), next="paying"), Stage("paying", moves=(pay,))),
    )


class Climb(Game):
    """A phase that ends at a height, followed by one that opens with a question."""

    players = 1
    answers = (bool,)

    def __init__(self) -> None:
        self.height = 0

    @move
    def climb(self) -> None:
        self.height += 1

    def is_high(self) -> bool:
        return self.height >= 5

    def rest(self) -> None:
        if self.confirm(0, "Plant a flag?"):
            self.finish(winner=0, scores=[self.height])
        self.lose()

    phases = (
        Phase("ascent", moves=(climb,), end_if=is_high, next="summit"),
        Phase("summit", on_begin=rest),
    )


class Flaw(enum.Enum):
    INDEX = enum.auto()
    ANSWER = enum.auto()
    SETUP = enum.auto()
    LISTING = enum.auto()
    ESTIMATE = enum.auto()
    WEIGHT = enum.auto()
    WORDS = enum.auto()
    OVERFLOW = enum.auto()
    LOOP = enum.auto()
    RECURSION = enum.auto()


class Flawed(Game):
    """Walk to 12. Each flaw shows from 7, on the line whose comment names it."""

    answers = (bool,)
    lookahead = 2

    def __init__(self, flaw: Flaw = Flaw.INDEX) -> None:
        self.flaw = flaw
        self.place = 0
        self.luck = 0
        self.nothing: list[int] = []

    def setup(self) -> None:
        self.flaw = self.flaw  # Assigned during play, so that all flaws share one compiled program.
        if self.flaw is Flaw.SETUP and self.roll(7) == 7:
            self.luck = self.nothing[0]  # SETUP

    def shows(self, flaw: Flaw) -> bool:
        return self.flaw is flaw and self.place == 7

    def strides(self) -> list[int]:
        if self.shows(Flaw.LISTING):
            return [self.nothing[1]]  # LISTING
        return [1, 2, 3]

    def appeal(self, stride: int) -> float:
        return 1 / (self.place - 7) ** 2 if self.flaw is Flaw.WEIGHT else 1.0  # WEIGHT

    def estimate(self, seat: Seat) -> float:
        return 1 / (self.place // 7 - 1) if self.flaw is Flaw.ESTIMATE else 0.0  # ESTIMATE

    def describe(self, seat: Seat | None) -> str:
        return f"at {self.nothing[2] if self.shows(Flaw.WORDS) else self.place}"  # WORDS

    def descend(self, depth: int) -> int:
        return self.descend(depth + 1) + 1 if depth >= 0 else 0  # RECURSION

    @move(legal=strides, weight=appeal)
    def walk(self, stride: Handful) -> None:
        self.place += stride
        self.luck = self.roll()
        if self.shows(Flaw.INDEX):
            self.luck = self.nothing[self.luck]  # INDEX
        if self.flaw is Flaw.ANSWER and self.confirm(0, "Sure?") and self.confirm(1, "Really?"):
            self.luck = self.roll() // (self.place - 7) if self.roll(2) == 1 else 0  # ANSWER
        if self.shows(Flaw.OVERFLOW):
            self.luck = (self.luck + 1) * 2**62  # OVERFLOW
        if self.shows(Flaw.RECURSION):
            self.luck = self.descend(0)
        while self.shows(Flaw.LOOP):  # LOOP
            self.luck = 1 - self.luck  # LOOP
        if self.place >= 12:
            self.finish(winner=self.current)


class Uncompilable(Nim):
    def setup(self) -> None:
        self.stones = int(eval("4"))
