"""A worker's caps and cache, without a server."""

import asyncio
import json
import random

import pytest

import playtable
from playtable.server.games.hosted_game import table_for_worker
from playtable.server.tables.match import Match, Setup
from playtable.server.tasks import SingleFlight
from playtable.server.workers import caps, loading, state_cache
from playtable.server.workers.patches import patch_for
from playtable.server.workers.pool import Caps, Failure, Lane, Pool, _Worker
from tests.server.conftest import GAMES
from tests.server.serving import PatchedPage


def table_of(reference, state, id="table", is_whole=True):
    record = state.record()
    first, *marks = record["course"].split()
    moves = [(*entry, mark) for entry, mark in zip(record["actions"], marks, strict=True)]
    opening = record | {"actions": [], "course": first, "position": None}
    match = Match(id, Setup("", "", "", {}, opening, {"turns": []}, (), None, "", moves=moves))
    rules = {"reference": reference, "version": loading.load_rules(reference).version}
    return json.loads(json.dumps(table_for_worker(match, rules, is_whole=is_whole)))


@pytest.fixture(autouse=True)
def no_alarms(monkeypatch):
    monkeypatch.setattr(caps, "allow", lambda seconds=None: None)


def test_the_cache_gives_the_state_that_a_replay_gives_through_moves_undos_and_jumps():
    dice, state = random.Random(1), playtable.load("reversi", engine="interpreted").start(1)
    for _ in range(80):
        if state.result or (state.history and dice.random() < 0.2):
            state.rewind(max(0, len(state.history) - dice.randint(1, 3)))
        for _ in range(dice.randint(0, 2)):
            if state.result is None:
                state.apply(dice.choice(state.legal_actions()))
        step = dice.choice([len(state.history), dice.randint(0, len(state.history))])
        cache, reached, _ = state_cache.reach(table_of("reversi", state), step)
        assert reached.history == state.history[:step]
    assert len(cache._states) <= 6 < len(state.history)


def test_one_long_operation_is_stopped_although_python_cannot_interrupt_it():
    reference = f"{GAMES}:Trouble"
    table = table_of(reference, playtable.load(reference, engine="interpreted").start(1))
    job = {"do": "play", "table": table, "seat": 0, "action": "grind"}
    with pytest.raises(Failure, match="limit of time"):
        asyncio.run(Pool(Caps(0.2, 512), 1, 1).run(job))


def test_jobs_whose_callers_have_left_are_dropped_and_free_their_lane(pipe):
    reference = f"{GAMES}:Trouble"
    table = table_of(reference, playtable.load(reference, engine="interpreted").start(1))

    async def leave_in_a_queue():
        pool, shared = Pool(Caps(5, 512), 1, 1), SingleFlight()

        def play(action, lane):
            job = {"do": "play", "table": table, "seat": 0, "action": action}
            return asyncio.create_task(
                shared.result(lane + action, lambda: pool.run(job, lanes=[Lane(lane)]))
            )

        try:
            begun = play("hang", "a")
            with await asyncio.to_thread(open, pipe, "w"):
                # Any of these would end the worker's process.
                leaving = [begun, play("vanish", "a"), play("vanish", "b"), play("wait", "b")]
                staying, process = play("wait", "b"), pool._workers[0]._process
                while not pool.backlog:
                    await asyncio.sleep(0)
                for caller in leaving:
                    caller.cancel()
                await asyncio.wait(leaving)
            answers = await asyncio.gather(staying, play("wait", "a"))
            assert [answer["action"] for answer in answers] == ["wait", "wait"]
            assert process.returncode is None
        finally:
            await pool.close()

    asyncio.run(leave_in_a_queue())


def test_a_worker_collects_garbage_between_jobs_and_none_is_spawned_in_its_place(monkeypatch):
    state = playtable.load("reversi", engine="interpreted").start(1)
    table, action = table_of("reversi", state), str(state.legal_actions()[0])
    ask, asked = _Worker.ask, []

    async def ask_and_litter(worker, job, *others):
        reply = await ask(worker, job, *others)
        asked.append((worker, job["do"], "value" in reply))
        worker.needs_collection = job["do"] != "collect_garbage"
        return reply

    async def play_twice():
        pool = Pool(Caps(5, 512), 1, 2)
        try:
            for _ in range(2):
                await pool.run({"do": "play", "table": table, "seat": 0, "action": action})
        finally:
            await pool.close()

    monkeypatch.setattr(_Worker, "ask", ask_and_litter)
    asyncio.run(play_twice())
    first = asked[0][0]
    assert asked[:3] == [(first, "play", True), (first, "collect_garbage", True), (first, "play", True)]


def test_a_worker_goes_on_from_the_last_few_moves_and_asks_for_the_rest_only_when_it_must():
    state = playtable.load("reversi", engine="interpreted").start(1)
    for _ in range(20):
        state.apply(state.legal_actions()[0])
    with pytest.raises(state_cache.NotCached):
        state_cache.reach(table_of("reversi", state, "short", is_whole=False))
    state_cache.reach(table_of("reversi", state, "short"))
    for _ in range(10):
        state.apply(state.legal_actions()[-1])
        table = table_of("reversi", state, "short", is_whole=False)
        assert state_cache.reach(table).state.history == state.history
        assert len(table["moves"]) < 10 and "opening" not in table


def test_a_patch_gives_the_new_picture_and_repeats_no_fragment_that_the_page_has():
    dice, page, key = random.Random(1), PatchedPage(), None
    for _ in range(300):
        fragments = [f"<{dice.randrange(40)}>" for _ in range(dice.randint(1, 30))]
        has = set(page.fragments)
        patch, key = patch_for(fragments, key)
        assert page.html(patch) == "".join(fragments)
        assert has.isdisjoint(patch["parts"]) and len(page.fragments) <= 2 * len(fragments)
    # A worker that does not know the page sends everything.
    assert page.html(patch_for(["<a>", "<b>"], 0)[0]) == "<a><b>"


def test_memory_that_compiled_games_only_reserve_does_not_count_against_a_worker():
    pytest.importorskip("llvmlite")

    async def think_about_many_games():
        pool, processes = Pool(Caps(60, 2048), 1, 1), set()
        try:
            for most in range(100, 106):  # Each is a game of its own, with the same machine code.
                state = playtable.load("tic-tac-toe", engine="interpreted", max_actions=most).start(1)
                job = {"table": table_of("tic-tac-toe", state, most), "seat": 0, "seed": 1, "compiled": True}
                await pool.run({"do": "choose", "spec": "mcts:5", "seconds": 60, **job}, seconds=300)
                processes.add(pool._workers[0]._process.pid)
        finally:
            await pool.close()
        return processes

    assert len(asyncio.run(think_about_many_games())) == 1
