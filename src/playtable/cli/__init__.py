"""The `playtable` command."""

from __future__ import annotations

import atexit
import gc
import sys
from typing import Final

INTERRUPTED: Final = 130
"""The exit status after Ctrl-C, as shells report it."""


def main() -> None:
    """Run the command that the process's arguments name, and exit."""
    atexit.register(gc.freeze)  # Collecting what the compiler has left would hold up the end.
    try:
        from playtable.cli.commands import app
        from playtable.cli.output.failures import explained

        with explained():
            app(prog_name="playtable")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
