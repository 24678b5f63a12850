"""An interrupted run goes on to the figures of one that was never stopped, or refuses."""

import functools
import json
import multiprocessing
import shutil
from pathlib import Path

import pytest

import playtable
from playtable.playtest import Interrupted, balance_report, compare, playtest, tournament
from tests.engine.shop import edit, write_shop
from tests.playtest.games import Race


def load(rules, options=None):
    return playtable.load(rules, options=options, engine="interpreted")


def stop_early(finished):
    if finished:
        raise KeyboardInterrupt


def interrupted(game, file, **arguments):
    with pytest.raises(Interrupted) as caught:
        playtest(game, 60, "random", workers=1, checkpoint=file, progress=stop_early, **arguments)
    return caught.value.report


def test_a_run_goes_on_from_where_it_stopped_with_its_own_seed(tmp_path):
    game, file, counts = load(Race), tmp_path / "run.json", []
    partial = interrupted(game, file)
    resumed = playtest(game, 60, "random", workers=2, checkpoint=file, progress=counts.append)
    assert 0 < counts[0] == partial.games < 60
    assert resumed == playtest(game, 60, "random", seed=partial.seed, workers=1)


def test_a_finished_run_can_be_made_longer_but_not_shorter(tmp_path):
    game, file = load(Race), tmp_path / "run.json"
    playtest(game, 20, "random", seed=1, workers=1, checkpoint=file)
    assert playtest(game, 30, "random", workers=1, checkpoint=file) == playtest(
        game, 30, "random", seed=1, workers=1
    )
    with pytest.raises(playtable.UsageError, match="already holds 30 games"):
        playtest(game, 20, "random", checkpoint=file)


def test_progress_is_saved_along_the_way_in_case_of_a_crash(tmp_path, monkeypatch):
    monkeypatch.setattr("playtable.playtest.running.checkpoints._SAVE_SECONDS", 0)
    game, file, counts = load(Race), tmp_path / "run.json", []

    def copy_once(finished):
        if finished and not (tmp_path / "copy.json").exists():
            (tmp_path / "copy.json").write_bytes(file.read_bytes())

    whole = playtest(game, 60, "random", workers=1, checkpoint=file, progress=copy_once)
    assert (
        playtest(game, 60, "random", workers=1, checkpoint=tmp_path / "copy.json", progress=counts.append)
        == whole
    )
    assert 0 < counts[0] < 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed changed, from 1 to 2"),
        ({"bots": "mcts:2"}, "bots changed"),
        (("shop_parts.py", "TAX = 1", "TAX = 2"), "rules changed"),
        (("data/bonus.json", "1", "2"), "rules changed"),
        (("wares.csv", "Salt,2", "Salt,3"), "option `wares` changed"),
    ],
)
def test_a_run_whose_rules_or_settings_changed_is_refused_and_kept(tmp_path, change, message):
    rules, file = write_shop(tmp_path), tmp_path / "run.json"
    interrupted(load(rules), file, seed=1)
    saved = file.read_bytes()
    if isinstance(change, tuple):
        edit(tmp_path / change[0], *change[1:])
    with pytest.raises(playtable.UsageError, match=message):
        playtest(
            load(rules),
            60,
            checkpoint=file,
            **{"bots": "random", **(change if isinstance(change, dict) else {})},
        )
    assert file.read_bytes() == saved


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "playtest"}, "is not a checkpoint"),
        ({"format": 4}, "has format 4"),
        ({"totals": {"games": {"format": 1}}}, "is damaged"),
        ({"run": []}, "is damaged"),
    ],
)
def test_another_kind_of_file_is_refused_and_never_replaced(tmp_path, change, message):
    game, file = load(Race), tmp_path / "run.json"
    interrupted(game, file)
    file.write_text(text := json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(playtable.PlaytableError, match=message):
        playtest(game, 60, "random", checkpoint=file)
    assert file.read_text() == text


def test_a_local_worker_that_is_killed_changes_no_figure():
    game, killed, others = load(Race), [], set(multiprocessing.active_children())

    def kill_a_worker(finished):
        if finished and not killed:
            killed.append((set(multiprocessing.active_children()) - others).pop())
            killed[0].kill()

    report = playtest(game, 100, "random", seed=1, workers=2, progress=kill_a_worker)
    assert report == playtest(game, 100, "random", seed=1, workers=1)


def test_a_tournament_goes_on_from_where_it_stopped(tmp_path):
    game, how, counts = load(Race), {"seed": 1, "workers": 1}, []
    file = tmp_path / "run.json"
    tournament(game, "random,mcts:2", 4, checkpoint=file, **how)
    resumed = tournament(
        game, "random,mcts:2", 8, checkpoint=file, progress=lambda n, _: counts.append(n), **how
    )
    assert (counts[0], resumed) == (4, tournament(game, "random,mcts:2", 8, **how))


CELL = """
from playtable.rules import Game, move

GOAL = 2

class Walk(Game):
    @move(legal=lambda game: game.turn_number < 9)
    def step(self) -> None:
        if self.turn_number == GOAL:
            self.finish(winner=0)

class Walker:
    def choose(self, state, seat):
        return state.legal_actions()[0]
"""


@pytest.mark.parametrize(
    "edit", [("GOAL = 2", "GOAL = 3"), ("winner=0", "winner=1"), ("< 9", "< 8"), ("[0]", "[-1]")]
)
def test_rules_and_bots_that_have_no_file_are_known_by_their_code(tmp_path, edit):
    def run(text):
        exec(text, cell := {"__name__": "notebook"})
        return playtest(load(cell["Walk"]), 2, cell["Walker"], workers=1, checkpoint=tmp_path / "run.json")

    assert run(CELL).seed == run(CELL).seed
    with pytest.raises(playtable.UsageError, match="code that has no file changed"):
        run(CELL.replace(*edit))


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copytree(Path(__file__).parents[1] / "released", tmp_path / "released"))


