"""How a playtest scales to two workers, how soon an edited card can be played, and how well tuning aims."""

import functools
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import playtable
from benchmarks.reporting import Table, machine
from playtable.playtest import playtest, tune
from playtable.rules import Game, move

LEAST_SPEED_UP = 1.7
SECONDS_ON_ONE = 8
REPEATS = 3
SCALED = [
    ("connect-four", "mcts:200", "compiled"),
    ("shapes-and-tiles", "mcts:50", "compiled"),
    ("connect-four", "random", "compiled"),
    ("connect-four", "random", "interpreted"),
]
GOAL, SIDES, HEAD_START = 100, 20, 30
SEARCHES = 10


def timed(action):
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def scaling() -> None:
    table = Table("Games a second", "One worker", "Two workers", "Times as fast")
    for name, bots, engine in SCALED:
        run = functools.partial(playtest, playtable.load(name, engine=engine), bots=bots, seed=1)
        run(1)
        games = 2
        while (seconds := timed(functools.partial(run, games, workers=1))[1]) < SECONDS_ON_ONE / 10:
            games *= 2
        games = int(games * SECONDS_ON_ONE / seconds)
        runs = [timed(functools.partial(run, games, workers=count)) for count in (1, 2) * REPEATS]
        if any(report != runs[0][0] for report, _ in runs):
            sys.exit(f"The reports of {name} differ.")
        one, two = (games / statistics.median(seconds for _, seconds in runs[at::2]) for at in (0, 1))
        cells = f"{name}, {bots}, {engine}", f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}"
        table.row(*cells, target=str(LEAST_SPEED_UP), met=two / one >= LEAST_SPEED_UP)


def editing() -> None:
    table = Table("A whole command on the deck template", "Seconds")
    with tempfile.TemporaryDirectory() as folder:

        def command(*arguments: str) -> float:
            line = [sys.executable, "-m", "playtable", *arguments]
            return timed(lambda: subprocess.run(line, cwd=folder, check=True, capture_output=True))[1]

        command("new", "bazaar", "--template", "deck")
        play = functools.partial(
            command, "playtest", "bazaar/bazaar.py", "--games", "1", "--engine", "compiled"
        )
        play()
        table.row("Play one game", f"{play():.1f}")
        sheet = Path(folder, "bazaar", "cards.csv")
        sheet.write_text(sheet.read_text().replace("Mule,3", "Mule,4"))
        table.row("The same, after a cost is edited", f"{play():.1f}")


class Race(Game):
    """Take turns to roll and move on. The first to the goal wins, and the first seat begins well ahead."""

    def __init__(self, catch_up: int = 0) -> None:
        self.places = [HEAD_START, catch_up]

    @move
    def run(self) -> None:
        self.places[self.current] += self.roll(SIDES)
        if self.places[self.current] >= GOAL:
            self.finish(winner=self.current)


@functools.cache
def exact_chance(mover: int, other: int) -> float:
    """That the seat to move wins the race from these places."""
    steps = range(mover + 1, mover + SIDES + 1)
    return statistics.fmean(1 if place >= GOAL else 1 - exact_chance(other, place) for place in steps)


def aiming() -> None:
    table = Table("The first seat's exact chance in a race", "Least", "Most")
    before = f"{exact_chance(HEAD_START, 0):.1%}"
    table.row("Before tuning", before, before)
    game = playtable.load(Race, engine="compiled")
    winners = [
        tune(game, {"catch_up": range(GOAL)}, bots="random", seed=seed).best for seed in range(SEARCHES)
    ]
    chances = [exact_chance(HEAD_START, best["catch_up"]) for best in winners]
    met = all(abs(chance - 0.5) <= 0.03 for chance in chances)
    cells = f"After it, from {SEARCHES} seeds", f"{min(chances):.1%}", f"{max(chances):.1%}"
    table.row(*cells, target="50% ± 3", met=met)


def main() -> None:
    print(machine())
    for part in (scaling, editing, aiming):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
