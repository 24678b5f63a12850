"""Records replay, survive edits that keep the course, and are safe to take from strangers."""

import json
from pathlib import Path

import pytest

import playtable
from playtable import RecordError
from playtable.engine import replay_steps
from playtable.engine.records.format import MOST_STEPS
from playtable.rules import move
from tests.engine.games import Auction, Handful, Nim, Raid
from tests.engine.playing import elsewhere, everything, play, play_on

FIXTURES = Path(__file__).parent / "format_1"


def start(rules, seed=1):
    return playtable.load(rules, engine="interpreted").start(seed)


def replay(record, game=None):
    return playtable.replay(record, game, "interpreted")


@pytest.fixture
def record():
    return play(start(Nim), "take 3", "take 3", "take 3", "take 1").record()


@pytest.mark.parametrize("rules", [Raid, Auction, "connect-four"])
def test_a_record_replays_through_json_in_either_engine(engine, rules):
    state = play_on(playtable.load(rules, engine=engine).start(3), 3, steps=5)
    state = play_on(state.resample(1, seed=-7), 4)
    for other in {engine, "interpreted"}:
        replayed = playtable.replay(json.loads(json.dumps(state.record())), engine=other)
        assert everything(replayed) == everything(state)


def test_a_record_holds_every_option(record):
    assert (record["format"], record["players"], record["options"]) == (3, 2, {"stones": 10})
    assert record["actions"][:2] == [[0, "take 3"], [1, "take 3"]]


def test_records_of_format_1_still_replay(engine):
    four = playtable.replay(json.loads((FIXTURES / "connect-four.json").read_text()), engine=engine)
    assert (four.result.winners, len(four.history)) == ((0,), 7)
    record = json.loads((FIXTURES / "raid.json").read_text())
    raid = playtable.replay(record, Raid, engine)
    assert raid.result is not None
    assert raid.record() | {"game": record["game"]} == record


def test_a_class_record_replays_in_another_process(record):
    assert elsewhere("playtable.replay(given, engine='interpreted').result.winners", record) == (1,)


def test_classes_made_by_one_function_are_told_apart():
    def variant(count):
        class Variant(Nim):
            def setup(self) -> None:
                self.stones = count

        return start(Variant).record()

    assert [replay(record).rules.stones for record in [variant(4), variant(5)]] == [4, 5]


def test_each_step_of_a_record_is_a_state_of_its_own(record):
    assert [state.rules.stones for state in list(replay_steps(record, engine="interpreted"))] == [
        10,
        7,
        4,
        1,
        0,
    ]


def test_adding_a_move_keeps_old_records(record):
    class Patient(Nim):
        take = None

        @move
        def wait(self) -> None: ...

        @move(name="take", legal=Nim.handfuls)
        def remove(self, count: Handful) -> None:
            Nim.take(self, count)

    state = replay(record, Patient)
    assert state.history[0][1].number != replay(record).history[0][1].number
    assert state.result.winners == (1,)


class Misere(Nim):
    def finish(self, winner, details):
        super().finish(winner=1 - winner)


class Greedy(Nim):
    def check_end(self):
        if self.stones == 4:
            self.give_turn(1)


class Lucky(Nim):
    def setup(self):
        self.roll()


class Modest(Nim):
    def handfuls(self):
        return range(1, 4 if self.stones > 4 else 3)


@pytest.mark.parametrize(
    ("edited", "message"),
    [
        (Misere, r'action 4 of 4 \(seat 1, "take 1"\)\. The game now ends in a win with returns \[1, -1\]'),
        (Greedy, "action 2 of 4 .* Seat 1 is now to act"),
        (Lucky, "in the set-up"),
        (Modest, "action 3 of 4 .* is not legal"),
    ],
)
def test_replay_stops_at_the_first_difference(record, edited, message):
    with pytest.raises(RecordError, match=message):
        replay(record, edited)


