"""A user's own bot on the command line."""

import json
from pathlib import Path

import playtable

COUNTER = """
class Counter:
    turns = 0

    def choose(self, state, seat):
        self.turns += 1
        return ["place a1", "place a2", "place a3"][self.turns - 1]
"""


def test_a_bot_keeps_its_memory_through_a_game(command):
    Path("Mine.py").write_text(COUNTER)
    run = command("play", "tic-tac-toe", "--seats", "Mine.py:Counter,human", typed=["b1", "b2"])
    assert "X wins after 5 actions." in run.out


def test_a_save_does_not_decide_what_code_runs(command):
    Path("Mine.py").write_text(COUNTER)
    command("play", "tic-tac-toe", "--bots", "Mine.py", "--save", "game.json", typed=["b1"])
    Path("Mine.py").write_text(COUNTER + "open('ran', 'w').close()")
    run = command("play", "--resume", "game.json")
    assert (run.status, Path("ran").exists()) == (2, False)
    assert "name it with --bots" in run.err
    assert command("play", "--resume", "game.json", "--bots", "Mine.py").status == 0


def test_a_failing_bot_is_named_and_its_position_saved(command):
    Path("Mine.py").write_text(COUNTER.replace("self.turns - 1", "9"))
    run = command("playtest", "tic-tac-toe", "--games", "2", "--bots", "random,Mine.py:Counter")
    assert run.status == 1
    assert "The bot Mine.py:Counter failed in seat 1" in run.err
    assert 'Mine.py", line 7' in run.err
    assert "guests.py" not in run.err
    record = json.loads(Path("playtable-fault.json").read_text())
    assert len(playtable.replay(record, engine="interpreted").history) == 1
