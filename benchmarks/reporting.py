"""Printing measurements beside their targets."""

import platform
from pathlib import Path


def machine() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    processor = names[0].partition(":")[2].strip() if names else platform.machine()
    return f"{processor}, {platform.system()}, Python {platform.python_version()}"


class Table:
    """A Markdown table, printed a row at a time, that remembers whether a target was missed."""

    has_missed = False

    def __init__(self, *columns: str) -> None:
        print(f"\n| {' | '.join([*columns, 'Target'])} |\n|---|{'--:|' * len(columns)}", flush=True)

    def row(self, *cells: str, target: str = "", met: bool = True) -> None:
        Table.has_missed |= not met
        print(f"| {' | '.join([*cells, target if met else f'{target}: MISSED'])} |", flush=True)
