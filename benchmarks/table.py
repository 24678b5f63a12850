"""One table over a long game and under `--watch`: what a late move costs, and how soon an edit shows.

python -m benchmarks.table
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.load import processor_seconds
from benchmarks.reporting import Table, machine
from tests.server.serving import Server

COUNT = f"{Path(__file__).parents[1] / 'tests/server/games.py'}:Count"
LOOK = {"patches": True, "sentences": True}
BLOCK = 400
EDITS = 5


def cost_of_moves(server, page, count):
    """Return the server's processor time a move, in milliseconds."""
    before = processor_seconds(server)
    for _ in range(count):
        page.move()
    return (processor_seconds(server) - before) / count * 1000


def long_game(folder, table):
    with Server(folder, COUNT) as server:
        ann = server.visitor()
        warming, page = (
            ann.connect(ann.open("count", seats=["person"] * 2, options={"goal": 10**6}), **LOOK)
            for _ in range(2)
        )
        cost_of_moves(server, warming, BLOCK)
        early = cost_of_moves(server, page, BLOCK)
        cost_of_moves(server, page, 2000 - BLOCK * 3 // 2)
        late = cost_of_moves(server, page, BLOCK)
    table.row(f"One of the first {BLOCK} moves", f"{early:.1f} ms")
    table.row(
        f"One of the {BLOCK} around the 2,000th",
        f"{late:.1f} ms",
        target="within a fifth",
        met=late < 1.2 * early,
    )


def edited_sheet(folder, table):
    starting = [sys.executable, "-m", "playtable", "new", "market", "--template", "deck"]
    subprocess.run(starting, cwd=folder, check=True, capture_output=True)
    sheet, dice, delays = folder / "market/cards.csv", random.Random(1), []
    cards = sheet.read_text(encoding="utf-8")
    with Server(folder, folder / "market/market.py", watch=True, seeds=[1]) as server:
        ann = server.visitor()
        page = ann.connect(ann.open("market", seats=["person"] * 2), **LOOK)
        for _ in range(15):
            page.move(dice.choice(page.actions))
        for points in range(98_761, 98_761 + EDITS):
            time.sleep(1)
            began = time.perf_counter()
            sheet.write_text(cards.replace("Palace,8,0,0,6", f"Palace,8,0,0,{points}"), encoding="utf-8")
            page.until(lambda frame, points=points: str(points) in str(frame["picture"]))
            delays.append(time.perf_counter() - began)
    median = statistics.median(delays)
    table.row(
        "From saving a sheet to its picture, 15 actions in",
        f"{median:.2f} s",
        target="under 1 s",
        met=median < 1,
    )


def main():
    print(machine())
    table = Table("Measure", "Figure")
    for measure in (long_game, edited_sheet):
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder), table)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
