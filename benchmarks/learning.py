"""How well `playtable train` learns games with no hints. To run only some rows, name them:

guilds skirmish pig                                (two minutes of training for each of three seeds)
champion shapes-and-tiles heist connect-four       (ten minutes, once)

With `--keep FOLDER`, a bot that is already there is scored and not trained again. So `--games 0` only trains,
and the same command without it then only scores.

The prototypes and the solved positions are read from the folder PLAYTABLE_SHARED, or else ../shared.
"""

import argparse
import csv
import functools
import multiprocessing
import os
import resource
import runpy
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import playtable
from benchmarks.reporting import Table, machine
from playtable.learning import train
from playtable.learning.bot_file import parse

SHARED = Path(os.environ.get("PLAYTABLE_SHARED", Path(__file__).parents[2] / "shared"))
GUILDS, SKIRMISH, PIG = (
    str(SHARED / "prototypes" / name) for name in ("guilds.py", "skirmish/skirmish.py", "pig/pig.py")
)
HINTED = f"{Path(__file__).with_name('hinted.py')}:Hinted"
WORKERS = 2
MOST_MEGABYTES = 2_000

load = functools.cache(playtable.load)
script = functools.cache(lambda name: runpy.run_path(str(SHARED / "prototypes" / name)))


class Figure(NamedTuple):
    against: str
    value: float
    target: float
    is_ceiling: bool = False


def mean_over(measure: Callable[[Any], float], cases: Iterable[Any]) -> float:
    with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn")) as pool:
        return statistics.fmean(pool.map(measure, cases, chunksize=5))


