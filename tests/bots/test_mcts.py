"""The search finds what theory says that it should, the same way in both engines."""

import copy
import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest

import playtable
from playtable.bots import make_bot, search, tree
from playtable.engine.running import time_slices
from playtable.rules import Game, Seat, move
from tests.engine.games import Auction, Nim, Raid
from tests.engine.playing import play, play_on


def choice(state, iterations, seed=1, seat=None):
    return str(playtable.bot(f"mcts:{iterations}", seed).choose(state, seat))


class Wager(Game):
    """Call a die's face, or call it low (1 to 4). Then say the face, which alone is legal."""

    players = 1

    def __init__(self) -> None:
        self.face = 0
        self.right = False

    def is_open(self) -> bool:
        return self.face == 0

    def faces(self) -> range:
        return range(1, 7 if self.face == 0 else 1)

    def shown(self) -> list[int]:
        return [self.face] if self.face else []

    @move(legal=faces)
    def call(self, face: Annotated[int, range(1, 7)]) -> None:
        self.face = self.roll()
        self.right = self.face == face

    @move(legal=is_open)
    def low(self) -> None:
        self.face = self.roll()
        self.right = self.face <= 4

    @move(legal=shown)
    def say(self, face: Annotated[int, range(1, 7)]) -> None:
        assert face == self.face
        if self.right:
            self.finish(winner=0)
        self.lose()


class Tug(Game):
    """It never ends, so only `estimate` can say that pulling hard is good."""

    lookahead = 2

    def __init__(self) -> None:
        self.rope = 0

    @move
    def pull(self, strength: Annotated[int, range(4)]) -> None:
        self.rope += strength if self.current == 0 else -strength

    def estimate(self, seat: Seat) -> float:
        return self.rope / 6 if seat == 0 else -self.rope / 6


def test_nim_is_won_by_leaving_a_multiple_of_four(engine):
    opening = playtable.load(Nim, engine=engine).start()
    assert choice(opening, 2000) == "take 2"
    assert choice(play(opening.copy(), "take 1"), 2000) == "take 1"
    assert choice(play(opening.copy(), "take 3"), 2000) == "take 3"


def test_a_proved_position_is_searched_no_further(engine):
    bot = playtable.bot("mcts:1000000", 1)
    bot.choose(play(playtable.load(Nim, engine=engine).start(), "take 3"))
    assert 0 < bot.simulations < 200


def test_a_win_is_taken_and_a_threat_is_blocked(engine):
    state = play(
        playtable.load("connect-four", engine=engine).start(), "drop a1", "drop g1", "drop a2", "drop g2"
    )
    assert choice(play(state, "drop a3"), 200) == "drop a4"
    assert choice(play(state, "drop g3"), 7) == "drop a4"


def test_a_corner_opening_is_answered_in_the_centre(engine):
    state = play(playtable.load("tic-tac-toe", engine=engine).start(), "place a1")
    assert choice(state, 2000) == "place b2"


def test_the_search_does_not_foresee_the_dice(engine):
    game = playtable.load(Wager, engine=engine)
    assert {choice(game.start(seed), 300, seed) for seed in range(5)} == {"low"}
    assert choice(game.start(chance=[6]), 300) == "low"
    assert len({choice(game.start(seed), 7) for seed in range(10)}) == 1


def test_each_of_three_seats_plays_for_itself(engine):
    state = playtable.load(Nim, players=3, engine=engine).start()
    assert choice(play(state.copy(), "take 3", "take 3", "take 1"), 50) == "take 3"
    assert choice(play(state.copy(), "take 3", "take 2", "take 1", "take 2"), 50) == "take 2"
    assert choice(play(state.copy(), "take 3", "take 2", "take 1", "take 1", "take 1"), 50) == "take 2"


def test_the_search_is_for_the_seat_that_is_asked_about(engine):
    state = playtable.load(Auction, engine=engine).start()
    assert choice(state, 100, seat=1) in ("bid 2", "bid 3")
    state.apply("bid 3", seat=0)
    assert choice(state, 100, seat=1) in ("bid 2", "bid 3")


