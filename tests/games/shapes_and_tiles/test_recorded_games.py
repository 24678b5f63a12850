"""Sixty whole games recorded from an independent program, in which every effect happens.

A few that hold every tile, power, bonus and move are replayed, or all with PLAYTABLE_THOROUGH=1.
"""

import gzip
import json
from pathlib import Path

import pytest

import playtable
from tests.games.shapes_and_tiles.positions import legal
from tests.shared import IS_THOROUGH

with gzip.open(Path(__file__).with_name("recorded-games.jsonl.gz"), "rt", encoding="utf-8") as lines:
    GAMES = [json.loads(line) for line in lines]


def covering_games():
    """The numbers of a few games that together have every component, setting and kind of move."""
    contents = [
        {(option, name) for option in ("tiles", "powers", "bonuses") for name in game["options"][option]}
        | {(option, value) for option, value in game["options"].items() if not isinstance(value, list)}
        | {step["action"].split()[0] for step in game["steps"]}
        for game in GAMES
    ]
    missing, numbers = set().union(*contents), []
    while missing:
        numbers.append(max(range(len(GAMES)), key=lambda number: len(contents[number] & missing)))
        missing -= contents[numbers[-1]]
    return sorted(numbers)


@pytest.mark.parametrize("number", range(60) if IS_THOROUGH else covering_games())
def test_recorded_game_replays(number, engine):
    recorded = GAMES[number]
    state = playtable.load("shapes-and-tiles", options=recorded["options"], engine=engine).start(seed=number)
    for index, step in enumerate(recorded["steps"]):
        assert state.seats == (step["seat"],), f"step {index}"
        assert legal(state) == step["legal"], f"step {index}"
        state.apply(step["action"])
    assert list(state.result.scores) == recorded["scores"]
    assert list(state.result.winners) == recorded["winners"]


def test_random_games_agree_with_the_independent_program():
    """Its 4,000 games took 90.5 actions; 47.7 % went to red, 49.7 % to blue, and 2.6 % were drawn."""
    pytest.importorskip("llvmlite")
    batch = playtable.load("shapes-and-tiles", engine="compiled").playouts(20_000, seed=1)
    # Three standard errors of the difference between the two samples.
    spread = 3 * (1 / 4_000 + 1 / 20_000) ** 0.5
    assert batch.lengths.mean() == pytest.approx(90.5, abs=spread * batch.lengths.std())
    for returned, share in ((1, 0.477), (-1, 0.497), (0, 0.026)):
        tolerance = spread * (share * (1 - share)) ** 0.5
        assert (batch.returns[:, 0] == returned).mean() == pytest.approx(share, abs=tolerance)
