"""Actions and their consequences in words, with no help from the author and with one line of it."""

import enum
from collections import Counter
from dataclasses import dataclass

import pytest

import playtable
from playtable.errors import IllegalAction, RulesError, RulesFault, UsageError
from playtable.rules import Board, Cell, Game, Grid, PieceMoved, PieceTaken, Seat, move
from playtable.rules.english import counted, noun, third_person
from tests.engine.playing import ROOT, play
from tests.shared import PROTOTYPES, needs_shared

GRID = Grid(5, 5)
NAMES = ["Ann", "Bob"]


def start(game, seed=1, **how):
    return playtable.load(game, engine="interpreted").start(seed, **how)


def told(state, seat=None, names=NAMES, since=0):
    return [event.text for event in state.events(seat, names=names, since=since) if not event.quiet]


@dataclass
class Troop:
    name: str
    owner: Seat
    health: int = 2


class War(Game):
    seat_names = ("Red", "Raiders")

    def __init__(self):
        self.army = Board[Troop](GRID)
        self.army[GRID.named("c4")] = Troop("Archers", 0)
        self.army[GRID.named("a1")] = Troop("Knight", 1)

    @move
    def march(self, start: Cell, goal: Cell):
        self.army.move(start, goal)

    @move
    def attack(self, start: Cell, target: Cell):
        self.army[target] = None

    def check_end(self):
        if self.turn_number > 9:
            self.finish()


def test_a_move_between_cells_names_the_piece():
    state = play(start(War), "march c4 e3")
    assert told(state, names=None) == ["Red marches the Archers from c4 to e3."]
    moved = state.events()[-1]
    assert isinstance(moved, PieceMoved)
    assert (moved.piece.name, moved.owner, moved.source.name, moved.target.name) == ("Archers", 0, "c4", "e3")


def test_a_plural_side_takes_a_plural_verb_but_a_player_never_does():
    state = play(start(War), "march c4 e3", "march a1 a2")
    assert told(state, names=None, since=1) == ["Raiders march the Knight from a1 to a2."]
    assert told(state, names=["Ann", "James"], since=1) == ["James marches the Knight from a1 to a2."]


def test_an_attack_names_both_pieces_and_then_the_loss():
    state = play(start(War), "attack c4 a1")
    assert told(state) == [
        "Ann attacks the Knight on a1 with the Archers on c4.",
        "Ann takes Bob's Knight on a1.",
    ]
    assert isinstance(state.events()[-1], PieceTaken)


def test_a_legal_action_is_worded_without_being_played():
    state = start(War)
    assert state.sentence("march c4 c5", names=NAMES) == "Ann marches the Archers from c4 to c5."
    assert state.history == []
    with pytest.raises(IllegalAction):
        state.sentence("fly c4")


def test_names_must_be_one_for_each_seat_and_stay_text():
    state = play(start(War), "march c4 e3")
    assert told(state, names=[r"{a}\1 (", "seat 0"]) == [r"{a}\1 ( marches the Archers from c4 to e3."]
    with pytest.raises(UsageError, match="2 names"):
        state.events(names=["Ann"])


class Good(enum.Enum):
    IRON_ORE = 1
    WOOL = 2


class Fair(Game):
    def __init__(self):
        self.goods = [Counter() for _ in self.seats]
        self.scores = [0 for _ in self.seats]

    @move(over={"coins": range(4)})
    def bid(self, coins: int):
        self.scores[self.current] += coins

    @move(over={"count": range(4)})
    def pay(self, to: Seat, count: int): ...

    @move
    def rob(self, victim: Seat): ...

    @move(over={"column": range(4)})
    def drop(self, column: int): ...

    @move
    def draw_card(self): ...

    @move
    def done(self): ...

    @move(over={"town": ["York"]})
    def build_station(self, town: str): ...

    @move(over={"town": ["York"]})
    def look_at(self, town: str): ...

    @move
    def take_face_up(self, good: Good): ...

    @move
    def gather(self):
        self.goods[self.current].update(["fish", "fish", "clay"])

    @move(says="{player} ships {good} to {buyer}")
    def ship(self, good: Good, buyer: Seat): ...

    @move(says=lambda game: f"{{player}} rests on {game.scores[game.current]} points")
    def rest(self): ...

    @move
    def buy(self):
        self.log(f"{self.name_of(self.current)} buys the farm.")

    @move(says="{player} sells {wares}")
    def sell(self, good: Good): ...

    def check_end(self):
        if self.turn_number > 9:
            self.finish()


