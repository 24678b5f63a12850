"""What `play` and `replay` show of a game with secrets."""

import json
import re
from pathlib import Path

import pytest

import playtable
from playtable.cli.play.keyboard import Keyboard

CARD = re.compile(r"\b[2-9TJQKA][CDSH]\b")
DICE = """
from playtable.rules import Game, move

class Dice(Game):
    @move
    def throw(self) -> None:
        self.log(f"It is a {self.roll()}.")

    @move
    def wait(self) -> None:
        pass
"""


@pytest.fixture
def hands():
    rules = playtable.load("hearts", engine="interpreted").start(1).rules
    return [[str(card) for card in hand] for hand in rules.hands]


def hearts(command, seats, *typed):
    return command("play", "hearts", "--seed", "1", "--seats", seats, typed=typed)


def test_a_person_sees_their_own_cards_and_no_bot_s_pass(command, hands):
    run = hearts(command, "random,random,human,random", "log", "board", "moves", "hint", "pass ZZ")
    assert set(CARD.findall(run.out + run.err)) == set(hands[2])
    assert "1. north: (in secret)" in run.out


def test_people_at_one_keyboard_get_a_clean_screen_each(command, hands, monkeypatch):
    monkeypatch.setattr(Keyboard, "wipe", lambda keyboard: print("<wiped>"))
    run = hearts(command, "human", *hands[0][:3], *hands[1][:3], "log", "undo")
    assert [set(CARD.findall(screen)) for screen in run.out.split("<wiped>")] == list(map(set, hands[:3]))
    assert "Only east may look now." in run.out
    assert "too late" in run.err


def test_people_without_secrets_share_the_screen(command):
    assert "may look" not in command("play", "reversi", "--seats", "human", typed=["d3", "c3"]).out


def test_a_pass_can_be_taken_back_until_the_others_have_acted(command, hands):
    run = hearts(command, "human,random,random,random", hands[0][5], "undo", *hands[0][:3], "undo")
    assert run.out.count("Took back") == 1
    assert f"Took back pass {hands[0][5]}." in run.out
    assert "too late" in run.err


def test_a_roll_cannot_be_taken_back(command):
    Path("dice.py").write_text(DICE)
    run = command("play", "dice.py", "--seats", "human", typed=["throw", "wait", "undo", "undo"])
    assert run.out.count("Took back") == 1
    assert "chance" in run.err


def test_a_replay_shows_what_a_spectator_or_one_seat_knew(command, hands):
    hearts(command, "random,random,human,random", "save")
    assert len(json.loads(Path("hearts.json").read_text())["actions"]) == 6
    assert not CARD.findall(command("replay", "hearts.json", "--steps").out)
    for seat in ("1", "East"):
        assert set(CARD.findall(command("replay", "hearts.json", "--seat", seat).out)) == set(hands[1])
    run = command("replay", "hearts.json", "--seat", "eats")
    assert run.status != 0
    assert 'Did you mean "east"?' in run.err
