"""Bot descriptions, and what every bot promises."""

import collections
import pickle

import pytest

import playtable
from playtable import UsageError
from playtable.games import BUNDLED
from tests.engine.games import Auction, Climb, Nim, Raid
from tests.engine.playing import everything, play


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("random", "random"),
        ("mcts", "mcts:1000"),
        (" MCTS: 20_000 ", "mcts:20000"),
        ("mcts:.5s", "mcts:0.5s"),
        ("mcts:250ms", "mcts:0.25s"),
        ("mcts:1000X4", "mcts:1000x4"),
        ("mcts:20ms x 2", "mcts:0.02sx2"),
        ("mcts:50x1", "mcts:50"),
    ],
)
def test_a_bot_is_named_by_its_description(spec, name):
    assert str(playtable.bot(spec)) == name


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mtcs:10", 'Did you mean "mcts"'),
        ("", "Choose from: random, mcts"),
        ("random:5", 'just "random"'),
        (1000, "text"),
        ("mcts:10x0", "threads"),
        ("mcts:10x65", "threads"),
        *(
            (f"mcts:{budget}", "budget")
            for budget in ("", "0", "-5", "0.5", "0s", "nans", "9" * 30, "99999s")
        ),
    ],
)
def test_a_bad_description_is_explained(spec, message):
    with pytest.raises(UsageError, match=message):
        playtable.bot(spec)


@pytest.mark.parametrize("spec", ["random", "mcts:10"])
def test_a_bot_needs_a_seat_with_a_decision(engine, spec):
    bot, state = playtable.bot(spec), playtable.load(Nim, engine=engine).start()
    with pytest.raises(UsageError, match="Seat 1 cannot act"):
        bot.choose(state, seat=1)
    with pytest.raises(UsageError, match="no seat 2"):
        bot.choose(state, seat=2)
    with pytest.raises(UsageError, match="game is over"):
        bot.choose(play(state, "take 3", "take 3", "take 3", "take 1"))


def test_the_random_bot_is_uniform():
    bot, state = playtable.bot("random", 1), playtable.load(Nim, engine="interpreted").start()
    counts = collections.Counter(bot.choose(state) for _ in range(3000))
    assert list(counts.values()) == pytest.approx([1000] * 3, abs=100)


@pytest.mark.parametrize("spec", ["random", "mcts:3"])
@pytest.mark.parametrize("rules", [Raid, Auction, Climb, *BUNDLED])
def test_bots_finish_every_game_from_every_seat(engine, rules, spec):
    game = playtable.load(rules, engine=engine)
    searching = spec != "random" and engine == "interpreted" and rules in BUNDLED
    state, bot, quick = game.start(1), playtable.bot(spec, 1), playtable.bot("random", 1)
    while state.result is None:
        # CPython is too slow to search a long game at every step.
        player = quick if searching and len(state.history) % 15 > 1 else bot
        seat = state.seats[-1]
        state.apply(player.choose(state, seat), seat)
    assert {seat for seat, _ in state.history} == set(range(game.players))


@pytest.mark.parametrize("spec", ["random", "mcts:20"])
def test_choosing_leaves_the_state_alone_and_repeats_from_a_seed(engine, spec):
    state = play(playtable.load(Raid, engine=engine).start(1), "number 1", "raid")
    expected = everything(play(state.copy(), "yes", "yes"))
    bot = playtable.bot(spec, 5)
    twin = pickle.loads(pickle.dumps(bot))
    assert [bot.choose(state) for _ in range(10)] == [twin.choose(state) for _ in range(10)]
    assert everything(play(state, "yes", "yes")) == expected
