"""No game changes another: each gets its own copy of what it changes, or the rules are refused."""

import pytest

import playtable
from playtable import RulesError, RulesFault
from tests.rules.building.rules_files import marked_line, played, write_rules

TROLLS = """
@dataclass
class Troll:
    health: int
    loot: list = field(default_factory=list)

TROLLS = [Troll(50)]
"""
HIT = "self.trolls[0].health -= 1\nself.out.append(self.trolls[0].health)"

REFUSED = {
    "an item": {"top": "GOLD = [0]", "go": "GOLD[0] += 1  # here\nself.out += GOLD"},
    "a number": {"top": "N = 0", "go": "global N\nN += 1  # here\nself.out.append(N)"},
    "a method": {"top": "DECK = [1, 2, 3]", "go": "self.out.append(DECK.pop())  # here"},
    "a shuffle": {"top": "DECK = [1, 2, 3]", "setup": "self.shuffle(DECK)  # here"},
    "a variable": {"top": "DECK = [1, 2, 3]", "go": "deck = DECK\ndeck.reverse()  # here"},
    "an attribute": {"top": "DECK = [1, 2, 3]", "setup": "self.deck = DECK", "go": "self.deck.pop()  # here"},
    "a shallow copy": {
        "top": "MAP = [[0]]",
        "setup": "self.map = list(MAP)",
        "go": "self.map[0][0] = 1  # here",
    },
    "an object": {"top": TROLLS, "go": "TROLLS[0].health -= 1  # here"},
    "a loop": {"top": TROLLS, "go": "for troll in TROLLS:\n    troll.loot.append(1)  # here"},
    "objects taken in setup": {
        "top": TROLLS,
        "setup": "self.trolls = [troll for troll in TROLLS]",
        "go": "self.trolls[0].health -= 1  # here",
    },
    "the game's class": {"members": "count = 0", "go": "Rules.count += 1  # here"},
    "type(self)": {"members": "count = 0", "go": "type(self).count += 1  # here"},
    "a default": {
        "members": "def note(self, seen=[]):\n    seen.append(1)  # here\n    return len(seen)",
        "go": "self.note()",
    },
    "a closure": {
        "top": "def counter():\n    n = 0\n    def up():\n"
        "        nonlocal n\n        n += 1  # here\n        return n\n    return up\nUP = counter()",
        "go": "self.out.append(UP())",
    },
    "a list in a piece's class": {
        "top": "class Player:\n    hand = []",
        "init": "self.player = Player()",
        "go": "self.player.hand.append(1)  # here",
    },
    "a cached list": {
        "top": "@functools.cache\ndef deck():\n    return [1, 2]",
        "setup": "self.deck = deck()\nself.shuffle(self.deck)  # here",
    },
    "an iterator": {"top": "IDS = itertools.count()", "go": "self.out.append(next(IDS))  # here"},
    "an enum member": {
        "top": "class Suit(enum.Enum):\n    RED = 1",
        "go": "Suit.RED.is_trump = True  # here",
    },
    "a board": {"top": "GRID = Grid(2, 2)\nBOARD = Board(GRID)", "go": "BOARD[GRID.cell(0)] = 1  # here"},
    "an array": {"top": "import numpy\nHEAT = numpy.zeros(3)", "go": "HEAT[0] = 1  # here"},
    "set by __init__ for play": {
        "top": "SIZE = 0",
        "init": "global SIZE\nSIZE = len(self.seats)  # here",
        "go": "self.out.append(SIZE)",
    },
    "changed by __init__": {
        "top": TROLLS,
        "init": "self.trolls = list(TROLLS)\nself.trolls[0].health *= 2  # here",
    },
}

GIVEN_THEIR_OWN = {
    "objects at the top": ({"top": TROLLS, "init": "self.trolls = list(TROLLS)", "go": HIT}, [49, 48, 47]),
    "objects in a default": (
        {"top": TROLLS, "options": ", trolls=TROLLS", "init": "self.trolls = trolls", "go": HIT},
        [49, 48, 47],
    ),
    "objects in the class": (
        {
            "top": TROLLS,
            "members": "START = (Troll(9),)",
            "init": "self.trolls = list(self.START)",
            "go": HIT,
        },
        [8, 7, 6],
    ),
    "an object's list": (
        {
            "top": TROLLS,
            "init": "self.troll = TROLLS[0]",
            "go": "loot = self.troll.loot\nloot.append(1)\nself.out.append(len(loot))",
        },
        [1, 2, 3],
    ),
    "a board": (
        {
            "top": "BOARD = Board(Grid(2, 2))",
            "init": "self.board = BOARD",
            "go": "cell = self.board.empty.nth(0)\nself.board[cell] = 1\nself.out.append(cell.index)",
        },
        [0, 1, 2],
    ),
    "copies made in setup": (
        {
            "top": TROLLS,
            "init": "self.trolls = []",
            "setup": "self.trolls = [Troll(troll.health) for troll in TROLLS]",
            "go": HIT,
        },
        [49, 48, 47],
    ),
}

