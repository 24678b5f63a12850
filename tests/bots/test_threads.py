"""A search on several threads."""

import threading

import pytest

import playtable
from playtable.bots import make_bot
from playtable.engine.running import time_slices
from playtable.rules import Game, move
from tests.engine.games import Raid
from tests.engine.playing import play


class Needle(Game):
    """One straw of 24 wins, or with `sharp` breaks the rules."""

    players = 1

    def __init__(self, sharp: bool = False) -> None:
        self.sharp = sharp

    @move(over={"straw": range(24)})
    def draw(self, straw: int) -> None:
        if straw == 17:
            assert not self.sharp
            self.finish(winner=0)
        self.lose()


def test_each_thread_spends_the_budget(engine):
    bot = playtable.bot("mcts:15x3", 1)
    bot.choose(playtable.load("connect-four", engine=engine).start())
    assert bot.simulations == 45


def test_what_any_thread_proves_is_played(engine):
    state = playtable.load(Needle, engine=engine).start()
    assert str(playtable.bot("mcts:6", 1).choose(state)) != "draw 17"
    assert str(playtable.bot("mcts:6x16", 1).choose(state)) == "draw 17"


def test_neither_the_engine_nor_the_timing_changes_the_action(engine, monkeypatch):
    def choices(name):
        state = play(playtable.load(Raid, engine=name).start(1), "number 1")
        return [playtable.bot("mcts:8x3", seed).choose(state) for seed in range(6)]

    expected = choices("interpreted")
    monkeypatch.setattr(time_slices, "SLICE_SECONDS", 0)
    assert choices(engine) == expected


def test_a_fault_on_another_thread_has_a_record_that_repeats_it(engine):
    state = playtable.load(Needle, options={"sharp": True}, engine=engine).start()
    playtable.bot("mcts:6", 1).choose(state)
    with pytest.raises(playtable.RulesFault, match="AssertionError") as caught:
        playtable.bot("mcts:6x16", 1).choose(state)
    assert caught.value.record["actions"][-1] == [0, "draw 17"]


def test_cancelling_or_interrupting_ends_every_thread(engine):
    def interrupt():
        raise KeyboardInterrupt

    state, before = playtable.load("connect-four", engine=engine).start(), set(threading.enumerate())
    assert make_bot("mcts:1000000000x2", 1, lambda: True).choose(state) in state.legal_actions()
    with pytest.raises(KeyboardInterrupt):
        make_bot("mcts:1000000000x2", 1, interrupt).choose(state)
    assert set(threading.enumerate()) <= before
