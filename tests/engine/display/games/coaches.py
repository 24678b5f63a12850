"""Route-building with plain rows and dicts, and no coordinates."""

from collections import Counter
from dataclasses import dataclass

from playtable.rules import Game, move


@dataclass(frozen=True)
class Road:
    start: str
    end: str
    miles: int
    colour: str


LIST = """Avonmouth Bath 1 red, Avonmouth Gloucester 2 blue, Bath Oxford 3 green, Bath Salisbury 2 yellow,
Gloucester Oxford 2 any, Gloucester Worcester 1 green, Worcester Coventry 2 red, Oxford Coventry 3 yellow,
Oxford London 3 red, Oxford London 3 blue, Salisbury Portsmouth 2 blue, Portsmouth London 4 green,
Portsmouth Brighton 2 any, Brighton London 2 yellow, Brighton Dover 3 red, Dover London 3 any,
London Cambridge 2 green, Coventry Cambridge 4 blue, Cambridge Norwich 3 yellow, London Ipswich 3 any,
Ipswich Norwich 2 red, Exeter Avonmouth 3 yellow, Exeter Salisbury 4 any, Salisbury Oxford 3 blue"""
ROADS = [Road(a, b, int(n), colour) for a, b, n, colour in map(str.split, LIST.split(","))]
COLOURS = ["red", "blue", "green", "yellow"]


class Coaches(Game):
    """Draw two horses, or pay horses of one colour for a road. A road scores its length."""

    players = range(2, 5)

    def __init__(self) -> None:
        self.owner: dict[Road, int] = {}
        self.horses = [Counter() for _ in self.seats]
        self.scores = [0 for _ in self.seats]

    @move
    def draw(self) -> None:
        for _ in range(2):
            self.horses[self.current][self.pick(COLOURS)] += 1

    def claims(self):
        return [
            (road, pay)
            for road in ROADS
            for pay in COLOURS
            if road not in self.owner
            and road.colour in (pay, "any")
            and self.horses[self.current][pay] >= road.miles
        ]

    @move(legal=claims, over={"road": ROADS, "pay": COLOURS})
    def claim(self, road: Road, pay: str) -> None:
        self.horses[self.current][pay] -= road.miles
        self.owner[road] = self.current
        self.scores[self.current] += road.miles
        if len(self.owner) == 18:
            self.finish(scores=self.scores)
