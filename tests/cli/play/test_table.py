"""`playtable play`, with its input piped."""

import json
from pathlib import Path

import pytest

import playtable

X_WINS = ["a1", "b1", "a2", "b2", "a3"]

AWKWARD = """
from playtable.rules import Game, move

class Awkward(Game):
    title = "[bold]Loud\\x1b[31m"
    seat_names = ("[/red]", ":smile:")
    answers = (bool,)

    @move
    def save(self) -> None:
        self.log("[link=x]saved\\x1b]0;owned\\x07")
        if self.confirm(self.current, "Really [y]?"):
            self.finish(winner=self.current)
"""


@pytest.fixture
def people(command):
    return lambda *typed, flags=(): command("play", "tic-tac-toe", "--seats", "human", *flags, typed=typed)


def saved(name="tic-tac-toe.json"):
    state = playtable.replay(json.loads(Path(name).read_text()), engine="interpreted")
    return [str(action).split()[-1] for _, action in state.history]


def test_two_people_play_to_the_end(command, engine):
    run = command("play", "tic-tac-toe", "--seats", "human", typed=X_WINS, engine=engine)
    assert run.status == 0
    assert run.out.endswith("X wins after 5 actions.\n")


def test_a_game_that_comes_with_a_trained_bot_seats_it(command):
    assert command("play", "shapes-and-tiles", "--save", "game.json", typed=[]).status == 0
    assert json.loads(Path("game.json").read_text())["seats"] == ["human", "shapes-and-tiles.bot:0.5s"]


def test_the_end_of_the_input_leaves_quietly(people, tmp_path):
    run = people("a1")
    assert (run.status, run.err) == (0, "")
    assert "unfinished" in run.out
    assert list(tmp_path.iterdir()) == []


def test_an_illegal_action_changes_nothing_and_gets_a_suggestion(people):
    run = people("b2", "b2", "udno", "", "save")
    assert "not legal for O now" in run.err
    assert 'Did you mean "undo"?' in run.err
    assert saved() == ["b2"]


def test_an_unclear_action_lists_what_it_could_mean(people):
    run = people("a", "save")
    assert "could be 3 actions" in run.err
    assert saved() == []


def test_undo_takes_back_the_bots_reply_too(command, engine):
    typed = ["undo", "b2", "undo", "save"]
    run = command("play", "tic-tac-toe", "--bots", "mcts:5", typed=typed, engine=engine)
    assert "nothing to take back" in run.err
    assert "2. O: " in run.out
    assert saved() == []


def test_a_finished_game_can_be_taken_back(people):
    run = people(*X_WINS, "c3", "undo", "c3", "save")
    assert "The game is over" in run.err
    assert saved() == [*X_WINS[:4], "c3"]


def test_a_person_can_take_the_second_seat(command):
    out = command("play", "tic-tac-toe", "--seats", "random,me", typed=["quit"]).out
    assert "1. X: " in out
    assert "O> quit" in out


def test_bots_alone_play_the_same_game_from_the_same_seed(command):
    for name in ("a.json", "b.json"):
        command("play", "tic-tac-toe", "--seats", "random,mcts:5", "--seed", "3", "--save", name)
    assert saved("a.json") == saved("b.json")
    assert len(saved("a.json")) >= 5


def test_a_resumed_game_keeps_its_people_and_its_undo(people, command, engine):
    people("a1", "b1", "a2", "save my game.json")
    run = command("play", "--resume", "my game.json", typed=["undo", "c3", "save"], engine=engine)
    assert "X (human), O (human)" in run.out
    assert "replacing the earlier save" in run.out
    assert saved("my game.json") == ["a1", "b1", "c3"]


def test_saving_keeps_a_file_that_is_something_else(people):
    Path("notes.json").write_text("mine")
    run = people("a1", "save notes.json")
    assert "notes-2.json" in run.out
    assert Path("notes.json").read_text() == "mine"
    assert saved("notes-2.json") == ["a1"]

    people("c3", "save! notes.json")
    assert saved("notes.json") == ["c3"]


def test_a_failed_save_does_not_end_the_game(people):
    run = people("a1", "save no/such.json", "b1", "save")
    assert "there is no folder no" in run.err
    assert saved() == ["a1", "b1"]


def test_help_moves_hint_and_log_answer(people):
    out = people("?", "a1", "b1", "a2", "b2", "moves c", "hint", "log").out
    assert "Take back your last action" in out
    assert out.split("X> moves c\n")[1].splitlines()[0].split()[1::2] == ["c1", "c2", "c3"]
    assert "A bot would play: " in out
    assert len(out.split("X> log\n")[1].split(": ")) == 5


def test_a_games_own_words_stay_text_and_its_actions_outrank_commands(command):
    Path("awkward.py").write_text(AWKWARD)
    run = command("play", "awkward.py", "--seats", "human", typed=["save", "/save", "y"])
    for text in ("[bold]Loud", "[/red]> save", ":smile:", "[link=x]saved", "Really [y]?", "[/red] wins"):
        assert text in run.out
    assert "\x1b" not in run.out and "\x07" not in run.out
    assert saved("awkward.json") == ["save"]


def test_a_stuck_game_is_called_stuck(command):
    Path("jam.py").write_text(
        "from playtable.rules import Game, move\n"
        "class Jam(Game):\n"
        "    @move(legal=lambda game: game.turn_number == 1)\n"
        "    def go(self) -> None: ...\n"
    )
    assert "Stuck after 1 action." in command("play", "jam.py", "--seats", "random").out
    summary = command("playtest", "jam.py", "--games", "3", "--bots", "random", "--workers", "1").out
    assert ["Stuck", "3", "100.0%"] in [line.split()[:3] for line in summary.splitlines()]
