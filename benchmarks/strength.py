"""How well the bots play. To run only some parts, name them:

connect-four reversi tic-tac-toe threads memory shapes-and-tiles heist hearts
"""

import copy
import functools
import multiprocessing
import operator
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import playtable
from benchmarks import rival
from benchmarks.reporting import Table, machine
from playtable.playtest import playtest, tournament

GAMES = 100
SECONDS_A_MOVE = 0.02
MOST_MEGABYTES = 160

GROWTH = """
import resource, sys, playtable
state = playtable.load("reversi").start(1)
playtable.bot("mcts:2").choose(state)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
playtable.bot(sys.argv[1], seed=1).choose(state)
grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
print(grown * (1 if sys.platform == "darwin" else 1024))
"""


def against_openspiel(name: str, least: float) -> None:
    table = Table("Against OpenSpiel's MCTS", "Won", "Drawn", "Lost", "Our time", "Its time", "Score")
    parts = [range(first, first + GAMES // 2) for first in range(0, 2 * GAMES, GAMES // 2)]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        played = pool.map(functools.partial(rival.match, name, SECONDS_A_MOVE), parts)
        returns, ours, theirs = (
            functools.reduce(operator.add, column) for column in zip(*played, strict=True)
        )
    score = (returns[1] + returns[0] / 2) / returns.total()
    cells = *(str(returns[value]) for value in (1, 0, -1)), str(ours), str(theirs), f"{score:.1%}"
    table.row(name, *cells, target=f"{least:.0%}", met=score >= least)


def every_line(state: playtable.State, bot: playtable.Bot, seat: int) -> Counter[int]:
    """The bot's returns against every way of playing the other seat."""
    if state.result is not None:
        return Counter([state.result.returns[seat]])
    returns = Counter[int]()
    for action in [bot.choose(state)] if state.seat == seat else state.legal_actions():
        after = state.copy()
        after.apply(action)
        returns += every_line(after, bot if state.seat == seat else copy.deepcopy(bot), seat)
    return returns


def tic_tac_toe() -> None:
    table = Table("Tic-tac-toe, `mcts:1000` against every line, 100 seeds", "Won", "Drawn", "Lost")
    game = playtable.load("tic-tac-toe")
    for seat, name in enumerate(game.seat_names):
        lines = (every_line(game.start(), playtable.bot("mcts", seed), seat) for seed in range(GAMES))
        returns = sum(lines, Counter[int]())
        cells = (f"{returns[value]:,}" for value in (1, 0, -1))
        table.row(f"As {name}", *cells, target="none lost", met=not returns[-1])


def threads() -> None:
    table = Table("Connect Four, against `mcts:1000`", "Games", "Score")
    for spec in ("mcts:1000x4", "mcts:4000"):
        standings = tournament("connect-four", [spec, "mcts:1000"], 4 * GAMES, seed=1)
        score = next(bot.score for bot in standings.bots if bot.name == spec)
        shown = f"{score.value:.0%} ({score.low:.0%} to {score.high:.0%})"
        table.row(f"`{spec}`", str(standings.games), shown, target="over 50%", met=(score.low or 0) > 0.5)


def memory() -> None:
    table = Table("One search of Reversi", "Peak MB added")
    for spec in ("mcts:1000000", "mcts:3000000"):
        grown = int(subprocess.check_output([sys.executable, "-c", GROWTH, spec])) / 1e6
        table.row(f"`{spec}`", f"{grown:.0f}", target=f"under {MOST_MEGABYTES}", met=grown < MOST_MEGABYTES)


def shapes_and_tiles() -> None:
    table = Table("Shapes and Tiles, seats rotated", "Games", "Won")
    for stronger, weaker, least in (
        ("shapes-and-tiles.bot:0", "random", 0.98),
        ("shapes-and-tiles.bot:0", "mcts:1000", 0.7),
        ("shapes-and-tiles.bot", "shapes-and-tiles.bot:0", 0.5),
    ):
        report = playtest("shapes-and-tiles", GAMES, [stronger, weaker], seed=1, rotate=True)
        share = report.by_bot[0].wins / report.games
        label = f"`{stronger}` against `{weaker}`"
        table.row(label, str(report.games), f"{share:.0%}", target=f"{least:.0%}", met=share >= least)


def heist_ending(spec: str, seed: int) -> str:
    state, bot = playtable.load("heist").start(seed=seed), playtable.bot(spec, seed=seed)
    while state.result is None:
        state.apply(bot.choose(state))
    return state.result.details["cause"] if state.result.outcome == "loss" else state.result.outcome


def heist() -> None:
    table = Table("Heist, the default crew", "Games", "Won", "The rest")
    for spec, least in (("random", 0), ("mcts:1000", 0.25)):
        playtable.load("heist")
        with ThreadPoolExecutor() as pool:
            endings = Counter(pool.map(heist_ending, [spec] * GAMES, range(GAMES)))
        share = endings.pop("win", 0) / GAMES
        rest = ", ".join(f"{count} {ending}" for ending, count in endings.most_common())
        target = f"{least:.0%}" if least else ""
        table.row(f"`{spec}`", str(GAMES), f"{share:.0%}", rest, target=target, met=share >= least)


def hearts() -> None:
    table = Table("Hearts, seats rotated", "Games", "Its points", "Each other's", "Ratio")
    report = playtest("hearts", 4 * GAMES, ["mcts:1000", *["random"] * 3], seed=1, rotate=True)
    own, others = (bot.score.value for bot in report.by_bot)
    cells = "`mcts:1000` against three `random`", str(report.games), f"{own:.2f}", f"{others:.2f}"
    table.row(*cells, f"{own / others:.2f}", target="under 0.5", met=own < others / 2)


MATCHES: dict[str, Callable[[], None]] = {
    "connect-four": functools.partial(against_openspiel, "connect-four", 0.65),
    "reversi": functools.partial(against_openspiel, "reversi", 0.85),
    "tic-tac-toe": tic_tac_toe,
    "threads": threads,
    "memory": memory,
    "shapes-and-tiles": shapes_and_tiles,
    "heist": heist,
    "hearts": hearts,
}


def main(names: list[str]) -> None:
    if set(names) - set(MATCHES):
        sys.exit(__doc__)
    print(machine())
    for name in names or MATCHES:
        MATCHES[name]()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main(sys.argv[1:])
