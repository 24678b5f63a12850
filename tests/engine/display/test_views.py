"""Views, logs and the position as text."""

import enum
import json
import random
from dataclasses import dataclass

import pytest

import playtable
from playtable.rules import Board, Game, Grid, Seat, move
from tests.engine.games import Auction, Raid
from tests.engine.playing import play, play_on


@pytest.fixture
def asked(engine):
    state = playtable.load(Raid, engine=engine).start(123456789, chance=[[3, 2, 1, 0], 4])
    return play(state, "number 2", "raid")


def test_a_view_has_the_flow_and_the_public_attributes(asked):
    assert asked.view(1) == {
        "seat": 1,
        "step": 2,
        "phase": None,
        "turn": 1,
        "turn_owner": 0,
        "seats": [1],
        "eliminated": [],
        "stage": None,
        "prompt": "Fight a 4?",
        "position": {"deck": [None] * 4, "gold": [2, 0, 0], "rolls": [4]},
        "result": None,
    }


def test_only_the_seat_asked_sees_the_prompt(asked):
    assert [asked.view(seat)["prompt"] for seat in (0, 2, None)] == [None, None, None]


def test_nothing_shown_depends_on_the_seed(asked):
    other = play(asked.game.start(5, chance=[[3, 2, 1, 0], 4]), "number 2", "raid")
    for seat in (None, 0, 1):
        shown = [(state.view(seat), state.log(seat), state.describe(seat)) for state in (asked, other)]
        assert shown[0] == shown[1]


def test_the_log_has_each_line_once_although_a_move_runs_again(asked):
    assert play(asked, "no").log() == [
        {"step": 1, "seat": 0, "action": "number 2"},
        {"step": 2, "seat": 0, "action": "raid"},
        {"step": 2, "text": "Ann attacks with 4."},
        {"step": 3, "seat": 1, "action": "no"},
    ]


def test_looking_now_and_then_gives_the_same_as_looking_at_the_end(asked):
    watched = asked.copy()
    for step in range(30):
        play_on(asked, step, steps=1)
        play_on(watched, step, steps=1)
        if step % 3 == 0:
            watched.view()
    assert (watched.view(), watched.log()) == (asked.view(), asked.log())


def test_each_seat_sees_its_own_stage(engine):
    state = playtable.load(Auction, engine=engine).start()
    state.apply("bid 3", seat=2)
    assert [state.view(seat)["stage"] for seat in (0, 2)] == ["bidding", "paying"]


def test_a_board_shows_its_pieces_and_the_winning_line(engine):
    state = playtable.load("tic-tac-toe", engine=engine).start()
    view = play(state, "place a1", "place a2", "place b1", "place b2", "place c1").view()
    assert view["position"] == {"board": {"a1": 0, "b1": 0, "c1": 0, "a2": 1, "b2": 1}}
    assert (view["result"]["winners"], view["result"]["highlight"]) == ([0], ["a1", "b1", "c1"])
    assert state.describe().splitlines() == ["3  .  .  .", "2  O  O  .", "1 [X][X][X]", "   a  b  c"]


class Suit(enum.Enum):
    RED_HEARTS = 1


@dataclass(frozen=True)
class Card:
    rank: int

    def __str__(self):
        return f"card-{self.rank}"


class Room:
    def __init__(self, game, name):
        self.game = game
        self.name = name
        self.doors = []


class Attic(Game):
    seat_names = ("Ann", "Bo")

    def __init__(self):
        grid = Grid(2, 1)
        self.owners = Board[Seat](grid)
        self.heights = Board[int](grid)
        self.owners[grid.cell(0)] = self.heights[grid.cell(0)] = 1
        self.hand = {Suit.RED_HEARTS: (Card(2), Card(3))}
        self.seen = {10, 9}
        self.odds = float("inf")
        self.motto = "\x1b[31mhello"
        self.dice = random.Random(1)
        self.hall = Room(self, "hall")
        self.hall.doors.append(self.hall)

    @move
    def wait(self) -> None: ...


def test_any_attribute_becomes_json():
    view = playtable.load(Attic, engine="interpreted").start().view()
    assert json.loads(json.dumps(view, allow_nan=False))["position"] == {
        "owners": {"a1": 1},
        "heights": {"a1": 1},
        "hand": {"red-hearts": ["card-2", "card-3"]},
        "seen": [9, 10],
        "odds": "inf",
        "motto": "\x1b[31mhello",
        "hall": {"type": "room", "name": "hall", "doors": ["hall"]},
    }


def test_text_is_laid_out_from_the_attributes():
    lines = playtable.load(Attic, engine="interpreted").start().describe().splitlines()
    assert lines[:5] == ["owners:", "1  O  .", "   a  b", "", "X Ann   O Bo"]
    assert {"1  1  .", "hand: red-hearts (card-2, card-3)", "motto: \\x1b[31mhello"} <= set(lines)
