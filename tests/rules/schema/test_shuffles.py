"""Plain lists that the rules shuffle: what is hidden, what is announced, and what is refused."""

import pytest

import playtable
from playtable import RulesError
from tests.rules.schema.writing import nodes_of, written

CARDS = "self.deck = list(range(101, 121))"
BAG = """
class Bag:
    def __init__(self):
        self.tiles = list(range(101, 121))
    def mix(self, game):
        game.shuffle(self.tiles)
"""
KEPT = {
    "in place": (CARDS, "self.shuffle(self.deck)"),
    "under two names": (f"{CARDS}\nself.stock = self.deck", "self.shuffle(self.stock)"),
    "given to a helper": (
        f"{CARDS}\nself.bag = Bag()\nself.bag.tiles = self.deck",
        "self.bag.mix(self)",
        "pass",
        BAG,
    ),
    "by keyword": (CARDS, "self.shuffle(items=self.deck)"),
    "through an alias": (CARDS, "cards = self.deck\nself.shuffle(cards)"),
    "through a bound method": (CARDS, "mix = self.shuffle\nmix(self.deck)"),
    "through an inner function": (CARDS, "def mix(cards):\n    self.shuffle(cards)\nmix(self.deck)"),
    "through a function": (
        CARDS,
        "mix(self, self.deck)",
        "pass",
        "def mix(game, cards): game.shuffle(cards)",
    ),
    "made by a function": (
        "pass",
        "self.deck = fresh(self)",
        "pass",
        "def fresh(game):\n    cards = list(range(20))\n    game.shuffle(cards)\n    return cards",
    ),
    "through *args": (CARDS, "mix(self, *[self.deck])", "pass", "def mix(game, *all): game.shuffle(all[0])"),
    "behind a decorator": (
        "self.bag = Bag()",
        "self.bag.mix(self)",
        "pass",
        BAG.replace("    def mix", "    @lambda method: lambda *given: method(*given)\n    def mix"),
    ),
    "by getattr": (CARDS, "self.shuffle(getattr(self, 'deck'))"),
    "in a helper": ("self.bag = Bag()", "self.bag.mix(self)", "pass", BAG),
    "in a helper made later": ("pass", "self.bag = Bag()\nself.bag.mix(self)", "pass", BAG),
    "in a subclass of list": (
        "self.deck = Stack(range(20))",
        "self.deck.mix(self)",
        "pass",
        "class Stack(list):\n    def mix(self, game): game.shuffle(self)",
    ),
    "for each seat": (
        "self.decks = [list(range(9)) for _ in self.seats]",
        "for d in self.decks: self.shuffle(d)",
    ),
    "in a dict": ("self.decks = {'a': list(range(9))}", "for d in self.decks.values(): self.shuffle(d)"),
    "in a tuple": (
        "self.a, self.b = list(range(9)), list(range(9))",
        "for d in (self.a, self.b): self.shuffle(d)",
    ),
    "through itertools": (CARDS, "for d in itertools.chain([self.deck]): self.shuffle(d)"),
    "among other things": (
        "self.box = {'deck': list(range(20)), 'round': 1}",
        "self.shuffle(self.box['deck'])",
    ),
    "moved from the discards": (
        "self.deck, self.discards = [], list(range(20))",
        "self.shuffle(self.discards)\nself.deck, self.discards = self.discards, []",
    ),
    **{
        f"as {kept}": ("self.deck = []", f"cards = list(range(20))\nself.shuffle(cards)\n{kept}")
        for kept in (
            "self.deck = cards",
            "self.deck = list(cards)",
            "self.deck = cards.copy()",
            "self.deck = tuple(cards)",
            "self.deck = collections.deque(cards)",
            "self.deck = cards[3:]",
            "self.deck = cards[:-3]",
            "self.deck = cards[::-1]",
            "self.deck = [0] + cards",
            "self.deck = [*cards]",
            "self.deck = [card + 1 for card in cards]",
            "self.deck = list(map(str, cards))",
            "self.deck = list(enumerate(cards))",
            "self.deck = [card for card in cards if card]",
            "self.deck = list(filter(None, cards))",
            "self.deck.extend(cards)",
            "self.deck += cards",
            "self.deck[:] = cards",
            "for card in cards: self.deck.append(card)",
            "_, *self.deck = cards",
        )
    },
}


def sent(state):
    return [(state.view(seat), state.describe(seat), state.picture(seat).html) for seat in (None, 0)]


@pytest.mark.parametrize("way", KEPT)
def test_no_seat_is_sent_the_order_of_a_list_that_is_shuffled_and_kept(way):
    game = written(*KEPT[way])
    assert sent(game.start(seed=1)) == sent(game.start(seed=2))


def test_a_shuffled_list_shows_its_length_as_a_face_down_pile_does():
    state = written(CARDS, "self.shuffle(self.deck)").start(seed=1)
    assert state.view(0)["position"] == {"deck": [None] * 20}
    assert state.describe(0) == "deck: [20 unseen]"
    assert 'aria-label="20 face down"' in state.picture(0).html


