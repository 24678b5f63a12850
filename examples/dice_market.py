"""Dice Market: a dice game with a sealed auction."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Annotated

from playtable.rules import Game, Phase, Secret, Turn, at_least, move

FACES = range(1, 7)
SET_POINTS = {2: 2, 3: 6, 4: 12, 5: 20}


@dataclass
class Trader:
    coins: int
    dice: list[int] = field(default_factory=list)

    @property
    def longest_run(self) -> int:
        held = [face in self.dice for face in FACES]
        return max((len(list(run)) for has, run in groupby(held) if has), default=0)

    @property
    def score(self) -> int:
        sets = sum(SET_POINTS.get(min(count, 5), 0) for count in Counter(self.dice).values())
        run = 2 * self.longest_run if self.longest_run >= 3 else 0
        return sum(self.dice) + sets + run + self.coins // 2


class DiceMarket(Game):
    """Bid in secret for the first pick of the dice. Collect high faces, sets and runs.

    Each round, one die for each player is rolled into the market, and everybody makes a sealed bid.
    The bids are opened, and all are paid. From the highest bid down, each player takes a die. A tie
    goes to the player with fewer points, and then to the earlier seat. Whoever takes the last die
    may roll it again.

    After the last round, you score:

    - the pips on your dice;
    - 2, 6, 12 or 20 for each set of two, three, four or five alike;
    - 2 for each face in your longest run, if it has at least three;
    - 1 for every two coins left.

    The highest score wins.
    """

    title = "Dice Market"
    players = range(2, 6)
    default_players = 3

    def __init__(
        self, rounds: Annotated[int, at_least(1)] = 5, coins: Annotated[int, at_least(0)] = 12
    ) -> None:
        self.rounds_left = rounds
        self.traders = [Trader(coins) for _ in self.seats]
        self.bids = [Secret(self, range(coins + 1), seen_by=seat) for seat in self.seats]
        self.market = []
        self.answers = {"take": FACES, "": bool}

    def roll_market(self) -> None:
        if self.rounds_left == 0:
            self.finish(scores=[trader.score for trader in self.traders])
        self.rounds_left -= 1
        self.market = sorted((self.roll() for _ in self.seats), reverse=True)
        self.log("The market has " + ", ".join(map(str, self.market)) + ".")

    def affordable(self) -> range:
        return range(self.traders[self.current].coins + 1)

    @move(legal=affordable, over={"coins": lambda game: range(game.traders[0].coins + 1)})
    def bid(self, coins: int) -> None:
        self.bids[self.current].set(coins)

    def share_out(self) -> None:
        offers = {seat: bid.show() for seat, bid in enumerate(self.bids)}
        order = sorted(offers, key=lambda seat: (-offers[seat], self.traders[seat].score))
        for seat, coins in offers.items():
            self.traders[seat].coins -= coins
            self.log(f"{self.name_of(seat)} pays {coins}.")
        *pickers, last = order
        for seat in pickers:
            face = self.choose(seat, "Take which die?", set(self.market))
            self.market.remove(face)
            self.traders[seat].dice.append(face)
        face = self.market.pop()
        if self.confirm(last, f"You are left with a {face}. Roll it again?"):
            face = self.roll()
            self.log(f"It is now a {face}.")
        self.traders[last].dice += [face]
        for bid in self.bids:
            bid.clear()

    phases = (
        Phase("roll", on_begin=roll_market, next="auction"),
        Phase(
            "auction",
            moves=(bid,),
            turn=Turn(simultaneous=True, on_end=lambda game: game.end_phase()),
            next="share",
        ),
        Phase("share", on_begin=share_out, next="roll"),
    )
