"""Route-building with a dict by pairs of towns, a table of positions, and moves that name both ends."""

from playtable.rules import Game, move

TOWNS = {
    "Leeds": (5, 1),
    "Hull": (9, 1),
    "Wigan": (1, 2),
    "Derby": (5, 5),
    "Stoke": (2, 5),
    "Lincoln": (8, 4),
}
COST = {
    ("Leeds", "Hull"): 3,
    ("Leeds", "Wigan"): 4,
    ("Wigan", "Stoke"): 2,
    ("Stoke", "Derby"): 2,
    ("Derby", "Leeds"): 3,
    ("Derby", "Lincoln"): 2,
    ("Lincoln", "Hull"): 2,
}


class Canals(Game):
    """Dig a canal in each turn. The most miles win."""

    players = 2

    def __init__(self) -> None:
        self.dug = dict.fromkeys(COST)

    def undug(self):
        return [pair for pair in COST if self.dug[pair] is None]

    @move(legal=undug, over={"a": list(TOWNS), "b": list(TOWNS)})
    def dig(self, a: str, b: str) -> None:
        self.dug[a, b] = self.current
        if not self.undug():
            self.finish(scores=[sum(COST[pair] for pair in COST if self.dug[pair] == s) for s in self.seats])
