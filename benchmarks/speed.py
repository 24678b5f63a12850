"""Playouts and search on one thread, beside OpenSpiel's C++, Pgx and CPython.

Pgx runs in the Python that `PGX_PYTHON` names, or else in this one: `pip install pgx jax`.
"""

import os
import random
import statistics
import subprocess
import sys
from pathlib import Path

import pyspiel

import playtable
from benchmarks.reporting import Table, machine
from benchmarks.timing import Work, actions, playouts, rates, timed

SIMULATIONS = 1000
GAMES_FOR_A_MEAN = 10_000
PGX_ROUNDS = 5
# The examples of the B.A.G.E.L. language's reference engine are not ours to copy.
REFERENCE = Path(os.environ.get("BAGEL_REFERENCE", Path(__file__).parents[2] / "shared" / "bagel"))
JSON_GAME = REFERENCE / "examples" / "connect-four.json"


def searches(name: str) -> Work:
    state = playtable.load(name, engine="compiled").start(seed=1)

    def search(seed: int) -> int:
        # A new bot, since one that has seen this position would go on from its tree.
        bot = playtable.bot(f"mcts:{SIMULATIONS}", seed=seed)
        bot.choose(state)
        return bot.simulations

    return timed(lambda count: sum(map(search, range(count))))


def peer_search(name: str, rollouts: int, simulations: int) -> int:
    """Search from the opening, wholly in C++, and say how many simulations ran."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    # The arguments after the evaluator: exploration, simulations, megabytes, solve, seed, verbose.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, False, 1, False)
    return bot.mcts_search(game.new_initial_state()).explore_count


def peer_playouts(name: str) -> Work:
    """A search of one simulation plays all its rollouts from the opening."""
    return timed(lambda count: count * peer_search(name, count, 1))


def peer_actions(name: str) -> Work:
    """Rollouts do not say how long they were, so the mean length is taken from other random games."""
    game, dice = pyspiel.load_game(name), random.Random(1)

    def length() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))
        return len(state.history())

    mean = statistics.fmean(length() for _ in range(GAMES_FOR_A_MEAN))
    return timed(lambda count: round(mean * count * peer_search(name, count, 1)))


def peer_searches(name: str) -> Work:
    return timed(lambda count: sum(peer_search(name, 1, SIMULATIONS) for _ in range(count)))


def compare(table: Table, label: str, measured: list[float], least: float | None) -> None:
    own, other = measured
    cells = label, f"{own:,.0f}", f"{other:,.0f}", f"{own / other:,.{1 if own > other else 2}f}"
    table.row(*cells, target=f"{least:g}" if least else "", met=own >= (least or 0) * other)


def beside_openspiel() -> None:
    table = Table("Random playouts a second", "Playtable", "OpenSpiel", "Ratio")
    for label, name, peer, least in (
        ("Tic-tac-toe", "tic-tac-toe", "tic_tac_toe", 8),
        ("Connect Four", "connect-four", "connect_four", 15),
        ("Reversi", "reversi", "othello", 40),
        ("TicTacTotem, beside Connect Four", "tictactotem", "connect_four", 25),
        ("Shapes and Tiles, beside Connect Four", "shapes-and-tiles", "connect_four", 0.1),
    ):
        compare(table, label, rates(playouts(name), peer_playouts(peer)), least)
    compare(table, "Checkers, in actions", rates(actions("checkers"), peer_actions("checkers")), 15)
    if JSON_GAME.exists():
        measured = rates(playouts(str(JSON_GAME)), peer_playouts("connect_four"))
        compare(table, "Connect Four from JSON", measured, 1)
    else:
        print(f"{JSON_GAME.name} is left out: the reference engine's examples are not in BAGEL_REFERENCE.")

    table = Table("MCTS simulations a second", "Playtable", "OpenSpiel", "Ratio")
    for label, name, peer, least in (
        ("Connect Four", "connect-four", "connect_four", 6),
        ("Reversi", "reversi", "othello", None),
    ):
        compare(table, label, rates(searches(name), peer_searches(peer)), least)


def beside_pgx() -> None:
    command = [os.environ.get("PGX_PYTHON", sys.executable), Path(__file__).with_name("pgx_playouts.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        if not (versions := peer.stdout.readline().strip()):
            print("\nPgx is left out: run `pip install pgx jax`, or name a Python that has it in PGX_PYTHON.")
            return

        def batch(name: str, size: int) -> Work:
            def play(count: int) -> tuple[int, float]:
                print(name, size, count, file=peer.stdin, flush=True)
                return size * count, float(peer.stdout.readline())

            return play

        table = Table("Random playouts a second", "Playtable", versions, "Ratio")
        for label, name, other, sizes in (
            ("Tic-tac-toe", "tic-tac-toe", "tic_tac_toe", (1024, 16_384)),
            ("Reversi", "reversi", "othello", (256, 1024)),
        ):
            own, *others = rates(playouts(name), *(batch(other, size) for size in sizes), rounds=PGX_ROUNDS)
            compare(table, label, [own, max(others)], 1)


def beside_cpython() -> None:
    table = Table("Random playouts a second", "Compiled", "Interpreted", "Ratio")
    for name, least in (("tictactotem", 30), ("shapes-and-tiles", 25), ("heist", 25), ("hearts", None)):
        compare(table, name, rates(playouts(name), playouts(name, "interpreted"), rounds=5), least)


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        # Pgx inherits this, and so starts no more threads than it has cores.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"{machine()}, OpenSpiel {pyspiel.__version__}")
    beside_openspiel()
    beside_pgx()
    beside_cpython()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
