"""A record notices rules that lead its actions to another position, and lets harmless edits pass."""

import json
import pickle
from pathlib import Path

import pytest

import playtable
from playtable import RecordError
from tests.engine.games import Nim

FARM = """
from dataclasses import dataclass
from playtable.rules import Board, Game, Grid, Hand, Pack, Pile, Secret, move

@dataclass(frozen=True)
class Seed:
    name: str
    text: str = "Plant it."

@dataclass(eq=False)
class Cow:
    milk: int

class Farm(Game):
    def __init__(self):
        self.gold = [0, 0]
        self.herd = {Cow(1), Cow(5)}
        self.barn = {"hay": 0}
        self._debt = 0.5
        self.field = Board(Grid(2, 2))
        self.pack = Pack(self, [Seed("oat"), Seed("rye"), Seed("pea")])
        self.sack = Pile(self.pack)
        self.hand = Hand(self.pack, 0)
        self.rain = Secret(self, range(3))

    def setup(self):
        self.sack.add_all()

    @move
    def work(self):
        self.gold[self.current] += 3
        for cow in self.herd:
            cow.milk += 2
        self.barn["hay"] += 4
        self._debt *= 1.5
        self.field[self.field.topology.cell(1)] = self.current
        self.sack.deal(self.hand, index=0)
        self.rain.set(2)
"""


@pytest.fixture
def replay_after(tmp_path):
    file = tmp_path / "farm.py"
    file.write_text(FARM)
    state = playtable.load(file, engine="interpreted").start(1)
    state.apply("work")
    state.apply("work")
    record = state.record()

    def replay(*edits, **how):
        text = FARM
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        file.write_text(text)
        return playtable.replay(record, engine="interpreted", **how)

    return replay


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("+= 3", "+= 1", "gold"),
        ("+= 2", "+= 1", "herd.milk"),
        ("+= 4", "+= 1", "barn"),
        ("*= 1.5", "*= 1.25", "_debt"),
        ("cell(1)", "cell(2)", "field"),
        ("index=0", "index=1", "hand"),
        ("set(2)", "set(1)", "rain"),
    ],
)
def test_an_edit_that_changes_a_value_is_named(replay_after, old, new, named):
    with pytest.raises(RecordError, match=f"another position, in which `{named}`"):
        replay_after((old, new))


def test_a_rename_does_not_hide_a_change(replay_after):
    with pytest.raises(RecordError, match="`coins`"):
        replay_after(("gold", "coins"), ("+= 3", "+= 1"))


@pytest.mark.parametrize(
    "edit",
    [
        ("gold", "coins"),
        ("milk", "cream"),
        ("self._debt = 0.5", "self._debt = 0.5; self.rounds = 7"),
        ("milk: int", "milk: int; age: int = 3"),
        ("Plant it.", "Sow it."),
        ("[0, 0]", "[0.0, 0.0]"),
    ],
)
def test_an_edit_that_changes_no_value_replays(replay_after, edit):
    assert len(replay_after(edit).history) == 2


def test_a_change_can_be_accepted(replay_after):
    assert replay_after(("+= 3", "+= 1"), accept_changes=True).rules.gold == [1, 1]


def test_an_edit_of_a_json_game_is_noticed(tmp_path):
    file = tmp_path / "nim.json"
    text = (Path(__file__).parents[2] / "bagel" / "samples" / "nim.json").read_text()
    file.write_text(text)
    state = playtable.load(file, engine="interpreted").start(1)
    state.apply(state.legal_actions()[0])
    assert playtable.replay(state.record(), engine="interpreted").view() == state.view()
    file.write_text(text.replace('"count": 4', '"count": 3'))
    with pytest.raises(RecordError, match="another position"):
        playtable.replay(state.record(), engine="interpreted")


def test_both_engines_give_the_same_digests(engine):
    states = [playtable.load(Nim, engine=each).start(1) for each in (engine, "interpreted")]
    for state in states:
        state.apply("take 2")
    assert states[0].record()["position"] == states[1].record()["position"]
    assert pickle.loads(pickle.dumps(states[0])).record() == states[0].record()


@pytest.mark.parametrize("number", range(5))
def test_stored_records_of_format_2_keep_their_marks_and_digests(number):
    record = json.loads((Path(__file__).parent / "format_2.jsonl").read_text().splitlines()[number])
    state = playtable.replay(record, Path(__file__).parents[3] / record["game"], "interpreted")
    assert state.record() | {"game": record["game"]} == record
