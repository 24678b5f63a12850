"""Matches against OpenSpiel's C++ MCTS, in which both sides get the same CPU time."""

import time
from collections import Counter
from dataclasses import dataclass
from typing import Any
from unittest import mock

import playtable

PEER_NAMES = {"connect-four": "connect_four", "reversi": "othello"}
EXPLORATION = 1.4
"""The textbook square root of 2."""


@dataclass
class Clock:
    """What one side has spent on the moves in which it had a choice."""

    seconds: float = 0
    moves: int = 0

    def __add__(self, other: "Clock") -> "Clock":
        return Clock(self.seconds + other.seconds, self.moves + other.moves)

    def __str__(self) -> str:
        return f"{1000 * self.seconds / self.moves:.1f} ms"


class Rival:
    """One random rollout a leaf, with the solver on. It takes no CPU time limit, so its rate is tracked."""

    def __init__(self, name: str, seconds: float) -> None:
        import pyspiel

        self.spiel: Any = pyspiel
        self.game = pyspiel.load_game(PEER_NAMES[name])
        self.seconds = seconds
        self.clock = Clock()
        self._rates: dict[int, float] = {}
        """Simulations a second, by the number of the move."""

    def choose(self, state: Any, seed: int) -> int:
        if len(state.legal_actions()) == 1:
            return int(state.legal_actions()[0])
        move = state.move_number()
        rate = self._rates.get(move, self._rates.get(move - 2, 2_000))
        evaluator = self.spiel.RandomRolloutEvaluator(1, seed)
        simulations = max(2, round(rate * self.seconds))
        # After the simulations: megabytes, solve, seed, verbose.
        bot = self.spiel.MCTSBot(self.game, evaluator, EXPLORATION, simulations, 1000, True, seed, False)
        began = time.thread_time()
        root = bot.mcts_search(state)
        spent = time.thread_time() - began
        self.clock.seconds += spent
        self.clock.moves += 1
        if root.explore_count == simulations:
            self._rates[move] = simulations / spent
        return int(root.best_child().action)


def _peer_action(name: str, action: playtable.Action) -> int:
    if str(action) == "pass":
        return 64
    cell = str(action).split()[-1]
    column = ord(cell[0]) - ord("a")
    return column if name == "connect-four" else 8 * (int(cell[1]) - 1) + column


def _play(name: str, rival: Rival, clock: Clock, seat: int, seed: int) -> int:
    """Our bot's return from one game. Both programs keep the position, and must agree on it."""
    state, theirs = playtable.load(name).start(seed), rival.game.new_initial_state()
    bot = playtable.bot(f"mcts:{rival.seconds}s", seed)
    while state.result is None:
        actions = {_peer_action(name, action): action for action in state.legal_actions()}
        assert sorted(actions) == theirs.legal_actions()
        if state.seat == seat:
            began = time.thread_time()
            # The bot reads the wall clock, which would rob it of whatever other programs use.
            with mock.patch("time.perf_counter", time.thread_time):
                action = bot.choose(state)
            clock.seconds += time.thread_time() - began
            clock.moves += len(actions) > 1
        else:
            action = actions[rival.choose(theirs, 1000 * seed + theirs.move_number())]
        state.apply(action)
        theirs.apply_action(_peer_action(name, action))
    assert list(state.result.returns) == theirs.returns()
    return state.result.returns[seat]


def match(name: str, seconds: float, games: range) -> tuple[Counter[int], Clock, Clock]:
    """Our bot's returns with seats rotated, its time, and the rival's."""
    playtable.bot("mcts:2").choose(playtable.load(name).start())
    rival, clock = Rival(name, seconds), Clock()
    return Counter(_play(name, rival, clock, game % 2, game) for game in games), clock, rival.clock
