"""The `serve` command as a process."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from playtable.cli.commands.serve import _has_display
from playtable.errors import PlaytableError
from playtable.server.running import serve
from playtable.server.settings import Settings
from tests.server.serving import PATIENCE, Visitor


def test_serve_says_where_it_is_seats_a_compiled_bot_and_stops_on_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "playtable", "serve", "Tic Tac Toe", "--port", "0"]
    environment = os.environ | {"PLAYTABLE_DATABASE": str(tmp_path / "new" / "tables.db")}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            with Visitor(url) as ann:
                page = ann.connect(ann.open("tic-tac-toe", seats=["bot", "person"]))
                page.until(lambda frame: frame["step"] == 1)
        finally:
            process.send_signal(signal.SIGINT)
        told = process.stdout.read()
        assert (process.stderr.read(), process.wait(PATIENCE)) == ("", 0)
    assert "--host 0.0.0.0" in told and "tables.db" in told


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"watch": True, "host": "0.0.0.0"}, "cannot go with --host"),
        ({"watch": True, "public_url": "https://play.example.test"}, "cannot go with --host"),
        ({"public_url": "https://play.example.test/games"}, "with no path"),
        ({"database": "mysql://localhost/tables"}, "SQLite or PostgreSQL"),
        ({"database": "sqlite://"}, "in memory"),
        ({"database": "rules.py"}, "not a database"),
        ({"bots": ["mtcs"]}, 'Did you mean "mcts"?'),
        ({"games": ["haerts"]}, 'Did you mean "hearts"?'),
        ({"games": ["rules.py"]}, r'rules.py", line 1'),
    ],
)
def test_a_mistake_is_told_before_the_server_starts(tmp_path, monkeypatch, settings, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.py").write_text("raise KeyError('a long enough file')")
    with pytest.raises(PlaytableError, match=told):
        serve(Settings(**{"port": 0, "database": "tables.db", "workers": 1, **settings}))


def test_a_port_in_use_is_told():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(PlaytableError, match="is in use"):
        serve(Settings(port=taken.getsockname()[1]))


def test_no_browser_is_opened_without_a_display_or_over_ssh(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for environment, has_display in (
        ({}, False),
        ({"DISPLAY": ":0"}, True),
        ({"DISPLAY": ":0", "SSH_CONNECTION": "x"}, False),
    ):
        monkeypatch.setattr(os, "environ", environment)
        assert _has_display() == has_display
