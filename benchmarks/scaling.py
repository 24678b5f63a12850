"""What a move costs on a board ten times the size.

Every move finds the legal cells among all the cells, so the rules need time in proportion to those.
"""

import sys
from pathlib import Path

from benchmarks.reporting import Table, machine
from benchmarks.timing import actions, rates

HEX = str(Path(__file__).parents[1] / "examples" / "hex.py")
BOARDS = (
    ("Connect Four", "connect-four", 7 * 6, {"width": 21, "height": 20}, 21 * 20),
    ("TicTacTotem", "tictactotem", 2 * 4 * 4, {"radius": 4, "segments": 8, "depth": 10}, 4 * 8 * 10),
    ("Reversi", "reversi", 8 * 8, {"size": 26}, 26 * 26),
    ("Hex, the example", HEX, 7 * 7, {"size": 22}, 22 * 22),
)


def main() -> None:
    print(machine())
    table = Table("Nanoseconds a move", "Cells", "Usual board", "Large board", "Ratio")
    for label, name, usual, options, large in BOARDS:
        small, big = (1e9 / rate for rate in rates(actions(name), actions(name, **options)))
        cells = label, f"{usual} and {large}", f"{small:.1f}", f"{big:.1f}", f"{big / small:.1f}"
        table.row(*cells, target=f"at most {large / usual:.1f}", met=big / small <= large / usual)
    sys.exit(Table.has_missed)


if __name__ == "__main__":
    main()
