"""How long the command takes to start, and how much memory a long playtest needs. For Linux and macOS."""

import os
import statistics
import subprocess
import sys
import tempfile

from benchmarks.reporting import Table, machine

FIRST_RUN_SECONDS = {
    "tictactotem": 5,
    "tic-tac-toe": 5,
    "connect-four": 5,
    "shapes-and-tiles": 20,
    "heist": None,
}
CACHED_SECONDS = 1
MOST_MEGABYTES = 400
ALLOWED_GROWTH = 1.05
# A process's peak memory starts at its parent's, so a small one must stand between.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def playtest(cache: str, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole `playtable playtest` process."""
    command = [sys.executable, "-m", "playtable", "playtest", "--engine", "compiled", *arguments]
    environment = os.environ | {"PLAYTABLE_CACHE_DIR": cache}
    metered = subprocess.run([sys.executable, "-c", METER, *command], env=environment, capture_output=True)
    if metered.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    seconds, peak = map(float, metered.stdout.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def starts() -> None:
    table = Table("Seconds to playtest one game", "Empty cache", "Cached")
    for name, most in FIRST_RUN_SECONDS.items():
        with tempfile.TemporaryDirectory() as cache:
            first, *later = (playtest(cache, name, "--games", "1", "--bots", "mcts:2")[0] for _ in range(6))
        cached = statistics.median(later)
        is_small = most == 5
        target = "" if most is None else f"{most}, {CACHED_SECONDS}" if is_small else str(most)
        met = (most is None or first < most) and (cached < CACHED_SECONDS or not is_small)
        table.row(name, f"{first:.2f}", f"{cached:.2f}", target=target, met=met)


def memory() -> None:
    table = Table("Random games of TicTacTotem", "Seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as cache:
        few, many = (
            [playtest(cache, "tictactotem", "--bots", "random", "--games", str(games)) for _ in range(2)][-1]
            for games in (1_000_000, 10_000_000)
        )
    table.row("1,000,000", f"{few[0]:.1f}", f"{few[1]:.0f}")
    met = many[1] < MOST_MEGABYTES and many[1] < ALLOWED_GROWTH * few[1]
    table.row(
        "10,000,000", f"{many[0]:.1f}", f"{many[1]:.0f}", target=f"no more, under {MOST_MEGABYTES}", met=met
    )


def main() -> None:
    print(machine())
    starts()
    memory()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
