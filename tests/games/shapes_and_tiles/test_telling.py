"""What players read: the log, the questions and the terminal board."""

import random

import playtable
from tests.games.shapes_and_tiles.positions import play, start


def told(position, moves):
    """The lines that the rules write for these moves."""
    state = start(position)
    before = len(state.log())
    return [entry["text"] for entry in play(state, moves).log()[before:] if "text" in entry]


def test_the_log_tells_each_effect_in_order_with_its_source_and_points():
    assert told("1=ash[TTs] 2=ember[] 5=pluto[CCc]", "use 5") == [
        "Red uses Pluto.",
        "Pluto: a red circle burns on Pluto.",
        "Ash: red +5 (now 5).",
        "Ash: blue +2 (now 2).",
        "Ember: red receives a circle on Ember.",
        "Pluto: a red circle burns on Pluto.",
        "Ash: blue +2 (now 4).",
        "Ember: red receives a circle on Ember.",
        "Pluto: red produces a square.",
    ]


def test_the_log_tells_of_a_skipped_step():
    moves = "use 1, shape 1 red-circle, shape 3 blue-triangle, tile 2"
    lines = told("1=highway[CS] 2=ember[cccccccccc] 3[t]", moves)
    assert lines[-1] == "Highway: Ember has no room for a blue triangle."


def test_the_log_ends_with_the_bonus_and_the_final_effects():
    assert told("9[CCtt] 2[cc] round=6 bonus=ruled-tiles", "place circle 9, blue pass, pass")[1:] == [
        "Round 6 ends. Its bonus is Ruled Tiles.",
        "Jester: red +5 (now 5).",
        "Jester: blue +5 (now 5).",
        "Ruled Tiles: red +2 (now 7).",
        "Ruled Tiles: blue +2 (now 7).",
        "That was the last round. Final effects:",
        "Duke: blue +7 (now 14).",
        "Jester: red -10 (now -3).",
    ]


def test_a_question_names_the_effect_that_asks():
    assert play(start("1=captain[C] 2[t] 6=lion[C]"), "use 6, tile 3").prompt == "Captain: burn a shape?"


def test_the_board_shows_tiles_panels_and_texts():
    position = "4=red-dwarf[-Ts]* 5[tttS] R1=lever[S]* B2[cs] banks[CCT/s] score[12/-3] round=2 passed=blue"
    lines = start(position + " first=blue").describe().splitlines()
    for expected in (
        "  4 Red Dwarf (Count 1). Use (present here): pay; choose any two tiles; they",
        "  2 Garden (circles, squares). Start: if full, produce a circle.",
        "> 2 Rows: +10 per row whose three tiles you rule.",
        "Round 2 of 6",
        "| 4 Red Dwarf*            | 5 Calculus              | 6 Algebra               |",
        "| . T s                   | t t t S .               | . . .                   |",
        "| power 3:2      no ruler | power 2:9    blue rules | power 0:0      no ruler |",
        "Red: score 12 (to move)                 Blue: score -3 (first, passed)",
        "  bank  2 C  0 S  1 T                     bank  0 c  1 s  0 t",
        "  presence 2, peak 3, chain 0             presence 2, peak 9, chain 1",
        "  1 Lever*  S .                           1 Lever   . .",
        "  2 Garden  . . .                         2 Garden  c s .",
    ):
        assert expected in lines


def test_the_board_fits_eighty_columns():
    widest = {"numbers.boron.slots": 20, "numbers.well.slots": 20}
    game, dice = playtable.load("shapes-and-tiles", options=widest, engine="interpreted"), random.Random(1)
    for seed in range(20):
        state = game.start(seed=seed)
        while state.result is None:
            state.apply(dice.choice(state.legal_actions()))
        assert max(map(len, state.describe().splitlines())) < 80