UNDONE = {
    "a list that __init__ takes from": (
        {"top": "DECK = [1, 2, 3]", "init": "self.out.append(DECK.pop())"},
        [3],
    ),
    "a list that __init__ keeps": (
        {"top": "DECK = [1, 2]", "init": "self.out = DECK\nself.out.reverse()"},
        [2, 1],
    ),
    "a default that __init__ adds to": (
        {"options": ", deck=[]", "init": "deck.append(1)\nself.out += deck"},
        [1],
    ),
    "serial numbers": (
        {
            "top": "class Card:\n    made = 0\n    def __init__(self):\n        Card.made += 1\n"
            "        self.serial = Card.made",
            "init": "self.out = [Card().serial, Card().serial]",
        },
        [1, 2],
    ),
    "a defaultdict that is only read": (
        {"top": "COST = defaultdict(int)", "go": "self.out.append(COST[self.current])"},
        [0, 0, 0],
    ),
    "a list for debugging": ({"top": "CALLS = []", "go": "CALLS.append(1)"}, []),
    "a cached function": (
        {"top": "@functools.cache\ndef twice(n):\n    return 2 * n", "go": "self.out.append(twice(2))"},
        [4, 4, 4],
    ),
    "a field that the game has too": (
        {
            "top": "@dataclass\nclass Card:\n    coins: int\nCARDS = [Card(2)]\n"
            "def pay(game):\n    game.coins += CARDS[0].coins",
            "setup": "self.coins = 0",
            "go": "pay(self)\nself.out.append(self.coins)",
        },
        [2, 4, 6],
    ),
    "a default that is always given": (
        {
            "top": "def count(seen=[]):\n    seen.append(1)\n    return len(seen)",
            "go": "self.out.append(count([]))",
        },
        [1, 1, 1],
    ),
    "a cached number": (
        {"top": "@functools.cache\ndef two():\n    return 2", "go": "n = two()\nn += 1\nself.out.append(n)"},
        [3, 3, 3],
    ),
    "a copy of a list": (
        {"top": "DECK = [1, 2]", "go": "deck = list(DECK)\nself.out.append(deck.pop())"},
        [2, 2, 2],
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_change_to_what_all_games_share_is_refused_at_its_line(tmp_path, name):
    file = write_rules(tmp_path / "rules.py", **REFUSED[name])
    with pytest.raises(RulesError, match="all games") as caught:
        playtable.load(file)
    assert str(caught.value).startswith(marked_line(file))


@pytest.mark.parametrize("name", GIVEN_THEIR_OWN)
def test_each_game_has_its_own_copy_of_the_objects_that_it_changes(tmp_path, name):
    parts, expected = GIVEN_THEIR_OWN[name]
    file = write_rules(tmp_path / "rules.py", **parts)
    assert [played(file), played(file), played(file, players=3)] == [expected] * 3


def test_compiled_games_have_their_own_copies_too(tmp_path, engine):
    go = HIT + "\nif self.turn_number == 3:\n    self.finish(scores=self.out[1:])"
    file = write_rules(tmp_path / "rules.py", top=TROLLS, init="self.trolls = list(TROLLS)", go=go)
    game = playtable.load(file, engine=engine)
    game.playouts(3, seed=1)
    state = game.start(1)
    for _ in range(3):
        state.apply("go")
    assert state.result.scores == (48, 47)


@pytest.mark.parametrize("name", UNDONE)
def test_a_second_load_is_like_the_first(tmp_path, name):
    parts, expected = UNDONE[name]
    file = write_rules(tmp_path / "rules.py", **parts)
    assert [played(file), played(file, players=3), played(file)] == [expected] * 3


def test_a_change_that_the_source_hides_is_a_fault_and_is_undone(tmp_path):
    top = "DECK = [1, 2, 3]\ndef take(cards):\n    return cards.pop()"
    go = "self.out.append(len(DECK) if self.current == 0 else take(DECK))  # here"
    file = write_rules(tmp_path / "rules.py", top=top, go=go)
    game = playtable.load(file, engine="interpreted")
    for _ in range(2):
        state = game.start(1)
        state.apply("go")
        assert state.rules.out == [3]
        with pytest.raises(RulesFault, match=f"{marked_line(file)} this changes `DECK`"):
            state.apply("go")
        with pytest.raises(RulesFault, match="`DECK`"):
            game.playouts(1, seed=1)


def test_a_caller_may_change_a_global_between_actions(tmp_path):
    file = write_rules(tmp_path / "rules.py", top="PAY = [1]", go="self.out += PAY")
    state = playtable.load(file, engine="interpreted").start(1)
    state.apply("go")
    type(state.rules).go.__globals__["PAY"][0] = 5
    state.apply("go")
    assert state.rules.out == [1, 5]


def test_cards_from_a_sheet_are_each_games_own(tmp_path):
    (tmp_path / "trolls.csv").write_text("name,health\nOgg,50\n")
    top = "@dataclass\nclass Troll:\n    name: str\n    health: int\nTROLLS = Sheet('trolls.csv', Troll)"
    for number, parts in enumerate(
        [
            {"init": "self.trolls = list(TROLLS)"},
            {"options": ", trolls: list[Troll] = TROLLS", "init": "self.trolls = list(trolls)"},
            {"init": "self.trolls = list(ALL)", "members": "", "top": top + "\nALL = list(TROLLS)"},
            {"setup": "self.trolls = list(TROLLS)"},
        ]
    ):
        file = write_rules(tmp_path / f"rules{number}.py", **{"top": top, "go": HIT} | parts)
        assert [played(file), played(file), played(file, players=3)] == [[49, 48, 47]] * 3


def test_a_record_holds_an_option_as_it_was_given(tmp_path):
    file = write_rules(tmp_path / "rules.py", options=", deck: list[int] | None = None", init="deck.pop()")
    assert playtable.load(file, options={"deck": [1, 2]}, engine="interpreted").start(1).record()[
        "options"
    ] == {"deck": [1, 2]}
