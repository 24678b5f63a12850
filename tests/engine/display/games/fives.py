"""A roll-and-write for one."""

from playtable.rules import Game, Turn, move

BOXES = ["ones", "twos", "threes", "fours", "fives", "sixes", "full_house", "straight", "chance"]


class Fives(Game):
    """Roll up to three times, holding any dice, then fill in a box."""

    players = 1
    turn = Turn(max_moves=None)

    def __init__(self) -> None:
        self.cubes = [1] * 5
        self.held = [False] * 5
        self.rolls_left = 3
        self.card: dict[str, int | None] = dict.fromkeys(BOXES)

    @move(legal=lambda game: game.rolls_left > 0)
    def throw(self) -> None:
        for i in range(5):
            if not self.held[i]:
                self.cubes[i] = self.roll()
        self.rolls_left -= 1

    @move(legal=lambda game: range(5) if 0 < game.rolls_left < 3 else [], over={"which": range(5)})
    def hold(self, which: int) -> None:
        self.held[which] = not self.held[which]

    def open_boxes(self):
        return [box for box in BOXES if self.card[box] is None and self.rolls_left < 3]

    @move(legal=open_boxes, over={"box": BOXES})
    def write(self, box: str) -> None:
        counts = sorted(map(self.cubes.count, set(self.cubes)))
        points = {"full_house": 25 * (counts == [2, 3]), "straight": 30 * (len(counts) == 5)}
        face = BOXES.index(box) + 1
        self.card[box] = points.get(box, face * self.cubes.count(face) if face < 7 else sum(self.cubes))
        self.held, self.rolls_left = [False] * 5, 3
        if None not in self.card.values():
            self.finish(scores=[sum(self.card.values())])
