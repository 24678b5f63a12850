"""Sound Python that machine code cannot go on with gives CPython's results, in every interface."""

import warnings

import numpy as np
import pytest

import playtable
from playtable import FallbackWarning, RulesFault, rl
from playtable.playtest import playtest
from playtable.rl.adapters.game_tree import Node
from playtable.rules import Game, Turn, move

pytest.importorskip("llvmlite")


class Squares(Game):
    """Each seat claims squares in a bit mask, of which only the last is too far up for machine code."""

    def __init__(self) -> None:
        self._claimed = [0, 0]
        self.rolled = 0

    def setup(self) -> None:
        self.rolled = self.roll(4)

    @move(over={"square": range(58, 64)})
    def claim(self, square: int) -> None:
        try:
            self._claimed[self.current] |= 1 << square + 64  # OVERFLOWS
        except Exception:
            self._claimed[self.current] = 0
        if self.turn_number == 2 + self.rolled:
            self.finish(scores=[mask.bit_count() for mask in self._claimed])


class WideSetUp(Game):
    def __init__(self) -> None:
        self.mask = 1

    def setup(self) -> None:
        self.mask <<= 126 + self.roll()

    @move
    def count(self) -> None:
        self.finish(scores=[self.mask.bit_length(), 0])


def assert_falls_back(use, rules=Squares, load=playtable.load):
    """`use` gives the same by default as under CPython, with one warning."""
    expected = use(load(rules, engine="interpreted"))
    loaded = load(rules)
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert use(loaded) == expected
    assert [each.category for each in caught] == [FallbackWarning]
    assert "does not fit in 128 bits" in str(caught[0].message)
    return loaded


def played(game):
    state = game.start(seed=1)
    while state.result is None:
        state.apply(state.legal_actions()[-1 - (len(state.history) < 2)])
    return state.result, state.record(), state.log()


def test_a_move_carries_on_and_the_game_says_why():
    game = assert_falls_back(played)
    assert game.engine == "interpreted"
    with open(__file__) as source:
        assert source.readlines()[game.fallback_reason.line - 1].endswith("# OVERFLOWS\n")


def test_a_set_up_carries_on():
    assert_falls_back(lambda game: game.start(chance=[3]).rules.mask, WideSetUp)


def test_states_that_were_compiled_all_carry_on():
    def use(game):
        states = [game.start(seed=seed) for seed in range(3)]
        for state in states:
            state.apply("claim 63")
        return [state.rules._claimed for state in states]

    assert_falls_back(use)


def test_playouts_carry_on():
    assert_falls_back(lambda game: game.playouts(40, seed=3).returns.tolist())


def test_perft_carries_on():
    assert_falls_back(lambda game: game.perft(3))


@pytest.mark.parametrize("spec", ["mcts:40", "mcts:20x2"])
def test_a_search_carries_on(spec):
    assert_falls_back(lambda game: str(playtable.bot(spec, seed=1).choose(game.start(seed=2))))


@pytest.mark.parametrize("bots", ["random", "mcts:8"])
def test_a_playtest_carries_on(bots):
    assert_falls_back(lambda game: playtest(game, 12, bots, seed=1, workers=1).by_seat)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_carries_on_in_the_middle_of_a_step(threads):
    def use(env):
        dice, steps = np.random.default_rng(1), [env.reset(seed=1)]
        for step in range(14):
            steps.append(env.step(dice.integers(5 if step < 4 else 6, size=env.count)))
        return [[array.tolist() for array in each] for each in steps]

    assert_falls_back(use, load=lambda rules, **how: rl.batched_env(rules, count=24, threads=threads, **how))


def test_the_compiled_engine_when_asked_for_reports_the_fault_and_no_except_catches_it():
    game = playtable.load(Squares, engine="compiled")
    with pytest.raises(RulesFault, match="OverflowError"):
        game.start(seed=1).apply("claim 63")
    assert game.engine == "compiled"


def test_a_game_under_openspiel_carries_on():
    pytest.importorskip("pyspiel")

    def use(game):
        state, seen = game.new_initial_state(), []
        while not state.is_terminal():
            state.apply_action(state.legal_actions()[-1 - (len(seen) < 3)])
            seen.append(str(state))
        return seen, state.returns()

    assert_falls_back(
        use, load=lambda rules, engine="auto": rl.openspiel_game(rules, engine=engine, name=engine)
    )


class WideOffers(Game):
    """Only the second seat's options, which nothing needs until they are asked for, are too wide."""

    def __init__(self) -> None:
        self.bids = [0, 0]

    def open_bids(self) -> None:
        self.activate(self.seats)

    turn = Turn(on_begin=open_bids)

    def can_bid(self) -> list[int]:
        return [amount for amount in range(3, 6) if (amount << 127 * self.current) % 4 == 0]

    @move(over={"amount": range(3, 6)}, legal=can_bid)
    def bid(self, amount: int) -> None:
        self.bids[self.current] = amount
        if all(self.bids):
            self.finish(scores=self.bids)


@pytest.mark.parametrize("is_observed", [False, True])
def test_a_tree_carries_on_from_a_limit_that_only_looking_meets(is_observed):
    def use(observer):
        node, seen = Node.root(observer.game), np.zeros(observer.size, np.float32)
        if is_observed:
            node.observe(1, seen)
        return seen.tolist(), node.offered(1), node.child((1, 0)).offered(0)

    assert_falls_back(use, WideOffers, rl.observer)


@pytest.mark.filterwarnings("ignore::playtable.FallbackWarning")
def test_a_playtest_leaves_the_game_interpreted_if_only_a_worker_fell_back():
    game = playtable.load(Squares)
    playtest(game, 12, "random", seed=1, workers=2)
    assert game.engine == "interpreted"
    assert "does not fit in 128 bits" in str(game.fallback_reason)
