"""What the balance report costs, and how often its findings are right. For Linux and macOS.

Name the parts to run: `cost` and `memory` (the default), `findings`, `defaults` or `prototypes`.
"""

import collections
import dataclasses
import itertools
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import playtable
from benchmarks.reporting import Table, machine
from benchmarks.resources import ALLOWED_GROWTH, playtest
from playtable.games import BUNDLED
from playtable.playtest import balance_report
from playtable.playtest.balance.costs import Costs
from playtable.playtest.balance.planning import default_games, plan_measurements
from playtable.playtest.running.jobs import Workers
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.series import Series
from tests.playtest.balance.games import Bazaar
from tests.shared import PROTOTYPES

MOST_OVERHEAD = 0.25
SEARCHED_SECONDS = 90
TRAINED_SECONDS = 300
SAMPLE_SECONDS = 1.5
FAIR_RUNS = 200
TRAINED_FAIR_RUNS = 40
PLANTED_RUNS = 10
PLANTED = {
    "A first-player edge": ({"head_start": 2, "toss": False}, "seats", ("seat 0",)),
    "A dead card": ({"worthless_flint": True}, "dead", ("flint",)),
    "A dominant card": ({"onyx_bonus": 3}, "dominant", ("onyx",)),
    "Pure luck": ({"blind": True}, "luck", ()),
}
BASIC_CARDS = {"copper", "silver", "gold", "cottage", "manor", "palace"}

Alarm = tuple[str, tuple[str, ...]]
Named = dict[str, set[str]]
CASES: list[tuple[str, list[str], str, Callable[[Named], bool]]] = [
    (
        "guilds.py",
        ["--set", "cards={}/cards-planted.csv"],
        "Patron and Idler",
        lambda named: "patron" in named["dominant"] and "idler" in named["dead"],
    ),
    ("guilds.py", [], "no dominant card", lambda named: named["dominant"] <= BASIC_CARDS),
    (
        "tidewater/tidewater.py",
        ["--set", "factions={}/tidewater/factions-planted.csv"],
        "Wrights",
        lambda named: "wrights" in named["dominant"],
    ),
    (
        "tidewater/tidewater.py",
        ["--players", "2,3,4"],
        "Wreckers",
        lambda named: "wreckers" in named["dead"] | named["trend"],
    ),
    ("skirmish/skirmish.py", [], "no luck", lambda named: "luck" not in named),
    ("shires.py", [], "no luck", lambda named: "luck" not in named),
    ("caravan.py", [], "the sides", lambda named: "sides" in named or "bandit" in named["dominant"]),
]


def overheads(name: str) -> tuple[int, float, float, float]:
    """The default count of games, a plain game's seconds, and what measuring and the ladder each add.

    The same few games are played plainly, then counted, then also replayed, and then with a ladder game
    each. Each step's cost is weighted by the share of a default run's games that have it.
    """
    game = playtable.load(name, engine="compiled")
    lineup, costs = lineup_for(game, "mcts:200", rotate=False), Costs(game)
    plan = plan_measurements(costs, lineup)
    games = default_games(costs, lineup, plan)
    everything = dataclasses.replace(plan, dense_games=10**9)
    replaying = dataclasses.replace(everything, ladder_games=0)
    counting = dataclasses.replace(replaying, replayed_games=0)
    runs = [Series(game, lineup, 1, each) for each in (None, counting, replaying, everything)]
    runs[-1].play(0, 1, bool)

    spent, played, size = [0.0] * len(runs), 0, 1
    whole_ladder = 3 if plan.together else 3 * game.players
    while spent[0] < SAMPLE_SECONDS or played < whole_ladder:
        # They take turns, on ranges as long as a real run hands out, so that noise hits all alike.
        for place, series in enumerate(runs):
            began = time.process_time()
            series.play(played, size, bool)
            spent[place] += time.process_time() - began
        played += size
        size = max(1, int(Workers.range_seconds * played / spent[0]))
    counts, replays, ladder = ((after - before) / spent[0] for before, after in itertools.pairwise(spent))
    replayed = sum(plan.replays(number, game.players) for number in range(games)) / games
    return (
        games,
        spent[0] / played,
        counts + replays * replayed,
        ladder * plan.ladder_games_in(games) / games,
    )