def test_another_seed_is_noticed():
    assert start(Raid, 1).rules.deck != start(Raid, 3).rules.deck
    with pytest.raises(RecordError, match="in the set-up"):
        replay(start(Raid, 1).record() | {"seed": 3})


def test_an_action_swapped_for_another_legal_one_is_noticed(record):
    record["actions"][1] = [1, "take 2"]
    with pytest.raises(RecordError, match="action 2 of 4"):
        replay(record)


JUNK = [None, True, -1, 10**40, 1.5, "x", [], [[]], [[0]], [[9, "take 1"]], {"x": 1}, [{"resample": 1}]]


@pytest.mark.parametrize(
    "field", ["format", "game", "players", "options", "max_actions", "actions", "course"]
)
def test_a_damaged_field_is_a_record_error(record, field):
    for junk in JUNK:
        with pytest.raises(RecordError):
            replay(record | {field: junk})
    del record[field]
    with pytest.raises(RecordError):
        replay(record)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"format": 4}, "Upgrade"),
        ({"seed": "1"}, "`seed`"),
        ({"chance": [[5, 5]]}, "`chance`"),
        ({"fault": "x"}, "`fault`"),
        ({"position": {"after": 1, "digests": {"stones": []}}}, "`position`"),
        ({"actions": [[0, "take 3"]]}, "need 2 marks"),
        ({"actions": [[0, "take 3"]] * 3 + [[0, 3]]}, r"`actions\[3\]`"),
        ({"actions": [[7, {"resample": 1}]] * 4}, "no seat 7"),
        ({"actions": [[0, "take 1"]] * (MOST_STEPS + 1)}, "too long"),
        ({"options": {"stones": 0}}, "at least one stone"),
    ],
)
def test_damage_is_named(record, damage, message):
    with pytest.raises(RecordError, match=message):
        replay(record | damage)


@pytest.mark.parametrize("thing", [None, [], "{}", {}])
def test_what_is_no_record(thing):
    with pytest.raises(RecordError, match="not a Playtable record"):
        replay(thing)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("script.py", ""),
        ("script.py", "import playtable"),
        ("script.py", "class Nim(dict): pass"),
        ("script.py", "import playtable\nclass Other(dict): pass"),
        (
            "script.py",
            "from tests.engine.games import Nim as Plain\nimport playtable\nclass Nim(Plain): pass",
        ),
        ("script.txt", "import playtable\nclass Nim(dict): pass"),
    ],
)
def test_a_record_runs_no_file_that_the_user_has_not_loaded(record, tmp_path, monkeypatch, name, text):
    witness = tmp_path / "ran"
    (tmp_path / name).write_text(f"open({str(witness)!r}, 'w').close()\n{text}\n")
    monkeypatch.syspath_prepend(tmp_path)
    for reference in (f"{tmp_path / name}:Nim", str(tmp_path / name), "script:Nim", "script"):
        with pytest.raises(RecordError):
            replay(record | {"game": reference})
    assert not witness.exists()


def test_a_record_of_a_file_that_the_user_has_loaded_replays_in_another_process(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from tests.engine.games import Nim\nclass Mine(Nim): pass\n")
    record = play(start(file), "take 3").record()
    file.write_text(file.read_text() + "# Edited since.\n")
    assert elsewhere("playtable.replay(given, engine='interpreted').rules.stones", record) == 7


def test_a_record_whose_file_has_moved_takes_a_game(record, tmp_path):
    moved = record | {"game": f"{tmp_path / 'gone.py'}:Nim"}
    with pytest.raises(RecordError, match="Say which game"):
        replay(moved)
    assert replay(moved, Nim).result.winners == (1,)


@pytest.mark.parametrize("key", ["wares", " Wares"])
def test_a_record_reads_no_sheet_that_it_names(key):
    folder = Path(__file__).parents[3] / "examples/jumble"
    record = playtable.load(folder / "jumble.py", engine="interpreted").start(seed=1).record()
    with pytest.raises(playtable.RecordError, match="names a file"):
        playtable.replay(record | {"options": {key: str(folder / "wares.csv")}}, engine="interpreted")
