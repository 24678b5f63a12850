"""A bot's file that is damaged, too large or for other rules is refused with the reason."""

import pickle
import struct
import zlib

import pytest

import playtable
from playtable.rules import Game, move


def sealed(content):
    return content + zlib.crc32(content).to_bytes(4, "little")


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda _: b"", "not a bot"),
        (lambda _: pickle.dumps(print), "not a bot"),
        (lambda content: content[:-1000], "checksum"),
        (lambda content: content[:5000] + b"!" + content[5001:], "checksum"),
        (lambda content: content.replace(b"BOT 2", b"BOT 3"), "format 3.*Upgrade"),
        (lambda content: content.replace(b"BOT 2", b"BOT 1"), "format 1.*playtable train"),
        (lambda content: sealed(content[:-8]), "as many weights"),
        (lambda content: sealed(content[:-8] + struct.pack("<f", float("nan"))), "out of range"),
        (lambda content: sealed(content[:-4].replace(b'"players": 2', b'"players": "2"')), "wrong type"),
        (lambda content: sealed(content[:-4].replace(b'"wide": [', b'"wide": [[], ')), "name of their own"),
        (lambda _: sealed(b"PLAYTABLE-BOT 2\n" + b"[" * 100_000), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(nim_bot, tmp_path, spoil, reason):
    (path := tmp_path / "bad.bot").write_bytes(spoil(nim_bot.read_bytes()))
    with pytest.raises(playtable.UsageError, match=f"bad.bot.*{reason}"):
        playtable.bot(path)


def test_a_missing_or_huge_file_or_a_folder_is_refused(tmp_path):
    with (tmp_path / "huge.bot").open("wb") as file:
        file.truncate(200 << 20)
    (tmp_path / "folder.bot").mkdir()
    for name, reason in ("none", "playtable train"), ("huge", "too large"), ("folder", "not a file"):
        with pytest.raises(playtable.UsageError, match=reason):
            playtable.bot(f"{tmp_path / name}.bot:0")


class Nim(Game):
    """Another game by the same name."""

    players = range(2, 4)

    @move
    def concede(self) -> None:
        self.finish(winner=1 - self.current)


@pytest.mark.parametrize(
    ("rules", "players", "reason"),
    [("tic-tac-toe", 2, 'for "Nim", not'), (Nim, 3, "2 players, not 3"), (Nim, 2, "other rules.*take")],
)
def test_a_bot_for_other_rules_is_refused(nim_bot, rules, players, reason):
    with pytest.raises(playtable.UsageError, match=reason):
        playtable.bot(nim_bot).choose(playtable.load(rules, players, engine="interpreted").start(1))