@pytest.mark.parametrize(
    "shown",
    [
        "self.shown = [self.deck.pop()]",
        "self.shown = self.deck[:3]",
        "self.shown = self.deck[-3:]",
        "self.shown = sorted(self.deck)",
        "self.shown = [self.deck.pop() for _ in self.seats]",
    ],
)
def test_what_is_copied_into_a_public_attribute_is_announced(shown):
    state = written(CARDS, f"self.shuffle(self.deck)\n{shown}").start(seed=1)
    assert state.view()["position"]["shown"] == state.rules.shown


@pytest.mark.parametrize(
    "refill",
    [
        "self.deck, self.discards = self.discards, []\nself.shuffle(self.deck)",
        "self.shuffle(self.discards)\nself.deck = self.discards\nself.discards = []",
        "cards = self.discards\nself.discards = []\nself.shuffle(cards)\nself.deck = cards",
        "self.deck = list(self.discards)\nself.shuffle(self.deck)\nself.discards.clear()",
        "self.shuffle(self.discards)\nself.deck.extend(self.discards)\nself.discards.clear()",
    ],
)
def test_discards_stay_open_though_they_become_the_deck(refill):
    game = written(
        "self.deck, self.discards = [], [1, 2, 3]", refill, "self.discards.append(self.deck.pop())"
    )
    state = game.start(seed=1)
    state.apply("act")
    assert state.view()["position"] == {"deck": [None, None], "discards": state.rules.discards}


def test_a_list_that_is_annotated_open_is_seen():
    state = written("self.order: Open[list[int]] = [7, 8, 9]", "self.shuffle(self.order)").start(seed=1)
    assert state.view()["position"]["order"] == state.rules.order


HANDS = f"{CARDS}\nself.hands = [[] for _ in self.seats]"
PLAYER = "@dataclass\nclass Player:\n    hand: list[int] = field(default_factory=list)"


@pytest.mark.parametrize(
    ("init", "deal"),
    [
        (HANDS, "for hand in self.hands: hand.append(self.deck.pop())"),
        (HANDS, "card = self.deck.pop()\nself.hands[self.current] += [card]"),
        (f"{CARDS}\nself.x = [collections.Counter() for _ in self.seats]", "self.x[0][self.deck.pop()] += 1"),
        (HANDS, "self.hands[0].extend(self.deck[:3])"),
        (CARDS, "self.hands = [sorted(self.deck[seat::3]) for seat in self.seats]"),
        (CARDS, "self.hands = {seat: {self.deck.pop()} for seat in self.seats}"),
        (f"{CARDS}\nself.all = [Player() for _ in self.seats]", "self.all[0].hand.append(self.deck.pop())"),
    ],
)
def test_a_deal_into_plain_hands_is_refused_with_both_rewrites(init, deal):
    with pytest.raises(
        RulesError, match=r"(?s)\.py:\d+: a shuffled list is dealt.*Hand\(pack, seat\).*Open\["
    ):
        written(init, "self.shuffle(self.deck)", deal, PLAYER)


def test_the_refusal_names_the_line_of_the_deal(tmp_path):
    lines = [
        "from playtable.rules import Game, move",
        "class Rules(Game):",
        "    @move",
        "    def deal(self):",
        "        deck = list(range(9))",
        "        self.shuffle(deck)",
        "        self.hands = [[deck.pop()] for _ in self.seats]",
    ]
    (tmp_path / "deal.py").write_text("\n".join(lines))
    with pytest.raises(RulesError, match=r"deal\.py:7: .*`hands\[\]`"):
        playtable.load(tmp_path / "deal.py", engine="interpreted")


@pytest.mark.parametrize(
    ("init", "deal"),
    [
        (f"{CARDS}\nself.hands: Open[list[list[int]]] = [[] for _ in self.seats]", "card = self.deck.pop()"),
        (HANDS, "card = self.deck.pop()\nself.log(f'The card is {card}.')"),
        (HANDS, "self.top = self.deck.pop()\ncard = self.top"),
        (f"{HANDS}\nself.row = []", "self.row.append(self.deck.pop())\ncard = self.row.pop()"),
    ],
)
def test_cards_that_are_open_or_announced_may_go_to_plain_hands(init, deal):
    state = written(init, "self.shuffle(self.deck)", f"{deal}\nself.hands[self.current].append(card)").start(
        1
    )
    state.apply("act")
    assert state.view()["position"]["hands"] == state.rules.hands != [[], [], []]


def test_a_private_place_knows_that_it_is_dealt_into():
    game = written(
        f"{CARDS}\nself._hand, self._count = [], 0",
        "self.shuffle(self.deck)\nself._hand.append(self.deck[0])",
    )
    assert {path for path, node in nodes_of(game).items() if node.is_dealt} == {"_hand[]"}


def test_rules_with_no_source_still_hide_what_they_shuffle():
    space = {"__name__": "typed_in"}
    exec(
        "from playtable.rules import Game, move\n"
        "class Rules(Game):\n"
        "    def __init__(self): self.deck = list(range(9))\n"
        "    def setup(self): self.shuffle(self.deck)\n"
        "    @move\n"
        "    def wait(self): pass\n",
        space,
    )
    assert playtable.load(space["Rules"], engine="interpreted").start().view()["position"] == {
        "deck": [None] * 9
    }