def points(game: str, bot: str, rival: str, seat: int | None, number: int) -> float:
    """The bot's points in one game. Unless it is given a seat, it plays each deal from both."""
    own, seed = (number % 2, number // 2) if seat is None else (seat, number)
    file, _, name = rival.partition(":")
    # The scripts look only at what their seat knows, so they are spared the cost of a sample.
    other = script(file)[name]() if file.endswith(".py") else playtable.bot(rival, seed=number)
    state, player = load(game).start(seed), playtable.bot(bot, seed=number)
    while (turn := state.seat) is not None:
        state.apply((player if turn == own else other).choose(state, turn))
    return float((state.result.returns[own] + 1) / 2)


def score(game: str, bot: str, rival: str, games: int, seat: int | None = None) -> float:
    return mean_over(functools.partial(points, game, bot, rival, seat), range(games))


def guilds(bot: str, games: int) -> list[Figure]:
    targets = {"Money": 0.90, "UsurerMoney": 0.75}
    return [
        Figure(f"`{name}`", score(GUILDS, bot, f"money.py:{name}", games), targets[name]) for name in targets
    ]


def champion(bot: str, games: int) -> list[Figure]:
    return [Figure("`Champion`", score(GUILDS, bot, "champion.py:Champion", games), 0.40)]


def skirmish(bot: str, games: int) -> list[Figure]:
    return [Figure("`random`, as Raiders", score(SKIRMISH, bot, "random", games, seat=1), 0.95)]


def pig(bot: str, games: int) -> list[Figure]:
    _, steady = script("pig/pig_optimal.py")["measure"](bot, games, PIG)
    return [Figure("Perfect play, by regret", float(steady.mean()), 0.48)]


def shapes_and_tiles(bot: str, games: int) -> list[Figure]:
    """The rival's time is its mean over the decisions of some games against itself, as the tiles vary."""
    game, rival, spent, decisions = load(HINTED), playtable.bot("mcts:1000", 1), 0.0, 0
    rival.choose(game.start(0))
    for state in map(game.start, range(5)):
        while state.result is None:
            decisions, began = decisions + (len(state.legal_actions()) > 1), time.process_time()
            action = rival.choose(state)
            spent += time.process_time() - began
            state.apply(action)
    each = round(1000 * spent / decisions, 1)
    found = score(HINTED, f"{bot}:{each}ms", "mcts:1000", games)
    return [Figure(f"`mcts:1000` with hints, at its {each} ms a move", found, 0.65)]


def heist_is_won(bot: str, seed: int) -> float:
    state, player = load("heist").start(seed), playtable.bot(bot, seed=seed)
    while state.result is None:
        state.apply(player.choose(state))
    return float(state.result.outcome == "win")


def heist(bot: str, games: int) -> list[Figure]:
    """A trained bot uses none of a game's weights and estimates."""
    return [Figure("Games won", mean_over(functools.partial(heist_is_won, bot), range(games)), 0.70)]


def is_mistake(bot: str, position: dict[str, str]) -> float:
    def column(action: playtable.Action) -> str:
        return str(ord(str(action).split()[-1][0]) - ord("a") + 1)

    state = load("connect-four").start(1)
    for played in position["columns"]:
        state.apply(next(action for action in state.legal_actions() if column(action) == played))
    return float(column(playtable.bot(bot, seed=1).choose(state)) not in position["best"])


def connect_four(bot: str, games: int) -> list[Figure]:
    with (SHARED / "connect-four" / "positions.csv").open() as file:
        hard = [row for row in csv.DictReader(file) if row["set"] == "beginning-hard"]
    share = mean_over(functools.partial(is_mistake, f"{bot}:50ms"), hard[: 5 * games])
    return [Figure("Mistakes in the hard set, at 50 ms", share, 0.10, is_ceiling=True)]


ROWS: dict[str, tuple[str, int, Callable[[str, int], list[Figure]]]] = {
    "guilds": (GUILDS, 120, guilds),
    "skirmish": (SKIRMISH, 120, skirmish),
    "pig": (PIG, 120, pig),
    "champion": (GUILDS, 600, champion),
    "shapes-and-tiles": ("shapes-and-tiles", 600, shapes_and_tiles),
    "heist": ("heist", 600, heist),
    "connect-four": ("connect-four", 600, connect_four),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW")
    parser.add_argument("--seeds", type=int, help="how many times to train for each row")
    parser.add_argument("--seconds", type=float, help="how long to train, in place of the row's own time")
    parser.add_argument("--games", type=int, default=200, help="how many games to score by")
    parser.add_argument("--budget", default="", help="the bot's search where the row sets none, such as :0")
    parser.add_argument("--keep", type=Path, help="a folder to leave the bots in, and to take them from")
    given = parser.parse_args()
    if set(given.rows) - set(ROWS):
        sys.exit(__doc__)
    print(machine())
    table = Table("Game", "Training", "Seed", "Games learnt from", "Against", "Result")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.rows or ROWS:
            rules, usual, measure = ROWS[name]
            game, seconds = load(rules), given.seconds or usual
            for seed in range(1, 1 + (given.seeds or (3 if usual == 120 else 1))):
                path = Path(given.keep or scratch, f"{name}-{seconds:g}s-{seed}.bot")
                if not path.exists():
                    # A run that is cut short must not be taken for a whole one.
                    path.parent.mkdir(parents=True, exist_ok=True)
                    unfinished = path.with_suffix(".unfinished.bot")
                    if train(game, unfinished, seconds=seconds, seed=seed, workers=WORKERS).interrupted:
                        raise KeyboardInterrupt
                    unfinished.rename(path)
                learnt = parse(path.read_bytes(), str(path)).games
                is_timed = measure in (shapes_and_tiles, connect_four)
                bot = str(path) + ("" if is_timed else given.budget)
                for against, value, target, is_ceiling in measure(bot, given.games) if given.games else []:
                    cells = f"{seconds:g} s", str(seed), f"{learnt:,}", against, f"{value:.3f}"
                    goal = f"{'under' if is_ceiling else 'at least'} {target:.2f}"
                    table.row(game.title, *cells, target=goal, met=(value < target) == is_ceiling)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    memory = Table("Training", "Peak memory")
    memory.row("All rows", f"{peak:,} MB", target=f"under {MOST_MEGABYTES:,} MB", met=peak < MOST_MEGABYTES)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
