"""The automatic table of rules that were written with no thought for it."""

import json
from dataclasses import dataclass
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

import playtable
from playtable.engine.display.pictures import Look, cover_of, picture_of
from playtable.rules import Board, Game, Grid, Pack, Seat, Secret, Slot, move
from tests.engine.test_pictures import start
from tests.scene.clicking import clicks, playable, shown


def holding(made, players=2):
    """A game with these attributes, which its rules never use."""

    class Holder(Game):
        players = range(1, 9)

        def __init__(self):
            vars(self).update(made(self))

        @move
        def wait(self) -> None:
            pass

    return start(Holder, players=players)


def labels(state, seat=0):
    return shown(state, seat).values("aria-label")


@dataclass
class Spy:
    owner: int
    _rank: str = "marshal"


class Agent(Spy):
    def __str__(self):
        return self._rank


def test_a_private_attribute_is_nowhere_in_the_markup():
    def made(game):
        board = Board(Grid(2, 2))
        board[board.topology.cell(0)] = (Spy(0), 3)
        return {"board": board, "spies": [Spy(0), Spy(1), Agent(1)], "pairs": [(Spy(0), 1)]}

    state = holding(made)
    assert "marshal" not in json.dumps(state.view(0))
    assert "marshal" not in picture_of(state, Look(seat=0))["html"].casefold()


@dataclass
class Man:
    kind: str
    owner: Seat


def test_rows_of_pieces_with_gaps_are_a_board():
    state = holding(lambda game: {"men": [[Man("rook", 1), None, None], [None] * 3, [None] * 3]}, 3)
    assert "Men a1: Seat 1, Man, rook" in labels(state)


def test_a_numpy_array_is_a_board():
    assert "Depths b3: 7" in labels(holding(lambda game: {"depths": np.arange(9).reshape(3, 3)}))


def test_a_card_with_many_fields_leaves_its_zeros_out():
    mule = {"name": "Mule", "cost": 3, "coins": 2, "draw": 0, "points": 0}
    cards = [SimpleNamespace(**mule), SimpleNamespace(name="Egg", cost=0)]
    assert {"Mule, cost 3, coins 2", "Egg, cost 0"} <= set(labels(holding(lambda game: {"market": cards}, 3)))


def test_copies_of_a_wordy_card_are_counted_in_a_seats_panel():
    class Nests(Game):
        def __init__(self):
            self.discards = [[SimpleNamespace(name="Egg", cost=1)] * 9 * (1 - seat) for seat in self.seats]

        @move
        def wait(self) -> None: ...

    state = start(Nests)
    assert [label for label in labels(state) if "Egg" in label] == ["Egg, cost 1, 9 of these"]


def test_a_list_keeps_its_empty_places():
    state = holding(lambda game: {"row": ["X", None, None, "O"]})
    assert [label for label in labels(state) if label in ("X", "O", "empty")] == ["X", "empty", "empty", "O"]


def test_three_hands_of_three_numbers_stay_with_their_seats():
    class Cups(Game):
        players = 3

        def setup(self):
            self.dice = [[1, 2, 3] for _ in self.seats]

        @move
        def wait(self) -> None: ...

    assert labels(start(Cups)).count("Dice") == 3


class Memory(Game):
    def __init__(self) -> None:
        self.grid, pack = Grid(2, 2), Pack(self, ["owl", "fox"])
        self.slots = {self.grid.cell(seat): Slot(pack, seen_by=seat) for seat in self.seats}
        self.marks = {self.grid.cell(2): ["ash", "elm"], self.grid.cell(3): Secret(self, [7], seen_by=1)}
        self.spares = [Slot(pack) for _ in range(36)]

    def setup(self) -> None:
        for slot, card in zip(self.slots.values(), ["owl", "fox"], strict=True):
            slot.add(card)
        self.marks[self.grid.cell(3)].roll()

    @move
    def wait(self) -> None:
        pass


def test_slots_secrets_and_stacks_lie_on_their_cells():
    state = start(Memory)
    assert {"a1: owl", "a2: ash; elm", "b2: ?", "Spares 36"} <= set(labels(state, 0))
    assert "b2: 7" in labels(state, 1)


