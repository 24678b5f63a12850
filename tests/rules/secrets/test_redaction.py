"""What a drawing or `describe` finds in a seat's copy of the rules object."""

import pytest

import playtable
from playtable.rules import Game, Hand, Pack, Pile, Secret, move
from playtable.rules.secrets.redaction import Unseen


class Player:
    def __init__(self) -> None:
        self.coins = 3
        self._role = "none"


class Hidden(Game):
    def __init__(self) -> None:
        pack = Pack(self, range(10, 16))
        self.deck, self.hands = Pile(pack), [Hand(pack, seat) for seat in self.seats]
        self.code = Secret(self, range(10, 16), seen_by=1)
        self.bag = ["a", "b", "c", "d", "e"]
        self.people = [Player() for _ in self.seats]
        self._racks: list[list[str]] = [[] for _ in self.seats]
        self._bids: dict[int, int | None] = dict.fromkeys(self.seats)
        self._mines: set[int] = set()
        self._colours = ["red", "blue"]
        self._steps = self._die = self._moves = self._buried = 0

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)
        self.code.set(self.deck.draw())
        self._buried = self.deck.draw()
        self.shuffle(self.bag)
        for rack in self._racks:
            rack.append(self.bag.pop())
        for person in self.people:
            person._role = self.pick(["spy", "guard"])
        self._mines.add(self.roll(9))
        self._die = self.roll()
        self.log(f"The die shows {self._die}.")

    @move(secret=True, over={"amount": range(5)})
    def bid(self, amount: int) -> None:
        self._bids[self.current] = amount
        self._moves += 1
        self._steps += self.roll()


@pytest.fixture(scope="module")
def state():
    state = playtable.load(Hidden, engine="interpreted").start(chance=[range(6), range(5), 0, 1, 7, 4, 2])
    state.apply("bid 3")
    return state


@pytest.mark.parametrize(
    ("expression", "for_seat_0", "for_seat_1"),
    [
        ("[list(hand) for hand in game.hands]", "[[10], [?]]", "[[?], [11]]"),
        ("game.hands[1].known_to(1), 11 in game.hands[1]", "([?], False)", "([11], True)"),
        ("game.deck[0], len(game.deck), sum(game.deck)", "(?, 2, ?)", "(?, 2, ?)"),
        ("game.code.value, game.code.is_set", "(?, True)", "(12, True)"),
        ("game.deck.pack.loose, game._buried", "([?, ?], ?)", "([?, ?], ?)"),
        ("game.bag", "[?, ?, ?]", "[?, ?, ?]"),
        ("game._racks", "[['e'], [?]]", "[[?], ['d']]"),
        (
            "[(each.coins, each._role) for each in game.people]",
            "[(3, 'spy'), (3, ?)]",
            "[(3, ?), (3, 'guard')]",
        ),
        ("game._steps", "2", "2"),
        ("game._bids", "{0: 3, 1: None}", "{0: ?, 1: None}"),
        ("game._mines, 7 in game._mines", "(?, False)", "(?, False)"),
        ("game._colours, game._moves, game._die", "(['red', 'blue'], 1, 4)", "(['red', 'blue'], 1, 4)"),
    ],
)
def test_a_seat_reads_what_it_knows_and_a_mark_for_the_rest(state, expression, for_seat_0, for_seat_1):
    def read(seat):
        return state.game._build.redactor.show(
            state._shown(), seat, lambda game: repr(eval(expression, {"game": game})), pytest.fail
        )

    assert (read(0), read(1)) == (for_seat_0, for_seat_1)


def test_a_seats_copy_does_not_foretell_chance():
    game = playtable.load(Hidden, engine="interpreted")
    rolls = {
        game._build.redactor.show(game.start(seed)._shown(), 0, lambda copy: copy.roll(1000), pytest.fail)
        for seed in range(3)
    }
    assert len(rolls) == 1


def test_an_error_that_owes_nothing_to_a_secret_is_raised(state):
    unseen = Unseen()
    with pytest.raises(ZeroDivisionError):
        state.game._build.redactor.show(state._shown(), 0, lambda game: 1 // 0, pytest.fail, unseen)
    assert unseen.first_use is None
