"""Writing files without losing what was there."""

import json
import os

import pytest

from playtable.cli.files import write_json
from playtable.cli.play.saves import Saves
from playtable.errors import UsageError


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageError, match="No space left"):
        write_json(path, {"new": 1})
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("game.json", "old")]


def test_replacing_a_file_keeps_its_link_and_its_permissions(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_json(link, {"new": 1})
    assert link.is_symlink()
    assert (json.loads(real.read_text()), real.stat().st_mode & 0o777) == ({"new": 1}, 0o600)


def test_a_save_that_something_else_has_since_changed_is_kept(tmp_path):
    path = tmp_path / "game.json"
    saves = Saves(path)
    saves.save({"step": 1})
    path.write_text('{"step": "theirs"}')
    saves.save({"step": 2})
    assert json.loads(path.read_text()) == {"step": "theirs"}
    assert json.loads((tmp_path / "game-2.json").read_text()) == {"step": 2}
