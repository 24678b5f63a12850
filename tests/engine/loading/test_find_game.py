"""Loading by name, path and class."""

import copy
import pickle
import subprocess
import sys

import pytest

import playtable
from playtable import CompileError, FallbackWarning, RulesFault, UsageError
from playtable.engine import format_fault
from playtable.games.tic_tac_toe import TicTacToe
from tests.engine.games import Nim, Raid, Uncompilable
from tests.engine.playing import elsewhere, notations, play

RULES = """\
from __future__ import annotations
from dataclasses import dataclass
from playtable.rules import Game, move

@dataclass
class Tally:
    count: int = 0

class Race(Game):
    def __init__(self) -> None:
        self.tally = Tally()

    @move
    def run(self) -> None:
        self.tally.count += 1
        if self.tally.count == 3:
            self.finish(winner=self.current)
"""


def write(path, text=RULES):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def load(game, **arguments):
    return playtable.load(game, engine="interpreted", **arguments)


def test_a_loaded_game_describes_itself(engine):
    game = playtable.load(Raid, engine=engine)
    assert (game.name, game.title, game.players, game.options) == ("raid", "Raid", 3, {})
    assert (game.engine, game.fallback_reason, game.seat_names) == (engine, None, ("Ann", "Bo", "Cy"))
    assert game.action_count == 2 + 2 + 2 + 4
    assert copy.deepcopy(game).engine == pickle.loads(pickle.dumps(game)).engine == engine


@pytest.mark.parametrize("game", ["tic-tac-toe", "Tic-Tac-Toe", "TIC_TAC_TOE", TicTacToe])
def test_a_bundled_game_goes_by_its_name(game):
    assert load(game).start().record()["game"] == "tic-tac-toe"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "conect-four"}, 'Did you mean "connect-four"'),
        ({"game": "missing.py"}, "There is no file"),
        ({"game": "a\0.py"}, "There is no file"),
        ({"game": "some/rules.doc"}, "path of a .py file"),
        ({"game": 5}, "subclass of Game"),
        ({"game": dict}, "subclass of Game"),
        ({"players": 5}, "2 to 4 players"),
        ({"players": "2"}, "`players`"),
        ({"engine": "compile"}, 'Did you mean "compiled"'),
        ({"max_actions": 0}, "`max_actions`"),
        ({"options": ["stones"]}, "mapping"),
    ],
)
def test_a_bad_argument_is_explained(arguments, message):
    with pytest.raises(UsageError, match=message):
        playtable.load(**{"game": Nim, "engine": "interpreted"} | arguments)


def test_a_file_with_a_byte_order_mark_and_windows_line_ends(tmp_path, engine):
    path = write(tmp_path / "My Race.PY", RULES.replace("\n", "\r\n").encode("utf-8-sig"))
    assert play(playtable.load(path, engine=engine).start(), "run", "run", "run").result.winners == (0,)


def test_two_files_with_one_name_stay_apart(tmp_path):
    first = load(write(tmp_path / "a" / "json.py"))
    second = load(write(tmp_path / "b" / "json.py", RULES.replace("def run", "def hop")))
    assert (notations(first.start()), notations(second.start())) == (["run"], ["hop"])
    assert hasattr(sys.modules["json"], "dumps")


def test_an_edited_file_is_loaded_afresh(tmp_path, engine):
    path = write(tmp_path / "race.py")
    old = playtable.load(path, engine=engine)
    new = playtable.load(write(path, RULES.replace("== 3", "== 2")), engine=engine)
    assert [game.playouts(1).lengths[0] for game in (old, new)] == [3, 2]


def test_a_file_with_several_games_needs_a_name(tmp_path):
    path = write(tmp_path / "race.py", RULES + "class Dash(Race): pass\n")
    assert load(path).name == "dash"
    write(path, RULES + "class Dash(Race): pass\nclass Jog(Race): pass\n")
    with pytest.raises(UsageError, match=r"Dash, Jog\. Name one: race\.py:Dash"):
        load(path)
    assert load(f"{path}:Race").name == "race"
    with pytest.raises(UsageError, match='Did you mean "Jog"'):
        load(f"{path}:Jogg")


@pytest.mark.parametrize(("text", "message"), [("", "has no game"), (b"\xff\xfe\x00", "UTF-8")])
def test_a_file_that_is_no_game(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        load(write(tmp_path / "race.py", text))


def test_a_file_imports_its_neighbours_and_relatives(tmp_path):
    write(tmp_path / "racing" / "__init__.py", "")
    write(tmp_path / "racing" / "racing_base.py")
    for line in ("from racing_base import Race", "from .racing_base import Race"):
        path = write(tmp_path / "racing" / "dash.py", f"{line}\nclass Dash(Race): pass\n")
        assert notations(load(path).start()) == ["run"]
    assert str(tmp_path) not in sys.path


@pytest.mark.parametrize(
    ("old", "new", "line", "kind"),
    [
        ("count: int = 0", "count: int = zero", 7, NameError),
        ("def run(self) -> None:", "def run(self) -> None", 14, SyntaxError),
        ("= Tally()", "= Tally(1, 2)", 11, TypeError),
    ],
)
def test_an_error_in_the_file_shows_the_authors_line(tmp_path, old, new, line, kind):
    path = write(tmp_path / "race.py", RULES.replace(old, new))
    with pytest.raises(RulesFault) as caught:
        load(path)
    assert str(caught.value).startswith(f"{path}:{line}: {kind.__name__}")
    files = {text.split('"')[1] for text in format_fault(caught.value).splitlines() if "  File " in text}
    assert files == {str(path)}
    assert notations(load(write(path)).start()) == ["run"]


def test_a_files_game_travels_by_record_and_by_pickle(tmp_path, engine, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "race.py").parent)
    state = play(playtable.load("race.py", engine=engine).start(), "run")
    assert elsewhere(f"playtable.replay(given, engine={engine!r}).view()", state.record()) == state.view()
    assert elsewhere("play(given, 'run', 'run').result", state).winners == (0,)


def test_auto_falls_back_with_a_warning_and_compiled_refuses():
    with pytest.warns(FallbackWarning) as warned:
        game = playtable.load(Uncompilable)
    assert warned[0].filename == __file__
    assert (game.engine, game.start().rules.stones) == ("interpreted", 4)
    assert str(game.fallback_reason) in str(warned[0].message)
    assert str(playtable.bot("mcts:50", 1).choose(play(game.start(), "take 1"))) == "take 3"
    with pytest.raises(CompileError):
        playtable.load(Uncompilable, engine="compiled")


def test_replaying_and_unpickling_use_the_loaded_rules(engine):
    state = playtable.load(Nim, engine=engine).start()
    for again in (playtable.replay(state.record(), engine=engine), pickle.loads(pickle.dumps(state))):
        assert again.game._runtime is state.game._runtime


def test_playing_under_cpython_imports_nothing_heavy():
    program = (
        "import playtable, sys; playtable.load('tic-tac-toe', engine='interpreted').start().view();"
        "sys.exit(' '.join({'numpy', 'llvmlite'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr == ""


def test_on_compile_is_called_only_when_the_cache_misses(tmp_path, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path / "cache"))
    calls = "(calls := [], playtable.load(given, on_compile=lambda: calls.append(1)))[0]"
    path = write(tmp_path / "race.py")
    assert [elsewhere(calls, path), elsewhere(calls, path)] == [[1], []]
