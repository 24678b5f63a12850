"""Printing: the time and memory that `playtable print` takes for 200 and for 2,000 different cards."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.reporting import Table, machine

WORDS = "draw discard gain trash reveal a card two each other player from your hand deck then may {coin} turn"


def write_sheet(path: Path, count: int) -> None:
    """Write cards that all differ, each with a cost, a kind, three numbers and 8 to 40 words."""
    rng = random.Random(count)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["Name", "Cost", "Type", "Attack", "Health", "VP", "Text"])
        for number in range(count):
            text = " ".join(rng.choices(WORDS.split(), k=rng.randint(8, 40))).capitalize() + "."
            kind, numbers = rng.choice(["Action", "Ally", "Relic"]), rng.choices(range(1, 9), k=3)
            rows.writerow([f"Card {number}", number % 9, kind, *numbers, text])


def measure(count: int) -> tuple[float, float, float]:
    """Return the whole command's seconds, its processor seconds and its peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "cards.csv")
        write_sheet(sheet, count)
        command = [sys.executable, "-m", "playtable", "print", sheet, "--out", sheet.with_suffix(".pdf")]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("The command failed.")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    print(machine())
    table = Table("Cards", "Seconds", "Processor seconds", "Peak MB")
    few, many = measure(200), measure(2000)
    table.row("200", *(f"{figure:.1f}" for figure in few), target="under 3 s", met=few[0] < 3)
    is_met = many[0] <= 10 * few[0] and many[2] < 1000
    table.row("2,000", *(f"{figure:.1f}" for figure in many), target="ten times that, and 1 GB", met=is_met)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
