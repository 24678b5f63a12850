"""Printed commands can be pasted into the platform's shell."""

import pytest

from playtable.shell import shell_words


@pytest.mark.parametrize(
    ("platform", "word", "written"),
    [
        ("linux", "my game.json", "'my game.json'"),
        ("win32", r"C:\games\duel.py:Duel", r"C:\games\duel.py:Duel"),
        ("win32", "my game.json", '"my game.json"'),
        ("win32", "Ann's&Bo.json", '"Ann\'s&Bo.json"'),
        ("win32", "mcts:200,random", '"mcts:200,random"'),
        ("win32", "my games\\", '"my games\\\\"'),
        ("win32", 'crew=["a"]', '"crew=[""a""]"'),
    ],
)
def test_a_word_is_quoted_as_the_shell_reads_it(monkeypatch, platform, word, written):
    monkeypatch.setattr("sys.platform", platform)
    assert shell_words("play", word) == f"play {written}"
