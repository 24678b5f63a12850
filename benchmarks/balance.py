"""What the balance report costs, and how often its findings are right. For Linux and macOS.

Name the parts to run: `cost` and `memory` (the default), `findings`, or `defaults`.
"""

import dataclasses
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import playtable
from benchmarks.reporting import Table, machine
from benchmarks.resources import ALLOWED_GROWTH, playtest
from playtable.games import BUNDLED
from playtable.playtest import balance_report
from playtable.playtest.balance.planning import Costs, default_games, survey_for
from playtable.playtest.lineup import lineup_for
from playtable.playtest.series import Series
from tests.playtest.balance.games import Bazaar

MOST_OVERHEAD = 0.25
MOST_SECONDS = 66
SAMPLE_SECONDS = 2.0
FAIR_RUNS = 200
PLANTED_RUNS = 10
PLANTED = {
    "A first-player edge": ({"head_start": 1, "toss": False}, "seats", ("seat 0",)),
    "A dead card": ({"worthless_flint": True}, "dead", ("flint",)),
    "A dominant card": ({"onyx_bonus": 3}, "dominant", ("onyx",)),
    "Pure luck": ({"blind": True}, "luck", ()),
}


def overheads(name: str) -> tuple[int, list[float]]:
    """The default count of games, and what measuring adds to them without and with the ladder."""
    game = playtable.load(name, engine="compiled")
    lineup, costs = lineup_for(game, "mcts:200", rotate=False), Costs(game)
    survey = survey_for(costs, lineup)
    games = default_games(costs, lineup, survey)
    surveys = [None, dataclasses.replace(survey, ladder_games=0), survey]
    runs = [Series(game, lineup, 1, each) for each in surveys]
    runs[-1].play(0, 1, bool)

    def seconds_per_game(first: int, end: int) -> list[float]:
        """The three take turns, on ranges as long as a real run hands out, so that noise hits all alike."""
        spent, at, size = [0.0, 0.0, 0.0], first, game.players
        while at < end and (spent[0] < SAMPLE_SECONDS / 2 or (at - first) % 6):
            size = min(size, end - at)
            for place, series in enumerate(runs):
                began = time.process_time()
                series.play(at, size, bool)
                spent[place] += time.process_time() - began
            at += size
            size = 6 * int(0.1 * (at - first) / spent[0] / 6) or game.players
        return [each / max(1, at - first) for each in spent]

    # The first games of a run are measured more densely than the rest.
    dense = min(games, survey.dense_games)
    early, late = seconds_per_game(0, dense), seconds_per_game(dense, games)
    plain, *others = (dense * a + (games - dense) * b for a, b in zip(early, late, strict=True))
    return games, [each / plain - 1 for each in others]


def cost() -> None:
    table = Table("CPU time added to mcts:200", "Default games", "Measuring", "With the ladder's games")
    for name in BUNDLED:
        games, (measuring, everything) = overheads(name)
        cells = name, f"{games:,}", f"{measuring:.0%}", f"{everything:.0%}"
        table.row(*cells, target=f"measuring under {MOST_OVERHEAD:.0%}", met=measuring < MOST_OVERHEAD)


def memory() -> None:
    table = Table("Reports on TicTacTotem", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["tictactotem", "--bots", "mcts:32", "--seed", "1", "--out", f"{folder}/report.html"]
        _, few, many = (playtest(folder, *flags, "--games", str(games))[1] for games in (1, 1_000, 10_000))
    table.row("1,000 games", f"{few:.0f}")
    table.row("10,000 games", f"{many:.0f}", target="no more", met=many < ALLOWED_GROWTH * few)


def findings() -> None:
    def alarms(options: dict[str, object], seed: int, games: int) -> set[tuple[str, tuple[str, ...]]]:
        report = balance_report(playtable.load(Bazaar, options=options), games, seed=seed)
        return {(each.topic, each.subjects) for each in report.findings if each.level != "fact"}

    table = Table("Runs of a card game", "Games in each", "Runs", "Named, or any alarm if it is fair")
    for fault, (options, *wanted) in PLANTED.items():
        named = sum(tuple(wanted) in alarms(options, seed, 1_000) for seed in range(PLANTED_RUNS))
        table.row(fault, "1,000", str(PLANTED_RUNS), str(named), target="all", met=named == PLANTED_RUNS)
    raised = sum(bool(alarms({}, seed, 200)) for seed in range(FAIR_RUNS))
    table.row("Fair", "200", str(FAIR_RUNS), str(raised), target="1 in 20", met=raised <= FAIR_RUNS / 20)


def defaults() -> None:
    table = Table("`playtest GAME --out report.html`", "Games", "Seconds", "Page in KB")
    with tempfile.TemporaryDirectory() as folder:
        cache, page, data = (
            os.environ.get("PLAYTABLE_CACHE_DIR", folder),
            f"{folder}/r.html",
            f"{folder}/r.json",
        )
        for name in BUNDLED:
            playtest(cache, name, "--games", "1", "--bots", "mcts:32", "--full")
            seconds, _ = playtest(cache, name, "--seed", "1", "--workers", "2", "--out", page, "--out", data)
            games = json.loads(Path(data).read_text())["games"]
            cells = name, f"{games:,}", f"{seconds:.0f}", f"{os.path.getsize(page) / 1000:.0f}"
            table.row(*cells, target="about 60", met=seconds < MOST_SECONDS)


def main() -> None:
    parts = {part.__name__: part for part in (cost, memory, findings, defaults)}
    names = sys.argv[1:] or ["cost", "memory"]
    if not set(names) <= set(parts):
        sys.exit(__doc__)
    print(machine())
    for name in names:
        parts[name]()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