def cost() -> None:
    table = Table("CPU time with mcts:200", "Default games", "ms a game", "Measuring adds", "The ladder adds")
    for name in BUNDLED:
        games, seconds, measuring, ladder = overheads(name)
        cells = name, f"{games:,}", f"{1000 * seconds:,.1f}", f"{measuring:z.0%}", f"{ladder:z.0%}"
        table.row(*cells, target=f"measuring under {MOST_OVERHEAD:.0%}", met=measuring < MOST_OVERHEAD)


def memory() -> None:
    table = Table("Reports on TicTacTotem", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["tictactotem", "--bots", "mcts:32", "--seed", "1", "--out", f"{folder}/report.html"]
        _, few, many = (playtest(folder, *flags, "--games", str(games))[1] for games in (1, 1_000, 10_000))
    table.row("1,000 games", f"{few:.0f}")
    table.row("10,000 games", f"{many:.0f}", target="no more", met=many < ALLOWED_GROWTH * few)


def findings() -> None:
    def alarms(
        options: dict[str, object], seed: int, games: int, bots: str | None = "mcts:200"
    ) -> set[Alarm]:
        game = playtable.load(Bazaar, options=options)
        report = balance_report(game, games, bots, minutes=None if bots else 0.15, seed=seed)
        return {(each.topic, each.subjects) for each in report.findings if each.level != "fact"}

    table = Table("Runs of a card game", "Games in each", "Runs", "Named, or any alarm if it is fair")
    for fault, (options, *wanted) in PLANTED.items():
        named = sum(tuple(wanted) in alarms(options, seed, 400) for seed in range(PLANTED_RUNS))
        table.row(fault, "400", str(PLANTED_RUNS), str(named), target="all", met=named == PLANTED_RUNS)
    raised = sum(bool(alarms({}, seed, 200)) for seed in range(FAIR_RUNS))
    table.row("Fair", "200", str(FAIR_RUNS), str(raised), target="1 in 20", met=raised <= FAIR_RUNS / 20)
    runs = TRAINED_FAIR_RUNS
    raised = sum(bool(alarms({}, seed, 200, None)) for seed in range(runs))
    table.row(
        "Fair, with its own players", "200", str(runs), str(raised), target="1 in 20", met=raised <= runs / 20
    )


def default_report(*flags: str) -> tuple[float, int, Any]:
    """Make a default report with a warm cache, and return its seconds, its page's size and its JSON."""
    with tempfile.TemporaryDirectory() as folder:
        cache, page, data = (
            os.environ.get("PLAYTABLE_CACHE_DIR", folder),
            f"{folder}/r.html",
            f"{folder}/r.json",
        )
        playtest(cache, *flags, "--games", "1", "--minutes", "0.01")
        seconds, _ = playtest(cache, *flags, "--seed", "1", "--workers", "2", "--out", page, "--out", data)
        return seconds, os.path.getsize(page), json.loads(Path(data).read_text())


def defaults() -> None:
    table = Table("`playtest GAME --out report.html`", "Players", "Games", "Seconds", "Page in KB")
    for name in BUNDLED:
        seconds, size, report = default_report(name)
        audition = report["cast"]["audition"]
        most = TRAINED_SECONDS if audition and audition["late_gain"] else SEARCHED_SECONDS
        cells = name, report["bots"][0], f"{report['games']:,}", f"{seconds:.0f}", f"{size / 1000:.0f}"
        table.row(*cells, target=f"under {most}", met=seconds < most)


def prototypes() -> None:
    table = Table("Default reports", "Games", "Seconds", "Dominant", "Dead")
    for file, flags, wanted, holds in CASES:
        seconds, _, report = default_report(
            str(PROTOTYPES / file), *(each.format(PROTOTYPES) for each in flags)
        )
        named: Named = collections.defaultdict(set)
        for finding in report["findings"]:
            named[finding["topic"]].update(finding["subjects"])
        found = (", ".join(sorted(named[topic])) for topic in ("dominant", "dead"))
        cells = " ".join([file, *flags]).replace("{}/", ""), f"{report['games']:,}", f"{seconds:.0f}", *found
        table.row(*cells, target=f"{wanted}, in five minutes", met=holds(named) and seconds < TRAINED_SECONDS)


def main() -> None:
    parts = {part.__name__: part for part in (cost, memory, findings, defaults, prototypes)}
    names = sys.argv[1:] or ["cost", "memory"]
    if not set(names) <= set(parts):
        sys.exit(__doc__)
    print(machine())
    for name in names:
        parts[name]()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
