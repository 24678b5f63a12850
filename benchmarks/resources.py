"""What a start and a script bot cost, and how much memory a long playtest needs. For Linux and macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import playtable
from benchmarks.learning import GUILDS, SHARED
from benchmarks.reporting import Table, machine
from playtable.playtest import playtest as play_games

FIRST_RUN_SECONDS = {
    "tictactotem": {"random": 1.5, "mcts:2": 5},
    "tic-tac-toe": {"random": 1.5, "mcts:2": 5},
    "connect-four": {"random": 1.5, "mcts:2": 5},
    "shapes-and-tiles": {"random": 5, "mcts:2": 20},
    "heist": {"random": 5, "mcts:2": 20},
}
SCRIPT_SECONDS = 0.1
SCRIPT_GAMES = 20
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


def playtest(cache: str, *arguments: str, optimise: str = "1") -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole `playtable playtest` process."""
    command = [sys.executable, "-m", "playtable", "playtest", "--engine", "compiled", *arguments]
    environment = os.environ | {"PLAYTABLE_CACHE_DIR": cache, "PLAYTABLE_OPTIMISE": optimise}
    metered = subprocess.run([sys.executable, "-c", METER, *command], env=environment, capture_output=True)
    if metered.returncode:
        sys.exit(f"This failed: {' '.join(command)}")
    seconds, peak = map(float, metered.stdout.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def start(name: str, bot: str) -> tuple[float, float]:
    """The seconds to playtest one game with an empty cache, as a user would, and then with a full one."""
    arguments = name, "--games", "1", "--bots", bot
    with tempfile.TemporaryDirectory() as cache:
        first, _ = playtest(cache, *arguments, optimise="")
        playtest(cache, *arguments)  # This waits for the optimiser, which would slow whatever came next.
        return first, statistics.median(playtest(cache, *arguments)[0] for _ in range(5))


def starts() -> None:
    table = Table("Seconds to playtest one game", "Bots", "Empty cache", "Cached")
    for name, limits in FIRST_RUN_SECONDS.items():
        for bot, most in limits.items():
            first, cached = start(name, bot)
            cells = name, f"`{bot}`", f"{first:.2f}", f"{cached:.2f}"
            met = first < most and cached < CACHED_SECONDS
            table.row(*cells, target=f"{most}, {CACHED_SECONDS}", met=met)


def scripts() -> None:
    """Both seats read `state.rules` at each purchase. The first games, which compile, are not timed."""
    if not SHARED.is_dir():
        return
    game, bot = playtable.load(GUILDS), f"{SHARED / 'prototypes/money.py'}:Money"
    play_games(game, SCRIPT_GAMES, bot, seed=1, workers=1)
    began = time.thread_time()
    play_games(game, SCRIPT_GAMES, bot, seed=2, workers=1)
    each = (time.thread_time() - began) / SCRIPT_GAMES
    table = Table("A script bot in each seat", "Seconds a game")
    table.row("Guilds", f"{each:.3f}", target=f"under {SCRIPT_SECONDS}", met=each < SCRIPT_SECONDS)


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
    scripts()
    memory()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