def test_a_released_checkpoint_gives_the_figures_that_the_release_reported(released):
    game, then = load(released / "duel.py"), json.loads((released / "report.json").read_text())
    report = balance_report(game, 20, "random", workers=1, checkpoint=released / "random.json")
    now = report.as_json()
    assert {choice.pop("per_game") for choice in now["choices"]} == {None}  # The release did not count it.
    for key in ("wins", "draws", "lengths", "endings", "choices", "leads"):
        assert now[key] == then[key]
    assert "Duel" in report.as_html()
    assert playtable.replay(then["sample_games"][0]["record"], game).result is not None


def test_released_runs_of_random_games_go_on(released):
    for game, file in (load(released / "duel.py"), "compared.json"), (load("tic-tac-toe"), "bundled.json"):
        counts = []
        if file == "compared.json":
            play = functools.partial(compare, game, load(released / "duel.py", {"sides": 4}))
        else:
            play = functools.partial(playtest, game)
        resumed = play(
            30,
            "random",
            workers=1,
            checkpoint=released / file,
            progress=lambda *n, to=counts: to.append(n[0]),
        )
        assert (counts[0], resumed) == (10, play(30, "random", seed=5, workers=1))


def test_a_released_run_of_searching_bots_opens_but_is_not_mixed_with_today_s(released):
    game, file = load(released / "duel.py"), released / "searched.json"
    stored = file.read_bytes()
    report = playtest(game, 10, "mcts:8,random", workers=1, checkpoint=file)
    assert (report.rotate, list(report.wins)) == (
        False,
        [s[0] for s in json.loads(stored)["totals"]["games"]["seats"]],
    )
    with pytest.raises(playtable.UsageError, match="Its 10 games still give their result"):
        playtest(game, 20, "mcts:8,random", workers=1, checkpoint=file)
    assert file.read_bytes() == stored
