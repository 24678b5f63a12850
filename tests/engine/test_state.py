"""Playing: seats, actions, questions, results and copies."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import playtable
from playtable import IllegalAction, RulesError, UsageError
from playtable.engine.running.simulator import Simulator
from playtable.games import BUNDLED
from playtable.rules import Game, move
from playtable.rules.flow.decisions import Decisions
from tests.engine.games import Auction, Nim, Raid
from tests.engine.playing import elsewhere, everything, notations, play, play_on
from tests.shared import IS_THOROUGH

EVERY_GAME = pytest.mark.parametrize("rules", [Raid, Auction, *BUNDLED])


@pytest.fixture
def nim(engine):
    return playtable.load(Nim, engine=engine).start(1)


@pytest.fixture
def raid(engine):
    return playtable.load(Raid, engine=engine)


def test_a_game_is_played_by_actions_or_their_notation(nim):
    assert (nim.seat, nim.seats, nim.result) == (0, (0,), None)
    assert notations(nim) == ["take 1", "take 2", "take 3"]
    nim.apply(nim.legal_actions()[2])
    play(nim, "take 3", " TAKE   2 ")
    assert notations(nim) == ["take 1", "take 2"]
    assert [(seat, str(action)) for seat, action in nim.history] == [
        (0, "take 3"),
        (1, "take 3"),
        (0, "take 2"),
    ]


def test_a_finished_game_has_a_result_and_nobody_to_act(nim):
    result = play(nim, "take 3", "take 3", "take 2", "take 2").result
    assert (result.outcome, result.winners, result.scores, result.returns) == ("win", (1,), None, (-1, 1))
    assert result.details == pickle.loads(pickle.dumps(result)).details == {"last": 2}
    assert (nim.seat, nim.seats, nim.legal_actions(), nim.legal_actions(0)) == (None, (), [], [])
    with pytest.raises(IllegalAction, match="the game is over"):
        nim.apply("take 1")


def test_max_actions_cuts_a_game_off(engine):
    state = play(playtable.load(Nim, engine=engine, max_actions=2).start(), "take 1", "take 1")
    assert (state.result.outcome, state.result.winners, state.result.returns) == ("cut-off", (), (0, 0))


@pytest.mark.parametrize(
    ("action", "seat", "message"),
    [
        ("tke 2", None, 'Did you mean "take 2"'),
        ("3", None, 'Did you mean "take 3"'),
        ("", None, "Choose from: take 1, take 2, take 3"),
        ("take 1", 1, "Seat 1 cannot act now. The game is waiting for seat 0"),
        (0, None, "not an action"),
        (None, None, "not an action"),
        pytest.param("\x1b[2J" * 100_000, None, r'^"\\x1b\[2J.{,400}$', id="escapes"),
    ],
)
def test_an_illegal_action_changes_nothing(nim, action, seat, message):
    before = everything(nim)
    with pytest.raises(IllegalAction, match=message):
        nim.apply(action, seat)
    assert everything(nim) == before


def test_a_stale_action_is_refused(nim):
    three = nim.legal_actions()[2]
    with pytest.raises(IllegalAction):
        play(nim, three, three, three, three)
    assert nim.rules.stones == 1


def test_another_games_action_is_not_taken_for_its_number(nim):
    foreign = playtable.load("tic-tac-toe", engine="interpreted").start().legal_actions()[0]
    assert foreign.number == nim.legal_actions()[0].number
    with pytest.raises(IllegalAction, match="place a1"):
        nim.apply(foreign)


def test_actions_written_alike_are_reported():
    class Twins(Game):
        @move(name="go")
        def left(self) -> None: ...

        @move(name="go")
        def right(self) -> None: ...

    with pytest.raises(RulesError, match="go"):
        playtable.load(Twins, engine="interpreted").start().apply("go")


@pytest.mark.parametrize("seat", [-1, 2, "0", 0.0, True, 10**30])
def test_a_seat_must_exist(nim, seat):
    for call in (nim.legal_actions, nim.view, nim.log, nim.describe, nim.resample):
        with pytest.raises(UsageError, match="Seats run from 0 to 1"):
            call(seat)


def test_numpy_integers_serve_as_seats_and_seeds(nim):
    state = nim.game.start(np.int64(5))
    state.apply("take 1", np.int32(0))
    assert type(state.record()["seed"]) is type(state.record()["actions"][0][0]) is int


def test_active_seats_act_in_any_order(engine):
    state = playtable.load(Auction, engine=engine).start()
    assert state.seats == (0, 1, 2)
    assert [notations(state, seat) for seat in (2, 1)] == [["bid 3"], ["bid 2", "bid 3"]]
    state.apply("bid 2", seat=1)
    state.apply("pay", seat=1)
    assert (state.seats, state.legal_actions(1)) == ((0, 2), [])
    assert notations(state) == ["bid 1", "bid 2", "bid 3"]


def test_a_question_goes_to_its_seat_and_the_move_resumes(raid):
    state = raid.start(chance=[[0, 1, 2, 3], 6, 2, 1])
    assert (state.prompt, len(state.legal_actions())) == ("Start with how much?", 4)
    play(state, "number 2", "raid")
    assert (state.seats, state.prompt, notations(state)) == ((1,), "Fight a 6?", ["no", "yes"])
    play(state, "yes", "yes")
    assert (state.seats, state.prompt, state.rules.gold) == ((1,), None, [2 + 6 - 2 + 1, 0, 0])


def test_a_long_list_of_actions_arrives_whole(engine):
    class Wide(Game):
        @move(over={"number": range(1000)})
        def say(self, number: int) -> None: ...

    state = playtable.load(Wide, engine=engine).start()
    assert notations(state) == [f"say {number}" for number in range(1000)]


def test_changing_what_a_state_gave_out_leaves_it_alone(raid):
    state = play_on(raid.start(1), 1, steps=4)
    before = copy.deepcopy(everything(state))
    state.rules.gold.clear()
    state.legal_actions().clear()
    state.view(0)["position"]["gold"].clear()
    state.record()["actions"].clear()
    assert everything(state) == before


@pytest.mark.parametrize("duplicate", [playtable.State.copy, copy.copy, copy.deepcopy])
def test_copies_play_on_identically_and_independently(raid, duplicate):
    for steps in range(0, 12, 1 if IS_THOROUGH else 3):
        state = play_on(raid.start(steps), steps, steps)
        before = everything(state)
        twin = duplicate(state)
        play_on(duplicate(state), 99)
        assert everything(state) == before
        assert everything(play_on(twin, 5)) == everything(play_on(state, 5))


def test_states_played_by_turns_do_not_disturb_each_other(raid):
    states = [raid.start(seed) for seed in range(4)]
    alone = [state.copy() for state in states]
    for state in alone:
        for step in range(40):
            play_on(state, step, steps=1)
    for step in range(40):
        for state in states:
            play_on(state, step, steps=1)
            raid.playouts(1, seed=step)
    assert list(map(everything, states)) == list(map(everything, alone))


def test_threads_share_a_game_and_a_state(raid):
    opening = play(raid.start(3), "number 1", "raid")

    def finish(seed):
        return everything(play_on(opening.copy(), seed))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(finish, range(40))) == list(map(finish, range(40)))


@EVERY_GAME
def test_saving_and_loading_after_every_step_changes_nothing(engine, rules):
    kept = saved = playtable.load(rules, engine=engine).start(7)
    for step in range(25 if IS_THOROUGH else 12):
        saved = play_on(pickle.loads(pickle.dumps(saved)), step, steps=1)
        play_on(kept, step, steps=1)
        assert everything(saved) == everything(kept)
    assert saved.game.engine == engine


def test_a_copy_made_in_mid_game_plays_on_identically_in_another_process(engine, raid):
    states = [play_on(playtable.load(name, engine=engine).start(2), 2, steps=3) for name in BUNDLED]
    states.append(play(raid.start(2), "number 1", "raid", "yes").resample(0, 8))
    there = elsewhere("[everything(play_on(state, 4)) for state in given]", states)
    assert there == [everything(play_on(state, 4)) for state in states]


def test_an_action_number_keeps_one_meaning_across_states_seeds_and_processes(engine):
    games = [playtable.load(rules, engine=engine) for rules in (Raid, *BUNDLED)]
    there = elsewhere("[play_on(game.start(9), 9).history for game in given]", games)
    for game, history in zip(games, there, strict=True):
        seen = [action for _, action in history]
        for seed in range(3 if IS_THOROUGH else 1):
            state = game.start(seed)
            while state.result is None:
                seen += state.legal_actions()
                play_on(state, len(seen), steps=1)
        meanings = {(action.number, str(action)) for action in seen}
        assert len(meanings) == len(dict(meanings))
        assert all(0 <= number < game.action_count for number, _ in meanings)
        state = game.start(9)
        for seat, action in history:
            state.apply(action, seat)
        assert state.history == history


def test_resampling_keeps_the_past_and_redraws_the_future(raid):
    state = play(raid.start(1), "number 0", "raid")
    before = everything(state)
    samples = [state.resample(seat=1, seed=seed) for seed in range(30)]
    assert all(sample.view(1) == state.view(1) and sample.history == state.history for sample in samples)
    rolls = [play(sample, "yes").rules.rolls for sample in samples]
    assert {first for first, _ in rolls} == {state.rules.rolls[0]}
    assert len({second for _, second in rolls}) > 3
    assert everything(state) == before


def test_the_engines_agree_step_for_step(engine):
    for rules in (Raid, Auction):
        games = [playtable.load(rules, engine=name) for name in ("interpreted", engine)]
        for seed in range(5):
            states = [game.start(seed) for game in games]
            for step in range(30):
                first, second = (everything(play_on(state, seed + step, steps=1)) for state in states)
                assert first == second


def test_looking_at_each_copy_of_a_compiled_game_replays_only_the_new_action(monkeypatch):
    pytest.importorskip("llvmlite")
    state, replayed = playtable.load("connect-four", engine="compiled").start(1), []
    note = Decisions.note
    monkeypatch.setattr(Decisions, "note", lambda *action: replayed.append(note(*action)))
    monkeypatch.setattr(Simulator, "follow", lambda *_: pytest.fail("The game was replayed."))
    for column in range(7):
        state.apply(state.legal_actions()[column])
        assert len(state.copy().log()) == column + 1
    assert len(replayed) == 7
