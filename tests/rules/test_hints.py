"""Weights, lookahead and estimates: what a game may tell the playouts of a search."""

from collections import Counter

import pytest

from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.running.simulator import Simulator
from playtable.errors import RulesError
from playtable.rules import Game, Seat, move
from playtable.rules.building.build import assemble
from tests.rules.playing import loaded


def after_playout(rules, seed, **options):
    simulator = Simulator(SnapshotStore(assemble(rules, None, options, 100)[0]))
    simulator.open()
    simulator.prepare(seed)
    simulator.begin()
    simulator.play_out(seed, True)
    return simulator


class Tempted(Game):
    players = 3

    @move(weight=0)
    def resign(self) -> None:
        self.finish(winner=0)

    @move(legal=lambda game: [1, 2], weight=lambda game, seat: 1.0 if seat == 1 else 3.0)
    def crown(self, seat: Seat) -> None:
        self.finish(winner=seat)


def test_guided_playouts_follow_the_weights():
    simulator = after_playout(Tempted, 0)
    wins = Counter()
    for seed in range(800):
        simulator.prepare(seed)
        simulator.play_out(seed, True)
        wins.update(seat for seat in range(3) if simulator.return_to(seat) == 1)
    # Four standard deviations are 49.
    assert wins[0] == 0
    assert abs(wins[2] - 600) < 49


def test_plain_playouts_ignore_the_weights(engine):
    assert set(loaded(Tempted, engine).playouts(60, seed=1).returns.argmax(axis=1).tolist()) == {0, 1, 2}


class Endless(Game):
    lookahead = 4

    def __init__(self, meddling: bool = False) -> None:
        self.meddling = meddling
        self.steps = 0

    @move
    def step(self) -> None:
        self.steps += 1

    def estimate(self, seat: Seat) -> float:
        if self.meddling:
            self.roll()
        return self.steps / 8 if seat == 0 else -99.0


def test_a_guided_playout_stops_at_the_lookahead_with_the_estimate_held_to_its_range():
    simulator = after_playout(Endless, 1)
    assert (simulator.length(), simulator.value_to(0), simulator.value_to(1)) == (4, 0.5, -1)


def test_an_estimate_may_only_look():
    with pytest.raises(RulesError, match="`roll` was called from a `legal`, `weight` or `estimate`"):
        after_playout(Endless, 1, meddling=True).value_to(0)
