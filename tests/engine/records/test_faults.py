"""A failure in the rules shows the author's line, and comes with a record that repeats it."""

import json
import pickle
import traceback

import pytest

import playtable
from playtable import RulesFault
from playtable.engine import format_fault
from playtable.rules import Game, Secret, move
from tests.engine import games
from tests.engine.games import Flawed
from tests.engine.playing import everything, play


def flawed(flaw, engine):
    return playtable.load(Flawed, options={"flaw": flaw}, engine=engine)


def assert_shows(fault, flaw, kind):
    assert type(fault.__cause__) is kind
    own = [
        frame
        for frame in traceback.extract_tb(fault.__cause__.__traceback__)
        if frame.filename == games.__file__
    ]
    assert any(frame.line.endswith(f"# {flaw.upper()}") for frame in own[-2:])
    assert str(fault).startswith(f"{games.__file__}:{own[-1].lineno}: {kind.__name__}")


def assert_reproduces(call, flaw, kind, engines):
    with pytest.raises(RulesFault) as caught:
        call()
    assert_shows(caught.value, flaw, kind)
    for engine in engines:
        with pytest.raises(RulesFault) as again:
            playtable.replay(json.loads(json.dumps(caught.value.record)), engine=engine)
        assert_shows(again.value, flaw, kind)
    return caught.value


@pytest.mark.parametrize(
    ("flaw", "kind"), [("index", IndexError), ("listing", IndexError), ("recursion", RecursionError)]
)
def test_a_fault_in_a_move_changes_nothing(engine, flaw, kind):
    state = play(flawed(flaw, engine).start(1), "walk 3", "walk 3")
    before = everything(state)
    assert_reproduces(lambda: state.apply("walk 1"), flaw, kind, {engine, "interpreted"})
    assert everything(state) == before
    assert play(state, "walk 3", "walk 3").result.winners == (1,)


@pytest.mark.parametrize(("flaw", "kind"), [("overflow", OverflowError), ("loop", TimeoutError)])
def test_compiled_limits_are_faults_too(flaw, kind):
    pytest.importorskip("llvmlite")
    game = flawed(flaw, "compiled")
    state = play(game.start(1), "walk 3", "walk 3")
    assert_reproduces(lambda: state.apply("walk 1"), flaw, kind, ["compiled"])
    assert_reproduces(lambda: game.playouts(50, seed=1), flaw, kind, ["compiled"])
    assert play(state, "walk 3", "walk 3").result.winners == (1,)


def test_a_fault_in_the_set_up(engine):
    fault = assert_reproduces(
        lambda: flawed("setup", engine).start(chance=[7]), "setup", IndexError, [engine]
    )
    assert fault.record["actions"] == []


@pytest.mark.parametrize(
    ("flaw", "kind"),
    [("index", IndexError), ("listing", IndexError), ("setup", IndexError), ("answer", ZeroDivisionError)],
)
def test_a_fault_in_playouts(engine, flaw, kind):
    for seed in range(3):
        assert_reproduces(
            lambda seed=seed: flawed(flaw, engine).playouts(500, seed), flaw, kind, {engine, "interpreted"}
        )


def test_a_fault_in_perft(engine):
    assert_reproduces(lambda: flawed("index", engine).perft(6), "index", IndexError, [engine])
    assert_reproduces(lambda: flawed("answer", engine).perft(9, 2), "answer", ZeroDivisionError, [engine])


@pytest.mark.parametrize("opening", [[], ["walk 2"]])
@pytest.mark.parametrize(
    ("flaw", "kind"),
    [
        ("index", IndexError),
        ("answer", ZeroDivisionError),
        ("estimate", ZeroDivisionError),
        ("weight", ZeroDivisionError),
    ],
)
def test_a_fault_in_a_search(engine, flaw, kind, opening):
    state = play(flawed(flaw, engine).start(1), *opening)
    for seed in range(3):
        bot = playtable.bot("mcts:5000", seed)
        assert_reproduces(lambda bot=bot: bot.choose(state), flaw, kind, {engine, "interpreted"})


def test_a_fault_in_the_games_own_words(engine):
    state = play(flawed("words", engine).start(1), "walk 3", "walk 3", "walk 1")
    assert_reproduces(state.describe, "words", IndexError, [engine])


def test_a_faults_record_replays_once_the_rules_are_mended(engine):
    with pytest.raises(RulesFault) as caught:
        flawed("index", engine).playouts(500, seed=1)
    record = caught.value.record | {"options": {"flaw": "words"}}
    assert playtable.replay(record, engine=engine).rules.place == 7


def test_a_fault_is_formatted_with_only_the_authors_frames(engine):
    with pytest.raises(RulesFault) as caught:
        play(flawed("index", engine).start(1), "walk 3", "walk 3", "walk 1")
    lines = format_fault(caught.value).splitlines()
    assert [line.split('"')[1] for line in lines if line.startswith("  File")] == [games.__file__]
    assert lines[-1] == "IndexError: list index out of range"


def test_a_fault_keeps_its_record_and_its_text_through_pickle(engine):
    with pytest.raises(RulesFault) as caught:
        flawed("index", engine).playouts(500, seed=1)
    sent = pickle.loads(pickle.dumps(caught.value))
    assert (str(sent), sent.record) == (str(caught.value), caught.value.record)
    assert format_fault(sent) == format_fault(caught.value)


class Overbid(Game):
    def __init__(self) -> None:
        self.bid = Secret(self, range(1000), seen_by=0)

    def setup(self) -> None:
        self.bid.set(0)

    @move
    def settle(self) -> None:
        assert self.bid.show() == 0 and self.turn_number == 1


def test_a_fault_after_a_guess_at_hidden_things_says_that_it_was_imagined():
    # An arranged position has no history to guess from.
    state = playtable.load(Overbid, engine="interpreted").start(seed=1, arrange=lambda rules: None)
    with pytest.raises(playtable.RulesFault, match=r"imagined.*among=") as imagined:
        state.resample(1, seed=1).apply("settle")
    assert "among=" in format_fault(imagined.value)
    state.apply("settle")
    with pytest.raises(playtable.RulesFault) as real:
        state.apply("settle")
    assert "imagined" not in str(real.value)
