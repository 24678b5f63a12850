"""The trained bot that comes with the game. After a change that fails these, train it again."""

import pytest

import playtable
from playtable.games import bundled_bot
from playtable.learning.bot_file import parse
from playtable.learning.encoding import Encoding

pytest.importorskip("llvmlite")


def test_the_rules_still_have_all_that_it_knows():
    encoding = Encoding.of(playtable.load("shapes-and-tiles"))
    rows = parse(bundled_bot("shapes-and-tiles").read_bytes(), "The bot").wide
    known = {*encoding.wide_rows, *(f"feature {name}" for name in encoding.features)}
    assert set(rows) - known == set()


def test_its_policy_beats_a_search_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, wins = playtable.load("shapes-and-tiles", engine="compiled"), 0
    for seed in range(30):
        state, seat = game.start(seed=seed), seed % 2
        bots = {
            seat: playtable.bot("shapes-and-tiles.bot:0", seed=seed),
            1 - seat: playtable.bot("mcts:250", seed=seed),
        }
        while state.result is None:
            state.apply(bots[state.seat].choose(state))
        wins += state.result.winners == (seat,)
    # It wins about 85 % of such games. An equal player would reach 21 one time in 50.
    assert wins >= 21


def test_a_users_own_file_of_that_name_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shapes-and-tiles.bot").write_text("Notes")
    with pytest.raises(playtable.UsageError, match="is not a bot"):
        playtable.bot("shapes-and-tiles.bot")
