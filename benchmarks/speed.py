"""Playouts and search on one thread, beside OpenSpiel's C++, Pgx and CPython.

Pgx runs in the Python that `PGX_PYTHON` names, or else in this one: `pip install pgx jax`.
The prototypes are read from the folder PLAYTABLE_SHARED, or else ../shared.
"""

import argparse
import functools
import os
import random
import subprocess
import sys
from pathlib import Path

import pyspiel

import playtable
from benchmarks.reporting import Table, machine
from benchmarks.timing import ROUNDS, Work, actions, playouts, rates, timed

SIMULATIONS = 1000
ACTIONS_FOR_A_MEAN = 200_000
PGX_ROUNDS = 5
BRIEF_ROUNDS = 5
SHARED = Path(os.environ.get("PLAYTABLE_SHARED", Path(__file__).parents[2] / "shared"))
PROTOTYPES = SHARED / "prototypes"
# The examples of the B.A.G.E.L. language's reference engine are not ours to copy.
JSON_GAMES = Path(os.environ.get("BAGEL_REFERENCE", SHARED / "bagel")) / "examples"

UNTUNED = (
    ("Breakthrough in lists", PROTOTYPES / "breakthrough.py", "breakthrough", 3),
    ("Breakthrough in sets of cells", PROTOTYPES / "breakthrough_sets.py", "breakthrough", 10),
    ("Chess in a list", PROTOTYPES / "chess.py", "chess", 2),
    ("Shires, beside Connect Four", PROTOTYPES / "shires.py", "connect_four", 0.07),
    ("Connect Four from JSON", JSON_GAMES / "connect-four.json", "connect_four", 8),
    ("Reversi from JSON", JSON_GAMES / "reversi.json", "othello", 3),
)
"""Rules that were written with no thought for speed: a label, the file, OpenSpiel's game and the target."""
LOOP = "Connect Four, by a Python loop"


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


@functools.cache
def mean_length(name: str) -> float:
    """The number of actions in one of OpenSpiel's random games."""
    game, dice = pyspiel.load_game(name), random.Random(1)
    games = played = 0
    while played < ACTIONS_FOR_A_MEAN:
        games, played = games + 1, played + peer_game(game, dice)
    return played / games


def peer_game(game: pyspiel.Game, dice: random.Random) -> int:
    """Play one random game from Python, and return its length."""
    state, length = game.new_initial_state(), 0
    while not state.is_terminal():
        state.apply_action(dice.choice(state.legal_actions()))
        length += 1
    return length


def peer_actions(name: str) -> Work:
    """Rollouts do not say how long they were, so the mean length is taken from other random games."""
    mean = mean_length(name)
    return timed(lambda count: round(mean * count * peer_search(name, count, 1)))


def looped_actions(name: str) -> Work:
    game, dice = playtable.load(name, engine="compiled"), random.Random(1)

    def play(seed: int) -> int:
        state, length = game.start(seed), 0
        while state.result is None:
            state.apply(dice.choice(state.legal_actions()))
            length += 1
        return length

    return timed(lambda count: sum(map(play, range(count))))


def peer_looped_actions(name: str) -> Work:
    game, dice = pyspiel.load_game(name), random.Random(1)
    return timed(lambda count: sum(peer_game(game, dice) for _ in range(count)))


def peer_searches(name: str) -> Work:
    return timed(lambda count: sum(peer_search(name, 1, SIMULATIONS) for _ in range(count)))


def compare(table: Table, label: str, measured: list[float], least: float | None) -> None:
    own, other = measured
    cells = label, f"{own:,.0f}", f"{other:,.0f}", f"{own / other:,.{1 if own > other else 3}f}"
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

    table = Table("MCTS simulations a second", "Playtable", "OpenSpiel", "Ratio")
    for label, name, peer, least in (
        ("Connect Four", "connect-four", "connect_four", 6),
        ("Reversi", "reversi", "othello", None),
    ):
        compare(table, label, rates(searches(name), peer_searches(peer)), least)


def untuned(wanted: str = "", rounds: int = ROUNDS) -> None:
    """Time the rows whose label contains `wanted`."""
    table = Table("Random actions a second", "Playtable", "OpenSpiel", "Ratio")
    for label, path, peer, least in UNTUNED:
        if wanted.lower() not in label.lower():
            continue
        if path.exists():
            compare(table, label, rates(actions(str(path)), peer_actions(peer), rounds=rounds), least)
        else:
            print(f"{label} is left out: there is no {path}.")
    if wanted.lower() in LOOP.lower():
        loops = looped_actions("connect-four"), peer_looped_actions("connect_four")
        compare(table, LOOP, rates(*loops, rounds=rounds), 0.5)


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--row", metavar="TEXT", help="briefly time only the untuned games with this in their label"
    )
    row = parser.parse_args().row
    if hasattr(os, "sched_setaffinity"):
        # Pgx inherits this, and so starts no more threads than it has cores.
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"{machine()}, OpenSpiel {pyspiel.__version__}")
    if row is None:
        beside_openspiel()
        untuned()
        beside_pgx()
        beside_cpython()
    else:
        untuned(row, BRIEF_ROUNDS)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
