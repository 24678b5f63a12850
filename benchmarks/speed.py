"""Playouts and search on one thread, beside OpenSpiel's C++ and beside CPython."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel

import playtable
from benchmarks.reporting import Table, machine

Work = Callable[[int], int]
"""Does about so many units of work, and says how many it did."""

ROUNDS = 7
ROUND_SECONDS = 0.25
SIMULATIONS = 1000

# The examples of the B.A.G.E.L. language's reference engine are not ours to copy.
REFERENCE = Path(os.environ.get("BAGEL_REFERENCE", Path(__file__).parents[2] / "shared" / "bagel"))
JSON_GAME = REFERENCE / "examples" / "connect-four.json"

PEERS = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "reversi": "othello",
    "checkers": "checkers",
}


def timed(work: Work, size: int) -> tuple[int, float]:
    start = time.thread_time()
    done = work(size)
    return done, time.thread_time() - start


def rates(*works: Work) -> list[float]:
    """Units a second of CPU time: the best of several rounds, taken in turn to share out any noise."""
    sizes = []
    for work in works:
        size = 1
        work(size)
        while timed(work, size)[1] < ROUND_SECONDS / 2:
            size *= 2
        sizes.append(size)
    rounds = [[timed(*pair) for pair in zip(works, sizes, strict=True)] for _ in range(ROUNDS)]
    return [max(done / seconds for done, seconds in column) for column in zip(*rounds, strict=True)]


def playouts(name: str, engine: str = "compiled") -> Work:
    game = playtable.load(name, engine=engine)
    return lambda count: len(game.playouts(count, seed=1).lengths)


def searches(name: str) -> Work:
    state = playtable.load(name, engine="compiled").start(seed=1)

    def work(count: int) -> int:
        bot = playtable.bot(f"mcts:{SIMULATIONS}", seed=1)
        for _ in range(count):
            bot.choose(state)
        return bot.simulations

    return work


def peer_search(name: str, rollouts: int, simulations: int) -> int:
    """Search from the opening, wholly in C++, and say how many simulations ran."""
    game = pyspiel.load_game(PEERS[name])
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    # The arguments after the evaluator: exploration, simulations, megabytes, solve, seed, verbose.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)
    return bot.mcts_search(game.new_initial_state()).explore_count


def peer_playouts(name: str) -> Work:
    """A search of one simulation plays all its rollouts from the opening."""
    return lambda count: count * peer_search(name, count, 1)


def peer_searches(name: str) -> Work:
    return lambda count: sum(peer_search(name, 1, SIMULATIONS) for _ in range(count))


def compare(table: Table, label: str, ours: Work, theirs: Work, least: float | None) -> None:
    own, other = rates(ours, theirs)
    cells = label, f"{own:,.0f}", f"{other:,.0f}", f"{own / other:,.1f}"
    table.row(*cells, target=f"{least:g}" if least else "", met=own >= (least or 0) * other)


def main() -> None:
    print(machine())
    table = Table("Random playouts a second", "Playtable", "OpenSpiel", "Ratio")
    for name in PEERS:
        compare(table, name, playouts(name), peer_playouts(name), 3 if name == "connect-four" else None)
    if JSON_GAME.exists():
        compare(table, JSON_GAME.name, playouts(str(JSON_GAME)), peer_playouts("connect-four"), 0.5)
    else:
        print(f"{JSON_GAME.name} is left out: the reference engine's examples are not in BAGEL_REFERENCE.")

    table = Table("MCTS simulations a second", "Playtable", "OpenSpiel", "Ratio")
    for name, least in (("connect-four", 2), ("reversi", None)):
        compare(table, name, searches(name), peer_searches(name), least)

    table = Table("Random playouts a second", "Compiled", "Interpreted", "Ratio")
    for name, least in (("tictactotem", 30), ("shapes-and-tiles", 25), ("heist", 25), ("hearts", None)):
        compare(table, name, playouts(name), playouts(name, "interpreted"), least)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
