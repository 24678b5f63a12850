"""JSON games as `playtable.load` and the checker see them."""

import json
import pickle
import random
import subprocess
import sys

import pytest

import playtable
from playtable.playtest import playtest
from playtable.playtest.checking import check

from .files import GAMES, MARKET, POND, content, mutated, replaced


def played(state, actions, seed=0):
    dice = random.Random(seed)
    while state.result is None and len(state.history) < actions:
        state.apply(dice.choice(state.legal_actions()))
    return state


def written(folder, game, name="game.json"):
    (folder / name).write_bytes(game if isinstance(game, bytes) else json.dumps(game, indent=1).encode())
    return folder / name


def python(program, *arguments, **settings):
    return subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, check=True, **settings
    ).stdout


def test_three_frogs_in_a_line_lose(engine):
    state = playtable.load(POND, engine=engine).start(0)
    for cell in ("a1", "a4", "b2", "b4", "c3"):
        state.apply(f"land({cell})")
    assert state.result.winners == (1,)


def test_the_market_goes_through_its_phases_and_pays_the_richest_bag():
    state = playtable.load(MARKET, engine="interpreted").start(0, chance=[list(range(12))])
    for action in ("ring", "take(ware[4])", "ring", "take(ware[9])", "ring"):
        assert state.view()["phase"] == "trade"
        state.apply(action)
    assert (state.view()["phase"], [str(action) for action in state.legal_actions()]) == ("sweep", ["take"])
    # Seat 1 has 4 + 9, and sweeps -6 -4, 1 2, 6 7 for 19. Seat 0 sweeps -3 -1, 3 5 for 4.
    assert [seat for seat, _ in played(state, 99).history[5:]] == [1, 1, 0, 0, 1, 1, 0, 0, 1, 1]
    assert state.result.winners == (1,)


def test_a_record_and_a_pickle_replay_in_another_process(tmp_path):
    state = played(playtable.load(MARKET, 3, engine="interpreted").start(5), 4)
    program = """if True:
        import pickle, sys, playtable
        state, record = pickle.load(sys.stdin.buffer)
        again = playtable.replay(record, engine="interpreted")
        pickle.dump([state.view(1), again.view(1)], sys.stdout.buffer)
    """
    views = python(program, input=pickle.dumps((state, state.record())), cwd=tmp_path)
    assert pickle.loads(views) == [state.view(1)] * 2


def test_workers_play_the_same_games_as_one_process():
    game = playtable.load(POND, engine="interpreted")
    one, two = (playtest(game, 40, "random", seed=1, workers=count).as_json() for count in (1, 2))
    assert one == two


def test_a_python_game_does_not_import_pydantic():
    program = "import sys, playtable; playtable.load('reversi', engine='interpreted'); print(*sys.modules)"
    assert {b"pydantic", b"playtable.engine"} & set(python(program).split()) == {b"playtable.engine"}


def test_an_edited_file_is_read_again(tmp_path):
    for width in (4, 5):
        path = written(tmp_path, replaced(POND, '"width": 4', f'"width": {width}'), "POND.JSON")
        assert len(playtable.load(path, engine="interpreted").start().legal_actions()) == 4 * width


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    written(tmp_path, content(POND), "pond.json")
    with pytest.raises(playtable.UsageError, match=r'Did you mean "pond\.json"'):
        playtable.load(tmp_path / "pnod.json")


HOSTILE = [
    '"""\nraise SystemExit #',
    "'\\",
    "__class__",
    "class",
    "self",
    "\x1b[2J[/red]{0}",
    "\0",
    "ﬁ 蛙",
    "1",
]


@pytest.mark.parametrize("name", HOSTILE)
def test_any_name_stays_text(name, tmp_path):
    text = MARKET.read_text().replace("rung or", "flag or").replace('"rung": {', '"flag": {')
    for word in ("ware", "ring", "trade", "worth", "rung"):
        text = text.replace(f'"{word}"', json.dumps(name))
    path = written(tmp_path, text.encode(), name.replace("\0", "").replace("/", "") + ".json")
    ours, plain = (playtable.load(game, engine="interpreted").start(1) for game in (path, MARKET))
    while plain.result is None:
        assert len(ours.legal_actions()) == len(plain.legal_actions())
        assert "\x1b" not in ours.describe(0)
        for state in (ours, plain):
            state.apply(state.legal_actions()[len(state.history) % len(state.legal_actions())])
    assert ours.result == plain.result


def test_a_mutated_game_is_refused_or_playable(tmp_path):
    dice, games, playable = random.Random(4), [content(path) for path in GAMES], 0
    for _ in range(70):
        path = written(tmp_path, mutated(dice.choice(games), dice))
        try:
            played(playtable.load(path, engine="interpreted").start(0), 6).describe(0)
        except playtable.PlaytableError as error:
            # A Python exception inside the translated rules would be Playtable's mistake, not the author's.
            assert error.__cause__ is None or isinstance(error.__cause__, playtable.PlaytableError)
        else:
            playable += 1
    assert playable > 15


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_each_game_passes_the_check(path):
    assert check(path, 3, engine="interpreted").is_sound


def findings(folder, *changes, path=MARKET, **settings):
    verdict = check(written(folder, replaced(path, *changes)), 5, engine="interpreted", **settings)
    return [
        (found.severity, int(found.where.rpartition(":")[2]), found.message) for found in verdict.findings
    ]


SWEEPING = '"take": {\n          "moveType": "TakeFrom"'


def line_of(text, path=MARKET):
    return path.read_text().partition(text)[0].count("\n") + 1


def test_the_check_places_what_is_never_reached(tmp_path):
    found = findings(tmp_path, '"next": "trade"', '"next": "count"')
    assert [finding[:2] for finding in found] == [
        ("note", line_of(text)) for text in ('"trade": {', '"sweep": {', '"take": {', '"ring": {', SWEEPING)
    ]


def test_the_check_places_a_fault_at_its_move(tmp_path):
    [(severity, line, _), *_] = findings(tmp_path, '[{ "name": "bag" }, "isC', '[{ "name": "purse" }, "isC')
    assert (severity, line) == ("error", line_of('"take": {'))


def test_the_check_finds_phases_that_follow_each_other_for_ever(tmp_path):
    [(severity, _, message), *_] = findings(tmp_path, '"next": "sweep"', '"next": "restock"')
    assert (severity, "phases" in message) == ("error", True)


def test_the_check_names_a_mistyped_word(tmp_path):
    [(severity, line, _)] = findings(tmp_path, '"minPlayers"', '"minPlayer"')
    assert (severity, line) == ("error", 3)
