"""Tables laid out with no drawing code, and how a game's own drawing is found."""

import random
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass
from pathlib import Path

import pytest

import playtable
from playtable.engine.display.pictures import Look, cover_of, picture_of
from playtable.rules import Board, Cell, Cylinder, Floors, Game, Graph, Grid, Hexagon, Seat, Walls, move
from playtable.scene import Scene, Text, drawing
from tests.bagel.files import GAMES as JSON_GAMES
from tests.scene.clicking import clicks, playable, shown

EXAMPLES = Path(__file__).parents[2] / "examples"
UNDRAWN = [
    *("tic-tac-toe", "connect-four", "reversi", "checkers", "hearts"),
    *(EXAMPLES / name for name in ("cheat.py", "dice_market.py", "hex.py")),
    *JSON_GAMES,
]
every_game = pytest.mark.parametrize("name", UNDRAWN, ids=lambda name: Path(name).stem)


def start(game, *actions, **settings):
    state = playtable.load(game, engine="interpreted", **settings).start(seed=4)
    for action in actions:
        state.apply(action)
    return state


def positions(name, most=8, longest=120):
    """Some of a random game's, and its last."""
    state, dice, passed = start(name, max_actions=longest), random.Random(2), []
    while state.result is None:
        passed.append(state.copy())
        seat = dice.choice(state.seats)
        state.apply(dice.choice(state.legal_actions(seat)), seat)
    return [*passed[:: max(1, len(passed) // most)], state]


@every_game
def test_clicks_lead_to_every_legal_action_and_to_no_other(name):
    *playing, over = positions(name)
    for place, state in enumerate(playing):
        legal = {str(action) for action in state.legal_actions()}
        assert playable(state, state.seat, compact=place % 2 == 1) == legal
        assert not clicks(state, None) and not clicks(state, state.seat, live=False)
    assert not clicks(over, 0)


@every_game
def test_a_picture_shows_nothing_that_its_seat_does_not_know(name):
    for place, state in enumerate(positions(name, most=3, longest=18)[:-1]):
        seat = place % state.game.players
        guess = state.resample(seat, seed=place)
        assert picture_of(guess, Look(seat=seat)) == picture_of(state, Look(seat=seat))
        assert guess.picture().html == state.picture().html


@every_game
def test_keys_are_unique_and_the_cover_is_an_svg_file(name):
    for state in positions(name, most=2):
        keys = shown(state, 0).values("data-key")
        assert len(keys) == len(set(keys))
    assert ElementTree.fromstring(cover_of(start(name))).tag.endswith("svg")


def test_a_hand_is_shown_to_its_owner_and_counted_for_the_others():
    state = playtable.load("hearts", engine="interpreted").start(chance=[list(range(52))])
    assert {"2 of clubs", "Q of clubs", "13 face down"} <= set(shown(state, 0).values("aria-label"))
    assert "2 of clubs" not in shown(state, 1).values("aria-label")
    assert picture_of(state, Look(seat=0, is_shared=True))["private"]
    assert not picture_of(start("reversi"), Look(seat=0, is_shared=True))["private"]


def test_a_checker_is_picked_up_and_then_put_down():
    state = start("checkers")
    assert {click["select"]["0"] for click in clicks(state, 0)} == {"a3", "c3", "e3", "g3"}
    after = clicks(state, 0, selection={"0": "c3", "verb": "move"})
    assert {click["play"] for click in after if "play" in click} == {"move c3 b4", "move c3 d4"}


def test_a_selection_that_fits_nothing_is_forgotten():
    state = start("checkers")
    assert clicks(state, 0, selection={"0": "z9", "1": 7, "verb": "<b>"}) == clicks(state, 0)


def test_a_handful_of_cards_is_picked_in_any_order():
    state = start(EXAMPLES / "cheat.py")
    pair = next(str(action).split() for action in state.legal_actions() if len(set(str(action).split())) == 3)
    offered = clicks(state, state.seat, selection={"0": pair[2], "1": pair[1]})
    assert {"play": " ".join(pair)} in offered


SHAPES = {
    "hexagon": Hexagon(3),
    "cylinder": Cylinder(2, 5, 4),
    "floors": Floors(2, 3, 2),
    "graph": Graph({"moor": ["fen", "tor"], "fen": ["tor"], "tor": [], "<isle>": []}),
    "map": Graph({"moor": ["fen"], "fen": []}, positions={"moor": (0, 0), "fen": (9, 4)}),
    "large": Grid(30, 30),
}


class Claim(Game):
    def __init__(self, shape: str = "hexagon") -> None:
        self.board = Board[Seat](SHAPES[shape])

    @move(legal=lambda game: game.board.empty)
    def claim(self, cell: Cell) -> None:
        self.board[cell] = self.current


@pytest.mark.parametrize("shape", SHAPES)
def test_every_cell_of_every_shape_of_board_is_clicked_in_a_place_of_its_own(shape):
    page = shown(start(Claim, options={"shape": shape}), 0)
    assert page.values("data-play") == [f"claim {cell}" for cell in SHAPES[shape].cells]
    assert len(set(page.values("points"))) >= SHAPES[shape].size
    assert "button" not in {tag for tag, _ in page.tags}


@dataclass
class Walker:
    room: Cell
    coins: int = 3


class Maze(Game):
    def __init__(self) -> None:
        self.grid = Grid(3, 3)
        self.walls = Walls(self.grid)
        self.walls.add(self.grid.named("a1"), self.grid.named("b1"))
        self.walkers = [Walker(self.grid.named(name)) for name in ("a1", "c3")]
        self.heights = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]

    @move(legal=lambda game: game.walls.open_neighbours(game.walkers[game.current].room))
    def walk(self, room: Cell) -> None:
        self.walkers[self.current].room = room


def test_pawns_and_walls_make_a_board_where_the_rules_have_none():
    page = shown(start(Maze), 0, names=("Ann", "Bo"))
    assert page.values("data-play") == ["walk a2"]
    assert {"a1: Ann", "c3: Bo", "Heights b2: 5"} <= set(page.values("aria-label"))
    assert page.texts.count("Coins ") == 2 and "polyline" in {tag for tag, _ in page.tags}


class Drawn(Claim):
    pass


class Extended(Drawn):
    pass


@drawing(Drawn)
def draw(game, viewer):
    count = len(game.board.occupied)
    game.board[game.board.topology.cell(9)] = 0
    return Scene(Text(f"{count} claimed, {len(viewer.actions)} to choose from, {1 // (3 - count)}"))


def test_a_drawing_serves_the_games_that_extend_its_own_and_cannot_change_them():
    state = start(Extended, "claim c1")
    assert shown(state, 1).texts == shown(state, 1).texts == ["1 claimed, 18 to choose from, 0"]
    assert "1 claimed, 0 to choose from" in state._repr_html_()


def test_a_fault_in_a_drawing_is_a_fault_in_the_rules():
    with pytest.raises(playtable.RulesFault, match="ZeroDivisionError"):
        start(Drawn, "claim c1", "claim d1", "claim e1").picture()


@pytest.mark.parametrize(
    ("name", "control"),
    [("tictactotem", "Turn the totem"), ("shapes-and-tiles", "Show every"), ("heist", "Floor above")],
)
def test_a_still_picture_leaves_the_controls_out(name, control):
    state = start(name)
    assert control in picture_of(state, Look(compact=True))["html"]
    assert control not in state.picture(compact=True).html + state.picture().html
