"""How well the bots play. Name some of `shapes-and-tiles`, `heist` and `hearts` to run only those."""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import playtable
from benchmarks.reporting import Table, machine
from playtable.playtest import playtest

GAMES = 100


def shapes_and_tiles() -> None:
    table = Table("Shapes and Tiles, seats rotated", "Games", "Won")
    for stronger, weaker, least in (("mcts:1000", "random", 0.98), ("mcts:4000", "mcts:250", 0.7)):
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


MATCHES = {"shapes-and-tiles": shapes_and_tiles, "heist": heist, "hearts": hearts}


def main(names: list[str]) -> None:
    if set(names) - set(MATCHES):
        sys.exit(__doc__)
    print(machine())
    for name in names or MATCHES:
        MATCHES[name]()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main(sys.argv[1:])
