"""Worker placement with words for spaces, several workers to a space, and a method for each."""

from playtable.rules import Game, move

CAPACITY = {"hillside": 2, "quarry": 1, "press": 1, "fair": 3, "school": 1, "chapel": 2}


class Estate:
    def __init__(self):
        self.grapes = 0
        self.stone = 0
        self.wine = 0
        self.gold = 2
        self.fame = 0
        self.workers = 2


class Vineyard(Game):
    """Place your workers in turn for five years. The most fame wins."""

    players = range(2, 5)

    def __init__(self, years: int = 5) -> None:
        self.years, self.year = years, 1
        self.board = {name: [] for name in CAPACITY}
        self.estates = [Estate() for _ in self.seats]

    def free(self):
        me = self.estates[self.current]
        needs = {"press": me.grapes >= 2, "school": me.gold >= 4}
        return [name for name in CAPACITY if len(self.board[name]) < CAPACITY[name] and needs.get(name, True)]

    @move(legal=free, over={"where": list(CAPACITY)})
    def work(self, where: str) -> None:
        me = self.estates[self.current]
        self.board[where].append(self.current)
        if where == "hillside":
            me.grapes += 2
        elif where == "quarry":
            me.stone += 1
            me.gold += 1
        elif where == "press":
            me.grapes -= 2
            me.wine += 1
        else:
            getattr(self, f"visit_{where}")(me)
        if sum(map(len, self.board.values())) == 2 * len(self.seats):
            self.board = {name: [] for name in CAPACITY}
            if self.year == self.years:
                self.finish(scores=[estate.fame for estate in self.estates])
            self.year += 1

    def visit_fair(self, me):
        """Sell all your wine for 3 fame each."""
        me.fame += 3 * me.wine
        me.wine = 0

    def visit_school(self, me):
        me.gold -= 4
        me.fame += 3

    def visit_chapel(self, me):
        me.fame += 1
