"""Batched Connect Four beside Pgx, both on one core, with observations, masks and resets included.

Pgx runs in the Python that `PGX_PYTHON` names, or else in this one: `pip install pgx jax`.
Games named on the command line are measured too, alone.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import playtable
from benchmarks.reporting import Table, machine

COUNTS = (1024, 4096, 16_384)
STEPS = 60
ROUNDS = 9
LEAST_RATIO = 3


def rounds_of(name: str, count: int) -> Callable[[], float]:
    """Each round plays the same random legal actions, chosen beforehand, and gives steps a second."""
    env = playtable.rl.batched_env(name, engine="compiled", count=count)
    out, dice, script = env.reset(seed=1), np.random.default_rng(1), []
    for _ in range(STEPS):
        legal = out.masks.sum(1)
        script.append(out.masks.nonzero()[1][legal.cumsum() - legal + dice.integers(legal)])
        env.step(script[-1], out=out)

    def play() -> float:
        env.reset(seed=1, out=out)
        began = time.process_time()
        for actions in script:
            env.step(actions, out=out)
        return count * STEPS / (time.process_time() - began)

    return play


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    command = [
        os.environ.get("PGX_PYTHON", sys.executable),
        Path(__file__).with_name("pgx_peer.py"),
        str(STEPS),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        if not (versions := peer.stdout.readline().strip()):
            sys.exit(
                "Pgx did not start. Run `pip install pgx jax`, or name a Python that has it in PGX_PYTHON."
            )

        def peer_round(count: int) -> float:
            print(count, file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        print(f"{machine()}, {versions}")
        table, bests = Table("Connect Four, steps a second", "Playtable", "Pgx", "Ratio"), []
        for count in COUNTS:
            own_round = rounds_of("connect-four", count)
            rounds = [(own_round(), peer_round(count)) for _ in range(ROUNDS)]
            own, other = map(max, zip(*rounds, strict=True))
            table.row(f"{count:,} games", f"{own:,.0f}", f"{other:,.0f}", f"{own / other:.1f}")
            bests.append((own, other))
    own, other = map(max, zip(*bests, strict=True))
    cells = "Each at its best", f"{own:,.0f}", f"{other:,.0f}", f"{own / other:.1f}"
    table.row(*cells, target=str(LEAST_RATIO), met=own >= LEAST_RATIO * other)

    if others := sys.argv[1:]:
        table = Table("1,024 games", "Steps a second")
        for name in others:
            own_round = rounds_of(name, 1024)
            table.row(name, f"{max(own_round() for _ in range(3)):,.0f}")
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
