"""Stepping, counting and playing out take different paths through the flow, and must agree."""

import random
import statistics

import pytest

import playtable
from playtable.rules import Game, Phase, Stage, Turn, move
from tests.rules.playing import legal, loaded


class Bazaar(Game):
    """Uses every part of the flow at once."""

    players = 3
    answers = (range(3), bool)

    def __init__(self) -> None:
        self.coins = [1, 1, 1]
        self.days = 0

    def setup(self) -> None:
        self.give_turn(self.choose_number(self.pick(self.seats), "Who starts?", 0, 2))

    def dawn(self) -> None:
        self.days += 1
        if self.days > 2 or len(self.remaining) == 1:
            self.finish(scores=self.coins)

    def has_coin(self) -> bool:
        return self.coins[self.current] > 0

    @move(legal=lambda game: range(min(2, game.coins[game.current])), over={"extra": range(2)})
    def invest(self, extra: int) -> None:
        self.coins[self.current] += self.roll(2) - extra

    @move
    def demand(self) -> None:
        self.activate([seat for seat in self.seats if seat != self.current], "reply")

    @move(ends_turn=True)
    def close(self) -> None:
        if self.confirm(self.seat_after(self.current), "Close the market?"):
            self.end_phase()

    @move(legal=has_coin)
    def pay(self) -> None:
        self.coins[self.current] -= 1
        self.coins[self.turn_owner] += 1

    @move(legal=has_coin)
    def fight(self) -> None:
        if self.roll(3) == 1:
            self.eliminate(self.current)
        else:
            self.coins[self.current] -= 1
            self.activate([self.turn_owner], "reply")

    phases = (
        Phase("dawn", on_begin=dawn, next="bids"),
        Phase(
            "bids",
            moves=(invest,),
            turn=Turn(simultaneous=True, on_end=lambda game: game.end_phase()),
            next="trade",
        ),
        Phase(
            "trade",
            moves=(demand, close),
            turn=Turn(max_moves=2, stages=(Stage("reply", moves=(pay, fight)),)),
            end_if=lambda game: game.turn_number > 5 * game.days,
            next="dawn",
        ),
    )


def sequences(state, depth):
    if depth == 0:
        return 1
    total = 0
    for action in state.legal_actions():
        following = state.copy()
        following.apply(action)
        total += sequences(following, depth - 1)
    return total


def walk(game, seed):
    """Each position of a game in which the first seat to act always picks at random."""
    dice, state = random.Random(seed), game.start(seed=seed)
    while state.result is None:
        yield state
        state.apply(dice.choice(state.legal_actions()))
    yield state


def test_perft_counts_what_stepping_finds(engine):
    game = loaded(Bazaar, engine)
    assert game.perft(8, seed=3) == sequences(game.start(seed=3), 8)


def test_playouts_last_as_long_as_games_that_are_stepped_at_random(engine):
    game = loaded(Bazaar, engine)
    stepped = [sum(1 for _ in walk(game, seed)) - 1 for seed in range(300)]
    played = game.playouts(1200, seed=1).lengths
    error = statistics.stdev(stepped) * (1 / 300 + 1 / 1200) ** 0.5
    assert abs(statistics.mean(stepped) - played.mean()) < 4 * error


def test_a_search_finishes_the_game_from_every_active_seat(engine):
    state, bot = loaded(Bazaar, engine).start(seed=1), playtable.bot("mcts:10", seed=1)
    while state.result is None:
        seat = state.seats[-1]
        state.apply(bot.choose(state, seat=seat), seat=seat)
    assert state.result.outcome in ("win", "draw")


def test_compiled_rules_follow_cpython_step_for_step():
    pytest.importorskip("llvmlite")

    def account(engine):
        game = loaded(Bazaar, engine)
        steps = [
            ([(seat, legal(state, seat)) for seat in state.seats], state.result and state.result.scores)
            for seed in range(20)
            for state in walk(game, seed)
        ]
        batch = game.playouts(200, seed=1)
        return steps, batch.lengths.tolist(), batch.returns.tolist()

    assert account("compiled") == account("interpreted")
