"""Worker placement whose spaces are objects in a list, chosen by number."""

from dataclasses import dataclass, field

from playtable.rules import Game, move


@dataclass
class Site:
    name: str
    gives: dict[str, int]
    description: str = ""
    worker: int | None = None


@dataclass
class Colony:
    store: dict[str, int] = field(default_factory=lambda: {"ice": 0, "ore": 0, "energy": 0})


class Outpost(Game):
    """Send a crew to a free site. After twelve shifts the largest store wins."""

    players = 3

    def __init__(self) -> None:
        self.sites = [
            Site("Polar cap", {"ice": 3}),
            Site("Deep mine", {"ore": 2}, "The lift is slow, but the seam is rich."),
            Site("Solar farm", {"energy": 2, "ice": 1}),
            Site("Crater", {"ore": 1, "ice": 1}),
        ]
        self.colonies = [Colony() for _ in self.seats]
        self.shift = 0

    @move(legal=lambda game: [i for i, s in enumerate(game.sites) if s.worker is None], over={"i": range(4)})
    def send(self, i: int) -> None:
        self.sites[i].worker = self.current
        for good, amount in self.sites[i].gives.items():
            self.colonies[self.current].store[good] += amount
        self.shift += 1
        if self.shift % 3 == 0:
            for site in self.sites:
                site.worker = None
        if self.shift == 12:
            self.finish(scores=[sum(colony.store.values()) for colony in self.colonies])
