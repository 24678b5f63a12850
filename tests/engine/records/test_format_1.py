"""Records that the first release wrote replay whole, and their games go on as they would have."""

import gzip
import json
import runpy
from pathlib import Path

import pytest

import playtable
from tests.engine.records.format_1.write import standing
from tests.shared import SHARED, needs_shared

ROOT = Path(__file__).parents[3]
LINES = gzip.decompress((Path(__file__).parent / "format_1" / "records.jsonl.gz").read_bytes()).splitlines()
GAMES = {game["name"]: game for game in map(json.loads, LINES)}


class DiceMarket(runpy.run_path(str(ROOT / "examples" / "dice_market.py"))["DiceMarket"]):
    """The example as it was when these records were made. Their samples follow its `among=`."""

    def bid(self, coins):
        self.bids[self.current].set(coins, among=self.affordable())


def rules_of(record):
    name = record["game"]
    if "dice_market" in name:
        return DiceMarket
    if name.startswith("../shared/"):
        return str(SHARED / name.removeprefix("../shared/"))
    return str(ROOT / name) if "/" in name else name


def each_game():
    for name, game in GAMES.items():
        yield pytest.param(name, marks=[needs_shared] * game["finished"]["record"]["game"].startswith(".."))


def resume_and_finish(name, engine):
    unfinished, finished = GAMES[name]["unfinished"], GAMES[name]["finished"]
    state = playtable.replay(unfinished["record"], rules_of(unfinished["record"]), engine)
    assert standing(state) == unfinished["standing"]
    for seat, entry in finished["record"]["actions"][len(unfinished["record"]["actions"]) :]:
        if isinstance(entry, str):
            state.apply(entry, seat)
        else:
            state = state._redealt(seat, entry["resample"])
    assert standing(state) == finished["standing"]
    kept = ("format", "seed", "chance", "actions", "course")
    assert [state.record()[field] for field in kept] == [finished["record"][field] for field in kept]


@pytest.mark.parametrize("name", list(each_game()))
def test_an_unfinished_game_resumes_and_ends_as_it_did(name):
    resume_and_finish(name, "interpreted")


@pytest.mark.parametrize("name", ["Duel-1", "Duel-2", "resampled-duel", "Raid-1", "Knockout-1", "Stuck-1"])
def test_compiled_rules_keep_to_format_1_too(name):
    resume_and_finish(name, "compiled")


@pytest.mark.parametrize("name", [name for name in GAMES if name.startswith(("Duel", "Stuck", "scripted"))])
def test_a_finished_game_replays_to_its_result(name):
    record = GAMES[name]["finished"]["record"]
    state = playtable.replay(record, rules_of(record), "interpreted")
    assert standing(state) == GAMES[name]["finished"]["standing"]


def test_going_back_keeps_the_format():
    record = GAMES["Duel-1"]["finished"]["record"]
    state = playtable.replay(record, rules_of(record), "interpreted")
    state.rewind(1)
    for seat, action in record["actions"][1:]:
        state.apply(action, seat)
    assert (state.record()["format"], state.record()["course"]) == (1, record["course"])
