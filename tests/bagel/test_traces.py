"""The sample games do what the reference engine recorded.

Compiling a game takes seconds, so by default two are compiled and a few traces of each are interpreted.
With BAGEL_THOROUGH=1, every trace is replayed in both engines.
"""

import functools
import gzip
import json
import os

import pytest

import playtable
from playtable.bagel.loading import python_of
from playtable.bagel.runtime.display import holders_for
from playtable.rules.flow.log import EVERYONE
from tests.bagel.writing import SAMPLES, sample, sample_file

IS_THOROUGH = bool(os.environ.get("BAGEL_THOROUGH"))
OWN = ["nim", "phases", "give-and-place", "three-mens-morris", "high-card"]
LONG = ["reversi", "checkers", "eights"]
NAMES = [*OWN, "tic-tac-toe", "connect-four", *LONG]
COMPILED = NAMES if IS_THOROUGH else ["phases", "three-mens-morris"]
RUNS = [*((name, "interpreted") for name in NAMES), *((name, "compiled") for name in COMPILED)]
PERFT = json.loads((SAMPLES / "perft.json").read_text())


@pytest.fixture(autouse=True)
def _llvmlite(request):
    if "compiled" in request.node.name:
        pytest.importorskip("llvmlite")


def traces(name, most):
    with gzip.open(sample_file(name, "traces", ".jsonl.gz")) as lines:
        return [json.loads(line) for line in lines][: None if IS_THOROUGH else most]


def replay(game, trace):
    shuffles = [order for part in [trace, *trace["steps"]] for order in part.get("shuffles", [])]
    state = game.start(seed=1, chance=shuffles)
    for step in trace["steps"]:
        assert (state.seat, sorted(map(str, state.legal_actions()))) == (step["seat"], step["legal"])
        if game.engine == "interpreted":
            view = state.view(state.seat)
            assert (view["phase"], view["stage"]) == (step.get("phase"), step.get("stage"))
        state.apply(step["action"])
    assert (state.result and list(state.result.winners)) == trace["winners"]
    assert (state.result is not None and "stuck" in state.result.details) == (trace["end"] == "stuck")
    position = holders_for(state.rules.table, EVERYONE)
    assert {name: contents for name, contents in position.items() if contents} == trace["position"]


@pytest.mark.parametrize(("name", "engine"), RUNS)
def test_the_traces_replay(name, engine):
    for trace in traces(name, 1 if name in LONG else 8):
        replay(sample(name, engine, trace["players"]), trace)


@pytest.mark.parametrize("name", NAMES if IS_THOROUGH else OWN)
def test_the_converted_python_replays_them_too(name, tmp_path):
    path = tmp_path / "converted.py"
    path.write_text(python_of(sample_file(name).read_bytes(), name, name)[0], encoding="utf-8")
    load = functools.cache(lambda players: playtable.load(path, players=players, engine="interpreted"))
    for trace in traces(name, 2)[:6]:
        replay(load(trace["players"]), trace)


@pytest.mark.parametrize("written", sorted(SAMPLES.parent.glob("released/*.txt")), ids=lambda path: path.stem)
def test_python_that_the_first_release_converted_replays_them_too(written, tmp_path):
    path = tmp_path / "converted.py"
    path.write_bytes(written.read_bytes())
    load = functools.cache(lambda players: playtable.load(path, players=players, engine="interpreted"))
    for trace in traces(written.stem, 4):
        replay(load(trace["players"]), trace)


@pytest.mark.parametrize(("name", "engine"), [run for run in RUNS if run[0] in PERFT])
def test_the_counts_of_sequences_hold(name, engine):
    game = sample(name, engine, PERFT[name]["players"])
    counts = [count for count in PERFT[name]["counts"] if IS_THOROUGH or engine == "compiled" or count < 100]
    assert [game.perft(depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("name", COMPILED)
def test_a_compiled_game_plays_under_mcts(name):
    state = sample(name, "compiled", traces(name, 1)[0]["players"]).start(seed=3)
    bot = playtable.bot("mcts:10", seed=1)
    while state.result is None and len(state.history) < 60:
        state.apply(bot.choose(state))
    assert playtable.replay(state.record()).history == state.history