ODD = {
    "numbers": [float("nan"), float("inf"), -0.0, 10**30, True],
    "by_place": {(0, 0): "X", (1, 2): {"owner": 1}},
    "ragged": [[1], [], [[2, [3, [4]]]], {"a": {1, 2}}],
    "words": ["", "<b>", "\x00\x1b"],
    "kinds": [Man, range(3), b"x", frozenset({1})],
    "volume": [[[None] * 20 for _ in range(20)] for _ in range(40)],
    "wide": [[0] * 100 for _ in range(100)],
    "deep": [[{"a": [1]} for _ in range(40)] for _ in range(40)],
}


@pytest.mark.parametrize(("name", "players"), list(zip(ODD, [1, 8] * 4, strict=True)))
def test_odd_and_large_values_give_a_page_of_bounded_size(name, players):
    state = holding(lambda game: {name: ODD[name]}, players)
    html = picture_of(state, Look(seat=0))["html"]
    assert len(html) < 1_500_000
    assert "<b>" not in html and 'data-play="wait"' in html
    assert ElementTree.fromstring(cover_of(state)).tag.endswith("svg")


class Auction(Game):
    @move(over={"lot": [f"lot{number}" for number in range(450)]})
    def claim(self, lot: str) -> None:
        pass


def test_a_long_list_of_buttons_comes_in_pages():
    state = start(Auction)
    assert len(clicks(state, 0)) == 5 and "Lot400 to Lot449" in shown(state, 0).texts
    assert playable(state, 0) == {f"claim lot{number}" for number in range(450)}


class Whisper(Game):
    def setup(self) -> None:
        self.log("You are the traitor.", to=1)

    @move
    def wait(self) -> None:
        pass


def test_a_private_line_of_the_log_is_worth_hiding_at_a_shared_screen():
    state = start(Whisper)
    assert [picture_of(state, Look(seat=seat, is_shared=True))["private"] for seat in (0, 1)] == [False, True]


class Fragile(Game):
    def __init__(self) -> None:
        self.board = Board(Grid(3, 1))

    @move
    def fill(self) -> None:
        self.board[self.board.empty.nth(0)] = "\x00"


def test_a_cover_stops_short_of_a_fault():
    with pytest.raises(playtable.RulesFault):
        start(Fragile, *["fill"] * 4)
    texts = [text.text for text in ElementTree.fromstring(cover_of(start(Fragile))).iterfind(".//{*}text")]
    assert texts.count("\N{REPLACEMENT CHARACTER}") == 3


def test_a_json_grid_too_large_to_draw_is_still_played(tmp_path):
    destination = {"conditions": [{"entityType": "Space"}, "isEmpty"], "playerChoice": True}
    place = {"moveType": "PlaceNew", "entity": {"conditions": "isCurrentPlayer"}}
    game = {
        "numPlayers": 2,
        "entities": [{"name": "field", "entityType": "Grid", "width": 65, "height": 64}],
        "moves": {"put": place | {"arguments": {"destination": destination}}},
    }
    (tmp_path / "field.json").write_text(json.dumps(game))
    state = start(tmp_path / "field.json")
    state.apply(state.legal_actions()[0])
    assert "a1" in labels(state, 1) and len(clicks(state, 1)) == 42


class Flip(Game):
    def __init__(self) -> None:
        self.board = [["."] * 4 for _ in range(3)]
        self.history = ["forest", "lake", "forest"]

    @move(over={"r": range(3), "c": range(4)})
    def put(self, r: int, c: int) -> None:
        self.board[r][c] = "X"

    @move(over={"place": ["forest"], "count": range(2)})
    def send(self, place: str, count: int) -> None:
        pass


def test_a_row_and_a_column_are_clicked_on_a_list_of_lists():
    state = start(Flip, "put 1 3")
    cells = {tag.get("aria-label"): tag.get("data-play") for _, tag in shown(state, 1).tags}
    assert (cells["Board d2: X, just played"], cells["Board a3: empty"]) == ("put 1 3", "put 2 0")
    assert playable(state, 1) == set(map(str, state.legal_actions()))


def test_a_word_that_is_also_in_a_list_keeps_its_button_under_its_parameters_name():
    page = shown(start(Flip), 0)
    assert "Send: place" in page.texts
    assert [tag["aria-label"] for name, tag in page.tags if name == "button"] == ["send forest"]
