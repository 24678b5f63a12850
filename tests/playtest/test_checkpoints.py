"""An interrupted run goes on to the figures of one that was never stopped, or refuses."""

import json
import multiprocessing

import pytest

import playtable
from playtable.playtest import Interrupted, playtest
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
        ({"format": 2}, "has format 2"),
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
