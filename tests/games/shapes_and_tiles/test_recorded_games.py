"""Sixty whole games recorded from an independent program, in which every effect happens."""

import gzip
import json
from pathlib import Path

import pytest

import playtable
from tests.games.shapes_and_tiles.positions import legal

with gzip.open(Path(__file__).with_name("recorded-games.jsonl.gz"), "rt", encoding="utf-8") as lines:
    GAMES = [json.loads(line) for line in lines]


@pytest.mark.parametrize("number", range(60))
def test_recorded_game_replays(number, engine):
    recorded = GAMES[number]
    state = playtable.load("shapes-and-tiles", options=recorded["options"], engine=engine).start(seed=number)
    for index, step in enumerate(recorded["steps"]):
        assert state.seats == (step["seat"],), f"step {index}"
        assert legal(state) == step["legal"], f"step {index}"
        state.apply(step["action"])
    assert list(state.result.scores) == recorded["scores"]
    assert list(state.result.winners) == recorded["winners"]