def test_an_estimate_stands_in_for_the_end(engine):
    state = playtable.load(Tug, engine=engine).start()
    assert choice(state, 500) == choice(play(state, "pull 3"), 500) == "pull 3"


@pytest.mark.parametrize("rules", [Raid, "connect-four"])
def test_the_action_depends_on_neither_the_engine_nor_the_slicing(engine, rules, monkeypatch):
    def choices(name):
        game = playtable.load(rules, engine=name)
        return [choice(play_on(game.start(seed), seed, steps=seed), 40, seed) for seed in range(7)]

    expected = choices("interpreted")
    assert choices(engine) == expected
    monkeypatch.setattr(time_slices, "SLICE_SECONDS", 0)
    assert choices(engine) == expected


def test_a_budget_of_iterations_is_spent_exactly(engine):
    bot = playtable.bot("mcts:37", 1)
    bot.choose(playtable.load("connect-four", engine=engine).start())
    assert bot.simulations == 37


def test_a_budget_of_time_ends_by_the_clock(engine, monkeypatch):
    state, bot = playtable.load("connect-four", engine=engine).start(), playtable.bot("mcts:10s", 1)
    ticks = itertools.count()
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    assert bot.choose(state) in state.legal_actions()
    assert 1 < bot.simulations <= 10


def test_a_cancelled_search_gives_its_best_so_far(engine):
    state = playtable.load("connect-four", engine=engine).start()
    bot = make_bot("mcts:1000000000", 1, cancelled=lambda: True)
    assert bot.choose(state) in state.legal_actions()
    assert bot.simulations == 1


def test_a_full_tree_stops_growing_and_still_learns(monkeypatch):
    monkeypatch.setattr(tree, "MOST_NODES", 5)
    state = playtable.load(Tug, engine="interpreted", max_actions=50).start()
    assert choice(state, 500) == "pull 3"
    assert len(state._position.runtime.runner().companions[search.Search].search.tree.nodes) == 5


def test_threads_search_one_state_at_once(engine):
    state = playtable.load("connect-four", engine=engine).start()
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda seed: choice(state, 30, seed), range(9)))
    assert together == [choice(state, 30, seed) for seed in range(9)]


def test_an_interrupted_search_leaves_the_state_playable(engine):
    def interrupt():
        raise KeyboardInterrupt

    state = play(playtable.load(Raid, engine=engine).start(1), "number 1", "raid")
    expected = play_on(state.copy(), 1).record()
    with pytest.raises(KeyboardInterrupt):
        make_bot("mcts:100", 1, cancelled=interrupt).choose(state)
    assert play_on(state, 1).record() == expected


@pytest.mark.parametrize("seat", [0, 1])
def test_no_line_of_play_beats_the_default_bot_at_tic_tac_toe(seat):
    pytest.importorskip("llvmlite")

    def returns(state, bot):
        if state.result is not None:
            yield state.result.returns[seat]
        elif state.seat == seat:
            yield from returns(play(state, bot.choose(state)), bot)
        else:
            for action in state.legal_actions():
                yield from returns(play(state.copy(), action), copy.deepcopy(bot))

    game = playtable.load("tic-tac-toe")
    for seed in range(3):
        assert set(returns(game.start(), playtable.bot("mcts", seed))) == {0, 1}


class Purse(Game):
    """Seat 0 wins whatever it takes, and the dice keep that from being proved."""

    def __init__(self, sign: int = 1) -> None:
        self.sign = sign

    @move(over={"coins": range(1, 6)})
    def take(self, coins: int) -> None:
        self.finish(winner=0, scores=[self.sign * (10 * coins + self.roll()), 0])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_wide_win_is_preferred_whether_high_or_low_scores_win(sign):
    state = playtable.load(Purse, options={"sign": sign}, engine="interpreted").start()
    assert {choice(state, 100, seed) for seed in range(3)} == {"take 5"}