@pytest.mark.parametrize(
    ("action", "sentences"),
    [
        ("bid 1", ["Ann bids 1 coin.", "Ann scores 1 point, making 1."]),
        ("pay 1 3", ["Ann pays 3 to Bob."]),
        ("rob 1", ["Ann robs Bob."]),
        ("drop 2", ["Ann drops in column 2."]),
        ("draw-card", ["Ann draws a card."]),
        ("build-station York", ["Ann builds a station in York."]),
        ("look-at York", ["Ann looks at York."]),
        ("take-face-up iron-ore", ["Ann takes an iron ore face up."]),
        ("done", ["Ann is done."]),
        ("gather", ["Ann gathers.", "Ann gains 2 fish and 1 clay."]),
        ("ship iron-ore 1", ["Ann ships iron ore to Bob."]),
        ("rest", ["Ann rests on 0 points."]),
        ("buy", ["Ann buys the farm."]),
    ],
)
def test_an_action_reads_as_a_sentence(action, sentences):
    assert told(play(start(Fair), action)) == sentences


def test_a_sentence_that_names_no_parameter_says_so():
    with pytest.raises((RulesError, RulesFault), match='`sell` names an unknown "wares"'):
        play(start(Fair), "sell wool").events()


@pytest.mark.parametrize(("blank", "piece"), [(0, 1), (".", "x"), (None, 1)])
def test_rows_of_plain_values_are_a_board_whatever_marks_an_empty_cell(blank, piece):
    class Rows(Game):
        def __init__(self):
            self.rows = [[blank, blank], [blank, piece]]

        @move(over={"x": range(2), "y": range(2)})
        def slide(self, x: int, y: int):
            self.rows[y][x], self.rows[1][1] = self.rows[1][1], self.rows[y][x]

    (moved,) = play(start(Rows), "slide 0 1").events()[1:]
    assert (moved.piece, moved.source, moved.target) == (piece, (1, 1), (0, 1))


def test_english_for_verbs_cards_and_heaps():
    @dataclass(frozen=True)
    class Card:
        rank: str
        suit: str

    assert [third_person(verb) for verb in ("pass", "fly", "buy", "go")] == [
        "passes",
        "flies",
        "buys",
        "goes",
    ]
    assert [noun(Card("T", "H")), noun(Card("ace", "spades"))] == ["the ten of hearts", "the ace of spades"]
    assert counted(["Copper", "Copper", "Estate", None, None]) == "2 Coppers, an Estate and 2 cards"


def test_a_json_game_names_its_entities():
    state = start(ROOT / "examples/json/night-market.json")
    action = next(str(action) for action in state.legal_actions() if "ware[" in str(action))
    worth = action.removeprefix("take(ware[").removesuffix("])")
    assert (
        state.sentence(action, names=["Ann", "Bob", "Cy", "Di"][: state.game.players])
        == f"Ann takes a ware with worth {worth}."
    )


@needs_shared
@pytest.mark.parametrize(
    ("game", "actions", "sentence"),
    [
        ("skirmish/skirmish.py", ["march a2 a1"], "Raiders march the Riders from a2 to a1."),
        ("chess.py", ["play 6 21 none"], "Seat 0 plays the knight from 6 to 21."),
        ("breakthrough.py", ["step 3 1 -1"], "Seat 0 steps from (3, 1) to (2, 2)."),
        ("tidewater/tidewater.py", ["send clay-pit"], "Seat 0 sends a piece to the clay pit."),
        ("guilds.py", ["play-treasures", "buy copper"], "Seat 0 buys Copper."),
    ],
)
def test_a_prototype_needs_no_help(game, actions, sentence):
    state = play(start(PROTOTYPES / game), *actions)
    assert told(state, names=None, since=len(actions) - 1)[0] == sentence
