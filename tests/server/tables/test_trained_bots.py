"""A `.bot` file at a table, and the hard bot's training in the background."""

import asyncio
from pathlib import Path
from types import SimpleNamespace

import pytest

import playtable
from playtable.learning import train
from playtable.server.games.hosted_game import HostedGame
from playtable.server.games.training import BackgroundTraining
from playtable.server.tables.bot_levels import BUILT_IN, HINTING
from playtable.server.tables.bots_and_timers import _at_its_best
from playtable.server.workers import caps, loading, training
from playtable.server.workers.pool import Failure
from tests.server.serving import Server

pytest.importorskip("llvmlite")


def test_a_trained_file_takes_a_seat_at_its_own_game_only_and_gives_the_hints(tmp_path):
    file = tmp_path / "noughts.bot"
    train(playtable.load("tic-tac-toe"), file, games=50, seed=1)
    with Server(tmp_path, "tic-tac-toe", "reversi", bots=[str(file)]) as server:
        ann = server.visitor()
        assert [
            "noughts.bot" in ann.http.get(f"/games/{game}").text for game in ("tic-tac-toe", "reversi")
        ] == [True, False]
        refused = ann.http.post(
            "/api/tables", json={"game": "reversi", "seats": ["person", "bot:noughts.bot"]}
        )
        assert refused.json()["reason"] == "noughts.bot plays only Tic-tac-toe, with 2 players."
        page = ann.connect(ann.open("tic-tac-toe", seats=["person", "bot:noughts.bot"]))
        assert page.do("hint")["action"] in page.frame["picture"]["actions"]
        record = ann.http.get(page.play_out()["record"]).json()
        assert "bot_failures" not in record["table"]
        # Only the file can be what the next hint fails on.
        file.write_bytes(b"")
        assert ann.connect(ann.open("tic-tac-toe", seats=["person", "person"])).refusal("hint") == "rules"


@pytest.mark.parametrize(
    ("game", "specs"),
    [
        ("shapes-and-tiles", ["mcts:25", *(f"shapes-and-tiles.bot:{each}" for each in ("0", "1s", "0.5s"))]),
        ("reversi", ["mcts:25", "mcts:600", "mcts:2s", "mcts:20000"]),
    ],
)
def test_a_bundled_bot_plays_its_own_game_at_the_usual_level_and_above(game, specs):
    hosted = HostedGame(game, game, None)
    hosted.about = {"title": game, "version": "1"}
    table = SimpleNamespace(game=hosted, context=SimpleNamespace(levels=BUILT_IN))
    match = SimpleNamespace(seats=[None, None], setup=SimpleNamespace(options={"turn_limit": 40}))
    levels = *(BUILT_IN[name] for name in ("easy", "medium", "hard")), HINTING
    assert [Path(_at_its_best(table, match, level).spec).name for level in levels] == specs


@pytest.mark.parametrize("is_better", [False, True])
def test_a_worker_trains_and_keeps_the_bot_only_if_it_beats_the_search(tmp_path, monkeypatch, is_better):
    monkeypatch.setattr(caps, "allow", lambda seconds=None: None)
    monkeypatch.setattr(caps, "renew_memory", lambda: None)
    # In the trial, whichever is to lose plays at random.
    loser = "mcts" if is_better else str(tmp_path)
    strong = {True: "random", False: "mcts:300"}
    monkeypatch.setattr(
        training, "make_bot", lambda spec, seed: playtable.bot(strong[spec.startswith(loser)], seed)
    )
    rules = {"reference": "tic-tac-toe", "version": loading.load_rules("tic-tac-toe").version}
    file, best = tmp_path / "learning.bot", tmp_path / "best.bot"
    outcome = training.learn(rules, 2, str(file), str(best), 0.3)
    assert (outcome["is_better"], best.exists(), file.exists()) == (is_better, is_better, True)


def run_training(cap, version, outcomes):
    """Return each round's seconds, whether it said that it was learning, and whether a bot then plays."""
    rounds = []

    async def learn(job):
        rounds.append(job["seconds"])
        if isinstance(outcome := outcomes[len(rounds) - 1], Failure):
            raise outcome
        for name in ("file", "best"):
            Path(job[name]).touch()
        return {"is_better": outcome[0], "is_improving": outcome[1]}

    async def run():
        background = BackgroundTraining("duel.py", cap, learn)
        background.start(version, 2)
        was_learning = background.is_learning(2)
        while background.is_learning(2):
            await asyncio.sleep(0)
        background.start(version, 2)
        assert not background.is_learning(2)
        return rounds, was_learning, background.best(version, 2) is not None

    return asyncio.run(run())


def test_training_keeps_to_its_cap_across_restarts_and_begins_again_after_an_edit(tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path))
    assert run_training(0, "a", []) == ([], False, False)
    assert run_training(100, "a", [(False, True), (False, False), (True, True)]) == ([15, 30, 55], True, True)
    assert run_training(100, "a", []) == ([], False, True)
    assert run_training(100, "b", [(True, False)]) == ([15], True, True)
    assert run_training(100, "c", [Failure("fault", "It failed.")]) == ([15], True, False)
