"""A fair game in which faults can be planted, and small ones whose figures can be worked out by hand."""

from dataclasses import dataclass

from playtable.rules import (
    Board,
    Cell,
    Game,
    Graph,
    Grid,
    Seat,
    counter,
    move,
    running_score,
    tile_name,
)


@dataclass(frozen=True)
class Card:
    name: str
    place: int


CARDS = tuple(
    Card(name, place) for place, name in enumerate(["Amber", "Beryl", "Coral", "Flint", "Jade", "Onyx"])
)
FLINT, ONYX = CARDS[3], CARDS[5]


class Bazaar(Game):
    """Each turn three cards are laid out with a die on each. Take one, and score its die.

    With no option set, a coin decides who starts and the cards differ only in name, so it is exactly fair.
    """

    players = range(2, 5)

    def __init__(
        self,
        head_start: int = 0,
        toss: bool = True,
        worthless_flint: bool = False,
        onyx_bonus: int = 0,
        blind: bool = False,
        onyx_for_sale: bool = True,
    ) -> None:
        self.head_start = head_start
        self.toss = toss
        self.worthless_flint = worthless_flint
        self.onyx_bonus = onyx_bonus
        self.blind = blind
        self.onyx_for_sale = onyx_for_sale
        self.points = [0 for _ in self.seats]
        self.stall: list[Card] = []
        self.dice: list[int] = []

    def setup(self) -> None:
        first = self.roll(len(self.seats)) - 1 if self.toss else 0
        self.give_turn(first)
        self.points[first] = self.head_start
        self.lay_out()

    def lay_out(self) -> None:
        deck = [card for card in CARDS if self.onyx_for_sale or card != ONYX]
        self.shuffle(deck)
        self.stall = deck[:3]
        self.dice = [self.roll(6) for _ in self.stall]

    def on_offer(self) -> list[Card]:
        return self.stall

    @move(legal=on_offer, over={"card": CARDS})
    def take(self, card: Card) -> None:
        worth = self.roll(6) if self.blind else self.dice[self.stall.index(card)]
        if card == ONYX:
            worth += self.onyx_bonus
        if card == FLINT and self.worthless_flint:
            worth = 0
        self.points[self.current] += worth
        if self.turn_number == 4 * len(self.seats):
            self.finish(scores=self.points)
        self.lay_out()


class Relay(Game):
    """A script with no choice but the last. North leads early, and South ends ahead by 10 to 3."""

    seat_names = ("North", "South")

    def __init__(self) -> None:
        self.points = [0, 0]
        self.board = Board[Seat](Grid(2, 1))

    @running_score
    def so_far(self, seat: Seat) -> int:
        return self.points[seat]

    @counter
    def laps(self) -> int:
        """How far they ran."""
        return self.turn_number

    @counter
    def medals(self, seat: Seat) -> dict[str, int]:
        return {"gold": seat, "tin": 2}

    @tile_name
    def ground(self, cell: Cell) -> str:
        return "mud" if cell.x == 0 else "grass"

    def is_running(self) -> bool:
        return self.turn_number < 10

    @move(legal=is_running)
    def run(self) -> None:
        self.points[self.current] += {1: 3, 8: 10}.get(self.turn_number, 0)

    def places(self) -> list[Cell]:
        return [] if self.is_running() else list(self.board.empty)

    @move(legal=places)
    def rest(self, cell: Cell) -> None:
        self.board[cell] = self.current
        self.finish(scores=self.points, details={"cause": "tired", "on": self.ground(cell)})


SCRIPT = "</script><img src=x onerror=alert(1)>"
FORMULA = "=SUM(A1)"


class Hostile(Game):
    """Every name in it is markup or a formula."""

    title = SCRIPT
    seat_names = (SCRIPT, FORMULA)
    answers = ([SCRIPT, FORMULA, "\x00+1"],)

    def __init__(self, motto: str = SCRIPT) -> None:
        self.board = Board[Seat](Graph({"<b>": ["@x"], "@x": []}))

    @counter
    def tally(self, seat: Seat) -> dict[str, int]:
        """</script><img src=x onerror=alert(1)>"""
        return {SCRIPT: seat, FORMULA: 1}

    @running_score
    def lead(self, seat: Seat) -> int:
        return seat

    @move(name=SCRIPT)
    def go(self, cell: Cell) -> None:
        self.board[cell] = self.current
        word = self.choose(self.current, SCRIPT, [SCRIPT, FORMULA, "\x00+1"])
        self.log(SCRIPT)
        self.finish(winner=self.roll(2) - 1, details={"cause": word, SCRIPT: word})
