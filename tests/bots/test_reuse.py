"""A bot keeps its tree from turn to turn, but only while that tree is true and fair."""

import pickle

import pytest

import playtable
from playtable.bots import mcts
from playtable.bots.tree import ROW
from playtable.rules import Game, move
from tests.engine.games import Nim
from tests.engine.playing import play
from tests.engine.secret_games import AskedBids, Market


class Maze(Game):
    """Take three turnings. Only the `way` wins, and with `dice` a roll after the first turning adds to it."""

    players = 1

    def __init__(self, way: int = 0, dice: bool = False) -> None:
        self.way = way
        self.dice = dice
        self.taken: list[int] = []

    @move(over={"side": range(3)})
    def go(self, side: int) -> None:
        self.taken.append(side)
        if self.dice and len(self.taken) == 1:
            self.way += self.roll(2)
        if len(self.taken) == 3:
            if self.taken[1] == self.taken[2] == self.way:
                self.finish(winner=0)
            self.lose()


def maze(**options):
    return playtable.load(Maze, options=options, engine="interpreted")


def course_of(state, spec, shown=lambda state: state, carried=lambda bot: bot, steps=8):
    bots = [playtable.bot(spec, seat) for seat in range(state.game.players)]
    while state.result is None and len(state.history) < steps:
        bots[state.seat] = carried(bots[state.seat])
        state.apply(bots[state.seat].choose(shown(state)))
    return state.history


def test_a_proof_is_followed_to_the_end_without_more_search(engine):
    state, bot = playtable.load(Nim, engine=engine).start(), playtable.bot("mcts:100000", 1)
    state.apply(bot.choose(state))
    searched = bot.simulations
    for reply in ("take 1", "take 3"):
        state.apply(bot.choose(play(state, reply)))
    assert (state.result.winners, bot.simulations) == ((0,), searched)


def test_a_tree_is_dropped_once_chance_has_had_its_say():
    state, bot = maze(dice=True).start(chance=[2]), playtable.bot("mcts:300", 1)
    state.apply(bot.choose(state))
    before = bot.simulations
    assert str(bot.choose(state)) == "go 2"
    assert bot.simulations > before


def test_a_tree_is_not_taken_to_other_rules_with_the_same_actions():
    bot = playtable.bot("mcts:300", 1)
    first = bot.choose(maze(way=1).start())
    assert str(bot.choose(play(maze(way=2).start(), first))) == "go 2"


def test_a_tree_is_not_taken_to_another_line_of_play(engine):
    game, bot = playtable.load(Nim, engine=engine), playtable.bot("mcts:100000", 1)
    assert str(bot.choose(play(game.start(), "take 1"))) == "take 1"
    assert str(bot.choose(play(game.start(), "take 3", "take 1", "take 1"))) == "take 1"


@pytest.mark.parametrize("spec", ["mcts:40", "mcts:20x2"])
def test_a_whole_game_is_the_same_in_both_engines_and_however_it_travels(engine, spec):
    def travelled(thing):
        return pickle.loads(pickle.dumps(thing))

    expected = course_of(playtable.load("tic-tac-toe", engine="interpreted").start(1), spec)
    game = playtable.load("tic-tac-toe", engine=engine)
    assert course_of(game.start(1), spec, shown=travelled) == expected
    assert course_of(game.start(2), spec, carried=travelled) == expected
    assert course_of(game.start(1), spec, shown=lambda state: state.resample(0)) == expected


@pytest.mark.parametrize("rules", [Market, AskedBids])
def test_through_a_whole_game_a_bot_acts_the_same_whatever_the_secrets(engine, rules):
    game, spec = playtable.load(rules, engine=engine), "mcts:60" if engine == "compiled" else "mcts:6"
    guessed = course_of(game.start(1), spec, shown=lambda state: state.resample(state.seat, 5), steps=12)
    assert guessed == course_of(game.start(1), spec, steps=12)


def test_a_bot_holds_a_bounded_part_of_a_large_tree():
    pytest.importorskip("llvmlite")
    bot = playtable.bot("mcts:200000", 1)
    bot.choose(playtable.load("connect-four").start())
    assert 1000 < len(bot._kept.trees[0]) // ROW <= mcts.MOST_KEPT
